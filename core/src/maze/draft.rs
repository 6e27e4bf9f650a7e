//! Checks a maze as it arrives, and appends its exits to the arena, each as a [`ListEntry`].
//!
//! A maze comes either as the numbers of its text, where each list begins with its length, or from
//! a builder, which says when a list ends.

use super::build::{self, Build, ListEntry, MazeShape};
use super::layout::{Exit, Room};
use super::one_way::OneWay;
use crate::base::arena::{self, saturate};
use crate::base::{
    Arena, Budget, Cores, Error, FAST, Fingerprint, Kind, MAX_LINKS, Pace, Part, Table, from_1_to,
    lifecycle, select,
};

const KIND: Kind = Kind::Maze;

/// How much of a maze has arrived.
#[derive(Clone, Copy)]
pub(crate) struct Draft {
    pub(crate) rooms: u32,
    start: Room,
    /// How many exits have arrived. Each has a word of the arena.
    exits: u32,
    /// How many rooms have all their exits.
    pub(crate) complete_lists: u32,
    /// How many exits of the current list are still to come, by the length that the text gave.
    pub(crate) awaited_exits: u32,
    pub(crate) one_way: Option<OneWay>,
    /// The cores that the tree build may use.
    pub(crate) cores: Cores,
}

impl Draft {
    pub(crate) fn new(rooms: u64) -> Result<Self, Error> {
        Ok(Self {
            rooms: Error::check_places(KIND, rooms)?,
            start: Room(1),
            exits: 0,
            complete_lists: 0,
            awaited_exits: 0,
            one_way: None,
            cores: Cores::default(),
        })
    }

    pub(crate) fn start_at(&mut self, room: u32) -> Result<(), Error> {
        self.start = Room(Error::check_start(KIND, room.into(), self.rooms)?);
        Ok(())
    }

    /// The room whose list comes next or goes on.
    fn current_room(&self) -> u32 {
        self.complete_lists + 1
    }

    fn awaits_exits(&self) -> bool {
        self.awaited_exits != 0
    }

    /// At least this many numbers are still to come: each list has a length and an exit.
    pub(crate) fn wanted(&self) -> u32 {
        self.awaited_exits + 2 * (self.rooms - self.complete_lists - u32::from(self.awaits_exits()))
    }

    /// How many words of the arena the draft takes.
    pub(crate) fn len(&self) -> usize {
        self.exits as usize
    }

    /// Each room's number of exits so far.
    pub(crate) fn list_lens<'w>(&self, words: &'w [u32]) -> impl Iterator<Item = u32> + use<'w> {
        let exits = words.get(..self.len()).unwrap_or_default();
        let lists = exits.split_inclusive(|&word| ListEntry(word).is_last());
        lists.map(|list| list.len() as u32)
    }

    /// Takes a number of the text: a list's length, or one of its exits.
    pub(crate) fn take(&mut self, words: &mut [u32], number: u64) -> Result<(), Error> {
        if self.awaits_exits() {
            self.append(words, number, self.awaited_exits == 1)?;
            self.awaited_exits -= 1;
            return Ok(());
        }
        self.refuse_a_room_too_many()?;
        if number == 0 {
            return Err(Error::NoLinks { kind: KIND, place: self.current_room() });
        }
        self.check_space(words, number)?;
        self.awaited_exits = number as u32;
        Ok(())
    }

    /// The fast path of [`take`](Self::take), for many numbers that are all
    /// [`wanted`](Self::wanted). It stops before the first that fails `fits`, or is not valid both
    /// as a length and as an exit, and says how many it took. `fits` gets a number's offset, and
    /// whether the number would begin a list.
    ///
    /// Lengths and exits come in random order, so no branch tells them apart. A length is written
    /// to the next word as an exit would be, but not counted, so the next exit overwrites it.
    #[inline]
    pub(crate) fn take_while_ordinary(
        &mut self,
        words: &mut [u32],
        numbers: &[u64],
        fits: impl Fn(usize, bool) -> bool,
    ) -> usize {
        // Even if all of these are exits, a length up to this keeps the map within its limit.
        let exits_left_after_these = (MAX_LINKS - self.exits).saturating_sub(numbers.len() as u32);
        let largest_valid = self.rooms.min(exits_left_after_these);
        // A local copy stays in registers.
        let mut draft = *self;
        let mut taken = 0;
        while let Some(&number) = numbers.get(taken)
            && let Some(number) = from_1_to(largest_valid, number)
            && let Some(word) = words.get_mut(draft.exits as usize)
            && fits(taken, !draft.awaits_exits())
        {
            let is_exit = draft.awaits_exits();
            let one_less = draft.awaited_exits.wrapping_sub(1);
            draft.awaited_exits = select(is_exit, one_less, number);
            let ends_list = !draft.awaits_exits();
            *word = ListEntry::new(Room(number), ends_list).0;
            draft.exits += u32::from(is_exit);
            draft.complete_lists += u32::from(ends_list);
            taken += 1;
        }
        *self = draft;
        taken
    }

    /// Takes an exit from a builder.
    pub(crate) fn exit(&mut self, arena: &mut (impl Arena + ?Sized), to: u32) -> Result<(), Error> {
        self.refuse_a_room_too_many()?;
        arena.grow(self.exits as usize + 1)?;
        let ends_list = false; // Only `end_list` learns which exit is the last.
        self.append(arena.words(), to.into(), ends_list)
    }

    /// Marks the latest exit from a builder as the last of its list. An empty list is refused.
    pub(crate) fn end_list(&mut self, words: &mut [u32]) -> Result<(), Error> {
        self.refuse_a_room_too_many()?;
        let latest = words.get_mut(..self.exits as usize).and_then(<[u32]>::last_mut);
        let Some(word) = latest.filter(|word| !ListEntry(**word).is_last()) else {
            return Err(Error::NoLinks { kind: KIND, place: self.current_room() });
        };
        *word = ListEntry::new(ListEntry(*word).room(), true).0;
        self.complete_lists += 1;
        Ok(())
    }

    fn refuse_a_room_too_many(&self) -> Result<(), Error> {
        if self.current_room() > self.rooms {
            return Err(Error::miscount(Part::Rooms, self.rooms, self.current_room()));
        }
        Ok(())
    }

    fn append(&mut self, words: &mut [u32], to: u64, ends_list: bool) -> Result<(), Error> {
        let from = self.current_room();
        let places = self.rooms;
        let room =
            from_1_to(places, to).ok_or(Error::NoSuchTarget { kind: KIND, from, to, places })?;
        self.check_space(words, 1)?;
        Table::new(words).put(Exit(self.exits), ListEntry::new(Room(room), ends_list));
        self.exits += 1;
        self.complete_lists += u32::from(ends_list);
        Ok(())
    }

    /// Checks that the map may have `more` exits, and that the arena has a word for the next.
    fn check_space(&self, words: &[u32], more: u64) -> Result<(), Error> {
        if more > u64::from(MAX_LINKS - self.exits) {
            return Err(Error::TooManyLinks { kind: KIND, place: self.current_room() });
        } else if words.len() <= self.exits as usize {
            let least_exits = self.exits + self.rooms.saturating_sub(self.complete_lists);
            let least_len = saturate(build::arena_len(self.rooms, least_exits));
            return Err(arena::overflowed(words.len(), least_len));
        }
        Ok(())
    }

    /// Checks that the maze has all its lists, and returns its sizes.
    fn shape(&self) -> Result<MazeShape, Error> {
        if self.complete_lists != self.rooms {
            return Err(Error::miscount(Part::Rooms, self.rooms, self.complete_lists));
        }
        Ok(MazeShape { rooms: self.rooms, exits: self.exits, start: self.start })
    }
}

impl lifecycle::Draft for Draft {
    type Build = Build;

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::new(self.exits, self.start.0)
    }

    fn prepare(
        &mut self,
        arena: &mut (impl Arena + ?Sized),
        _: &mut Budget,
        pace: Pace,
    ) -> Result<Option<Build>, Error> {
        let mut maze = self.shape()?;
        if let Some(one_way) = self.one_way {
            maze.exits = one_way.widen(arena, maze)?;
        }
        if FAST
            && pace == Pace::AllAtOnce
            && let Some(build) = Build::of_a_tree(maze, arena, self.cores)
        {
            return Ok(Some(build));
        }
        Ok(Some(Build::of_any_maze(maze)))
    }
}
