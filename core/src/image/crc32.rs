//! CRC-32 as in zlib and Ethernet.
//!
//! The usual crates offer a table of 1 KiB, or none and eight rounds for each byte. Between the
//! two, 64 bytes and two rounds serve a microcontroller better.

const POLYNOMIAL: u32 = 0xedb8_8320;

/// What the lowest four bits of the remainder turn into as they are shifted out.
#[expect(clippy::indexing_slicing, reason = "it runs at compile time")]
static TABLE: [u32; 16] = {
    let (mut table, mut round) = ([0; 16], 0);
    while round < 4 * table.len() {
        let remainder = if round % 4 == 0 { round as u32 / 4 } else { table[round / 4] };
        table[round / 4] = (remainder >> 1) ^ ((remainder & 1) * POLYNOMIAL);
        round += 1;
    }
    table
};

/// The CRC of these bytes.
pub(crate) fn crc32(bytes: &[u8]) -> u32 {
    extend(0, bytes)
}

/// The CRC of the bytes that gave `crc`, followed by these.
pub(super) fn extend(crc: u32, bytes: &[u8]) -> u32 {
    // Firmware must not pay for its tables. A short piece is over before the other has started.
    #[cfg(all(feature = "fast", not(target_os = "none")))]
    if bytes.len() >= 16 {
        let mut hasher = crc32fast::Hasher::new_with_initial(crc);
        hasher.update(bytes);
        return hasher.finalize();
    }
    let round =
        |remainder: u32| (remainder >> 4) ^ TABLE.get(remainder as usize % 16).unwrap_or(&0);
    !bytes.iter().fold(!crc, |remainder, &byte| round(round(remainder ^ u32::from(byte))))
}
