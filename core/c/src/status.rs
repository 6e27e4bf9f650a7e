//! The codes that calls return. Never change one. A new code goes at the end of its group, and
//! needs a line in `status_text.rs`.

use core::ffi::c_int;

/// The result of a call: FARWALK_OK, or one of the negative codes. Later versions may add codes.
pub type Status = c_int;

/// The call did what was asked.
pub const FARWALK_OK: Status = 0;
/// The work needs another step, or the frame another byte. Nothing is wrong.
pub const FARWALK_PENDING: Status = -1;
/// The walk does not arrive within 2^64 - 1 steps. Nothing is wrong.
pub const FARWALK_NEVER: Status = -2;

/// A pointer is null.
pub const FARWALK_ERR_NULL: Status = -10;
/// The struct is zeroed, or its work is unfinished.
pub const FARWALK_ERR_NOT_READY: Status = -11;
/// The call does not apply to this struct, or an argument has a value with no meaning.
pub const FARWALK_ERR_INVALID: Status = -12;
/// The query is for the other kind of map.
pub const FARWALK_ERR_WRONG_KIND: Status = -13;
/// The map has no such city or room to start in or to watch.
pub const FARWALK_ERR_NO_SUCH_PLACE: Status = -14;
/// The read callback failed.
pub const FARWALK_ERR_READ: Status = -15;
/// An image or an array is not aligned to 4 bytes.
pub const FARWALK_ERR_MISALIGNED: Status = -16;
/// The message is longer than its buffer.
pub const FARWALK_ERR_MESSAGE_CUT: Status = -17;
/// A fault that has no code of its own. Its message names it.
pub const FARWALK_ERR_OTHER: Status = -18;
/// The arena has been begun again, the image has been replaced, or the tally is of another map.
pub const FARWALK_ERR_STALE: Status = -19;

/// There is no image, only erased memory.
pub const FARWALK_ERR_ERASED: Status = -30;
/// The bytes are not an image.
pub const FARWALK_ERR_NOT_AN_IMAGE: Status = -31;
/// The image has a newer format than this library reads.
pub const FARWALK_ERR_NEWER_IMAGE: Status = -32;
/// The image goes on past the end of the bytes.
pub const FARWALK_ERR_IMAGE_CUT: Status = -33;
/// The image's header or checksum is wrong.
pub const FARWALK_ERR_DAMAGED: Status = -34;

/// The arena is too small.
pub const FARWALK_ERR_ARENA_TOO_SMALL: Status = -50;
/// The map has no places, or more than 2^28 places or links.
pub const FARWALK_ERR_MAP_SIZE: Status = -51;
/// A city has period 0, or a room has no exits.
pub const FARWALK_ERR_NO_LINKS: Status = -52;
/// A link leads to a place that the map does not have.
pub const FARWALK_ERR_NO_SUCH_TARGET: Status = -53;
/// Of two periods, neither divides the other.
pub const FARWALK_ERR_PERIODS_CLASH: Status = -54;
/// Widening the periods or a one-way maze takes more links than were allowed.
pub const FARWALK_ERR_TOO_WIDE: Status = -55;
/// A room has more ways in than exits.
pub const FARWALK_ERR_UNBALANCED: Status = -56;
/// No path leads from the start to some room or, in a one-way maze, from some room to the start.
pub const FARWALK_ERR_UNREACHABLE: Status = -57;
/// The map or one of its lines has too few numbers, or too many.
pub const FARWALK_ERR_MISCOUNT: Status = -58;
/// The text has a word that is no number.
pub const FARWALK_ERR_NOT_A_NUMBER: Status = -59;

/// The flash failed to program or to erase, or did not keep that, as in a protected sector.
pub const FARWALK_ERR_WRITE: Status = -70;
/// The new image does not fit into the flash, or not beside the present one.
pub const FARWALK_ERR_NO_SPACE: Status = -71;
/// Bytes of the new image are missing, or there are too many. The update can go on, from the offset
/// that farwalk_store_received gives.
pub const FARWALK_ERR_OUT_OF_ORDER: Status = -72;
/// The firmware has refused the new image.
pub const FARWALK_ERR_UNWANTED: Status = -73;
/// No update has begun, or its begin was missed. Nothing mends that but farwalk_store_begin.
pub const FARWALK_ERR_OUT_OF_TURN: Status = -74;
