//! The numbers that the protocol fixes.

/// The version of the protocol.
pub const VERSION: u8 = 1;
/// The most bytes in a request, before its checksum and framing.
pub const MAX_REQUEST_LEN: usize = 246;
/// The most bytes in a reply, before its checksum and framing.
pub const MAX_REPLY_LEN: usize = 124;

// Each fits a request however large its numbers are.
pub(super) const MAX_NUMBERS: usize = 44;
pub(super) const MAX_TRIPS: usize = 8;
pub(super) const MAX_STEPS: usize = 20;
pub(super) const MAX_BYTES: usize = 224;

/// The units of work that a device spends on its image before it tells a Status request that it is
/// busy. They verify 32 KiB.
pub(super) const BUSY_AFTER: u32 = 8192;
