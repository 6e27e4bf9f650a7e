//! CRC-32 as in zlib and Ethernet, with a table whose size suits the target.
//!
//! The `crc` crate offers a table of 1 KiB, or none and eight steps for each byte. Between the two,
//! 64 bytes and two steps serve a microcontroller better.

use crate::ground::FAST;

/// For a workstation, with tables of 16 KiB.
static SIXTEEN_AT_A_TIME: crc::Crc<u32, crc::Table<16>> =
    crc::Crc::<u32, crc::Table<16>>::new(&crc::CRC_32_ISO_HDLC);

const ENTRIES: usize = if cfg!(target_os = "none") { 16 } else { 256 };

static TABLE: [u32; ENTRIES] = table();

/// What the lowest bits of the remainder turn into as they are shifted out.
#[expect(clippy::indexing_slicing, reason = "it runs at compile time")]
const fn table<const LEN: usize>() -> [u32; LEN] {
    let [for_bytes] = *crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).table();
    let (mut table, mut bits) = ([0; LEN], 0);
    while bits < LEN {
        // Zeros below the bits only shift them down.
        table[bits] = for_bytes[bits * (256 / LEN)];
        bits += 1;
    }
    table
}

/// The CRC of these bytes.
pub(crate) fn crc32(bytes: &[u8]) -> u32 {
    extend(0, bytes)
}

/// The CRC of the bytes that gave `crc`, followed by these.
pub(super) fn extend(crc: u32, bytes: &[u8]) -> u32 {
    if FAST {
        // The crate takes its initial value with the bits in the other order.
        let mut digest = SIXTEEN_AT_A_TIME.digest_with_initial((!crc).reverse_bits());
        digest.update(bytes);
        return digest.finalize();
    }
    extend_with(&TABLE, crc, bytes)
}

fn extend_with<const LEN: usize>(table: &[u32; LEN], crc: u32, bytes: &[u8]) -> u32 {
    let (bits, mut remainder) = (LEN.ilog2(), !crc);
    for &byte in bytes {
        remainder ^= u32::from(byte);
        for _ in 0..u8::BITS / bits {
            remainder = (remainder >> bits) ^ table.get(remainder as usize % LEN).unwrap_or(&0);
        }
    }
    !remainder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_tables_agree_with_the_crate_wherever_the_bytes_are_cut() {
        let bytes: [u8; 600] = core::array::from_fn(|at| (at * at / 3) as u8);
        let right = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&bytes);
        let (small, large) = (table::<16>(), table::<256>());
        for (front, back) in (0..=bytes.len()).map(|cut| bytes.split_at(cut)) {
            assert_eq!(extend_with(&small, extend_with(&large, 0, front), back), right);
            assert_eq!(extend(crc32(front), back), right);
        }
    }
}
