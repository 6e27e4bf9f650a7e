//! Checks a maze as it arrives, and appends its exits to the arena: for each, the room that it
//! leads to, counted from 0, with [`LAST`] on the last of each list.

use core::hint::select_unpredictable;

use super::{Maze, general, skips, tree};
use crate::draft::{Refused, place_among, place_count};
use crate::index::Sizes;
use crate::table::Table;
use crate::{Arena, Error, Kind, MAX_LINKS, Part, arena};

const KIND: Kind = Kind::Maze;
pub(super) const LAST: u32 = 1 << 31;
/// The bits of a word below its flags, which hold a room or an exit.
pub(super) const NUMBER: u32 = MAX_LINKS - 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Draft {
    pub(super) rooms: u32,
    /// Counted from 0.
    pub(super) start: u32,
    pub(super) exits: u32,
    /// The rooms whose lists are complete.
    listed: u32,
    /// How many more exits the current list was announced to have.
    announced: u32,
}

impl Draft {
    pub(crate) fn new(rooms: u64) -> Result<Self, Error> {
        Ok(Self { rooms: place_count(KIND, rooms)?, start: 0, exits: 0, listed: 0, announced: 0 })
    }

    pub(crate) fn starting_at(self, room: u32) -> Result<Self, Error> {
        let error = Error::NoSuchStart { kind: KIND, place: room.into(), places: self.rooms };
        Ok(Self { start: place_among(room.into(), self.rooms).ok_or(error)? - 1, ..self })
    }

    pub(crate) fn wanted(&self) -> u32 {
        let unannounced = self.rooms.saturating_sub(self.listed + u32::from(self.is_mid_list()));
        self.announced + 2 * unannounced
    }

    /// The room whose list comes next or goes on.
    pub(crate) fn listing(&self) -> u32 {
        self.listed + 1
    }

    pub(crate) fn is_mid_list(&self) -> bool {
        self.announced != 0
    }

    /// Takes lists that each begin with their length.
    ///
    /// Lengths are as good as random, so lengths and exits go through the same instructions: a
    /// length is written like an exit, and then overwritten.
    pub(crate) fn feed(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        numbers: &[u64],
    ) -> Result<(), Refused> {
        let grown = arena.grow(self.exits as usize + numbers.len());
        grown.map_err(|error| Refused { offset: 0, error })?;
        let (words, Self { mut exits, mut announced, .. }) = (arena.words(), *self);
        // Up to this, a number is good both as an exit and as a length.
        let harmless = self.rooms.min((MAX_LINKS - exits).saturating_sub(numbers.len() as u32));
        let mut rest = numbers;
        while let [number, others @ ..] = rest
            && let Some(word) = words.get_mut(exits as usize)
            && let is_exit = announced != 0
            && let Some(number) = place_among(*number, harmless).or_else(|| {
                place_among(*number, if is_exit { self.rooms } else { MAX_LINKS - exits })
            })
        {
            announced = select_unpredictable(is_exit, announced.wrapping_sub(1), number);
            *word = (number - 1) | (u32::from(announced == 0) * LAST);
            exits += u32::from(is_exit);
            rest = others;
        }

        let offset = numbers.len() - rest.len();
        let lengths = offset as u32 - (exits - self.exits);
        let listed = self.listed + u32::from(self.is_mid_list()) + lengths - announced.min(1);
        *self = Self { exits, listed, announced, ..*self };
        rest.first().map_or(Ok(()), |&number| {
            Err(Refused { offset, error: self.refusal(words, number, self.is_mid_list()) })
        })
    }

    pub(super) fn exit(&mut self, arena: &mut (impl Arena + ?Sized), to: u32) -> Result<(), Error> {
        self.check_room_left()?;
        arena.grow(self.exits as usize + 1)?;
        let words = arena.words();
        match (place_among(to.into(), self.rooms), words.get_mut(self.exits as usize)) {
            (Some(to), Some(word)) if self.exits < MAX_LINKS => *word = to - 1,
            _ => return Err(self.refusal(words, to.into(), true)),
        }
        self.exits += 1;
        Ok(())
    }

    pub(super) fn end_room(&mut self, words: &mut [u32]) -> Result<(), Error> {
        self.check_room_left()?;
        let open = self.exits.checked_sub(1).filter(|&last| words.at(last) & LAST == 0);
        let last = open.ok_or(Error::NoLinks { kind: KIND, place: self.listing() })?;
        words.edit(last, |word| *word |= LAST);
        self.listed += 1;
        Ok(())
    }

    fn check_room_left(&self) -> Result<(), Error> {
        Error::count(Part::Rooms, self.rooms as usize, self.rooms.max(self.listing()) as usize)
    }

    /// Why an exit, or the length of a list, was not taken.
    #[cold]
    fn refusal(self, words: &[u32], number: u64, is_exit: bool) -> Error {
        let (place, more) = (self.listing(), if is_exit { 1 } else { number });
        if is_exit && place_among(number, self.rooms).is_none() {
            Error::NoSuchTarget { kind: KIND, from: place, to: number, places: self.rooms }
        } else if more == 0 {
            Error::NoLinks { kind: KIND, place }
        } else if more > u64::from(MAX_LINKS - self.exits) {
            Error::TooManyLinks { kind: KIND, place }
        } else {
            let least_exits = self.exits + self.rooms.saturating_sub(self.listed);
            arena::overflowed(words, Maze::arena_len(self.rooms, least_exits))
        }
    }

    pub(crate) fn build(&self, arena: &mut (impl Arena + ?Sized)) -> Result<Sizes, Error> {
        self.check_complete()?;
        let words = arena::reserve(arena, Maze::arena_len(self.rooms, self.exits))?;
        let loops = general::build(words, self)?;
        Ok(self.seal(words, loops))
    }

    pub(crate) fn build_tree_first(
        &self,
        arena: &mut (impl Arena + ?Sized),
    ) -> Result<Sizes, Error> {
        self.check_complete()?;
        if self.exits == 2 * self.rooms - 2
            && let Ok(words) = arena::reserve(arena, Maze::tree_arena_len(self.rooms))
            && let Some(loops) = tree::build(words, self)
        {
            return Ok(self.seal(words, loops));
        }
        self.build(arena)
    }

    fn check_complete(&self) -> Result<(), Error> {
        let begun = self.listed + u32::from(self.is_mid_list() && self.listed >= self.rooms);
        Error::count(Part::Rooms, self.rooms as usize, begun as usize)
    }

    /// Both builds leave the tour at the front of the arena, and their loops behind it.
    fn seal(&self, words: &mut [u32], loops: u32) -> Sizes {
        let behind_tour = words.get_mut(self.exits as usize..).unwrap_or_default();
        let timeline = skips::seal(behind_tour, loops, self.exits);
        Maze::sizes(self.rooms, self.exits, timeline).store(words)
    }
}
