//! Turns the core's errors into statuses, and keeps them for `farwalk_error_message`.

use farwalk_core::text::{Cause, TextError};
use farwalk_core::{Error, FlashError, ImageError};

use crate::status::*;

/// Why a handle has failed.
///
/// The status is worked out when the fault arises, so a call links only the mapping that it needs.
#[derive(Clone, Copy)]
pub(crate) struct Fault {
    pub(crate) status: Status,
    pub(crate) detail: Detail,
}

/// The core's own error, if there was one.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    None,
    Image(ImageError),
    Map(Error),
    Text(TextError),
}

impl From<Status> for Fault {
    fn from(status: Status) -> Self {
        Self { status, detail: Detail::None }
    }
}

impl From<ImageError> for Fault {
    fn from(error: ImageError) -> Self {
        Self { status: image_status(error), detail: Detail::Image(error) }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { status: map_status(error), detail: Detail::Map(error) }
    }
}

impl From<TextError> for Fault {
    fn from(error: TextError) -> Self {
        let status = match error.cause {
            Cause::Refused(error) => map_status(error),
            Cause::NotANumber { .. } => FARWALK_ERR_NOT_A_NUMBER,
            Cause::MapCut { .. } | Cause::NumbersOnLine { .. } | Cause::LeftOver { .. } => {
                FARWALK_ERR_MISCOUNT
            }
            _ => FARWALK_ERR_OTHER,
        };
        Self { status, detail: Detail::Text(error) }
    }
}

impl From<FlashError> for Fault {
    fn from(error: FlashError) -> Self {
        match error {
            FlashError::Image(error) => error.into(),
            _ => flash_status(error).into(),
        }
    }
}

fn image_status(error: ImageError) -> Status {
    match error {
        ImageError::Erased => FARWALK_ERR_ERASED,
        ImageError::WrongLabel => FARWALK_ERR_NOT_AN_IMAGE,
        ImageError::NewerVersion { .. } => FARWALK_ERR_NEWER_IMAGE,
        ImageError::Cut { .. } => FARWALK_ERR_IMAGE_CUT,
        ImageError::Misaligned => FARWALK_ERR_MISALIGNED,
        ImageError::BadHeader | ImageError::Damaged { .. } => FARWALK_ERR_DAMAGED,
        _ => FARWALK_ERR_OTHER,
    }
}

pub(crate) fn flash_status(error: FlashError) -> Status {
    use FlashError::*;
    match error {
        Image(error) => image_status(error),
        Read => FARWALK_ERR_READ,
        Write | Erase | NotKept => FARWALK_ERR_WRITE,
        Gone => FARWALK_ERR_STALE,
        Searching => FARWALK_ERR_NOT_READY,
        Geometry => FARWALK_ERR_INVALID,
        TooLarge { .. } | WouldOverwrite { .. } => FARWALK_ERR_NO_SPACE,
        OutOfOrder { .. } | PastEnd => FARWALK_ERR_OUT_OF_ORDER,
        OutOfTurn => FARWALK_ERR_OUT_OF_TURN,
        Refused => FARWALK_ERR_UNWANTED,
        _ => FARWALK_ERR_OTHER,
    }
}

pub(crate) fn map_status(error: Error) -> Status {
    match error {
        Error::ArenaTooSmall { .. } => FARWALK_ERR_ARENA_TOO_SMALL,
        Error::PlaceCount { .. } | Error::TooManyLinks { .. } => FARWALK_ERR_MAP_SIZE,
        Error::NoLinks { .. } => FARWALK_ERR_NO_LINKS,
        Error::NoSuchTarget { .. } => FARWALK_ERR_NO_SUCH_TARGET,
        Error::NoSuchStart { .. } | Error::NoSuchPlace { .. } => FARWALK_ERR_NO_SUCH_PLACE,
        Error::PeriodsClash { .. } => FARWALK_ERR_PERIODS_CLASH,
        Error::TooWide { .. } | Error::TooUneven { .. } => FARWALK_ERR_TOO_WIDE,
        Error::Unbalanced { .. } => FARWALK_ERR_UNBALANCED,
        Error::Unreachable { .. } | Error::NoWayBack { .. } => FARWALK_ERR_UNREACHABLE,
        Error::Miscount { .. } => FARWALK_ERR_MISCOUNT,
        Error::WrongKind { .. } => FARWALK_ERR_WRONG_KIND,
        Error::NotReceiving => FARWALK_ERR_INVALID,
        Error::NoTally => FARWALK_ERR_NOT_READY,
        _ => FARWALK_ERR_OTHER,
    }
}
