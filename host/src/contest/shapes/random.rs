//! The SplitMix64 generator of random numbers. It is written out because a seed must give the same
//! input in every release, which the `rand` crates do not promise of their ranges and shuffles.

use crate::failure::Outcome;
use crate::solve::memory;

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.next() % bound
    }

    pub fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    /// A number in `0..len`.
    pub fn index(&mut self, len: u32) -> u32 {
        self.below(len.into()) as u32
    }

    /// A number in `1..=max`.
    pub fn up_to(&mut self, max: u64) -> u64 {
        1 + self.below(max)
    }

    /// A number in `1..=max`, with every length in bits about as likely.
    pub fn any_magnitude(&mut self, max: u64) -> u64 {
        let bits = 1 + self.index(max.ilog2() + 1);
        self.up_to(2_u64.saturating_pow(bits).min(max))
    }

    /// The number itself, or one of its two neighbours.
    pub fn around(&mut self, number: u64) -> u64 {
        number.saturating_add(self.below(3)).saturating_sub(1)
    }

    /// The Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

    /// A permutation of `0..len` that leaves the first `fixed` where they are.
    pub fn labels(&mut self, len: u32, fixed: usize) -> Outcome<Vec<u32>> {
        let mut labels = memory::collect(0..len)?;
        self.shuffle(&mut labels[fixed..]);
        Ok(labels)
    }
}
