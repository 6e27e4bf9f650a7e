//! Prefetching and SIMD, for the `fast` feature. Other targets get plain code, or nothing.
//!
//! SSE2 is part of every x86-64 processor, so there is nothing to detect at run time.

/// Starts loading `record` into the second-level cache. Some processors drop most of a burst of
/// prefetches into the first level.
#[inline(always)]
pub(crate) fn prefetch<T>(record: &T) {
    #[cfg(all(feature = "fast", target_arch = "x86_64", target_feature = "sse2"))]
    safe_arch::prefetch_t1(record);
    let _ = record;
}

/// A mask with a bit for each byte of `block`, which is set if the byte is in `low..=high`.
#[inline]
pub(crate) fn bytes_within(block: &[u8; 64], low: u8, high: u8) -> u64 {
    #[cfg(all(feature = "fast", target_arch = "x86_64", target_feature = "sse2"))]
    {
        use safe_arch::{cmp_eq_mask_i8_m128i as equal, set_splat_i8_m128i as splat};
        block.as_chunks::<16>().0.iter().rev().fold(0, |bits, &bytes| {
            let bytes = safe_arch::m128i::from(bytes);
            // A byte is in the range if it is equal to the nearest value that is.
            let capped = safe_arch::min_u8_m128i(bytes, splat(high.cast_signed()));
            let clamped = safe_arch::max_u8_m128i(capped, splat(low.cast_signed()));
            // A range of one value needs no clamping, and the compiler then drops it.
            let nearest = if low == high { splat(low.cast_signed()) } else { clamped };
            bits << 16 | safe_arch::move_mask_i8_m128i(equal(bytes, nearest)) as u64
        })
    }
    #[cfg(not(all(feature = "fast", target_arch = "x86_64", target_feature = "sse2")))]
    bytes_within_portable(block, low, high)
}

/// A mask with a bit for each of `words`, which is set if the word is equal to `wanted`.
#[inline]
pub(crate) fn which_equal<T: PartialEq>(words: &[T; 4], wanted: T) -> u32 {
    (0..).zip(words).fold(0, |bits, (bit, word)| bits | u32::from(*word == wanted) << bit)
}

/// Parses two numbers of eight decimal digits at once. A word has its first digit in its lowest
/// byte, and the upper half of each byte is ignored.
#[inline(always)]
#[cfg(all(feature = "fast", target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) fn decimal_pair(words: [u64; 2]) -> [u64; 2] {
    use safe_arch::{
        m128i, mul_i16_horizontal_add_m128i as weigh, mul_i16_keep_low_m128i as multiply,
    };
    // Each multiplication joins neighbours: digits to pairs, pairs to fours, and fours to eights.
    let singles = m128i::from(words) & m128i::from([0x0f_u8; 16]);
    let pairs = safe_arch::shr_imm_u16_m128i::<8>(multiply(singles, [10_u16 << 8 | 1; 8].into()));
    let fours = weigh(pairs, [100_u32 | 1 << 16; 4].into());
    let eights =
        weigh(safe_arch::pack_i32_to_i16_m128i(fours, fours), [10_000_u32 | 1 << 16; 4].into());
    safe_arch::unpack_low_i32_m128i(eights, m128i::default()).into()
}

/// The plain twin of [`bytes_within`]. One multiplication gathers eight flags into eight bits.
#[inline]
#[cfg(any(test, not(all(feature = "fast", target_arch = "x86_64", target_feature = "sse2"))))]
fn bytes_within_portable(block: &[u8; 64], low: u8, high: u8) -> u64 {
    let flags = block.map(|byte| u8::from((low..=high).contains(&byte)));
    flags.as_chunks::<8>().0.iter().rev().fold(0, |bits, &flags| {
        bits << 8 | u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_comparisons_are_right_for_every_byte_in_every_place() {
        for first in 0..=u8::MAX {
            let block =
                core::array::from_fn(|place| first.wrapping_add(7_u8.wrapping_mul(place as u8)));
            for (low, high) in [(b'0', b'9'), (b'\t', b'\r'), (b' ', b' '), (0x7f, 0x80), (0, 255)]
            {
                let bit = |place: usize| u64::from((low..=high).contains(&block[place])) << place;
                let expected: u64 = (0..64).map(bit).sum();
                assert_eq!(bytes_within(&block, low, high), expected);
                assert_eq!(bytes_within_portable(&block, low, high), expected);
            }
        }
    }
}
