//! The two kinds of map, and the words that messages use for their parts.

use core::fmt;

/// Which of the two walks a map is for. There will be no third, so match on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[repr(u32)] // A Cortex-M0 copies whole words in less code than bytes.
pub enum Kind {
    /// Cities that forward by the day: see [`Portals`](crate::Portals).
    Portals,
    /// A rotor-router walk: see [`Maze`](crate::Maze).
    Maze,
}

impl Kind {
    /// What this kind of map calls a vertex.
    pub(crate) const fn place(self) -> Noun {
        match self {
            Self::Portals => Noun { one: "city", many: "cities" },
            Self::Maze => Noun { one: "room", many: "rooms" },
        }
    }

    /// What this kind of map calls an edge.
    pub(crate) const fn link(self) -> Noun {
        match self {
            Self::Portals => Noun { one: "slot", many: "slots" },
            Self::Maze => Noun { one: "exit", many: "exits" },
        }
    }
}

/// Writes `portals` or `maze`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Portals => "portals",
            Self::Maze => "maze",
        })
    }
}

/// A word in the singular and the plural.
#[derive(Clone, Copy)]
pub(crate) struct Noun {
    pub(crate) one: &'static str,
    pub(crate) many: &'static str,
}

impl Noun {
    /// The noun after a number, as in "1 city" or "5 cities".
    pub(crate) fn counted(self, count: impl Into<u64>) -> impl fmt::Display {
        Counted(count.into(), self)
    }
}

struct Counted(u64, Noun);

impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(count, noun) = self;
        write!(f, "{count} {}", if *count == 1 { noun.one } else { noun.many })
    }
}
