//! `farwalk_error`: the details and the message of a handle that has failed.

use core::ffi::c_char;
use core::fmt::{self, Write};
use core::mem::{self, MaybeUninit};

use farwalk_core::ImageError;
use farwalk_core::text::Cause;

use crate::arena::STAMP_BYTES;
use crate::builder::Builder;
use crate::fault::{Detail, Fault};
use crate::handle::{self, Handle};
use crate::index::Index;
use crate::parser::Parser;
use crate::pointers::{array_mut, status, write_output};
use crate::status::{FARWALK_ERR_MESSAGE_CUT, FARWALK_ERR_NULL, FARWALK_OK, Status};
use crate::status_text::meaning;
use crate::tally::Tally;

/// Why a struct has failed. A field that does not apply is 0.
#[repr(C)]
pub struct Error {
    /// What its calls return, or FARWALK_OK if it has not failed.
    pub status: Status,
    /// The city or room at fault.
    pub place: u32,
    /// The line of the text, counted from 1.
    pub line: u64,
    /// The size that the arena or the image needs. While a map is arriving, the rest may need more.
    pub needed_size: u64,
    /// Zeros, until a later version has a use for them.
    pub reserved: [u64; 3],
    opaque: [MaybeUninit<u64>; 14],
}

/// The opaque part of an error. It is a handle of its own, which keeps the fault for the message.
type KeptFault = [MaybeUninit<u64>; 14];

impl Handle for KeptFault {
    type State = Fault;
    const TAG: [u8; 4] = *b"fwER";
}

impl Default for Error {
    fn default() -> Self {
        let opaque = [MaybeUninit::zeroed(); _];
        Self { status: FARWALK_OK, place: 0, line: 0, needed_size: 0, reserved: [0; _], opaque }
    }
}

/// Says why an index has failed: its opening, its verification or its build. The call itself gives
/// FARWALK_OK.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_index_error(
    index: Option<&Index>,
    error: Option<&mut MaybeUninit<Error>>,
) -> Status {
    write_output(error, || error_of(index))
}

/// Says why a builder has failed. The call itself gives FARWALK_OK.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_builder_error(
    builder: Option<&Builder>,
    error: Option<&mut MaybeUninit<Error>>,
) -> Status {
    write_output(error, || error_of(builder))
}

/// Says why a parser has failed. The call itself gives FARWALK_OK.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_error(
    parser: Option<&Parser>,
    error: Option<&mut MaybeUninit<Error>>,
) -> Status {
    write_output(error, || error_of(parser))
}

/// Says why a tally has failed. The call itself gives FARWALK_OK.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_tally_error(
    tally: Option<&Tally>,
    error: Option<&mut MaybeUninit<Error>>,
) -> Status {
    write_output(error, || error_of(tally))
}

/// Writes an error as one line of UTF-8 in the user's terms, followed by a NUL. If that takes
/// more than `size` bytes, it writes the beginning and gives FARWALK_ERR_MESSAGE_CUT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_error_message(
    error: Option<&Error>,
    text: *mut c_char,
    size: usize,
) -> Status {
    // SAFETY: the header's rules.
    let text = unsafe { array_mut(text.cast(), size) };
    status(text.and_then(|text| {
        let mut line = Line(text);
        // An empty write leaves a NUL, so that the text is a valid string even if `error` is not.
        line.write_str("").or(Err(FARWALK_ERR_MESSAGE_CUT))?;
        let kept = handle::get(error.map(|error| &error.opaque))?;
        write_message(*kept, &mut line).or(Err(FARWALK_ERR_MESSAGE_CUT))
    }))
}

fn error_of<T: Handle>(failed: Option<&T>) -> Result<Error, Status> {
    let failed = failed.ok_or(FARWALK_ERR_NULL)?;
    let mut fault = handle::fault(Some(failed));
    let mut error = Error { status: fault.status, ..Error::default() };
    match &mut fault.detail {
        Detail::Image(ImageError::Cut { needed_bytes, .. }) => error.needed_size = *needed_bytes,
        Detail::Image(_) | Detail::None => {}
        Detail::Map(refusal) => error.take_details(refusal),
        Detail::Text(text) => {
            error.line = text.line;
            if let Cause::Refused(refusal) = &mut text.cause {
                error.take_details(refusal);
            }
        }
    }
    handle::init(Some(&mut error.opaque), || Ok(fault));
    Ok(error)
}

impl Error {
    /// Fills the public fields from the core's error. It also corrects the arena's sizes in that
    /// error, so that the message agrees with the fields.
    fn take_details(&mut self, refusal: &mut farwalk_core::Error) {
        use farwalk_core::Error::*;
        match *refusal {
            // The core sees the arena without its stamp.
            ArenaTooSmall { ref mut needed_bytes, ref mut available_bytes, .. } => {
                *needed_bytes += STAMP_BYTES;
                // The `min` keeps an empty arena at 0 bytes, since that has no stamp.
                *available_bytes += STAMP_BYTES.min(*available_bytes);
                self.needed_size = *needed_bytes;
            }
            // C passes a start room in 32 bits, so the cast loses nothing.
            NoSuchStart { place, .. } => self.place = place as u32,
            TooManyLinks { place, .. }
            | NoLinks { place, .. }
            | NoSuchPlace { place, .. }
            | NoSuchTarget { from: place, .. }
            | PeriodsClash { city: place, .. }
            | NoWayBack { room: place, .. }
            | Unbalanced { room: place, .. }
            | Unreachable { room: place, .. } => self.place = place,
            _ => {}
        }
    }
}

fn write_message(fault: Fault, line: &mut Line<'_>) -> fmt::Result {
    match fault.detail {
        Detail::Image(error) => write!(line, "{error}"),
        Detail::Map(error) => write!(line, "{error}"),
        Detail::Text(error) => write!(line, "{error}"),
        Detail::None => {
            let text = meaning(fault.status).unwrap_or_default();
            line.write_str(text.trim_end_matches('\0'))
        }
    }
}

/// The unused rest of a C string's buffer. After each write, its first byte is the string's NUL.
struct Line<'a>(&'a mut [MaybeUninit<u8>]);

impl Write for Line<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let space_before_nul = self.0.len().checked_sub(1).ok_or(fmt::Error)?;
        // `get` refuses to cut within a character, so this finds the longest whole prefix.
        let max_len = space_before_nul.min(text.len());
        let fitting = (0..=max_len).rev().find_map(|len| text.get(..len));
        let fitting = fitting.unwrap_or_default();
        for (out, byte) in self.0.iter_mut().zip(fitting.bytes().chain([0])) {
            out.write(byte);
        }
        self.0 = mem::take(&mut self.0).get_mut(fitting.len()..).unwrap_or_default();
        if fitting.len() == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
