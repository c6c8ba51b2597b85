//! A set of small numbers, in memory of a fixed size.

/// Numbers below a limit. Every operation takes one word for each factor of 64 in that limit.
#[derive(Debug)]
pub(crate) struct Bits {
    /// The first has a bit for each number. Each other has one for each word of the level before,
    /// set unless that is 0. The last is one word.
    levels: Vec<Vec<u64>>,
}

impl Bits {
    pub(crate) fn new(limit: usize) -> Self {
        let above = |&words: &usize| (words > 1).then(|| words.div_ceil(64));
        let sizes = std::iter::successors(Some(limit / 64 + 1), above);
        Self {
            levels: sizes.map(|words| vec![0; words]).collect(),
        }
    }

    pub(crate) fn contains(&self, number: usize) -> bool {
        self.levels[0][number / 64] >> (number % 64) & 1 == 1
    }

    /// Adds a number that is missing, or removes one that is there.
    pub(crate) fn flip(&mut self, mut number: usize) {
        for level in &mut self.levels {
            let (word, bit) = (&mut level[number / 64], 1 << (number % 64));
            *word ^= bit;
            if *word & !bit != 0 {
                break;
            }
            number /= 64;
        }
    }

    /// The least number in it that is not below `from`.
    pub(crate) fn next(&self, mut from: usize) -> Option<usize> {
        for (height, level) in self.levels.iter().enumerate() {
            let rest = level.get(from / 64)? >> (from % 64);
            if rest != 0 {
                let found = from + rest.trailing_zeros() as usize;
                let down =
                    |at: usize, level: &Vec<u64>| 64 * at + level[at].trailing_zeros() as usize;
                return Some(self.levels[..height].iter().rfold(found, down));
            }
            from = from / 64 + 1;
        }
        None
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.next(0), |number| self.next(number + 1))
    }
}

impl Clone for Bits {
    fn clone(&self) -> Self {
        Self {
            levels: self.levels.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.levels.clone_from(&source.levels);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn bits_act_like_an_ordered_set() {
        let mut dice = test_support::Dice::new(1);
        for limit in [1, 63, 64, 65, 4095, 4096, 300_000] {
            let (mut bits, mut model) = (Bits::new(limit), BTreeSet::new());
            for _ in 0..3000 {
                let from = dice.below(limit + 1);
                let next = model.range(from..).next().copied();
                assert_eq!(bits.next(from), next);
                let number = (next.filter(|_| dice.chance(0.5))).unwrap_or(dice.below(limit));
                bits.flip(number);
                assert_eq!(
                    bits.contains(number),
                    !model.remove(&number) && model.insert(number)
                );
            }
            assert!(bits.iter().eq(model));
        }
    }
}
