//! What a device does with each request.

use heapless::Vec;

use super::message::{self, Greeting, Load, MapInfo, Refusal, Reply, Request};
use super::{MAX_REPLY_LEN, VERSION, frame};
use crate::ground::{Error, Part, arena};
use crate::image::{Image, ImageError};
use crate::map::{Holder, Index, Queries};

/// Turns requests into replies, for firmware that has its own framing and checksums.
///
/// The latest request may be repeated without harm. It holds one map at a time, and from the start
/// of a load until that is built, none.
///
/// ```
/// use farwalk_core::wire::{MAX_REPLY_LEN, Service};
///
/// let (mut arena, mut reply) = ([0; 100], [0; MAX_REPLY_LEN]);
/// let mut service = Service::new(&mut arena);
/// let hello = [1, 0, 7, 0]; // version 1, a request, tag 7, Hello
/// assert!(service.handle(&hello, &mut reply).unwrap().starts_with(&[1, 1, 7, 0]));
/// ```
#[derive(Debug)]
pub struct Service<'a> {
    holder: Holder<&'a mut [u32]>,
    /// The load that led to the state.
    load: Option<u32>,
    state: State<'a>,
    image_error: Option<ImageError>,
}

#[derive(Debug)]
enum State<'a> {
    Empty,
    Image {
        index: Index<'a>,
        id: u32,
    },
    Loading {
        received: u32,
        total: u32,
    },
    Built {
        id: u32,
    },
    /// Kept, so that a repeated request is refused in the same words.
    Failed(Error),
}

impl<'a> Service<'a> {
    /// A service that builds maps in `arena`. That may be empty, if it only serves an image.
    pub const fn new(arena: &'a mut [u32]) -> Self {
        Self { holder: Holder::new(arena), load: None, state: State::Empty, image_error: None }
    }

    /// Opens and verifies the image at the front of `region`, and serves it until a client loads
    /// another map. If that fails, the greeting tells clients why.
    #[inline(never)] // Its locals leave the stack with it.
    pub fn serve_image(&mut self, region: &'a [u8]) {
        let image = Image::open(region).and_then(|image| image.verify().map(|()| image));
        self.image_error = image.err();
        if let Ok(image) = image {
            self.load = None;
            self.state = State::Image { index: image.index(), id: image.checksum() };
        }
    }

    /// Acts on a request, which may take as long as a build, and gives the reply. Bytes that do
    /// not even begin like a request get none.
    pub fn handle<'r>(
        &mut self,
        request: &[u8],
        reply: &'r mut [u8; MAX_REPLY_LEN],
    ) -> Option<&'r [u8]> {
        let (tag, body) = self.reply_to(request)?;
        let len = message::encode(true, tag, &body, reply);
        reply.get(..len)
    }

    pub(super) fn reply_to(&mut self, request: &[u8]) -> Option<(u32, Reply)> {
        let (header, body) = message::decode_header(false, request)?;
        let reply = match (header.version, &message::decode_body(body)) {
            (VERSION, Some(request)) => self.act(request),
            (VERSION, None) => Err(Refusal::Malformed),
            _ => Err(Refusal::Version { supported: VERSION }),
        };
        Some((header.tag, reply.unwrap_or_else(Reply::Refused)))
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn act(&mut self, request: &Request) -> Result<Reply, Refusal> {
        match *request {
            Request::Hello => Ok(Reply::Greeting(self.greeting())),
            Request::Load { load, sizes } => self.begin(load, sizes),
            Request::Piece { load, .. } | Request::Build { load } if self.load != Some(load) => {
                Err(Refusal::NoSuchLoad)
            }
            Request::Piece { offset, ref numbers, .. } => self.take_piece(offset, numbers),
            Request::Build { .. } => self.build(),
            Request::Trips { map, ref trips } => self.answer(map, Queries::Portals(trips)),
            Request::Steps { map, ref steps } => self.answer(map, Queries::Maze(steps)),
        }
    }

    fn held(&self) -> Option<(Index<'_>, u32)> {
        match self.state {
            State::Image { index, id } => Some((index, id)),
            State::Built { id } => Some((self.holder.index()?, id)),
            _ => None,
        }
    }

    fn greeting(&self) -> Greeting {
        Greeting {
            version: VERSION,
            frame_limit: frame::LIMIT as u32,
            arena_bytes: arena::bytes(self.holder.arena().len()),
            map: self.held().map(|(index, id)| MapInfo::of(&index, id)),
            image_error: self.image_error,
        }
    }

    /// A load that is refused here leaves the old map in place. One with the number of the last
    /// starts afresh too: it may come from a new run of the same client, with another map.
    fn begin(&mut self, load: u32, sizes: Load) -> Result<Reply, Refusal> {
        self.holder.begin_sized(sizes.kind, sizes.places, sizes.links, sizes.start)?;
        let total = sizes.places.saturating_add(sizes.links);
        (self.load, self.state) = (Some(load), State::Loading { received: 0, total });
        Ok(Reply::Accepted { received: 0 })
    }

    fn take_piece(&mut self, offset: u32, numbers: &[u32]) -> Result<Reply, Refusal> {
        let State::Loading { received, total } = &mut self.state else {
            return Err(self.not_loading());
        };
        let end = offset.saturating_add(numbers.len() as u32);
        if offset == *received {
            let fed = Error::count(Part::Numbers, *total as usize, end.max(*total) as usize)
                .and_then(|()| self.holder.push(numbers));
            *received = end;
            fed.map_err(|error| self.fail(error))?;
        } else if end != *received {
            return Err(Refusal::OutOfOrder { received: *received });
        }
        Ok(Reply::Accepted { received: end })
    }

    fn build(&mut self) -> Result<Reply, Refusal> {
        if let State::Loading { received, total } = &self.state {
            let built = Error::count(Part::Numbers, *total as usize, *received as usize)
                .and_then(|()| self.holder.finish());
            built.map_err(|error| self.fail(error))?;
            let id = self.holder.index().map_or(0, |index| index.checksum());
            self.state = State::Built { id };
        }
        let (index, id) = self.held().ok_or_else(|| self.not_loading())?;
        Ok(Reply::Built(MapInfo::of(&index, id)))
    }

    fn fail(&mut self, error: Error) -> Refusal {
        self.state = State::Failed(error);
        error.into()
    }

    fn not_loading(&self) -> Refusal {
        match self.state {
            State::Failed(error) => error.into(),
            _ => Refusal::NoSuchLoad,
        }
    }

    fn answer(&self, map: u32, queries: Queries<'_>) -> Result<Reply, Refusal> {
        let (index, _) = self.held().filter(|&(_, id)| id == map).ok_or(Refusal::NoSuchMap)?;
        let mut answers = Vec::new();
        answers.resize(queries.len(), 0).map_err(|_| Refusal::Malformed)?;
        index.answer(queries, &mut answers)?;
        Ok(Reply::Answers(answers))
    }
}
