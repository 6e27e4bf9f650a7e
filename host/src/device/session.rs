//! A device on a serial port: its progress bars, and its errors in the user's terms.

use std::hash::{BuildHasher, RandomState};
use std::io;

use farwalk_core::wire::{Client, ClientError, Greeting, IfFull, Load, MapInfo, Refusal, Status};
use farwalk_core::{AnyImage, Index, Queries};

use super::Port;
use crate::device::serial::Serial;
use crate::failure::{Failure, Name, Outcome};
use crate::lists::Lists;
use crate::progress::Progress;

pub struct Device {
    name: Name,
    baud: u32,
    client: Client<Serial>,
}

impl Device {
    pub fn open(port: &Port) -> Outcome<Self> {
        let path = port.device.as_ref().ok_or_else(|| Failure::new("name a --device"))?;
        let nonce = RandomState::new().hash_one(path) as u32;
        let client = Client::new(Serial::open(path, port.baud)?, port.baud, nonce);
        Ok(Self { name: Name::new(path), baud: port.baud, client })
    }

    fn greet(&mut self) -> Outcome<Greeting> {
        self.client.greet().map_err(|error| self.explain(error))
    }

    /// Comes before any other request, since it waits for a device that has just been reset.
    fn status(&mut self) -> Outcome<Option<Status>> {
        self.client.status().map_err(|error| self.explain(error))
    }

    /// The map that the device answers from as it is.
    pub fn held_map(&mut self) -> Outcome<MapInfo> {
        let (status, greeting) = (self.status()?, self.greet()?);
        if let Some(map) = greeting.map {
            return Ok(map);
        }
        let why = why_no_map(&greeting, status);
        Err(self.name.failure(format_args!("the device holds no map{why}")))
    }

    /// Sends the lists of a map, which the device builds for itself.
    pub fn load(&mut self, index: &Index<'_>) -> Outcome<MapInfo> {
        self.status()?;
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

    pub fn store(&mut self, image: &AnyImage<'_>, if_full: IfFull) -> Outcome {
        let (found, bytes) = (image.version(), image.bytes());
        // The device would find this out only once it has the whole image.
        if let Some(Status { space: Some(_), image_version, .. }) = self.status()?
            && found > image_version
        {
            return Err(self.name.failure(format_args!(
                "the image has format version {found}, but the device reads only up to \
                 {image_version}; pack it without --compact, or upgrade the firmware",
            )));
        }
        let bar = Progress::new("storing", bytes.len() as u64);
        let bytes = bytes.iter().zip((0..bytes.len()).rev()).map(|(&byte, left)| {
            bar.advance(1);
            if left == 0 {
                bar.show("verifying");
            }
            byte
        });
        self.client.store(bytes, if_full).map(drop).map_err(|error| self.explain(error))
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
            ClientError::Refused(Refusal::ImageTooLarge { .. }) => {
                "; `farwalk pack --compact` makes the smallest images".to_owned()
            }
            ClientError::Refused(Refusal::WouldOverwrite { .. }) => {
                "; --overwrite erases that first, so a power cut may leave no image".to_owned()
            }
            ClientError::Refused(Refusal::Flash) => "; reset it, and try again".to_owned(),
            _ => String::new(),
        };
        self.name.failure(format_args!("{error}{advice}"))
    }
}

/// What happened and what helps. Older firmware gives no `status`.
fn why_no_map(greeting: &Greeting, status: Option<Status>) -> String {
    const LOAD: &str = "load a map with `farwalk portals|maze --device`";
    const UNFINISHED: &str = "a load was begun and not finished";
    let at_boot = greeting.image_error.map(|error| format!(" (at boot: {error})"));
    let at_boot = at_boot.unwrap_or_default();
    match status {
        Some(Status { is_load_unfinished: true, image: Some(_), .. }) => {
            format!(": {UNFINISHED}; reset it to serve its image again, or {LOAD}")
        }
        Some(Status { is_load_unfinished: true, .. }) => format!(": {UNFINISHED}; {LOAD}"),
        Some(Status { is_flash_unreadable: true, .. }) => {
            ": it could not read its flash; reset it, or replace the image with \
             `farwalk store --overwrite`"
                .to_owned()
        }
        Some(Status { space: Some(_), .. }) => {
            format!("{at_boot}; send it an image with `farwalk store`, or {LOAD}")
        }
        // Had it found a fault in its image, it would say so.
        None if greeting.image_error.is_none() => format!(
            "; if it has an image, {UNFINISHED}, and a reset brings the image back; or {LOAD}"
        ),
        _ => format!("{at_boot}; flash an image from `farwalk pack`, or {LOAD}"),
    }
}
