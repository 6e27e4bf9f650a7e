//! Ways to make a legal case smaller, and keep it legal. Each changes a range of its queries or
//! places, and gives nothing if that cannot be done.

use std::ops::Range;
use std::rc::Rc;

use farwalk_core::{Kind, Trip};

use super::solution::Case;
use crate::lists::Lists;

pub type Edit = fn(&Case, Range<u32>) -> Option<Case>;

pub fn of_map(kind: Kind) -> &'static [Edit] {
    match kind {
        Kind::Portals => &[
            without_cities,
            |case, cities| halved(case, cities, |targets| &targets[..targets.len().div_ceil(2)]),
            |case, cities| halved(case, cities, |targets| &targets[targets.len() / 2..]),
        ],
        Kind::Maze => &[without_rooms],
    }
}

pub fn without_queries(case: &Case, gone: Range<u32>) -> Option<Case> {
    let trips = [&case.trips[..gone.start as usize], &case.trips[gone.end as usize..]].concat();
    (!trips.is_empty()).then(|| Case { kind: case.kind, lists: Rc::clone(&case.lists), trips })
}

/// Whatever led to such a city leads on, by first targets, to one that stays.
fn without_cities(case: &Case, gone: Range<u32>) -> Option<Case> {
    let cities = Some(case.lists.places() - gone.len() as u32).filter(|&left| left > 0)?;
    let next =
        |(city, targets): (u32, &[u32])| if gone.contains(&city) { targets[0] } else { city };
    let mut heirs: Vec<u32> = (0..).zip(case.lists.iter()).map(next).collect();
    for _ in 0..=gone.len().ilog2() {
        heirs = heirs.iter().map(|&heir| heirs[heir as usize]).collect();
    }
    let heir = |city: u32| renamed(heirs[city as usize], &gone).unwrap_or(0);
    let lists = Lists::new(cities, |link| {
        for (city, targets) in (0..).zip(case.lists.iter()) {
            let Some(city) = renamed(city, &gone) else { continue };
            targets.iter().for_each(|&to| link(city, heir(to)));
        }
    });
    let trips = case.trips.iter().map(|&trip| Trip { city: 1 + heir(trip.city - 1), ..trip });
    Some(Case { kind: case.kind, lists: Rc::new(lists.ok()?), trips: trips.collect() })
}

fn halved(case: &Case, cities: Range<u32>, half: fn(&[u32]) -> &[u32]) -> Option<Case> {
    let lists = Lists::new(case.lists.places(), |link| {
        for (city, targets) in (0..).zip(case.lists.iter()) {
            let targets = if cities.contains(&city) { half(targets) } else { targets };
            targets.iter().for_each(|&to| link(city, to));
        }
    });
    let lists = lists.ok().filter(|lists| lists.len() < case.lists.len())?;
    Some(Case { lists: Rc::new(lists), ..case.clone() })
}

/// Such a room's further corridors take the place of the one that led to it. The start room stays.
fn without_rooms(case: &Case, gone: Range<u32>) -> Option<Case> {
    let gone = Some(gone.start.max(1)..gone.end).filter(|gone| !gone.is_empty())?;
    let rooms = Some(case.lists.places() - gone.len() as u32).filter(|&left| left > 1)?;
    let exits: Vec<&[u32]> = case.lists.iter().collect();
    let lists = Lists::new(rooms, |link| {
        // A room that stays, the one before it, and the last before it that stays.
        let (mut open, name) = (vec![(0, 0, 0)], |room| renamed(room, &gone).unwrap_or(0));
        while let Some((room, before, above)) = open.pop() {
            let corridors = |from| exits[from as usize].iter().rev().map(move |&to| (from, to));
            let mut further: Vec<(u32, u32)> = corridors(room).collect();
            while let Some((from, to)) = further.pop() {
                if to == before {
                    link(name(room), name(above));
                } else if gone.contains(&to) {
                    further.extend(corridors(to).filter(|&(_, next)| next != from));
                } else {
                    link(name(room), name(to));
                    open.push((to, from, room));
                }
            }
        }
    });
    Some(Case { lists: Rc::new(lists.ok()?), ..case.clone() })
}

/// A place's number once a range of them is gone.
fn renamed(place: u32, gone: &Range<u32>) -> Option<u32> {
    let before = if place < gone.start { 0 } else { gone.len() as u32 };
    (!gone.contains(&place)).then(|| place - before)
}
