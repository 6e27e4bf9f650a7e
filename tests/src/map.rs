//! Maps and queries as plain lists.

use farwalk_core::wire::{Client, ClientError, Link, Load};
use farwalk_core::{
    AnyImage, Arena, Error, Holder, Image, Index, Kind, MazeBuilder, PortalsBuilder, Queries,
    Query, Storage, Trip,
};

use crate::simulate::Walk;

#[derive(Clone, Debug)]
pub struct Map {
    pub kind: Kind,
    /// Each place's targets or exits.
    pub lists: Vec<Vec<u32>>,
    pub start: u32,
}

impl Map {
    pub fn portals(lists: Vec<Vec<u32>>) -> Self {
        Self { kind: Kind::Portals, lists, start: 1 }
    }

    pub fn maze(lists: Vec<Vec<u32>>) -> Self {
        Self { kind: Kind::Maze, lists, start: 1 }
    }

    /// Reads the map of a clean input, with none of farwalk's code.
    pub fn parse(kind: Kind, text: &str) -> Self {
        let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
        let places = text.split(' ').next().unwrap().parse().unwrap();
        let lines = text.lines().skip(1);
        match kind {
            Kind::Portals => Self::portals(lines.skip(1).take(places).map(numbers).collect()),
            Kind::Maze => Self::maze(
                lines.take(places).map(|line| numbers(line.split_once(' ').unwrap().1)).collect(),
            ),
        }
    }

    pub fn places(&self) -> u32 {
        self.lists.len() as u32
    }

    pub fn links(&self) -> u32 {
        self.lists.iter().map(Vec::len).sum::<usize>() as u32
    }

    pub fn sizes(&self) -> Load {
        Load { kind: self.kind, places: self.places(), links: self.links(), start: self.start }
    }

    /// The query that a trip stands for.
    pub fn query(&self, trip: Trip) -> Query {
        if self.kind == Kind::Maze { trip.moves.into() } else { trip.into() }
    }

    pub fn arena_len(&self) -> usize {
        self.kind.arena_len(self.places(), self.links())
    }

    /// The lines between the header and the queries.
    pub fn lines(&self) -> Vec<Vec<u32>> {
        let len = |list: &Vec<u32>| list.len() as u32;
        match self.kind {
            Kind::Portals => [&[self.lists.iter().map(len).collect()], &self.lists[..]].concat(),
            Kind::Maze => {
                self.lists.iter().map(|list| [&[len(list)], &list[..]].concat()).collect()
            }
        }
    }

    pub fn maze_builder<'a, A: Arena + ?Sized>(
        &self,
        arena: &'a mut A,
    ) -> Result<MazeBuilder<'a, A>, Error> {
        let mut builder = MazeBuilder::new(arena, self.places())?;
        builder.start_at(self.start)?;
        self.lists.iter().try_for_each(|list| builder.room(list.iter().copied()))?;
        Ok(builder)
    }

    pub fn build<'a>(&self, arena: &'a mut (impl Arena + ?Sized)) -> Result<Index<'a>, Error> {
        if self.kind == Kind::Maze {
            return self.maze_builder(arena)?.finish().map(Index::Maze);
        }
        let mut builder = PortalsBuilder::new(arena, self.places())?;
        builder.periods(self.lists.iter().map(|list| list.len() as u32))?;
        builder.targets(self.lists.iter().flatten().copied())?;
        builder.finish().map(Index::Portals)
    }

    pub fn index(&self) -> Built {
        let mut holder = Holder::new(Vec::new());
        holder.rebuild(|arena| self.build(arena)).unwrap();
        Built(holder)
    }

    /// As an input with no queries.
    pub fn text(&self) -> String {
        Case { map: self.clone(), trips: Vec::new() }.text()
    }
}

/// An index with its own arena.
pub struct Built(Holder<Vec<u32>>);

impl Built {
    pub fn index(&self) -> Index<'_> {
        self.0.index().unwrap()
    }
}

/// The image of an index, in words so that it is aligned.
pub fn image_of<'a>(index: impl Into<Index<'a>>) -> Vec<u32> {
    let (header, body) = Image::pack(index);
    let bytes = [header.as_ref(), body].concat();
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}

/// The compact image of an index, likewise.
pub fn compact_image_of<'a>(index: impl Into<Index<'a>>) -> Vec<u32> {
    let mut words = Vec::new();
    AnyImage::pack_compact(index, &mut words).unwrap();
    words
}

/// A map and its queries. Of a trip, a maze uses only the moves.
#[derive(Clone, Debug)]
pub struct Case {
    pub map: Map,
    pub trips: Vec<Trip>,
}

impl Case {
    /// Reads a clean input, with none of farwalk's code.
    pub fn parse(kind: Kind, text: &str) -> Self {
        let map = Map::parse(kind, text);
        let trip = |line: &str| {
            let mut numbers = line.rsplit(' ').map(|word| word.parse().unwrap());
            let mut next = || numbers.next().unwrap_or(0);
            Trip { moves: next(), day: next(), city: next() as u32 }
        };
        Self { trips: text.lines().skip(1 + map.lines().len()).map(trip).collect(), map }
    }

    pub fn text(&self) -> String {
        let line = |numbers: &Vec<u32>| {
            numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n"
        };
        let map: String = self.map.lines().iter().map(line).collect();
        format!("{} {}\n{map}{}", self.map.places(), self.trips.len(), self.bare_queries())
    }

    pub fn bare_queries(&self) -> String {
        let line = |&Trip { city, day, moves }: &Trip| match self.map.kind {
            Kind::Portals => format!("{city} {day} {moves}\n"),
            Kind::Maze => format!("{moves}\n"),
        };
        self.trips.iter().map(line).collect()
    }

    /// The answers, step by step.
    pub fn simulated(&self) -> Vec<u32> {
        let walk = (self.map.kind == Kind::Maze).then(|| Walk::of_maze(&self.map));
        let answer = |trip: &Trip| match &walk {
            Some(walk) => walk.after(trip.moves),
            None => Walk::of_portals(&self.map, trip.city, trip.day).after(trip.moves),
        };
        self.trips.iter().map(answer).collect()
    }

    /// [`simulated`](Self::simulated), as text.
    pub fn output(&self) -> String {
        self.simulated().iter().map(|answer| format!("{answer}\n")).collect()
    }

    /// The answers that `answer` gives to all the queries as one batch.
    pub fn ask<T: Clone + Default, E>(
        &self,
        answer: impl FnOnce(Queries<'_>, &mut [T]) -> Result<(), E>,
    ) -> Result<Vec<T>, E> {
        let steps: Vec<u64> = self.trips.iter().map(|trip| trip.moves).collect();
        let queries = match self.map.kind {
            Kind::Portals => Queries::Portals(&self.trips),
            Kind::Maze => Queries::Maze(&steps),
        };
        let mut answers = vec![T::default(); self.trips.len()];
        answer(queries, &mut answers).map(|()| answers)
    }

    /// Loads the map into a device, and asks that.
    pub fn ask_device<L: Link>(
        &self,
        client: &mut Client<L>,
    ) -> Result<Vec<u32>, ClientError<L::Error>> {
        let map = client.load(self.map.sizes(), self.map.lines().concat())?;
        self.ask(|queries, answers| client.answer(&map, queries, answers))
    }

    pub fn answers_of(&self, index: Index<'_, impl Storage>) -> Vec<u32> {
        self.ask(|queries, answers| index.answer(queries, answers)).unwrap()
    }
}
