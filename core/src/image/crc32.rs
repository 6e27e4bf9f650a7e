//! CRC-32 as in zlib and Ethernet, by the table method with four bits a lookup.
//!
//! The usual crates offer a table of 1 KiB, or no table and eight rounds for each byte. A table of
//! 64 bytes, with two lookups for each byte, serves a microcontroller better than either.

/// The generator polynomial, with its bits reversed.
const POLYNOMIAL: u32 = 0xedb8_8320;

/// For each value of the remainder's lowest four bits, what shifting them out adds to the rest.
#[expect(clippy::indexing_slicing, reason = "it runs at compile time")]
static TABLE: [u32; 16] = {
    let mut table = [0; 16];
    let mut nibble = 0;
    while nibble < table.len() {
        table[nibble] = shift_bit(shift_bit(shift_bit(shift_bit(nibble as u32))));
        nibble += 1;
    }
    table
};

/// One round of the polynomial division.
const fn shift_bit(remainder: u32) -> u32 {
    if remainder & 1 == 0 { remainder >> 1 } else { (remainder >> 1) ^ POLYNOMIAL }
}

/// Four rounds at once.
fn shift_nibble(remainder: u32) -> u32 {
    (remainder >> 4) ^ TABLE.get(remainder as usize % 16).unwrap_or(&0)
}

/// The CRC of these bytes.
pub(crate) fn crc32(bytes: &[u8]) -> u32 {
    extend(0, bytes)
}

/// The CRC of the bytes that gave `crc`, followed by these.
pub(super) fn extend(crc: u32, bytes: &[u8]) -> u32 {
    // A workstation uses `crc32fast`, except for a piece so short that its set-up costs more.
    #[cfg(all(feature = "fast", not(target_os = "none")))]
    if bytes.len() >= 16 {
        let mut hasher = crc32fast::Hasher::new_with_initial(crc);
        hasher.update(bytes);
        return hasher.finalize();
    }
    let mut remainder = !crc;
    for &byte in bytes {
        remainder = shift_nibble(shift_nibble(remainder ^ u32::from(byte)));
    }
    !remainder
}
