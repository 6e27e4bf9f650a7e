//! Serial lines for a client: one straight into a server, and one that adds faults to another.
//! With them, a flash chip for the server, and images to store in it.

mod chip;
mod packed;
mod questions;

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::time::Duration;

use embedded_io::{ErrorType, Read, Write};
use farwalk_core::Store;
use farwalk_core::embedded_storage::nor_flash::ReadNorFlash;
use farwalk_core::wire::{
    AnyMap, Client, ClientError, Images, Link, Loads, Refusal, Server, Service,
};
use fastrand::Rng;

pub use self::chip::{Chip, Nrf51, Quirk};
pub use self::packed::Packed;
pub use self::questions::ask_every_question;
use crate::Case;

impl<const READ: usize, const WRITE: usize, const ERASE: usize> Chip<READ, WRITE, ERASE> {
    /// A client of a device that has just been reset, and has the whole chip for its store.
    pub fn boot(&self) -> Client<Loopback> {
        let store = Store::new(self.clone(), 0..self.capacity() as u32).unwrap();
        let line = Loopback::to(Service::image_only().with_store(store, AnyMap));
        Client::new(line, 115_200, self.cells().rng.u32(..))
    }
}

/// A message in a frame, by other crates than the core's.
pub fn frame(message: &[u8]) -> Vec<u8> {
    let checked = [message, &crc32fast::hash(message).to_le_bytes()].concat();
    [&[0], &cobs::encode_vec(&checked)[..], &[0]].concat()
}

/// The message in a frame.
pub fn unframe(frame: &[u8]) -> Vec<u8> {
    let mut message = cobs::decode_vec(&frame[1..]).unwrap();
    message.truncate(message.len() - 4);
    message
}

/// Everything that a server replies to these bytes.
pub fn replies(server: &mut Server<'_, impl Loads, impl Images>, bytes: &[u8]) -> Vec<u8> {
    let mut replies = Vec::new();
    for &byte in bytes {
        if server.push(byte) {
            replies.extend(server.respond());
        }
    }
    replies
}

/// A server of any type: what it replies to some bytes.
pub type Replier = dyn FnMut(&[u8]) -> Vec<u8>;

/// A line to a server in this process. Time is only pretended: a read that would wait times out.
pub struct Loopback {
    pub server: Box<Replier>,
    unread: VecDeque<u8>,
    /// Every byte that was written, and every byte that was replied.
    pub transcript: Vec<(Vec<u8>, Vec<u8>)>,
    /// The device is reset when the transcript has this many entries.
    pub reset_at: Option<usize>,
    /// From this many entries on, writes fail.
    pub unplug_at: Option<usize>,
    pub timeouts: Vec<Duration>,
}

impl Loopback {
    /// To a device that loads maps, and offers every question.
    pub fn new(arena_len: usize) -> Self {
        let mut service = Service::new(vec![u32::MAX; arena_len].leak());
        service.offer_questions(None);
        Self::to(service)
    }

    pub fn to(service: Service<'static, impl Loads + 'static, impl Images + 'static>) -> Self {
        let mut server = Server::new(service);
        Self::calling(move |bytes| replies(&mut server, bytes))
    }

    /// A line to whatever gives the replies to bytes.
    pub fn calling(server: impl FnMut(&[u8]) -> Vec<u8> + 'static) -> Self {
        let (server, unread) = (Box::new(server), VecDeque::new());
        Self {
            server,
            unread,
            transcript: Vec::new(),
            reset_at: None,
            unplug_at: None,
            timeouts: Vec::new(),
        }
    }
}

impl ErrorType for Loopback {
    type Error = io::Error;
}

impl Read for Loopback {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match io::Read::read(&mut self.unread, buffer)? {
            0 => Err(ErrorKind::TimedOut.into()),
            len => Ok(len),
        }
    }
}

impl Write for Loopback {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unplug_at == Some(self.transcript.len()) {
            return Err(ErrorKind::BrokenPipe.into());
        }
        if self.reset_at == Some(self.transcript.len()) {
            self.server = Self::new(4096).server;
        }
        let replies = (self.server)(bytes);
        self.unread.extend(&replies);
        self.transcript.push((bytes.to_vec(), replies));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Link for Loopback {
    fn start_timer(&mut self, timeout: Duration) {
        self.timeouts.push(timeout);
    }
}

/// Damages one frame in `rarity`, in either direction.
pub struct Faulty<L> {
    pub link: L,
    pub faults: u64,
    rng: Rng,
    rarity: u32,
    /// Earlier frames of both directions, and of earlier clients.
    history: Vec<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl<L: Link<Error = io::Error>> Faulty<L> {
    pub fn new(link: L, seed: u64, rarity: u32) -> Self {
        let (rng, history, unread) = (Rng::with_seed(seed), Vec::new(), VecDeque::new());
        Self { link, faults: 0, rng, rarity, history, unread }
    }

    /// Has a new client load and ask, checks the answers, and says whether it got them.
    pub fn answers_or_fails_clearly(&mut self, case: &Case, rng: &mut Rng) -> bool {
        let mut client = Client::new(self, 115_200, rng.u32(..));
        let asked = client.load(case.map.sizes(), case.map.lines().concat()).and_then(|map| {
            let places = case.ask(|queries, places| client.answer(&map, queries, places))?;
            assert_eq!(places, case.simulated());
            let few = Case { map: case.map.clone(), trips: case.trips[..6].to_vec() };
            ask_every_question(&mut client, &map, &few, rng)
        });
        match asked {
            Ok(()) => true,
            // Twelve faults in a row, or the stale start of a load or a watch.
            Err(
                ClientError::Silent
                | ClientError::Refused(Refusal::NoSuchLoad | Refusal::NoSuchMap),
            ) => false,
            Err(error) => panic!("{error}"),
        }
    }

    fn strikes(&mut self) -> bool {
        let strikes = self.rng.u32(..self.rarity) == 0;
        self.faults += u64::from(strikes);
        strikes
    }

    fn damage(&mut self, mut frame: Vec<u8>) -> Vec<u8> {
        self.history.push(frame.clone());
        if !self.strikes() {
            return frame;
        }
        let rng = &mut self.rng;
        let place = rng.usize(..frame.len());
        match rng.u8(..9) {
            0 => frame.clear(),
            1 => frame.truncate(place),
            2 => drop(frame.remove(place)),
            3 => frame[place] ^= 1 << rng.u8(..8),
            4 => frame.insert(place, rng.u8(..)),
            5 => frame.extend_from_within(..),
            // Garbage before the frame; then so much within it that it is oversized.
            6 => drop(frame.splice(..0, (0..rng.usize(..300)).map(|_| rng.u8(..)))),
            7 => drop(frame.splice(..1, (0..rng.usize(240..600)).map(|_| rng.u8(1..)))),
            _ => drop(frame.splice(..0, rng.choice(&self.history).unwrap().iter().copied())),
        }
        frame
    }

    fn next_frame(&mut self) -> io::Result<Vec<u8>> {
        let (mut frame, mut byte) = (Vec::new(), [0]);
        while !matches!(frame[..], [.., 1..=u8::MAX, 0]) {
            let len = self.link.read(&mut byte)?;
            frame.extend(&byte[..len]);
        }
        Ok(frame)
    }
}

impl<L> ErrorType for Faulty<L> {
    type Error = io::Error;
}

impl<L: Link<Error = io::Error>> Read for Faulty<L> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            let frame = self.next_frame()?;
            self.unread = self.damage(frame).into();
            // A UART error, which loses a byte. Drivers differ in what they call it.
            if self.rng.u8(..8) == 0 && self.strikes() {
                self.unread.pop_back();
                let kinds = [ErrorKind::InvalidData, ErrorKind::Interrupted, ErrorKind::Other];
                return Err(self.rng.choice(kinds).unwrap().into());
            }
        }
        let len = self.rng.usize(1..=buffer.len());
        io::Read::read(&mut self.unread, &mut buffer[..len])
    }
}

impl<L: Link<Error = io::Error>> Write for Faulty<L> {
    fn write(&mut self, frame: &[u8]) -> io::Result<usize> {
        let damaged = self.damage(frame.to_vec());
        self.link.write_all(&damaged).map(|()| frame.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.link.flush()
    }
}

impl<L: Link<Error = io::Error>> Link for Faulty<L> {
    fn start_timer(&mut self, timeout: Duration) {
        self.link.start_timer(timeout);
    }
}
