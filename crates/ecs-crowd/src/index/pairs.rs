//! All pairs of bodies that touch.

use std::ops::Range;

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
        let table = &self.table;
        table.pairs([first.0, second.0], &mut |ones, others| {
            for (&one, &other) in ones.iter().zip(others) {
                let (one, other) = (one as usize, other as usize);
                let (a, b) = (table.layers[one], table.layers[other]);
                let fits = (a & first.0 != 0) & (b & second.0 != 0);
                let fits_turned = (b & first.0 != 0) & (a & second.0 != 0);
                let turns = !fits | (fits_turned & (table.ids[other] < table.ids[one]));
                let (one, other) =
                    std::hint::select_unpredictable(turns, (other, one), (one, other));
                visit(self.found(one), self.found(other));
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
        let (table, columns, mut len) = (self.table, self.table.columns(), 0);
        let (span, stride, starts) = (class.span, class.stride, &table.starts[..]);
        for slot in table.slots_of(class) {
            let (key, wanted) = (table.origins[slot as usize].key, self.wanted(columns, slot));
            if wanted == 0 {
                continue;
            }
            if key + stride + span < class.first + class.cells {
                let start = |key: u32| starts[key as usize];
                let above = start(key + stride - span)..start(key + stride + span + 1);
                len = self.test(
                    simd,
                    columns,
                    slot,
                    slot + 1..start(key + span + 1),
                    wanted,
                    len,
                );
                len = self.test(simd, columns, slot, above, wanted, len);
                continue;
            }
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
                    len = self.test(simd, columns, slot, run, wanted, len);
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
            let (centre, wanted) = (table.centre(slot as usize), self.wanted(columns, slot));
            if wanted & many.survey.layers != 0 {
                let mut runs = many.runs(centre, centre, table.radii[slot as usize]);
                while let Some(run) = runs.next(many, &table.starts) {
                    len = self.test(simd, columns, slot, run, wanted, len);
                }
            }
        }
        self.hand_over(len);
    }

    /// The layers on which a body's partners must be.
    #[inline(always)]
    fn wanted(&self, columns: Columns<'_>, slot: u32) -> u32 {
        let (own, [first, second]) = (columns.layers[slot as usize], self.layers);
        (if own & first != 0 { second } else { 0 }) | (if own & second != 0 { first } else { 0 })
    }

    /// Adds a body's partners in a run to the `len` pairs that there are. An empty run is tested
    /// too, since a branch would cost more.
    #[inline(always)]
    fn test<S: Simd>(
        &mut self,
        simd: S,
        columns: Columns<'_>,
        slot: u32,
        mut run: Range<u32>,
        wanted: u32,
        mut len: usize,
    ) -> usize {
        let own = slot as usize;
        let (centre, radius) = (
            [columns.xs[own], columns.ys[own]].into(),
            columns.radii[own],
        );
        loop {
            if len > BATCH {
                self.hand_over(len);
                len = 0;
            }
            let candidates = columns.candidates(simd, run.clone(), wanted);
            Bits::splat(simd, slot).store_slice(&mut self.found[0][len..len + LANES]);
            len = append(
                &mut self.found[1],
                len,
                candidates.slots,
                candidates.touching(centre, radius),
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
