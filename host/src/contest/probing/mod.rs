//! Queries that aim at the moments where a walk changes, since that is where solutions go wrong.
//!
//! They depend only on the walk, never on how an index lays it out.

mod maze;
mod portals;
mod walk;

use std::iter;

use farwalk_core::{Index, Trip};

use super::shapes::Random;
use crate::failure::Outcome;
use crate::lists::Lists;
use walk::Probe;

/// One query in this many repeats one of as many earlier ones.
const REPEATS: usize = 16;

/// Trips of 1 to `limit` moves, without end. The first two are typical ones, so that an input of
/// one query is worth solving. The fixed moments follow, and then drawn ones.
pub fn trips<'a>(
    index: Index<'a>,
    lists: &Lists,
    limit: u64,
    mut random: Random,
) -> Outcome<impl Iterator<Item = Trip> + use<'a>> {
    let probe: Box<dyn Probe + 'a> = match index {
        Index::Portals(portals) => Box::new(portals::Walks::new(portals, lists, &mut random)?),
        Index::Maze(maze) => Box::new(maze::Landmarks::new(maze, lists)?),
    };
    let walk = probe.walk(true, &mut random);
    let mut typical = [walk.last_early(limit), limit].map(|last| walk.after(random.up_to(last)));
    random.shuffle(&mut typical);
    let fixed = walk.fixed(limit).into_iter().chain(probe.fixed(limit, &mut random));

    let mut earlier = [typical[0]; REPEATS];
    let drawn = iter::repeat_with(move || {
        let kept = &mut earlier[random.below(REPEATS as u64) as usize];
        if random.below(REPEATS as u64) != 0 {
            *kept = match random.below(2) {
                0 => probe.walk(true, &mut random).early(limit, &mut random),
                _ => probe.walk(false, &mut random).late(limit, &mut random),
            };
        }
        *kept
    });
    let legal = move |trip: &Trip| (1..=limit).contains(&trip.moves);
    Ok(typical.into_iter().chain(fixed).chain(drawn).filter(legal))
}
