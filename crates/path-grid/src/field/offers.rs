//! One bucket's work in a flood. Each node looks at its eight neighbours in one vector and lists
//! those that it would improve. Only then is any distance written, so no load waits for another
//! node. Whether an offer improves cannot be foreseen, so there is no branch on it.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, mask32x8, u32x4, u32x8};

use super::flood::Entry;
use crate::lattice::{LENGTHS, Lattice};

/// The move that each lane has: the neighbours in the order of their numbers.
const LANES: [usize; 8] = [6, 3, 7, 2, 0, 5, 1, 4];

#[derive(Debug, Default)]
pub(super) struct Offers {
    /// The offers. Both lists are as long as the most that they have held.
    distances: Vec<u32>,
    nodes: Vec<u32>,
    /// For each set of lanes, their moves at the front: each a stride above a length. The table is as
    /// fast as an instruction that compresses a vector, which not every processor has.
    moves: Vec<[u32; 8]>,
    /// What the table was made for.
    strides: [i16; 8],
}

impl Offers {
    /// Gets ready for a grid whose moves have these strides.
    pub(super) fn fit(&mut self, strides: [i16; 8]) {
        if std::mem::replace(&mut self.strides, strides) == strides {
            return;
        }
        let packed = LANES.map(|bit| u32::from(strides[bit].cast_unsigned()) << 16 | LENGTHS[bit]);
        let moves_of = |lanes: usize| {
            let mut picked = (0..8).filter(|lane| lanes >> lane & 1 != 0);
            std::array::from_fn(|_| picked.next().map_or(0, |lane| packed[lane]))
        };
        self.moves = (0..256).map(moves_of).collect();
    }

    /// Improves the neighbours of some nodes, and returns each improvement.
    #[inline(always)]
    pub(super) fn relax<'a, S: Simd>(
        &'a mut self,
        simd: S,
        lattice: Lattice<'_>,
        distances: &mut [u32],
        due: &[Entry],
    ) -> impl ExactSizeIterator<Item = Entry> + use<'a, S> {
        let made = self.make(simd, lattice, distances, due);
        let (offers, nodes, mut kept) = (&mut self.distances[..made], &mut self.nodes[..made], 0);
        for index in 0..made {
            let (offer, node) = (offers[index], nodes[index]);
            let old = distances[node as usize];
            distances[node as usize] = offer.min(old);
            (offers[kept], nodes[kept]) = (offer, node);
            kept += usize::from(offer < old);
        }
        (offers.iter().zip(&nodes[..kept])).map(|(&offer, &node)| Entry::new(offer, node as usize))
    }

    /// Lists the offers, and returns how many they are.
    #[inline(always)]
    fn make<S: Simd>(
        &mut self,
        simd: S,
        lattice: Lattice<'_>,
        distances: &[u32],
        due: &[Entry],
    ) -> usize {
        let room = due.len() * 8;
        if self.nodes.len() < room {
            self.nodes.resize(room, 0);
            self.distances.resize(room, 0);
        }
        let (offers, nodes) = (&mut self.distances[..room], &mut self.nodes[..room]);
        let (table, columns) = (&self.moves[..256], self.strides[1] as usize);
        let lengths = u32x8::load_array(simd, LANES.map(|bit| LENGTHS[bit]));
        let bits = u32x8::load_array(simd, LANES.map(|bit| 1 << bit));
        let mut count = 0;
        for entry in due {
            let (node, own) = (entry.node(), entry.distance());
            let cost = u32::from(lattice.costs[node]);
            let is_legal = (bits & u32::from(lattice.moves[node])).simd_eq(bits);
            let old = around(simd, lattice, distances, node, columns);
            let improves = (is_legal & (lengths * cost + own).simd_lt(old)).to_bitmask() as u8;

            let moves = u32x8::load_array(simd, table[usize::from(improves)]);
            let next = (moves.cast_signed() >> 16).cast_unsigned() + node as u32;
            ((moves & 0xffff) * cost + own).store_slice(&mut offers[count..count + 8]);
            next.store_slice(&mut nodes[count..count + 8]);
            count += improves.count_ones() as usize;
        }
        count
    }
}

/// The distances of a node's neighbours. The lane of an illegal move has any number.
#[inline(always)]
fn around<S: Simd>(
    simd: S,
    lattice: Lattice<'_>,
    distances: &[u32],
    node: usize,
    columns: usize,
) -> u32x8<S> {
    if columns < 3 || node <= columns || node + columns + 2 > distances.len() {
        let next = lattice.neighbours(node);
        return u32x8::load_array(simd, LANES.map(|bit| distances[next[bit]]));
    }
    let four = |first: usize| u32x4::from_slice(simd, &distances[first..first + 4]);
    let rows = four(node - columns - 1).combine(four(node + columns - 2));
    let sides = four(node - 4).combine(four(node + 1));
    mask32x8::from_bitmask(simd, 0b0001_1000).select(sides, rows)
}
