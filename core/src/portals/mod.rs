//! Portals: a forest for each period. `ALGORITHMS.md` says why it works.

mod builder;
mod draft;
mod forest;
mod layout;
mod query;
mod trail;

use core::fmt;

pub use builder::PortalsBuilder;
pub(crate) use draft::Draft;
use layout::{Node, Slots};
pub use trail::PortalsTrail;

use crate::draft::place_among;
use crate::index::Sizes;
use crate::table::Stored;
use crate::{Error, Kind, arena};

/// The index of a portal map, where a walker in a city on day `t` moves to the city's target
/// number `t mod period`.
///
/// It takes 4 bytes a city and 24 a slot. Make one with a [`PortalsBuilder`].
#[derive(Clone, Copy)]
pub struct Portals<'a> {
    words: &'a [u32],
    longest_period: u32,
    /// These come first, so that in an aligned arena none lies across two cache lines.
    nodes: Stored<'a, Node>,
    /// For each city, where its slots end.
    ends: Stored<'a, u32>,
    /// For each node, the city that one move leads to.
    targets: Stored<'a, u32>,
    /// For each slot, its place in `nodes`.
    node_of: Stored<'a, u32>,
}

/// A query: where is a walker after `moves` moves, if it is in `city` on `day`?
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
pub struct Trip {
    /// The city that it starts in, counted from 1.
    pub city: u32,
    /// The day of its first move.
    pub day: u64,
    /// How many moves it makes, one a day.
    pub moves: u64,
}

impl<'a> Portals<'a> {
    #[cfg(feature = "alloc")]
    pub(crate) const EMPTY: Self = Self {
        words: &[],
        longest_period: 1,
        nodes: Stored::EMPTY,
        ends: Stored::EMPTY,
        targets: Stored::EMPTY,
        node_of: Stored::EMPTY,
    };

    /// The length of an arena that is enough for any map of this size: 4 bytes a city and 32 a
    /// slot. `slots` is the sum of the periods.
    pub const fn arena_len(cities: u32, slots: u32) -> usize {
        arena::saturate(cities as u64 + (Node::WORDS + 4) * slots as u64)
    }

    pub(crate) fn index_len(sizes: &Sizes) -> u64 {
        u64::from(sizes.places) + (Node::WORDS + 2) * u64::from(sizes.links)
    }

    fn sizes(cities: u32, slots: u32, longest_period: u32) -> Sizes {
        let details = [longest_period, 0, 0];
        Sizes { kind: Kind::Portals as u32, places: cities, links: slots, details }
    }

    pub(crate) fn view(sizes: Sizes, words: &'a [u32]) -> Option<Self> {
        let [longest_period, ..] = sizes.details;
        let mut rest = words;
        let nodes = Stored::take(&mut rest, sizes.links)?;
        let ends = Stored::take(&mut rest, sizes.places)?;
        let targets = Stored::take(&mut rest, sizes.links)?;
        let node_of = Stored::take(&mut rest, sizes.links)?;
        let words = words.get(..words.len() - rest.len())?;
        Some(Self { words, longest_period, nodes, ends, targets, node_of })
    }

    pub(crate) fn parts(&self) -> (Sizes, &'a [u32]) {
        (Self::sizes(self.cities(), self.slots(), self.longest_period), self.words)
    }

    /// The number of cities.
    pub fn cities(&self) -> u32 {
        self.ends.len()
    }

    /// The number of slots: the sum of the periods.
    pub fn slots(&self) -> u32 {
        self.nodes.len()
    }

    /// The longest period, which every other divides.
    pub fn longest_period(&self) -> u32 {
        self.longest_period
    }

    /// A city's targets, in the order of its slots. There are as many as its period, or none if
    /// there is no such city.
    pub fn targets(&self, city: u32) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        let this = *self;
        let slots = self.start(city).map_or(0..0, |city| self.slots_of(city).all());
        // Only a corrupt image has slots past the last.
        let slots = slots.start..slots.end.min(self.slots());
        slots.map(move |slot| this.targets.at(this.node_of.at(slot)))
    }

    fn start(&self, city: u32) -> Result<u32, Error> {
        Self::start_among(city.into(), self.cities())
    }

    /// Checks the city that a trip starts in.
    #[inline]
    pub(crate) fn start_among(city: u64, cities: u32) -> Result<u32, Error> {
        let error = Error::NoSuchStart { kind: Kind::Portals, place: city, places: cities };
        place_among(city, cities).ok_or(error)
    }

    #[inline]
    fn slots_of(&self, city: u32) -> Slots {
        Slots::of(city, |index| self.ends.at(index))
    }
}

impl fmt::Debug for Portals<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Portals")
            .field("cities", &self.cities())
            .field("slots", &self.slots())
            .finish_non_exhaustive()
    }
}
