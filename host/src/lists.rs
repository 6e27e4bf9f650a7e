//! A map as each place's list of targets or exits, in the order of its text.

use farwalk_core::{Index, Kind, MAX_LINKS};

use crate::failure::{Failure, Outcome};

/// Places count from 0 here.
pub struct Lists {
    /// Where each list begins, and then where the last ends.
    bounds: Vec<u32>,
    links: Vec<u32>,
}

impl Lists {
    /// Groups links by the place that they leave, keeping their order. `links` is called twice,
    /// and must hand the same `(from, to)` pairs to its argument each time.
    pub fn new(places: u32, links: impl Fn(&mut dyn FnMut(u32, u32))) -> Outcome<Self> {
        let mut bounds = vec![0_u32; places as usize + 2];
        links(&mut |from, _| bounds[from as usize + 2] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += *bound;
            *bound = total;
        }
        if total > MAX_LINKS {
            let limit = format_args!("the limit of {MAX_LINKS} slots or exits");
            return Err(Failure::new(format_args!("a map of this size would pass {limit}")));
        }
        let mut grouped = vec![0; total as usize];
        links(&mut |from, to| {
            let next = &mut bounds[from as usize + 1];
            grouped[*next as usize] = to;
            *next += 1;
        });
        bounds.pop();
        Ok(Self { bounds, links: grouped })
    }

    pub fn of(index: &Index<'_>) -> Outcome<Self> {
        let mut lists = Self::new(index.places(), |link| match index {
            Index::Portals(portals) => {
                for city in 1..=portals.cities() {
                    portals.targets(city).for_each(|to| link(city - 1, to - 1));
                }
            }
            Index::Maze(maze) => {
                maze.exits_as_first_taken().for_each(|(from, to)| link(from - 1, to - 1))
            }
        })?;
        if index.kind() == Kind::Maze {
            lists.for_each_mut(|exits| exits.rotate_right(1));
        }
        Ok(lists)
    }

    pub fn places(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.bounds.windows(2).map(|bounds| &self.links[bounds[0] as usize..bounds[1] as usize])
    }

    pub fn for_each_mut(&mut self, mut change: impl FnMut(&mut [u32])) {
        for bounds in self.bounds.windows(2) {
            change(&mut self.links[bounds[0] as usize..bounds[1] as usize]);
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
