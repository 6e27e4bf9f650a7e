//! A map as adjacency lists: each place's targets or exits, in the order of its text.
//!
//! All lists lie end to end in one array, as in the compressed sparse row (CSR) format. A counting
//! sort makes them in O(places + links) time.

use std::ops::Range;

use farwalk_core::{Index, Kind, Storage};

use crate::failure::Outcome;
use crate::solve::memory;

/// One list of links for each place. Places count from 0 here. By default a link is just the
/// place that it leads to.
pub struct Lists<Link = u32> {
    /// Where each list begins in `links`, and then where the last one ends.
    bounds: Vec<u32>,
    links: Vec<Link>,
}

impl<Link: Copy + Default> Lists<Link> {
    /// Groups links by the place that they leave, keeping their order. `for_each_link` is called
    /// twice, and must hand the same `(from, link)` pairs to its argument each time.
    pub fn new(places: u32, for_each_link: impl Fn(&mut dyn FnMut(u32, Link))) -> Outcome<Self> {
        // List `i` is counted at `i + 2`, so the prefix sums put its start at `i + 1`. Filling the
        // list moves that bound on to its end, which is the start of list `i + 1`.
        let mut bounds = memory::filled(0_u32, places as usize + 2)?;
        for_each_link(&mut |from, _| bounds[from as usize + 2] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += *bound;
            *bound = total;
        }
        let mut grouped = memory::filled(Link::default(), total as usize)?;
        for_each_link(&mut |from, link| {
            let next = &mut bounds[from as usize + 1];
            grouped[*next as usize] = link;
            *next += 1;
        });
        bounds.pop();
        Ok(Self { bounds, links: grouped })
    }

    /// The lists of a maze, from its exits in the order in which the walk first takes them. Each
    /// exit comes with the room that it leaves, counted from 1.
    pub fn of_first_takes<I>(rooms: u32, exits: impl Fn() -> I) -> Outcome<Self>
    where
        I: Iterator<Item = (u32, Link)>,
    {
        let mut lists = Self::new(rooms, |add| {
            // Only a forged image names a room that does not exist.
            let exits = exits().filter(|(from, _)| (1..=rooms).contains(from));
            exits.for_each(|(from, exit)| add(from - 1, exit));
        })?;
        // A pointer turns before the walker leaves, so the exit that is listed first is taken last.
        lists.for_each_mut(|exits| exits.rotate_right(exits.len().min(1)));
        Ok(lists)
    }

    /// Undoes a widening, which repeated each list. `given_lens` are the lengths before it, and
    /// `merge` joins a link and one of its copies. If `given_lens` is empty, nothing changes.
    pub fn unwidened(
        self,
        given_lens: &[u32],
        merge: impl Fn(Link, Link) -> Link,
    ) -> Outcome<Self> {
        if given_lens.is_empty() {
            return Ok(self);
        }
        Self::new(self.places(), |add| {
            for ((place, list), &len) in (0..).zip(self.iter()).zip(given_lens) {
                for position in 0..len as usize {
                    let copies = list[position..].iter().copied().step_by(len as usize);
                    if let Some(merged) = copies.reduce(&merge) {
                        add(place, merged);
                    }
                }
            }
        })
    }

    /// The number of links.
    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// The links in `range`, counted across all lists, each as `(place, position in list, link)`.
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

/// The numbers of one line of a map's text.
type Line<'a> = Box<dyn Iterator<Item = u32> + 'a>;

impl Lists {
    /// The lists that an index was built from. A forged image gives wrong lists, but never more
    /// links than it claims, nor a link to a place that does not exist.
    pub fn of(index: &Index<'_, impl Storage>) -> Outcome<Self> {
        let zero_based = |place: u32| place.clamp(1, index.places()) - 1;
        match index {
            Index::Portals(portals) => Self::new(portals.cities(), |add| {
                let slots_of = |city| portals.targets(city).map(move |to| (city, to));
                let slots = (1..=portals.cities()).flat_map(slots_of);
                slots
                    .take(portals.slots() as usize)
                    .for_each(|(city, to)| add(city - 1, zero_based(to)));
            }),
            Index::Maze(maze) => Self::of_first_takes(maze.rooms(), || {
                maze.exit_counts(0).map(|exit| (exit.from, zero_based(exit.to)))
            }),
        }
    }

    /// The same map, with place `i` renamed `labels[i]`.
    pub fn relabelled(&self, labels: &[u32]) -> Outcome<Self> {
        Self::new(self.places(), |add| {
            for (list, &from) in self.iter().zip(labels) {
                list.iter().for_each(|&to| add(from, labels[to as usize]));
            }
        })
    }

    /// The lines of the map's text between the header and the queries, with places counted from 1.
    pub fn lines(&self, kind: Kind) -> impl Iterator<Item = Line<'_>> {
        // A portal map begins with a line of all periods. In a maze, each list's line begins
        // with the list's length.
        let periods = (kind == Kind::Portals)
            .then(|| Box::new(self.iter().map(|list| list.len() as u32)) as Line<'_>);
        let lists = self.iter().map(move |list| {
            let len = (kind == Kind::Maze).then_some(list.len() as u32);
            Box::new(len.into_iter().chain(list.iter().map(|to| to + 1))) as Line<'_>
        });
        periods.into_iter().chain(lists)
    }
}
