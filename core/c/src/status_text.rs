//! A line of text for each status.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use crate::pointers::write_output;
use crate::status::*;

/// Points `*text` to a constant line that says what a status means. An unknown status gives
/// FARWALK_ERR_INVALID, but gets a line too.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_status_text(
    status: Status,
    text: Option<&mut MaybeUninit<*const c_char>>,
) -> Status {
    let outcome = write_output(text, || Ok(meaning(status).unwrap_or(UNKNOWN).as_ptr().cast()));
    if meaning(status).is_some() { outcome } else { FARWALK_ERR_INVALID }
}

/// A string for C. The second NUL keeps it out of the section of mergeable strings. The linker
/// keeps that section whole, so a program that used one text would get all the core's messages.
macro_rules! c_text {
    ($text:literal) => {
        concat!($text, "\0\0")
    };
}

const UNKNOWN: &str = c_text!("unknown status");

/// The text of a known status, with its NULs.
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
        FARWALK_ERR_READ => {
            c_text!("cannot read the flash; if it is blank, begin with may_overwrite")
        }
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
        FARWALK_ERR_OUT_OF_ORDER => c_text!("the new image has a gap, or is too long"),
        FARWALK_ERR_UNWANTED => c_text!("the firmware has refused the new image"),
        FARWALK_ERR_OUT_OF_TURN => c_text!("no update is under way; begin one"),
        _ => return None,
    })
}
