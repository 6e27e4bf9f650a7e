//! A multiplicative hash of a draft, which tells a map from others of the same sizes. It costs a
//! few instructions a word.
//!
//! An image's id is its checksum, but a CRC of a whole index takes a microcontroller longer than
//! the build does. So an index that is built gets this hash as its id. It is never stored, and may
//! differ between targets.

use super::budget::Budget;
use super::limits::FAST;

/// How many words one unit of a budget pays for.
const WORDS_PER_UNIT: usize = 8;
/// How many independent hashes run side by side, so that a workstation's multiplications overlap.
const STRANDS: usize = if FAST { 4 } else { 1 };

#[derive(Clone, Copy)]
pub(crate) struct Fingerprint {
    strands: [u64; STRANDS],
    len: u32,
    units_done: u32,
}

impl Fingerprint {
    /// Starts a hash of the first `len` words of an arena, and of one `extra` word.
    pub(crate) fn new(len: u32, extra: u32) -> Self {
        Self { strands: [mix(0, [len, extra]); STRANDS], len, units_done: 0 }
    }

    /// Works until the hash is known. Returns `None` if the budget runs out first.
    #[inline(never)] // Inlined, the loop runs short of registers on a Cortex-M.
    pub(crate) fn run(&mut self, arena: &[u32], budget: &mut Budget) -> Option<u32> {
        let (units, rest) =
            arena.get(..self.len as usize).unwrap_or(arena).as_chunks::<WORDS_PER_UNIT>();
        let paid = budget.pay_for_range(&mut self.units_done, units.len() as u32);
        let paid = units.get(paid.start as usize..paid.end as usize).unwrap_or_default();
        // A local copy of the strands stays in registers.
        let mut strands = self.strands;
        for pairs in paid.as_flattened().as_chunks::<2>().0.as_chunks::<STRANDS>().0 {
            strands.iter_mut().zip(pairs).for_each(|(strand, &pair)| *strand = mix(*strand, pair));
        }
        self.strands = strands;

        if (self.units_done as usize) < units.len() {
            return None;
        }
        let hash = strands.into_iter().fold(0, |hash, strand| mix(hash ^ strand, [0, 0]));
        let hash = rest.iter().fold(hash, |hash, &word| mix(hash, [word, 0]));
        Some((hash >> 32) as u32 ^ hash as u32)
    }
}

/// Mixes two words into a hash.
///
/// Multiplication does not spread a change of the top bit. The rotation moves that bit to one that
/// is clear in every word of a draft, so that the next pair of words cannot cancel the change.
#[inline(always)]
fn mix(state: u64, [low, high]: [u32; 2]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    (state ^ (u64::from(high) << 32 | u64::from(low))).wrapping_mul(ODD).rotate_left(30)
}
