//! The build for any maze: finds the loops one after another, and splices them into the tour.

use core::mem;

use bytemuck::{Pod, Zeroable};

use super::draft::{Draft, LAST, NUMBER};
use super::skips::Loop;
use crate::Error;
use crate::arena::carve;
use crate::table::Table;

/// On a room's cursor, once all its exits are used.
const SPENT: u32 = u32::MAX;

/// A loop before it has its place in the tour.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Hanging {
    /// How many steps of the walk come before the place where it hangs. That is never 0, so the
    /// zeros past the end of the table match no step.
    after: u32,
    /// With all the loops that hang in it.
    len: u32,
}

pub(super) const fn arena_len(rooms: u32, exits: u32) -> u64 {
    2 * exits as u64 + 3 * rooms as u64
}

/// Replaces the draft with the tour and its loops, and says how many loops there are.
pub(super) fn build(mut words: &mut [u32], draft: &Draft) -> Result<u32, Error> {
    let rest = &mut words;
    let exits = carve(rest, draft.exits);
    // Each loop begins in a room that no other begins in.
    let loops = carve(rest, draft.rooms);
    let (walk, cursors) = (carve(rest, draft.exits), carve(rest, draft.rooms));

    put_in_pointer_order(exits, cursors);
    let count = Search { exits, cursors, walk, steps: 0 }.find_loops(loops, draft.start)?;
    let loops = loops.get_mut(..count as usize).unwrap_or_default();
    sum_lengths(walk, loops);
    lay_out(walk, loops, exits, draft.start);
    Ok(count)
}

/// Moves the first exit of each list to its end, and sets each room's cursor on its list.
fn put_in_pointer_order(exits: &mut [u32], cursors: &mut [u32]) {
    let mut first = 0;
    for (list, cursor) in exits.split_inclusive_mut(|exit| exit & LAST != 0).zip(cursors) {
        *cursor = first;
        first += list.len() as u32;
        let mut carried = list.at(0) | LAST;
        for exit in list.iter_mut().rev() {
            carried = mem::replace(exit, carried) & NUMBER;
        }
    }
}

struct Search<'a> {
    exits: &'a [u32],
    /// Each room's next unused exit.
    cursors: &'a mut [u32],
    /// The rooms entered, loop after loop, with [`LAST`] where a loop ends.
    walk: &'a mut [u32],
    steps: u32,
}

impl Search<'_> {
    fn find_loops(mut self, loops: &mut [Hanging], start: u32) -> Result<u32, Error> {
        self.run_loop(start)?;
        let (mut count, mut after) = (1, 0);
        while after < self.steps {
            let room = self.walk.at(after) & NUMBER;
            after += 1;
            if self.cursors.at(room) != SPENT {
                self.run_loop(room)?;
                loops.put(count, Hanging { after, len: 0 });
                count += 1;
            }
        }
        match self.cursors.iter().position(|&cursor| cursor != SPENT) {
            Some(room) => Err(Error::Unreachable { room: room as u32 + 1, start: start + 1 }),
            None => Ok(count),
        }
    }

    /// Takes unused exits until stuck, which in a balanced maze can only happen back `home`.
    fn run_loop(&mut self, home: u32) -> Result<(), Error> {
        let mut room = home;
        while let cursor = self.cursors.at(room)
            && cursor != SPENT
        {
            let exit = self.exits.at(cursor);
            self.cursors.put(room, if exit & LAST == 0 { cursor + 1 } else { SPENT });
            room = exit & NUMBER;
            self.walk.put(self.steps, room);
            self.steps += 1;
        }
        if room != home {
            return Err(self.unbalanced(room));
        }
        self.walk.put(self.steps - 1, room | LAST);
        Ok(())
    }

    #[cold]
    fn unbalanced(&self, room: u32) -> Error {
        let ways_in = self.exits.iter().filter(|&exit| exit & NUMBER == room).count() as u32;
        let list = self.exits.split_inclusive(|exit| exit & LAST != 0).nth(room as usize);
        Error::Unbalanced { room: room + 1, ways_in, exits: list.unwrap_or_default().len() as u32 }
    }
}

/// Goes backward, since a loop hangs in an earlier one, and loops hang in the order of the walk.
fn sum_lengths(walk: &[u32], loops: &mut [Hanging]) {
    let mut current = loops.len() as u32;
    let mut child = current - 1;
    for (step, &room) in walk.iter().enumerate().rev() {
        current -= u32::from(room & LAST != 0);
        let mut len = 1;
        if child > 0 && loops.at(child).after == step as u32 + 1 {
            len += loops.at(child).len;
            child -= 1;
        }
        // The first loop is never skipped, so its length is of no use.
        if current > 0 {
            loops.edit(current, |hanging| hanging.len += len);
        }
    }
}

/// Writes each loop's steps into the tour, leaving gaps for its children, and rewrites each
/// [`Hanging`] as the [`Loop`] that fills its gap.
fn lay_out(walk: &[u32], loops: &mut [Hanging], tour: &mut [u32], start: u32) {
    loops.put(0, bytemuck::cast(Loop::default()));
    let (mut current, mut child) = (0, 1);
    let (mut position, mut from) = (0, start);
    for (after, &entered) in (1..).zip(walk) {
        tour.put(position, from + 1);
        (position, from) = (position + 1, entered & NUMBER);
        let hanging = loops.at(child);
        if hanging.after == after {
            let end = position + hanging.len;
            loops.put(child, bytemuck::cast(Loop { start: position, end }));
            // The loop's own first step comes later, and takes its room from here.
            tour.put(position, from + 1);
            (position, child) = (end, child + 1);
        }
        if entered & LAST != 0 {
            current += 1;
            position = bytemuck::cast::<_, Loop>(loops.at(current)).start;
            from = tour.at(position) - 1;
        }
    }
}
