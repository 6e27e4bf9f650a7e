//! Finds a room's list among the exits, and the room that an exit belongs to.

use bytemuck::{Pod, Zeroable};

use crate::arena::carve;
use crate::maze::draft::LAST;
use crate::table::Table;

pub(super) struct Lists<'a> {
    /// Each room's first exit, and then the number of exits.
    pub(super) firsts: &'a mut [u32],
    pub(super) owners: Owners<'a>,
}

/// Two bits an exit, so that it stays in a cache that a room for each exit would not fit.
#[derive(Clone, Copy)]
pub(super) struct Owners<'a>(&'a [Block]);

/// 32 exits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Block {
    first_owner: u32,
    /// A bit for each that is the last of its list.
    lasts: u32,
}

/// The exits of one room.
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    pub(super) first: u32,
    pub(super) end: u32,
}

impl<'a> Lists<'a> {
    pub(super) const fn arena_len(rooms: u64) -> u64 {
        rooms + 1 + 2 * (2 * rooms).div_ceil(32)
    }

    pub(super) fn new(rest: &mut &'a mut [u32], exits: &[u32], rooms: u32) -> Self {
        let firsts: &mut [u32] = carve(rest, rooms + 1);
        let blocks: &mut [Block] = carve(rest, (exits.len() as u32).div_ceil(32));
        firsts.put(0, 0);
        let (mut room, mut end) = (0, 0);
        for (block, exits) in blocks.iter_mut().zip(exits.chunks(32)) {
            *block = Block { first_owner: room, lasts: 0 };
            for (bit, exit) in exits.iter().enumerate() {
                let is_last = u32::from(exit & LAST != 0);
                end += 1;
                firsts.put(room + 1, end);
                block.lasts |= is_last << bit;
                room += is_last;
            }
        }
        Self { firsts, owners: Owners(blocks) }
    }

    #[inline]
    pub(super) fn of(&self, room: u32) -> List {
        List { first: self.firsts.at(room), end: self.firsts.at(room + 1) }
    }
}

impl Owners<'_> {
    #[inline]
    pub(super) fn of(self, exit: u32) -> u32 {
        let block = self.0.at(exit / 32);
        block.first_owner + (block.lasts & ((1 << (exit % 32)) - 1)).count_ones()
    }
}

impl List {
    #[inline]
    pub(super) fn len(self) -> u32 {
        self.end - self.first
    }

    /// The exit that the pointer turns to from this one.
    #[inline]
    pub(super) fn after(self, exit: u32) -> u32 {
        core::hint::select_unpredictable(exit + 1 == self.end, self.first, exit + 1)
    }
}
