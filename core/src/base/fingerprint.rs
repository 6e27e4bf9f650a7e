//! Tells one map from another of the same sizes, for a few instructions a number.
//!
//! An image has its checksum for that, but a CRC of a whole index takes a microcontroller longer
//! than the build does. So a build gives its index the fingerprint of the draft instead. Nothing
//! stores one, and it may differ between targets.

use super::budget::Budget;
use super::limits::FAST;

/// Of a budget.
const WORDS_PER_UNIT: usize = 8;
/// A workstation has several multiplications under way at once.
const STRANDS: usize = if FAST { 4 } else { 1 };

#[derive(Clone, Copy)]
pub(crate) struct Fingerprint {
    strands: [u64; STRANDS],
    len: u32,
    units_done: u32,
}

impl Fingerprint {
    /// Of the first `len` words of an arena, and of one more that is not there.
    pub(crate) fn new(len: u32, extra: u32) -> Self {
        Self { strands: [mix(0, [len, extra]); STRANDS], len, units_done: 0 }
    }

    /// Works until the budget is spent, or the fingerprint is known.
    #[inline(never)]
    pub(crate) fn run(&mut self, arena: &[u32], budget: &mut Budget) -> Option<u32> {
        let (units, rest) =
            arena.get(..self.len as usize).unwrap_or(arena).as_chunks::<WORDS_PER_UNIT>();
        let paid = budget.stretch(&mut self.units_done, units.len() as u32);
        let paid = units.get(paid.start as usize..paid.end as usize).unwrap_or_default();
        // A copy stays in registers.
        let mut strands = self.strands;
        for pairs in paid.as_flattened().as_chunks::<2>().0.as_chunks::<STRANDS>().0 {
            strands.iter_mut().zip(pairs).for_each(|(strand, &pair)| *strand = mix(*strand, pair));
        }
        self.strands = strands;

        (self.units_done as usize == units.len()).then(|| {
            let whole = strands.into_iter().fold(0, |whole, strand| mix(whole ^ strand, [0, 0]));
            let whole = rest.iter().fold(whole, |whole, &word| mix(whole, [word, 0]));
            (whole >> 32) as u32 ^ whole as u32
        })
    }
}

/// A product leaves a change of the top bit as it is. The rotation takes that bit to one that no
/// word of a draft has set, so the next pair cannot undo it.
#[inline(always)]
fn mix(state: u64, [low, high]: [u32; 2]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    (state ^ (u64::from(high) << 32 | u64::from(low))).wrapping_mul(ODD).rotate_left(30)
}
