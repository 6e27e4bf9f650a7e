//! A map as each place's list of targets or exits, in the order of its text.

use std::ops::Range;

use farwalk_core::{Index, Kind, Storage};

use crate::failure::Outcome;
use crate::solve::memory;

/// Places count from 0 here. A link is the place that it leads to, unless more is kept of it.
pub struct Lists<Link = u32> {
    /// Where each list begins, and then where the last ends.
    bounds: Vec<u32>,
    links: Vec<Link>,
}

impl<Link: Copy + Default> Lists<Link> {
    /// Groups links by the place that they leave, keeping their order. `links` is called twice,
    /// and must hand the same `(from, link)` pairs to its argument each time.
    pub fn new(places: u32, links: impl Fn(&mut dyn FnMut(u32, Link))) -> Outcome<Self> {
        let mut bounds = memory::filled(0_u32, places as usize + 2)?;
        links(&mut |from, _| bounds[from as usize + 2] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += *bound;
            *bound = total;
        }
        let mut grouped = memory::filled(Link::default(), total as usize)?;
        links(&mut |from, to| {
            let next = &mut bounds[from as usize + 1];
            grouped[*next as usize] = to;
            *next += 1;
        });
        bounds.pop();
        Ok(Self { bounds, links: grouped })
    }

    /// Puts a maze's exits, which come as the walk first takes them, in the order of its text.
    /// Their rooms count from 1.
    pub fn of_first_takes<I>(rooms: u32, exits: impl Fn() -> I) -> Outcome<Self>
    where
        I: Iterator<Item = (u32, Link)>,
    {
        let mut lists = Self::new(rooms, |link| {
            // Only a forged image has other rooms.
            let exits = exits().filter(|(from, _)| (1..=rooms).contains(from));
            exits.for_each(|(from, exit)| link(from - 1, exit));
        })?;
        lists.for_each_mut(|exits| exits.rotate_right(exits.len().min(1)));
        Ok(lists)
    }

    /// Undoes a widening from lists of these lengths, if there are any. `merge` makes one link of
    /// two repeats.
    pub fn folded(self, lens: &[u32], merge: impl Fn(Link, Link) -> Link) -> Outcome<Self> {
        if lens.is_empty() {
            return Ok(self);
        }
        Self::new(self.places(), |link| {
            for ((place, list), &len) in (0..).zip(self.iter()).zip(lens) {
                let repeats = |first| list[first..].iter().copied().step_by(len as usize);
                let merged = (0..len as usize).filter_map(|first| repeats(first).reduce(&merge));
                merged.for_each(|merged| link(place, merged));
            }
        })
    }

    /// The number of links.
    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// The links in a range of all, each with its place and its position in that place's list.
    pub fn links_in(&self, range: Range<usize>) -> impl Iterator<Item = (usize, usize, Link)> {
        let mut place = self.bounds.partition_point(|&bound| bound as usize <= range.start) - 1;
        range.map(move |link| {
            while self.bounds[place + 1] as usize <= link {
                place += 1;
            }
            (place, link - self.bounds[place] as usize, self.links[link])
        })
    }

    pub fn places(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Link]> {
        self.bounds.windows(2).map(|bounds| &self.links[bounds[0] as usize..bounds[1] as usize])
    }

    pub fn for_each_mut(&mut self, mut change: impl FnMut(&mut [Link])) {
        for bounds in self.bounds.windows(2) {
            change(&mut self.links[bounds[0] as usize..bounds[1] as usize]);
        }
    }
}

impl Lists {
    /// A forged image gives nonsense, but no more of it than it has links.
    pub fn of(index: &Index<'_, impl Storage>) -> Outcome<Self> {
        let from_0 = |place: u32| place.clamp(1, index.places()) - 1;
        match index {
            Index::Portals(portals) => Self::new(portals.cities(), |link| {
                let slots_of = |city| portals.targets(city).map(move |to| (city, to));
                let slots =
                    (1..=portals.cities()).flat_map(slots_of).take(portals.slots() as usize);
                slots.for_each(|(city, to)| link(city - 1, from_0(to)));
            }),
            Index::Maze(maze) => Self::of_first_takes(maze.rooms(), || {
                maze.exit_counts(0).map(|exit| (exit.from, from_0(exit.to)))
            }),
        }
    }

    /// The same map, with place `i` renamed `labels[i]`.
    pub fn relabelled(&self, labels: &[u32]) -> Outcome<Self> {
        Self::new(self.places(), |link| {
            for (list, &from) in self.iter().zip(labels) {
                list.iter().for_each(|&to| link(from, labels[to as usize]));
            }
        })
    }

    /// The lines of the map's text, between the header and the queries.
    pub fn lines(&self, kind: Kind) -> impl Iterator<Item = Box<dyn Iterator<Item = u32> + '_>> {
        let periods = (kind == Kind::Portals)
            .then(|| Box::new(self.iter().map(|list| list.len() as u32)) as _);
        let lists = self.iter().map(move |list| {
            let exits = (kind == Kind::Maze).then_some(list.len() as u32);
            Box::new(exits.into_iter().chain(list.iter().map(|to| to + 1))) as _
        });
        periods.into_iter().chain(lists)
    }
}
