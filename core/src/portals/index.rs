//! The index of a portal map, and the reading of its records.

use core::fmt;
use core::marker::PhantomData;

use super::layout::{Ascent, City, Layout, Node, NodeId, Slot, Slots};
use super::layout::{ENDS, NODE_OF, NODES, TARGETS};
use crate::base::arena::saturate;
use crate::base::storage::{Plain, Storage, bits_for};
use crate::base::{Error, Id, Kind, SplitU64};

/// The index of a portal map, where a walker in a city on day `t` moves to the city's target
/// number `t mod period`.
///
/// A *slot* is one entry of a city's list of targets. The index takes 4 bytes a city and 24 a slot.
/// Make one with a [`PortalsBuilder`](crate::PortalsBuilder), or open an [`Image`](crate::Image).
#[derive(Clone, Copy)]
pub struct Portals<'a, S = Plain<'a>> {
    pub(crate) layout: Layout,
    pub(crate) storage: S,
    borrowed: PhantomData<&'a [u32]>,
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
    /// The length of an arena that is enough for any map of this size: 4 bytes a city and 32 a
    /// slot. `slots` is the sum of the periods.
    pub const fn arena_len(cities: u32, slots: u32) -> usize {
        saturate(Layout::arena_len(cities, slots))
    }

    /// Borrows the index at the front of `words`.
    #[inline]
    pub(crate) fn view(layout: Layout, words: &'a [u32]) -> Self {
        Self::new(layout, Plain::new(words, layout.tables()))
    }
}

impl<'a, S: Storage> Portals<'a, S> {
    #[inline(always)]
    pub(crate) fn new(layout: Layout, storage: S) -> Self {
        Self { layout, storage, borrowed: PhantomData }
    }

    /// The number of cities.
    #[inline(always)]
    pub fn cities(&self) -> u32 {
        self.layout.cities
    }

    /// The number of slots: the sum of the periods.
    #[inline(always)]
    pub fn slots(&self) -> u32 {
        self.layout.slots
    }

    /// The longest period after any widening, which every other divides: the hyperperiod.
    #[inline(always)]
    pub fn longest_period(&self) -> u32 {
        self.layout.longest_period
    }

    /// A city's targets, in the order of its slots. There are as many as its period, or none if
    /// there is no such city.
    pub fn targets(&self, city: u32) -> impl ExactSizeIterator<Item = u32> + use<'a, S> {
        let this = *self;
        let Slots { first, period } =
            self.start(city).map_or(Slots::default(), |city| self.slots_of(city));
        // Only a corrupt image has slots past the last.
        let end = (first + period).0.min(self.slots());
        (first.0..end).map(move |slot| this.target(this.node_of(Slot(slot))).0)
    }

    /// Checks the city that a trip starts in.
    #[inline(always)]
    pub(super) fn start(&self, city: u32) -> Result<City, Error> {
        Error::check_start(Kind::Portals, city.into(), self.cities()).map(City)
    }

    #[inline(always)]
    pub(super) fn node(&self, id: NodeId) -> Node {
        let [low, high, outlet, ascent] = self.storage.record(NODES, id.0);
        Node { days: SplitU64 { low, high }, outlet: City(outlet), ascent: Ascent(ascent) }
    }

    /// One past a city's last slot.
    #[inline(always)]
    pub(super) fn end_of(&self, city: City) -> Slot {
        let [end] = self.storage.record(ENDS, city.offset());
        Slot(end)
    }

    #[inline(always)]
    pub(super) fn slots_of(&self, city: City) -> Slots {
        if city == City(1) {
            return Slots::between(Slot(0), self.end_of(city));
        }
        let [first, end] = self.storage.neighbours(ENDS, (city - 1).offset());
        Slots::between(Slot(first), Slot(end))
    }

    /// The city that one move from a node leads to.
    #[inline(always)]
    pub(super) fn target(&self, id: NodeId) -> City {
        let [target] = self.storage.record(TARGETS, id.0);
        City(target)
    }

    /// A slot's node. Nodes are the slots, renumbered so that each heavy path is consecutive.
    #[inline(always)]
    pub(super) fn node_of(&self, slot: Slot) -> NodeId {
        let [node] = self.storage.record(NODE_OF, slot.0);
        NodeId(node)
    }

    /// The bits that a compact image needs for the days of a node.
    pub(crate) fn day_bits(&self) -> u8 {
        bits_for((0..self.slots()).map(|id| self.node(NodeId(id)).days.get()).fold(1, u64::max))
    }
}

impl<S> fmt::Debug for Portals<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Portals")
            .field("cities", &self.layout.cities)
            .field("slots", &self.layout.slots)
            .finish_non_exhaustive()
    }
}
