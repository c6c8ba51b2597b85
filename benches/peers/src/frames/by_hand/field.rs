//! A flow field on flat arrays with a solid border, and the walls that it goes around.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ecs_motion::Vec2;

const MOVES: [[isize; 2]; 8] = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
];
pub(super) const NO_WAY: u32 = u32::MAX;

pub(super) struct Field {
    stride: usize,
    pub(super) solid: Vec<bool>,
    /// A bit for each neighbour that is solid, and one for each legal move.
    walls: Vec<u8>,
    moves: Vec<u8>,
    pub(super) distances: Vec<u32>,
    /// The move toward the goal.
    next: Vec<u8>,
    pub(super) goal: usize,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Field {
    pub(super) fn new(
        [width, height]: [u32; 2],
        is_wall: impl Fn(u32, u32) -> bool,
        goal: Vec2,
    ) -> Self {
        let stride = width as usize + 2;
        let is_solid = |x, y| x == 0 || y == 0 || x > width || y > height || is_wall(x - 1, y - 1);
        let cells = (0..height + 2).flat_map(|y| (0..width + 2).map(move |x| (x, y)));
        let solid = Vec::from_iter(cells.map(|(x, y)| is_solid(x, y)));
        let count = solid.len();
        let (walls, moves, next, distances) = (
            vec![0; count],
            vec![0; count],
            vec![0; count],
            vec![NO_WAY; count],
        );
        let mut field = Self {
            stride,
            solid,
            walls,
            moves,
            distances,
            next,
            goal: 0,
            heap: BinaryHeap::new(),
        };
        (stride + 1..count - stride - 1).for_each(|cell| field.survey(cell));
        field.search(field.cell(goal));
        field
    }

    pub(super) fn cell(&self, at: Vec2) -> usize {
        (at.y + 1.0) as usize * self.stride + (at.x + 1.0) as usize
    }

    fn beside(&self, cell: usize, [x, y]: [isize; 2]) -> usize {
        cell.wrapping_add_signed(y * self.stride as isize + x)
    }

    fn survey(&mut self, cell: usize) {
        let is_solid = |way| {
            self.solid
                .get(self.beside(cell, way))
                .is_none_or(|solid| *solid)
        };
        let (mut walls, mut moves) = (0, 0);
        for (bit, [x, y]) in MOVES.into_iter().enumerate() {
            walls |= u8::from(is_solid([x, y])) << bit;
            moves |= u8::from(!(is_solid([x, y]) || is_solid([x, 0]) || is_solid([0, y]))) << bit;
        }
        (self.walls[cell], self.moves[cell]) = (walls, moves);
    }

    pub(super) fn set(&mut self, cell: usize, is_solid: bool) {
        self.solid[cell] = is_solid;
        for way in MOVES {
            self.survey(self.beside(cell, way));
        }
        self.survey(cell);
        self.search(self.goal);
    }

    pub(super) fn search(&mut self, goal: usize) {
        self.distances.fill(NO_WAY);
        (self.goal, self.distances[goal]) = (goal, 0);
        self.heap.push(Reverse(goal as u64));
        while let Some(Reverse(key)) = self.heap.pop() {
            let (distance, cell) = ((key >> 32) as u32, key as u32 as usize);
            let mut moves = if distance == self.distances[cell] {
                self.moves[cell]
            } else {
                0
            };
            while moves != 0 {
                let bit = moves.trailing_zeros() as usize;
                moves &= moves - 1;
                let (other, further) = (
                    self.beside(cell, MOVES[bit]),
                    distance + if bit < 4 { 1024 } else { 1448 },
                );
                if further < self.distances[other] {
                    (self.distances[other], self.next[other]) = (further, bit as u8);
                    self.heap
                        .push(Reverse(u64::from(further) << 32 | other as u64));
                }
            }
        }
    }

    /// Toward the middle of the next cell.
    pub(super) fn direction(&self, at: Vec2) -> Vec2 {
        let (cell, middle) = (self.cell(at), (at.as_uvec2()).as_vec2() + 0.5);
        let [x, y] = if cell == self.goal {
            [0, 0]
        } else {
            MOVES[usize::from(self.next[cell])]
        };
        (middle - Vec2::new(x as f32, y as f32) - at).normalize_or_zero()
    }

    /// Moves a circle out of the cells around it: faces first, then corners. One that is in a wall leaves it.
    pub(super) fn resolve(&self, mut at: Vec2, radius: f32) -> Vec2 {
        let (cell, corner) = (self.cell(at), (at + 1.0).as_uvec2().as_vec2() - 1.0);
        let mut walls = self.walls[cell];
        if self.solid[cell] {
            let [x, y] = MOVES[(!walls).trailing_zeros() as usize % 8];
            return corner + 0.5 + Vec2::new(x as f32, y as f32);
        }
        while walls != 0 {
            let [x, y] = MOVES[walls.trailing_zeros() as usize];
            walls &= walls - 1;
            let low = corner + Vec2::new(x as f32, y as f32);
            let away = at - at.clamp(low, low + 1.0);
            if away.length_squared() < radius * radius {
                at += away.normalize_or_zero() * radius - away;
            }
        }
        at
    }
}
