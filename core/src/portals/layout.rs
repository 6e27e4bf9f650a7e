//! The tables of a portal map's index and of its build, and the ids that name their records.

use bytemuck::{Pod, Zeroable};

use crate::base::storage::{Encoding, TABLES, bits_for};
use crate::base::{Extent, MAX_LINKS, SplitU64, id};

id! {
    /// A city, counted from 1 as in the text.
    City, from 1
}
id! {
    /// A city together with a day modulo its period. Slots are numbered in the order of the text.
    Slot, from 0
}
id! {
    /// A slot's position in the index, where each heavy path is laid out from its head down.
    NodeId, from 0
}

/// The table of each [`Node`]. It comes first, so that in an aligned arena no node lies across two
/// cache lines.
pub(super) const NODES: usize = 0;
/// The table of where each city's slots end.
pub(super) const ENDS: usize = 1;
/// The table of the city that one move from each node leads to.
pub(super) const TARGETS: usize = 2;
/// The table of each slot's node.
pub(super) const NODE_OF: usize = 3;

/// The most distinct periods that a map can have, since each is at least twice the one before. It
/// is also the most paths between a node and its root.
pub(super) const LEVELS: u32 = MAX_LINKS.ilog2() + 1;

/// Up to this many slots, a workstation's cache holds the tables, and extra prefetching loses time.
pub(super) const SLOTS_IN_CACHE: u32 = 1 << 18;

/// A slot, as a node of its period's forest. Its parent is the next slot of that period that
/// the walk meets.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    /// The days that the walk takes from this node to its outlet.
    pub(super) days: SplitU64,
    /// The city that the walk is in when it has left this tree. Its period is longer than the
    /// node's if the walk goes up, the same if it has gone round a cycle, and shorter if it is
    /// caught among shorter periods for good.
    pub(super) outlet: City,
    pub(super) ascent: Ascent,
}

/// A node's link up its tree. The *head* of a heavy path, its node nearest to the root, links to
/// its parent. Every other node links to its path's head. A root is a head that is its own parent.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Ascent(pub(super) u32);

impl Ascent {
    const FROM_HEAD: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn to_head(head: NodeId) -> Self {
        Self(head.0)
    }

    #[inline(always)]
    pub(super) fn to_parent(parent: NodeId) -> Self {
        Self(Self::FROM_HEAD | parent.0)
    }

    #[inline(always)]
    pub(super) fn is_from_head(self) -> bool {
        self.0 & Self::FROM_HEAD != 0
    }

    /// The node that the link leads to.
    #[inline(always)]
    pub(super) fn node(self) -> NodeId {
        NodeId(self.0 & !Self::FROM_HEAD)
    }
}

/// The slots of one city.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots {
    pub(super) first: Slot,
    pub(super) period: u32,
}

impl Slots {
    /// The slots of `city`, given where each city's slots end.
    #[inline(always)]
    pub(super) fn of(ends: &[Slot], city: City) -> Self {
        match ends.get(..city.0 as usize) {
            Some(&[.., first, end]) => Self::between(first, end),
            Some(&[end]) => Self::between(Slot(0), end),
            _ => Self::default(),
        }
    }

    #[inline(always)]
    pub(super) fn between(first: Slot, end: Slot) -> Self {
        Self { first, period: end - first }
    }

    /// The slot that the city uses on this day.
    #[inline(always)]
    pub(super) fn on(self, day: u64) -> Slot {
        self.first + phase(day, self.period)
    }
}

/// `day mod period`, with no division for the commonest periods, which are powers of two.
#[inline(always)]
pub(super) fn phase(day: u64, period: u32) -> u32 {
    let mask = period.wrapping_sub(1);
    let is_power_of_two = period & mask == 0;
    if is_power_of_two { day as u32 & mask } else { remainder(day, period) }
}

#[inline]
fn remainder(day: u64, period: u32) -> u32 {
    day.checked_rem(period.into()).unwrap_or(0) as u32
}

/// The sizes of an index.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub(crate) cities: u32,
    pub(crate) slots: u32,
    pub(super) longest_period: u32,
    /// Tells the map from others of these sizes: its image's checksum, or its draft's fingerprint.
    pub(crate) id: u32,
}

impl Layout {
    /// Reads the three words that an image's header keeps for the engine.
    #[inline]
    pub(crate) fn from_details(cities: u32, slots: u32, [longest_period, ..]: [u32; 3]) -> Self {
        Self { cities, slots, longest_period, id: 0 }
    }

    /// The three words for an image's header.
    pub(crate) fn details(&self) -> [u32; 3] {
        [self.longest_period, 0, 0]
    }

    /// The sizes of [`NODES`], [`ENDS`], [`TARGETS`] and [`NODE_OF`].
    #[inline(always)]
    pub(crate) const fn tables(&self) -> [Extent; TABLES] {
        [
            Extent::of::<Node>(self.slots),
            Extent::of::<Slot>(self.cities),
            Extent::of::<City>(self.slots),
            Extent::of::<NodeId>(self.slots),
        ]
    }

    /// The arena of a build: the tables of the index, and two spare words for each slot.
    #[inline(always)]
    pub(super) const fn arena(&self) -> [Extent; TABLES + 1] {
        let [nodes, ends, targets, node_of] = self.tables();
        [nodes, ends, targets, node_of, Extent::of::<[u32; 2]>(self.slots)]
    }

    pub(super) const fn arena_len(cities: u32, slots: u32) -> u64 {
        Extent::total(&Self { cities, slots, longest_period: 1, id: 0 }.arena())
    }

    /// How a compact image packs the tables, or `None` if `day_bits` is out of range.
    pub(crate) fn encodings(&self, day_bits: u32) -> Option<[Encoding; TABLES]> {
        let city = bits_for(self.cities);
        let slot = bits_for(self.slots);
        (1..=64).contains(&day_bits).then(|| {
            let low_bits = day_bits.min(32) as u8;
            let nodes = Encoding::new([low_bits, day_bits as u8 - low_bits, city, slot + 1]);
            [
                nodes.with_flag(),
                Encoding::single(slot),
                Encoding::single(city),
                Encoding::single(slot),
            ]
        })
    }
}
