//! What a service does with each request.

use core::task::{Poll, ready};

use heapless::Vec;

use super::frame;
use super::images::Images;
use super::limits::{BUSY_AFTER, MAX_REPLY_LEN, PIECE_BYTES, VERSION};
use super::loader::Loads;
use super::message::{self, Greeting, Header, Offer, Refusal, Reply, Request, Status};
use super::service::{Service, lend};
use crate::ground::arena;
use crate::image::AnyImage;
use crate::map::Queries;

impl<L: Loads, I: Images> Service<'_, L, I> {
    /// Takes a step of the work on a request. While it is pending, call it again with the same
    /// one. It ends in the reply, or in none if the bytes do not even begin like a request.
    ///
    /// Builds, checksums, verifications and tallies keep to the budget. An erase of a sector is one
    /// step, and so are a piece of what a client sends, and a batch of queries.
    pub fn handle<'r>(
        &mut self,
        request: &[u8],
        reply: &'r mut [u8; MAX_REPLY_LEN],
        budget: u32,
    ) -> Poll<Option<&'r [u8]>> {
        let outcome = ready!(self.reply_to(request, budget));
        Poll::Ready(outcome.and_then(|outcome| {
            let len = message::write(&outcome, reply)?;
            reply.get(..len)
        }))
    }

    pub(super) fn reply_to(
        &mut self,
        request: &[u8],
        budget: u32,
    ) -> Poll<Option<(Header, Reply)>> {
        let Ok((Header { version, is_reply: false, tag }, body)) =
            postcard::take_from_bytes(request)
        else {
            return Poll::Ready(None);
        };
        let outcome = match version {
            VERSION => ready!(self.act(body, budget)),
            _ => Err(Refusal::Version { supported: VERSION }),
        };
        let header = Header { version: VERSION, is_reply: true, tag };
        Poll::Ready(Some((header, outcome.unwrap_or_else(Reply::Refused))))
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn act(&mut self, body: &[u8], budget: u32) -> Poll<Result<Reply, Refusal>> {
        let read = postcard::take_from_bytes(body);
        let (request, question) = match &read {
            Ok((request @ Request::Ask { .. }, rest) | (request, rest @ [])) => (request, *rest),
            _ => return Poll::Ready(Err(Refusal::Malformed)),
        };
        ready!(self.wait_for_image(request, budget))?;
        let accepted = |received| Reply::Accepted { received };
        Poll::Ready(match *request {
            Request::Hello => Ok(Reply::Greeting(self.greeting())),
            Request::Status => Ok(Reply::Status(self.status())),
            Request::Offer => self.offer().map(Reply::Offer),

            Request::Trips { map, ref trips } => self.answer(map, Queries::Portals(trips)),
            Request::Steps { map, ref steps } => self.answer(map, Queries::Maze(steps)),
            Request::Ask { map } => ready!(self.ask(map, question, budget)),

            Request::Load { load, sizes } => {
                self.loads.begin(load, sizes)?;
                self.drop_tally();
                Ok(accepted(0))
            }
            Request::Piece { load, offset, ref numbers } => {
                self.loads.take_piece(load, offset, numbers).map(accepted)
            }
            Request::Build { load } => ready!(self.loads.build(load, budget)).map(Reply::Built),

            Request::Store { store, len, overwrite } => {
                self.images.begin_store(store, len, overwrite).map(|()| accepted(0))
            }
            Request::Bytes { bytes, .. } if bytes.len() > PIECE_BYTES => Err(Refusal::Malformed),
            Request::Bytes { store, offset, bytes } => {
                ready!(self.images.take_bytes(store, offset, bytes)).map(accepted)
            }
            Request::Commit { store } => {
                ready!(self.images.commit(store, budget)).map(Reply::Built)
            }
        })
    }

    /// A large image may take longer to verify than a client waits. So a Status request, which
    /// clients begin with, gets a sign of life now and then.
    fn wait_for_image(&mut self, request: &Request<'_>, budget: u32) -> Poll<Result<(), Refusal>> {
        // Opening an image takes a step too. In small steps, that alone never makes a device busy.
        let budget = budget.clamp(1, BUSY_AFTER / 8);
        if self.step(budget).is_done() {
            return Poll::Ready(Ok(()));
        }
        self.waited = self.waited.saturating_add(budget);
        if self.waited < BUSY_AFTER || !matches!(request, Request::Status) {
            return Poll::Pending;
        }
        self.waited = 0;
        Poll::Ready(Err(Refusal::Busy))
    }

    fn greeting(&self) -> Greeting {
        Greeting {
            version: VERSION,
            frame_limit: frame::LIMIT as u32,
            arena_bytes: self.loads.arena_bytes(),
            map: self.map(),
            image_error: if let Some(Refusal::Image(why)) = self.fault() {
                Some(why)
            } else {
                None
            },
        }
    }

    fn status(&self) -> Status {
        Status {
            image_version: AnyImage::VERSION,
            space: self.images.space(),
            image: self.images.image(),
            is_flash_unreadable: matches!(self.fault(), Some(Refusal::Flash)),
            is_load_unfinished: self.loads.is_unfinished(),
        }
    }

    fn offer(&mut self) -> Result<Offer, Refusal> {
        let questions = self.questions.as_ref().ok_or(Refusal::Malformed)?;
        let words = questions.arena.as_deref().unwrap_or(self.loads.split().1);
        Ok(Offer { tally_bytes: arena::bytes(words.len()) })
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn answer(&mut self, map: u32, queries: Queries<'_>) -> Result<Reply, Refusal> {
        let mut answers = Vec::new();
        answers.resize(queries.len(), 0).map_err(|_| Refusal::Malformed)?;
        let Self { loads, images, .. } = self;
        lend(loads, images, map, |index, _| index.answer(queries, &mut answers))??;
        Ok(Reply::Answers(answers))
    }

    #[inline(never)] // As above.
    fn ask(&mut self, map: u32, question: &[u8], budget: u32) -> Poll<Result<Reply, Refusal>> {
        let Self { loads, images, questions, .. } = self;
        let questions = questions.as_mut().ok_or(Refusal::Malformed)?;
        let asked =
            lend(loads, images, map, |index, spare| questions.ask(index, spare, question, budget));
        // A load that was abandoned does not keep the arena from a tally.
        if questions.has_tally_in_spare() && loads.is_unfinished() {
            loads.clear();
        }
        asked?
    }
}
