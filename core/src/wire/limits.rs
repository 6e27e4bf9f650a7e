//! The numbers that the protocol fixes.

/// The version of the protocol.
pub const VERSION: u8 = 1;
/// The most bytes in a request, before its checksum and framing.
pub const MAX_REQUEST_LEN: usize = 246;
/// The most bytes in a reply, before its checksum and framing.
pub const MAX_REPLY_LEN: usize = 124;

// How many of each a message holds. It fits however large its numbers are.
pub(super) const PIECE_NUMBERS: usize = 44;
pub(super) const PIECE_BYTES: usize = 224;
pub(super) const PIECE_RANGES: usize = 16;
pub(super) const BATCH_TRIPS: usize = 8;
pub(super) const BATCH_PLACES: usize = 20;
pub(super) const BATCH_QUERIES: usize = 4;
/// A fate has two numbers.
pub(super) const BATCH_NUMBERS: usize = 2 * BATCH_QUERIES;

/// The units of work after which a device says that it is busy. They verify 32 KiB.
pub(super) const BUSY_AFTER: u32 = 8192;
