//! A conversation with a device, and its errors in the user's terms.

use std::hash::{BuildHasher, RandomState};
use std::io;

use farwalk_core::Index;
use farwalk_core::wire::{Client, ClientError, Load, MapInfo, Refusal, Status};

use super::serial::Serial;
use crate::args::Port;
use crate::failure::{Failure, Name, Outcome};
use crate::lists::Lists;
use crate::progress::Progress;

pub type CallError = ClientError<io::Error>;

pub struct Device {
    pub name: Name,
    pub client: Client<Serial>,
    /// What the device said of itself when the port was opened.
    pub status: Status,
    baud: u32,
}

impl Device {
    /// Opens the port. After a reset of the device, this waits until it has verified its image.
    pub fn open(port: &Port) -> Outcome<Self> {
        let path = port.device.as_ref().ok_or_else(|| Failure::new("name a --device"))?;
        let name = Name::new(path);
        let baud = port.baud;
        // The nonce tells our replies from those to earlier clients, so it must be random. The
        // standard library seeds each `RandomState` at random.
        let nonce = RandomState::new().hash_one(path) as u32;
        let mut client = Client::new(Serial::open(path, baud)?, baud, nonce);
        // This bar never advances. It shows its label until the device replies.
        let _bar = Progress::new("waiting", 1);
        let status = client.status().map_err(|error| name.failure(explain(&error, baud)))?;
        Ok(Self { name, client, status, baud })
    }

    /// Makes a call of the client, and explains its error.
    pub fn call<T>(
        &mut self,
        call: impl FnOnce(&mut Client<Serial>) -> Result<T, CallError>,
    ) -> Outcome<T> {
        call(&mut self.client).map_err(|error| self.failure(&error))
    }

    pub fn failure(&self, error: &CallError) -> Failure {
        self.name.failure(explain(error, self.baud))
    }

    /// Sends the lists of a map, from which the device builds its own index.
    pub fn load(&mut self, index: &Index<'_>) -> Outcome<MapInfo> {
        let start = index.as_maze().map_or(1, |maze| maze.start());
        let sizes =
            Load { kind: index.kind(), places: index.places(), links: index.links(), start };
        let lists = Lists::of(index)?;
        let bar = Progress::new("loading", u64::from(sizes.places + sizes.links));
        let numbers = bar.follow(lists.lines(sizes.kind).flatten(), "building");
        self.call(|client| client.load(sizes, numbers))
    }
}

/// The error's text, and what the user can do about it.
fn explain(error: &CallError, baud: u32) -> String {
    let advice = match error {
        ClientError::Silent => &format!(
            "does another program have the port open? If not, check that the device runs the \
             farwalk server at {baud} baud, or reset it"
        ),
        ClientError::Link(_) | ClientError::Closed => "check the cable",
        ClientError::NotOffered | ClientError::TrailTooFar => {
            "it needs `Service::offer_questions` for this"
        }
        ClientError::Refused(Refusal::Flash) => "reset it, and try again",
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}
