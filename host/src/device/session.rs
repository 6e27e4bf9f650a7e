//! A device on a serial port, and its errors in the user's terms.

use std::hash::{BuildHasher, RandomState};
use std::io;

use farwalk_core::Index;
use farwalk_core::wire::{Client, ClientError, Load, MapInfo, Refusal, Status};

use super::Port;
use super::serial::Serial;
use crate::failure::{Failure, Name, Outcome};
use crate::lists::Lists;
use crate::progress::Progress;

pub type Called<T> = Result<T, ClientError<io::Error>>;

pub struct Device {
    pub name: Name,
    pub client: Client<Serial>,
    /// As it was when the port was opened.
    pub status: Status,
    baud: u32,
}

impl Device {
    /// Waits for a device that has just been reset, and is still verifying its image.
    pub fn open(&Port { ref device, baud }: &Port) -> Outcome<Self> {
        let path = device.as_ref().ok_or_else(|| Failure::new("name a --device"))?;
        let (name, nonce) = (Name::new(path), RandomState::new().hash_one(path) as u32);
        let mut client = Client::new(Serial::open(path, baud)?, baud, nonce);
        let _bar = Progress::new("waiting", 1);
        let status = client.status().map_err(|error| name.failure(explain(&error, baud)))?;
        Ok(Self { name, client, status, baud })
    }

    pub fn call<T>(&mut self, call: impl FnOnce(&mut Client<Serial>) -> Called<T>) -> Outcome<T> {
        call(&mut self.client).map_err(|error| self.failure(&error))
    }

    pub fn failure(&self, error: &ClientError<io::Error>) -> Failure {
        self.name.failure(explain(error, self.baud))
    }

    /// Sends the lists of a map, which the device builds for itself.
    pub fn load(&mut self, index: &Index<'_>) -> Outcome<MapInfo> {
        let start = if let Index::Maze(maze) = index { maze.start() } else { 1 };
        let sizes =
            Load { kind: index.kind(), places: index.places(), links: index.links(), start };
        let lists = Lists::of(index)?;
        let bar = Progress::new("loading", u64::from(sizes.places + sizes.links));
        let numbers = lists.lines(sizes.kind).flatten().inspect(|_| bar.advance(1));
        self.call(|client| client.load(sizes, numbers.chain(then_show(&bar, "building"))))
    }
}

/// No items, to put behind those that a call sends: the device's own work begins there.
pub fn then_show<T>(bar: &Progress, label: &'static str) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        bar.show(label);
        None
    })
}

fn explain(error: &ClientError<io::Error>, baud: u32) -> String {
    let advice = match error {
        ClientError::Silent => {
            &format!("check that it runs the farwalk server at {baud} baud, or reset it")
        }
        ClientError::Link(_) | ClientError::Closed => "check the cable",
        ClientError::NotOffered => "it needs `Service::offer_questions` for this",
        ClientError::Refused(Refusal::ImageTooLarge { .. }) => {
            "`farwalk pack --compact` makes the smallest images"
        }
        ClientError::Refused(Refusal::WouldOverwrite { .. }) => {
            "--overwrite erases that first, so a power cut may leave no image"
        }
        ClientError::Refused(Refusal::Flash) => "reset it, and try again",
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}
