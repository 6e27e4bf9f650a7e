//! A device on a serial port: its progress bars, and its errors in the user's terms.

use std::hash::{BuildHasher, RandomState};
use std::io;

use farwalk_core::wire::{Client, ClientError, Greeting, Load, MapInfo};
use farwalk_core::{Index, Queries};

use crate::args::Port;
use crate::failure::{Failure, Name, Outcome};
use crate::lists::Lists;
use crate::progress::Progress;
use crate::serial::Serial;

pub struct Device {
    name: Name,
    baud: u32,
    client: Client<Serial>,
}

impl Device {
    /// Opens the port, if one was named.
    pub fn open(port: &Port) -> Outcome<Option<Self>> {
        let Some(path) = &port.device else { return Ok(None) };
        let nonce = RandomState::new().hash_one(path) as u32;
        let client = Client::new(Serial::open(path, port.baud)?, port.baud, nonce);
        Ok(Some(Self { name: Name::new(path), baud: port.baud, client }))
    }

    fn greet(&mut self) -> Outcome<Greeting> {
        self.client.greet().map_err(|error| self.explain(error))
    }

    /// The map that the device answers from as it is.
    pub fn held_map(&mut self) -> Outcome<MapInfo> {
        let greeting = self.greet()?;
        greeting.map.ok_or_else(|| {
            let why = greeting.image_error.map(|error| format!(" (at boot: {error})"));
            self.name.failure(format_args!(
                "the device holds no map{}; flash an image from `farwalk pack`, or load a map \
                 with `farwalk portals|maze --device`",
                why.unwrap_or_default(),
            ))
        })
    }

    /// Sends the lists of a map, which the device builds for itself.
    pub fn load(&mut self, index: &Index<'_>) -> Outcome<MapInfo> {
        self.greet()?;
        let start = if let Index::Maze(maze) = index { maze.start() } else { 1 };
        let sizes =
            Load { kind: index.kind(), places: index.places(), links: index.links(), start };
        let lists = Lists::of(index)?;
        let bar = Progress::new("loading", u64::from(sizes.places + sizes.links));
        let numbers = lists.lines(sizes.kind).flatten().inspect(|_| bar.advance(1));
        let then_build = std::iter::from_fn(|| {
            bar.show("building");
            None
        });
        self.client.load(sizes, numbers.chain(then_build)).map_err(|error| self.explain(error))
    }

    pub fn answer(&mut self, map: &MapInfo, queries: Queries<'_>, answers: &mut [u32]) -> Outcome {
        self.client.answer(map, queries, answers).map_err(|error| self.explain(error))
    }

    fn explain(&self, error: ClientError<io::Error>) -> Failure {
        let advice = match error {
            ClientError::Silent => format!(
                "; check that it runs the farwalk server at {} baud, or reset it",
                self.baud
            ),
            ClientError::Link(_) | ClientError::Closed => "; check the cable".to_owned(),
            _ => String::new(),
        };
        self.name.failure(format_args!("{error}{advice}"))
    }
}
