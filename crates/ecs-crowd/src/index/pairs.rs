//! All pairs of bodies that touch.

use std::ops::Range;

use ecs_motion::Vec2;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};

use super::class::Runs;
use super::table::Columns;
use super::{BodyId, Class, Found, Index, Table};
use crate::Layers;
use crate::lanes::{Bits, LANES, append};

/// So many pairs are handed over at a time.
const BATCH: usize = 256;

/// Takes some pairs, as the slots of their two bodies.
type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u32]);

impl<Id: BodyId> Index<Id> {
    /// Visits each pair that touches, once: a body on the `first` layers, and one on the `second`.
    /// If it fits both ways, the lesser id comes first.
    pub fn for_each_pair(
        &self,
        first: Layers,
        second: Layers,
        mut visit: impl FnMut(Found<Id>, Found<Id>),
    ) {
        self.table.pairs([first.0, second.0], &mut |ones, others| {
            // Copied out, or each visit would make the loop load them again.
            let (ids, columns, first, second) =
                (&self.table.ids[..], self.table.columns(), first.0, second.0);
            let layers = &columns.layers[..ids.len()];
            for (&one, &other) in ones.iter().zip(others) {
                let (one, other) = (one as usize, other as usize);
                let (a, b) = (layers[one], layers[other]);
                let fits = (a & first != 0) & (b & second != 0);
                let fits_turned = (b & first != 0) & (a & second != 0);
                let turns = !fits | (fits_turned & (ids[other] < ids[one]));
                let (one, other) =
                    std::hint::select_unpredictable(turns, (other, one), (one, other));
                visit(columns.found(ids, one), columns.found(ids, other));
            }
        });
    }
}

impl Table {
    fn pairs(&self, layers: [u32; 2], sink: Sink<'_>) {
        let mut pairs = Pairs {
            table: self,
            layers,
            found: [[0; BATCH + LANES]; 2],
            sink,
        };
        let mut classes = self.classes_on(layers[0] | layers[1]);
        while let Some(class) = classes.next() {
            dispatch!(self.level, simd => pairs.inside(simd, class));
            for other in classes.clone() {
                let mut both = [class, other];
                both.sort_unstable_by_key(|class| (class.survey.count, class.first));
                dispatch!(self.level, simd => pairs.between(simd, both));
            }
        }
    }
}

/// A body that looks for partners.
#[derive(Clone, Copy)]
struct Asker<S: Simd> {
    slot: Bits<S>,
    centre: Vec2,
    radius: f32,
    /// The layers on which they must be.
    wanted: u32,
}

impl<S: Simd> Asker<S> {
    #[inline(always)]
    fn new(simd: S, columns: Columns<'_>, slot: usize, [first, second]: [u32; 2]) -> Self {
        let unless_off = |own: u32, other: u32| {
            if columns.layers[slot] & own != 0 {
                other
            } else {
                0
            }
        };
        Self {
            slot: Bits::splat(simd, slot as u32),
            centre: Vec2::new(columns.xs[slot], columns.ys[slot]),
            radius: columns.radii[slot],
            wanted: unless_off(first, second) | unless_off(second, first),
        }
    }
}

struct Pairs<'a, 'b> {
    table: &'a Table,
    layers: [u32; 2],
    found: [[u32; BATCH + LANES]; 2],
    sink: Sink<'b>,
}

impl Pairs<'_, '_> {
    /// Each body looks forward in its own row, and at the next row.
    #[inline(always)]
    fn inside<S: Simd>(&mut self, simd: S, class: &Class) {
        let (table, slots) = (self.table, self.table.slots_of(class));
        let (span, stride) = (class.span as usize, class.stride as usize);
        let last_row = table.starts[(class.first + class.cells) as usize - stride - span];
        let (columns, starts, mut len) = (table.columns(), &table.starts[..], 0);
        let (layers, below) = (self.layers, slots.start as usize..last_row as usize);
        for (origin, slot) in table.origins[below.clone()].iter().zip(below) {
            let asker = Asker::new(simd, columns, slot, layers);
            if asker.wanted == 0 {
                continue;
            }
            let ends = &starts[origin.key as usize + span + 1..][..=stride];
            let (ahead, above) = (
                slot as u32 + 1..ends[0],
                ends[stride - 2 * span - 1]..ends[stride],
            );
            len = self.test(simd, columns, asker, ahead, len);
            len = self.test(simd, columns, asker, above, len);
        }
        self.hand_over(len);
        self.wrapping(simd, class, last_row..slots.end);
    }

    /// The same for the bodies whose next row wraps round to the first keys.
    #[inline(always)]
    fn wrapping<S: Simd>(&mut self, simd: S, class: &Class, slots: Range<u32>) {
        let (table, columns, mut len) = (self.table, self.table.columns(), 0);
        let (span, stride, starts) = (class.span, class.stride, &table.starts[..]);
        for slot in slots {
            let key = table.origins[slot as usize].key;
            let asker = Asker::new(simd, columns, slot as usize, self.layers);
            for (from, cells) in [(0, span + 1), (stride - span, 2 * span + 1)] {
                let mut runs = Runs {
                    key: (key - class.first + from) & (class.cells - 1),
                    rows: 1,
                    columns: cells,
                    wrapped: 0,
                };
                let mut after = if from == 0 { slot + 1 } else { 0 };
                while let Some(run) = runs.next(class, starts) {
                    let run = run.start.max(std::mem::take(&mut after))..run.end;
                    len = self.test(simd, columns, asker, run, len);
                }
            }
        }
        self.hand_over(len);
    }

    /// Each body of the first class looks for those of the second.
    #[inline(always)]
    fn between<S: Simd>(&mut self, simd: S, [few, many]: [&Class; 2]) {
        let (table, columns, mut len) = (self.table, self.table.columns(), 0);
        for slot in table.slots_of(few) {
            let asker = Asker::new(simd, columns, slot as usize, self.layers);
            if asker.wanted & many.survey.layers != 0 {
                let mut runs = many.runs(asker.centre, asker.centre, asker.radius);
                while let Some(run) = runs.next(many, &table.starts) {
                    len = self.test(simd, columns, asker, run, len);
                }
            }
        }
        self.hand_over(len);
    }

    /// Adds a body's partners in a run to the `len` pairs that there are. An empty run is tested
    /// too, since a branch would cost more.
    #[inline(always)]
    fn test<S: Simd>(
        &mut self,
        simd: S,
        columns: Columns<'_>,
        asker: Asker<S>,
        mut run: Range<u32>,
        mut len: usize,
    ) -> usize {
        loop {
            if len > BATCH {
                self.hand_over(len);
                len = 0;
            }
            let candidates = columns.candidates(simd, run.clone(), asker.wanted);
            asker.slot.store_slice(&mut self.found[0][len..len + LANES]);
            len = append(
                &mut self.found[1],
                len,
                candidates.slots,
                candidates.touching(asker.centre, asker.radius),
            );
            run.start += LANES as u32;
            if run.is_empty() {
                return len;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn hand_over(&mut self, len: usize) {
        (self.sink)(&self.found[0][..len], &self.found[1][..len]);
    }
}
