//! The messages for a faulty text, with the command-line option that would let it pass.

use farwalk_core::text::{Cause, Record, TextError};
use farwalk_core::{Error, MAX_LINKS};

use crate::failure::{Failure, Name};

const STEEP_GROWTH: &str = "; the exits needed can multiply with each room, so a higher limit \
                            gains only a few rooms, and a random maze with three exits a room is \
                            out of reach from about 20 rooms";

/// The failure for a fault in a map, which may have needed more than `max_slots`.
pub fn map_fault(name: &Name, error: TextError, max_slots: u32) -> Failure {
    let hard_limit =
        format!(", but no map may have more than {MAX_LINKS}, whatever --max-slots says");
    let limit = match error.cause {
        Cause::Refused(Error::TooWide { slots, .. }) if slots <= MAX_LINKS.into() => {
            format!(", but --max-slots allows {max_slots}")
        }
        Cause::Refused(Error::TooWide { .. }) => hard_limit,
        Cause::Refused(Error::TooUneven { .. }) if max_slots < MAX_LINKS => {
            format!(", which is all that --max-slots allows{STEEP_GROWTH}")
        }
        Cause::Refused(Error::TooUneven { .. }) => format!("{hard_limit}{STEEP_GROWTH}"),
        _ => return text_fault(name, error),
    };
    name.failure_on(error.line, format_args!("{}{limit}", error.cause))
}

/// The failure for a fault in bare queries. Their first line is often a spreadsheet's heading.
pub fn bare_query_fault(name: &Name, error: TextError) -> Failure {
    if let TextError { line: 1, cause: cause @ Cause::NotANumber { found, .. }, .. } = error
        && found.as_bytes().iter().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_digit())
        && !found.as_bytes().starts_with(b"#")
    {
        return name
            .failure_on(1, format_args!("{cause}; if this line is a title, begin it with #"));
    }
    text_fault(name, error)
}

/// The failure for any other fault in a text.
pub fn text_fault(name: &Name, TextError { line, cause, .. }: TextError) -> Failure {
    let remedy = match cause {
        Cause::NumbersOnLine { record: Record::BareQuery(_), .. } => "",
        Cause::NumbersOnLine { .. } => "; --any-layout reads the numbers whatever their lines",
        Cause::Refused(Error::Unbalanced { .. }) => "; if that is meant, --one-way walks it",
        _ => "",
    };
    name.failure_on(line, format_args!("{cause}{remedy}"))
}
