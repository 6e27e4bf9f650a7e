//! How a client's call can fail.

use core::fmt;

use crate::wire::message::Refusal;

/// How often a request is sent before the device counts as silent.
pub(super) const ATTEMPTS: u32 = 12;

/// Why a call to a device failed. `E` is the error of the *link*: the connection to the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ClientError<E> {
    /// The connection failed.
    Link(E),
    /// The connection ended.
    Closed,
    /// No attempt got a reply.
    Silent,
    /// The device replied, and refuses.
    Refused(Refusal),
    /// The device's firmware offers no visits, arrivals or fates.
    NotOffered,
    /// The device's reply does not fit the request.
    Unexpected,
    /// A trail past move 2^64 − 1 needs the walk's fate, which the device's firmware does not
    /// offer.
    TrailTooFar,
}

impl<E> ClientError<E> {
    /// Turns a refusal as malformed into [`Self::NotOffered`], since that is how firmware that
    /// offers no questions refuses one.
    pub(super) fn for_question(self) -> Self {
        match self {
            Self::Refused(Refusal::Malformed) => Self::NotOffered,
            other => other,
        }
    }
}

impl<E> From<Refusal> for ClientError<E> {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<E: fmt::Display> fmt::Display for ClientError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(error) => write!(f, "the connection was lost: {error}"),
            Self::Closed => f.write_str("the connection was lost"),
            Self::Silent => write!(f, "the device gave no reply in {ATTEMPTS} attempts"),
            Self::Refused(refusal) => refusal.fmt(f),
            Self::NotOffered => f.write_str("this firmware offers no visits, arrivals or fates"),
            Self::Unexpected => f.write_str("the device's reply does not fit the request"),
            Self::TrailTooFar => f.write_str(
                "a trail past step 2^64 - 1 needs the walk's fate, but this firmware offers \
                 no fates",
            ),
        }
    }
}

impl<E: core::error::Error> core::error::Error for ClientError<E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            // `E` may borrow, so it cannot be a source itself. Its text is in the message.
            Self::Link(error) => error.source(),
            Self::Refused(refusal) => Some(refusal),
            _ => None,
        }
    }
}
