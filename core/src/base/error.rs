//! The errors of the builders and the queries, and their messages.

use core::fmt;

use super::kind::{Kind, Noun};
use super::limits::{MAX_LINKS, from_1_to};

/// Why a map could not be built or a query answered.
///
/// `Display` gives one line in the user's terms. A *place* is a city or a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line explains its fields")]
#[repr(u32)] // A Cortex-M0 copies whole words in less code than bytes.
pub enum Error {
    /// The arena cannot hold the build. If `at_least` is set, the map was still arriving, and the
    /// rest of it may need more.
    ArenaTooSmall { needed_bytes: u64, available_bytes: u64, at_least: bool },
    /// An arena that grows could not get `needed_bytes`.
    OutOfMemory { needed_bytes: u64 },
    /// The number of places is 0 or above [`MAX_LINKS`].
    PlaceCount { kind: Kind, places: u64 },
    /// The slots or exits add up to more than [`MAX_LINKS`] at `place`.
    TooManyLinks { kind: Kind, place: u32 },
    /// `place` has period 0, or no exits.
    NoLinks { kind: Kind, place: u32 },
    /// Place `from` leads `to` one that is not among the map's `places`.
    NoSuchTarget { kind: Kind, from: u32, to: u64, places: u32 },
    /// A walk was to start at a `place` that is not among the map's `places`.
    NoSuchStart { kind: Kind, place: u64, places: u32 },
    /// Neither of these two periods divides the other.
    PeriodsClash { city: u32, period: u32, earlier_city: u32, earlier_period: u32 },
    /// `room` has more ways in than exits.
    Unbalanced { room: u32, ways_in: u32, exits: u32 },
    /// No path leads from the `start` room to `room`.
    Unreachable { room: u32, start: u32 },
    /// The caller gave more or fewer of some `part` than the sizes call for.
    Miscount { part: Part, expected: u64, given: u64 },
    /// The queries are for the other kind of map than the one `held`.
    WrongKind { held: Kind },
    /// No map is arriving: none was begun, or its build has started.
    NotReceiving,
    /// Widening would take the map past its limit, to this many `slots` (`u64::MAX` if one period
    /// would pass [`MAX_LINKS`]). The latest `periods` at fault are named, after a zero if there
    /// are only two, and `others` counts the rest.
    TooWide { periods: [u32; 3], others: u8, slots: u64 },
    /// A `place` was to be watched that is not among the map's `places`.
    NoSuchPlace { kind: Kind, place: u32, places: u32 },
    /// The tally is not finished, or was made for another map.
    NoTally,
    /// No path leads from `room` of a one-way maze to its `start` room.
    NoWayBack { room: u32, start: u32 },
    /// Balancing a one-way maze would take more than `max_exits`.
    TooUneven { max_exits: u32 },
}

/// What [`Error::Miscount`] counts.
// This is also a wire message: append variants, and never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u32)] // A Cortex-M0 copies whole words in less code than bytes.
pub enum Part {
    /// The periods of a portal map, one for each city.
    Periods,
    /// The targets of a portal map, one for each slot.
    Targets,
    /// The finished rooms of a maze.
    Rooms,
    /// The numbers of a map sent to a device, one for each place and one for each link.
    Numbers,
    /// The elements of a slice lent for results or scratch.
    Elements,
}

impl Error {
    pub(crate) fn miscount(part: Part, expected: u32, given: u32) -> Self {
        Self::Miscount { part, expected: expected.into(), given: given.into() }
    }

    /// Checks that the caller has given as many of some `part` as expected.
    pub(crate) fn check_count(part: Part, expected: usize, given: usize) -> Result<(), Self> {
        if given == expected {
            return Ok(());
        }
        Err(Self::Miscount { part, expected: expected as u64, given: given as u64 })
    }

    /// Checks the number of places that a map is announced to have.
    pub(crate) fn check_places(kind: Kind, places: u64) -> Result<u32, Self> {
        from_1_to(MAX_LINKS, places).ok_or(Self::PlaceCount { kind, places })
    }

    /// Checks the place that a walk starts in.
    #[inline]
    pub(crate) fn check_start(kind: Kind, place: u64, places: u32) -> Result<u32, Self> {
        from_1_to(places, place).ok_or(Self::NoSuchStart { kind, place, places })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ArenaTooSmall { needed_bytes, available_bytes, at_least } => write!(
                f,
                "this map needs {}{needed_bytes} bytes of arena, but there are only {available_bytes}",
                if at_least { "at least " } else { "" },
            ),
            Self::OutOfMemory { needed_bytes } => {
                write!(f, "out of memory: could not get {needed_bytes} bytes for this map")
            }
            Self::PlaceCount { kind, places } => {
                write!(f, "a map must have 1 to {MAX_LINKS} {}, not {places}", kind.place().many)
            }
            Self::TooManyLinks { kind, place } => {
                let (noun, links) = (kind.place().one, kind.link().many);
                write!(f, "{noun} {place} takes the map past the limit of {MAX_LINKS} {links}")
            }
            Self::NoLinks { kind: Kind::Portals, place } => {
                write!(f, "city {place} has period 0, but a period is at least 1")
            }
            Self::NoLinks { kind: Kind::Maze, place } => write!(f, "room {place} has no exits"),
            Self::NoSuchTarget { kind, from, to, places } => {
                write!(f, "{} {from} leads to ", kind.place().one)?;
                no_such_place(f, kind.place(), to, places)
            }
            Self::NoSuchStart { kind, place, places } => {
                f.write_str("the walk starts in ")?;
                no_such_place(f, kind.place(), place, places)
            }
            Self::PeriodsClash { city, period, earlier_city, earlier_period } => write!(
                f,
                "city {earlier_city} has period {earlier_period} and city {city} has period \
                 {period}, but of any two periods the shorter must divide the longer, unless \
                 `any_periods` is asked for",
            ),
            Self::Unbalanced { room, ways_in, exits } => write!(
                f,
                "room {room} is unbalanced: it has {ways_in} ways in but {}",
                Kind::Maze.link().counted(exits),
            ),
            Self::Unreachable { room, start } => {
                write!(f, "room {room} is unreachable from room {start}")
            }
            Self::Miscount { part, expected, given } => {
                write!(f, "expected {}, but got {given}", part.noun().counted(expected))
            }
            Self::WrongKind { held } => write!(f, "these are not {held} queries"),
            Self::NotReceiving => f.write_str("no map is arriving: begin one first"),
            Self::TooWide { periods, others, slots } => too_wide(f, periods, others, slots),
            Self::NoSuchPlace { kind, place, places } => {
                f.write_str("cannot watch ")?;
                no_such_place(f, kind.place(), place.into(), places)
            }
            Self::NoTally => f.write_str("the tally is not finished, or was made for another map"),
            Self::NoWayBack { room, start } => {
                write!(f, "room {room} has no way back to room {start}")
            }
            Self::TooUneven { max_exits } => {
                write!(f, "balancing this maze needs over {max_exits} exits")
            }
        }
    }
}

/// Writes the message of [`Error::TooWide`].
fn too_wide(f: &mut fmt::Formatter<'_>, periods: [u32; 3], others: u8, slots: u64) -> fmt::Result {
    let [first, second, third] = periods;
    f.write_str("periods ")?;
    if first != 0 {
        write!(f, "{first}, ")?;
    }
    match u32::from(others) {
        0 => write!(f, "{second} and {third}")?,
        others => write!(f, "{second}, {third} and {others} more")?,
    }
    f.write_str(" do not divide each other, and widening them needs ")?;
    match slots {
        u64::MAX => write!(f, "over {MAX_LINKS} slots"),
        _ => write!(f, "{slots} slots"),
    }
}

/// Writes the end of a message, such as "room 7, but there are only 5 rooms".
fn no_such_place(f: &mut fmt::Formatter<'_>, noun: Noun, place: u64, places: u32) -> fmt::Result {
    write!(f, "{} {place}, but ", noun.one)?;
    match (place, places) {
        (0, _) => write!(f, "{} are numbered from 1", noun.many),
        (_, 1) => write!(f, "there is only 1 {}", noun.one),
        _ => write!(f, "there are only {places} {}", noun.many),
    }
}

impl Part {
    pub(crate) const fn noun(self) -> Noun {
        match self {
            Self::Periods => Noun { one: "period", many: "periods" },
            Self::Targets => Noun { one: "target", many: "targets" },
            Self::Rooms => Kind::Maze.place(),
            Self::Numbers => Noun { one: "number", many: "numbers" },
            Self::Elements => Noun { one: "element", many: "elements" },
        }
    }
}

impl core::error::Error for Error {}
