//! The numbers that the protocol fixes.

/// The version of the protocol.
pub const VERSION: u8 = 1;
/// The most bytes in a request, before its checksum and framing.
pub const MAX_REQUEST_LEN: usize = 246;
/// The most bytes in a reply, before its checksum and framing.
pub const MAX_REPLY_LEN: usize = 124;

// Each limit below is on the length of a list. It makes sure that the message with that list fits
// a frame, however large its numbers are.

/// The most numbers of a map in a `Piece` request.
pub(super) const PIECE_NUMBERS: usize = 44;
/// The most bytes of an image in a `Bytes` request.
pub(super) const PIECE_BYTES: usize = 224;
/// The most ranges of watched places in a `Places` question.
pub(super) const PIECE_RANGES: usize = 16;
/// The most trips in a `Trips` request.
pub(super) const BATCH_TRIPS: usize = 8;
/// The most counts in a `Steps` request, and the most places in an `Answers` reply.
pub(super) const BATCH_PLACES: usize = 20;
/// The most queries in a `Visits`, `Until` or `Fates` question.
pub(super) const BATCH_QUERIES: usize = 4;
/// The most numbers in a `Numbers` reply. A fate takes two.
pub(super) const BATCH_NUMBERS: usize = 2 * BATCH_QUERIES;

/// After this many units of budget, a device replies that it is busy. That much work verifies
/// 32 KiB of an image.
pub(super) const BUSY_AFTER: u32 = 8192;
