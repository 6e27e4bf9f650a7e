//! The numbers that calls return. Never change one; a new one goes at the end of its group.

use core::ffi::{CStr, c_char, c_int};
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
/// Widening the periods takes more slots than were allowed.
pub const FARWALK_ERR_TOO_WIDE: Status = -55;
/// A room has more ways in than exits.
pub const FARWALK_ERR_UNBALANCED: Status = -56;
/// No path leads from the start to some room.
pub const FARWALK_ERR_UNREACHABLE: Status = -57;
/// The map has too few numbers, or too many.
pub const FARWALK_ERR_MISCOUNT: Status = -58;
/// The text has a word that is no number.
pub const FARWALK_ERR_NOT_A_NUMBER: Status = -59;

/// Points `*text` to a constant line that says what a status means.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_status_text(
    status: Status,
    text: Option<&mut MaybeUninit<*const c_char>>,
) -> Status {
    // Even an unknown status gets a line, so that the caller can print it unchecked.
    let meaning = meaning(status);
    let given = give(text, || Ok(meaning.unwrap_or(c"unknown status").as_ptr()));
    if meaning.is_some() { given } else { FARWALK_ERR_INVALID }
}

pub(crate) fn meaning(status: Status) -> Option<&'static CStr> {
    Some(match status {
        FARWALK_OK => c"no error",
        FARWALK_PENDING => c"the work needs another step",
        FARWALK_NEVER => c"the walk never arrives",
        FARWALK_ERR_NULL => c"a pointer is null",
        FARWALK_ERR_NOT_READY => c"the struct is zeroed or unfinished",
        FARWALK_ERR_INVALID => c"the call or an argument is invalid here",
        FARWALK_ERR_WRONG_KIND => c"the query is for the other kind of map",
        FARWALK_ERR_NO_SUCH_PLACE => c"the map has no such place",
        FARWALK_ERR_READ => c"cannot read the flash",
        FARWALK_ERR_MISALIGNED => c"the memory is not aligned to 4 bytes",
        FARWALK_ERR_MESSAGE_CUT => c"the message is longer than its buffer",
        FARWALK_ERR_OTHER => c"another fault",
        FARWALK_ERR_ERASED => c"there is no image, only erased memory",
        FARWALK_ERR_NOT_AN_IMAGE => c"this is not a farwalk image",
        FARWALK_ERR_NEWER_IMAGE => c"the image has a newer format",
        FARWALK_ERR_IMAGE_CUT => c"the image is cut short",
        FARWALK_ERR_DAMAGED => c"the image is damaged",
        FARWALK_ERR_ARENA_TOO_SMALL => c"the arena is too small",
        FARWALK_ERR_MAP_SIZE => c"the map is empty or too large",
        FARWALK_ERR_NO_LINKS => c"a place has no links",
        FARWALK_ERR_NO_SUCH_TARGET => c"a link leads out of the map",
        FARWALK_ERR_PERIODS_CLASH => c"two periods do not divide each other",
        FARWALK_ERR_TOO_WIDE => c"widening needs too many slots",
        FARWALK_ERR_UNBALANCED => c"a room is unbalanced",
        FARWALK_ERR_UNREACHABLE => c"a room is unreachable",
        FARWALK_ERR_MISCOUNT => c"the map has too few or too many numbers",
        FARWALK_ERR_NOT_A_NUMBER => c"a word is no number",
        _ => return None,
    })
}
