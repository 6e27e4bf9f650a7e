//! Edits that make a case smaller and keep it legal. Each changes a range of the case's queries or
//! places, and returns `None` if that cannot be done. Each takes O(n log n) at most.

use std::ops::Range;

use farwalk_core::Kind;

use super::case::Case;
use crate::lists::Lists;

pub type Edit = fn(&Case, Range<u32>) -> Option<Case>;

pub fn of_map(kind: Kind) -> &'static [Edit] {
    match kind {
        Kind::Portals => &[without_cities, with_first_halves, with_second_halves],
        Kind::Maze => &[without_rooms],
    }
}

pub fn without_queries(case: &Case, gone: Range<u32>) -> Option<Case> {
    let trips = [&case.trips[..gone.start as usize], &case.trips[gone.end as usize..]].concat();
    (!trips.is_empty()).then(|| case.with_trips(trips))
}

/// Whatever led to a removed city leads to its *heir*: the first city that stays, found by
/// following each removed city's first target. If there is none, it leads to the map's first city.
fn without_cities(case: &Case, gone: Range<u32>) -> Option<Case> {
    let cities = case.map.places() - gone.len() as u32;
    if cities == 0 {
        return None;
    }
    let mut heirs: Vec<u32> = (0..)
        .zip(case.map.iter())
        .map(|(city, targets)| if gone.contains(&city) { targets[0] } else { city })
        .collect();
    // Pointer jumping: each pass doubles the number of removed cities that are skipped.
    for _ in 0..=gone.len().ilog2() {
        heirs = heirs.iter().map(|&heir| heirs[heir as usize]).collect();
    }
    let heir = |city: u32| renumbered(heirs[city as usize], &gone).unwrap_or(0);

    let map = Lists::new(cities, |link| {
        for (city, targets) in (0..).zip(case.map.iter()) {
            if let Some(city) = renumbered(city, &gone) {
                targets.iter().for_each(|&to| link(city, heir(to)));
            }
        }
    });
    let mut edited = case.with_map(map.ok()?);
    for trip in &mut edited.trips {
        trip.city = 1 + heir(trip.city - 1);
    }
    Some(edited)
}

fn with_first_halves(case: &Case, cities: Range<u32>) -> Option<Case> {
    with_halved_periods(case, cities, |targets| &targets[..targets.len().div_ceil(2)])
}

fn with_second_halves(case: &Case, cities: Range<u32>) -> Option<Case> {
    with_halved_periods(case, cities, |targets| &targets[targets.len() / 2..])
}

fn with_halved_periods(
    case: &Case,
    cities: Range<u32>,
    half: fn(&[u32]) -> &[u32],
) -> Option<Case> {
    let map = Lists::new(case.map.places(), |link| {
        for (city, targets) in (0..).zip(case.map.iter()) {
            let targets = if cities.contains(&city) { half(targets) } else { targets };
            targets.iter().for_each(|&to| link(city, to));
        }
    });
    let map = map.ok()?;
    (map.len() < case.map.len()).then(|| case.with_map(map))
}

/// Edge contraction: each removed room is merged into its parent, in whose list the removed room's
/// other corridors take its place. The start room is the root, and always stays.
fn without_rooms(case: &Case, gone: Range<u32>) -> Option<Case> {
    /// A room that stays, in a depth-first search from the root.
    struct Visit {
        room: u32,
        /// The room's parent before the edit, which may be removed.
        old_parent: u32,
        /// The room's nearest ancestor that stays.
        new_parent: u32,
    }

    let gone = gone.start.max(1)..gone.end;
    let rooms = case.map.places() - gone.len() as u32;
    if gone.is_empty() || rooms < 2 {
        return None;
    }
    let exits: Vec<&[u32]> = case.map.iter().collect();
    // The corridors are reversed, so that they are popped from a stack in their original order.
    let corridors = |from: u32| exits[from as usize].iter().rev().map(move |&to| (from, to));
    let number = |room| renumbered(room, &gone).expect("the room stays");

    let map = Lists::new(rooms, |link| {
        let mut visits = vec![Visit { room: 0, old_parent: 0, new_parent: 0 }];
        while let Some(Visit { room, old_parent, new_parent }) = visits.pop() {
            let mut pending: Vec<(u32, u32)> = corridors(room).collect();
            while let Some((from, to)) = pending.pop() {
                if to == old_parent {
                    link(number(room), number(new_parent));
                } else if gone.contains(&to) {
                    pending.extend(corridors(to).filter(|&(_, next)| next != from));
                } else {
                    link(number(room), number(to));
                    visits.push(Visit { room: to, old_parent: from, new_parent: room });
                }
            }
        }
    });
    Some(case.with_map(map.ok()?))
}

/// A place's number once a range of places is gone, unless it is one of them.
fn renumbered(place: u32, gone: &Range<u32>) -> Option<u32> {
    if place < gone.start {
        Some(place)
    } else if place >= gone.end {
        Some(place - gone.len() as u32)
    } else {
        None
    }
}
