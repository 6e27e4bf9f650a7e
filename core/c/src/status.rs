//! The numbers that calls return. Never change one; a new one goes at the end of its group.

use core::ffi::{c_char, c_int};
use core::mem::MaybeUninit;

use crate::pointers::give;

/// What a call came to: FARWALK_OK, or one of the negative codes. Later versions may add codes.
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
/// The bytes are something else than an image.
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
/// No path leads from the start to some room, or in a one-way maze back.
pub const FARWALK_ERR_UNREACHABLE: Status = -57;
/// The map or one of its lines has too few numbers, or too many.
pub const FARWALK_ERR_MISCOUNT: Status = -58;
/// The text has a word that is no number.
pub const FARWALK_ERR_NOT_A_NUMBER: Status = -59;

/// The flash failed to program or to erase, or did not keep that, as in a protected sector.
pub const FARWALK_ERR_WRITE: Status = -70;
/// The new image does not fit into the flash, or not beside the present one.
pub const FARWALK_ERR_NO_SPACE: Status = -71;
/// No update has begun, or bytes of the new image are missing, or there are too many.
pub const FARWALK_ERR_OUT_OF_ORDER: Status = -72;
/// The firmware has refused the new image.
pub const FARWALK_ERR_UNWANTED: Status = -73;

/// Points `*text` to a constant line that says what a status means. An unknown status gives
/// FARWALK_ERR_INVALID, but gets a line too.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_status_text(
    status: Status,
    text: Option<&mut MaybeUninit<*const c_char>>,
) -> Status {
    let given = give(text, || Ok(meaning(status).unwrap_or(UNKNOWN).as_ptr().cast()));
    if meaning(status).is_some() { given } else { FARWALK_ERR_INVALID }
}

/// A string for C. With just one NUL it would share a section with the core's messages, and so
/// link them all.
macro_rules! c_text {
    ($text:literal) => {
        concat!($text, "\0\0")
    };
}

const UNKNOWN: &str = c_text!("unknown status");

pub(crate) fn meaning(status: Status) -> Option<&'static str> {
    Some(match status {
        FARWALK_OK => c_text!("no error"),
        FARWALK_PENDING => c_text!("the work needs another step"),
        FARWALK_NEVER => c_text!("the walk never arrives"),
        FARWALK_ERR_NULL => c_text!("a pointer is null"),
        FARWALK_ERR_NOT_READY => c_text!("the struct is zeroed or unfinished"),
        FARWALK_ERR_INVALID => c_text!("the call or an argument is invalid here"),
        FARWALK_ERR_WRONG_KIND => c_text!("the query is for the other kind of map"),
        FARWALK_ERR_NO_SUCH_PLACE => c_text!("the map has no such place"),
        FARWALK_ERR_READ => c_text!("cannot read the flash"),
        FARWALK_ERR_MISALIGNED => c_text!("the memory is not aligned to 4 bytes"),
        FARWALK_ERR_MESSAGE_CUT => c_text!("the message is longer than its buffer"),
        FARWALK_ERR_OTHER => c_text!("another fault"),
        FARWALK_ERR_STALE => c_text!("the map is no longer the one that this was made for"),
        FARWALK_ERR_ERASED => c_text!("there is no image, only erased memory"),
        FARWALK_ERR_NOT_AN_IMAGE => c_text!("this is not a farwalk image"),
        FARWALK_ERR_NEWER_IMAGE => c_text!("the image has a newer format"),
        FARWALK_ERR_IMAGE_CUT => c_text!("the image is cut short"),
        FARWALK_ERR_DAMAGED => c_text!("the image is damaged"),
        FARWALK_ERR_ARENA_TOO_SMALL => c_text!("the arena is too small"),
        FARWALK_ERR_MAP_SIZE => c_text!("the map is empty or too large"),
        FARWALK_ERR_NO_LINKS => c_text!("a place has no links"),
        FARWALK_ERR_NO_SUCH_TARGET => c_text!("a link leads out of the map"),
        FARWALK_ERR_PERIODS_CLASH => c_text!("two periods do not divide each other"),
        FARWALK_ERR_TOO_WIDE => c_text!("widening needs too many links"),
        FARWALK_ERR_UNBALANCED => c_text!("a room is unbalanced"),
        FARWALK_ERR_UNREACHABLE => c_text!("a room is unreachable"),
        FARWALK_ERR_MISCOUNT => c_text!("the map has too few or too many numbers"),
        FARWALK_ERR_NOT_A_NUMBER => c_text!("a word is no number"),
        FARWALK_ERR_WRITE => c_text!("cannot write the flash"),
        FARWALK_ERR_NO_SPACE => c_text!("the new image does not fit"),
        FARWALK_ERR_OUT_OF_ORDER => c_text!("the update is out of order"),
        FARWALK_ERR_UNWANTED => c_text!("the firmware has refused the new image"),
        _ => return None,
    })
}
