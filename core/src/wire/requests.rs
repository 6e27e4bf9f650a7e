//! The dispatch of requests: each one goes to the part of the service that handles it.
//!
//! Long work is done in steps. A handler that returns `Poll::Pending` is called again with the same
//! request, so nothing of a request is kept between steps. A reply is large for a small stack, so
//! a handler fills in the caller's `reply`, and does not return one.

use core::task::{Poll, ready};

use heapless::Vec;

use super::frame;
use super::images::Images;
use super::limits::{BUSY_AFTER, MAX_REPLY_LEN, PIECE_BYTES, VERSION};
use super::loader::Loads;
use super::message::{self, Greeting, Header, Offer, Refusal, Reply, Request, Status};
use super::service::Service;
use crate::base::arena;
use crate::image::AnyImage;
use crate::map::Queries;

impl<L: Loads, I: Images> Service<'_, L, I> {
    /// Takes a step of the work on a request. While this is pending, call it again with the same
    /// request. It ends in the reply, or in none if the bytes do not even begin like a request.
    ///
    /// Builds, checksums, verifications and tallies keep to the budget. Each of these is one whole
    /// step: an erase of a sector, a piece of what a client sends, and a batch of queries.
    pub fn handle<'r>(
        &mut self,
        request: &[u8],
        reply: &'r mut [u8; MAX_REPLY_LEN],
        budget: u32,
    ) -> Poll<Option<&'r [u8]>> {
        let mut body = Reply::PLACEHOLDER;
        let Some(header) = ready!(self.reply_to(request, &mut body, budget)) else {
            return Poll::Ready(None);
        };
        let len = message::write(&(header, &body), reply);
        Poll::Ready(len.and_then(|len| reply.get(..len)))
    }

    /// Takes a step on a message. The last step fills in `reply` and returns the reply's header, or
    /// `None` if the message is no request.
    pub(super) fn reply_to(
        &mut self,
        message: &[u8],
        reply: &mut Reply,
        budget: u32,
    ) -> Poll<Option<Header>> {
        let Some((Header { version, is_reply: false, tag }, body)) = message::read(message) else {
            return Poll::Ready(None);
        };
        let outcome = if version != VERSION {
            Err(Refusal::Version { supported: VERSION })
        } else if let Some((map, question)) = split_ask(body) {
            ready!(self.handle_ask(map, question, reply, budget))
        } else {
            ready!(self.dispatch(body, reply, budget))
        };
        if let Err(refusal) = outcome {
            *reply = Reply::Refused(refusal);
        }
        Poll::Ready(Some(Header { version: VERSION, is_reply: true, tag }))
    }

    /// Takes a step on any request but `Ask`.
    #[inline(never)] // Inlined, the decoded request would stay on the stack under every question.
    fn dispatch(
        &mut self,
        body: &[u8],
        reply: &mut Reply,
        budget: u32,
    ) -> Poll<Result<(), Refusal>> {
        // The `[]` requires that no bytes follow the request.
        let Some((request, [])) = &message::read(body) else {
            return Poll::Ready(Err(Refusal::Malformed));
        };
        let may_say_busy = matches!(request, Request::Status);
        ready!(self.wait_for_image(may_say_busy, budget))?;

        *reply = match *request {
            Request::Hello => Reply::Greeting(self.greeting()),
            Request::Status => Reply::Status(self.status()),
            Request::Offer => Reply::Offer(self.offer()?),

            Request::Trips { map, ref trips } => {
                return Poll::Ready(self.answer(map, Queries::Portals(trips), reply));
            }
            Request::Steps { map, ref steps } => {
                return Poll::Ready(self.answer(map, Queries::Maze(steps), reply));
            }

            Request::Load { load, sizes } => {
                self.maps.loader.begin(load, sizes)?;
                self.drop_tally();
                Reply::Accepted { received: 0 }
            }
            Request::Piece { load, offset, ref numbers } => {
                let received = self.maps.loader.take_piece(load, offset, numbers)?;
                Reply::Accepted { received }
            }
            Request::Build { load } => Reply::Built(ready!(self.maps.loader.build(load, budget))?),

            Request::Store { store, len, overwrite } => {
                self.maps.images.begin_store(store, len, overwrite)?;
                Reply::Accepted { received: 0 }
            }
            Request::Bytes { store, offset, bytes } => {
                if bytes.len() > PIECE_BYTES {
                    return Poll::Ready(Err(Refusal::Malformed));
                }
                let received = ready!(self.maps.images.take_bytes(store, offset, bytes))?;
                Reply::Accepted { received }
            }
            Request::Commit { store } => {
                Reply::Built(ready!(self.maps.images.commit(store, budget))?)
            }

            // `reply_to` has given every `Ask` to `handle_ask`.
            Request::Ask { .. } => return Poll::Ready(Err(Refusal::Malformed)),
        };
        Poll::Ready(Ok(()))
    }

    /// Holds a request back until the image is verified. That may take longer than a client waits,
    /// so the `Status` request, with which clients begin, gets `Busy` now and then.
    fn wait_for_image(&mut self, may_say_busy: bool, budget: u32) -> Poll<Result<(), Refusal>> {
        // A step counts as its whole budget, even one that only opens the image. With this cap,
        // such short steps alone never make the device busy.
        let budget = budget.clamp(1, BUSY_AFTER / 8);
        if self.step(budget).is_done() {
            return Poll::Ready(Ok(()));
        }
        self.waited = self.waited.saturating_add(budget);
        if may_say_busy && self.waited >= BUSY_AFTER {
            self.waited = 0;
            return Poll::Ready(Err(Refusal::Busy));
        }
        Poll::Pending
    }

    fn greeting(&self) -> Greeting {
        let image_error = match self.fault() {
            Some(Refusal::Image(error)) => Some(error),
            _ => None,
        };
        Greeting {
            version: VERSION,
            frame_limit: frame::LIMIT as u32,
            arena_bytes: self.maps.loader.arena_bytes(),
            map: self.map(),
            image_error,
        }
    }

    fn status(&self) -> Status {
        Status {
            image_version: AnyImage::VERSION,
            space: self.maps.images.space(),
            image: self.maps.images.image(),
            is_flash_unreadable: matches!(self.fault(), Some(Refusal::Flash)),
            is_load_unfinished: self.maps.loader.is_unfinished(),
        }
    }

    fn offer(&mut self) -> Result<Offer, Refusal> {
        // A client takes `Malformed` here to mean that the firmware offers no questions.
        let questions = self.questions.as_ref().ok_or(Refusal::Malformed)?;
        let words = questions.tally_capacity(self.maps.loader.spare());
        Ok(Offer { tally_bytes: arena::bytes(words) })
    }

    /// Handles `Trips` or `Steps`: it says where each walk ends.
    fn answer(&mut self, map: u32, queries: Queries<'_>, reply: &mut Reply) -> Result<(), Refusal> {
        let mut places = Vec::new();
        places.resize(queries.len(), 0).map_err(|_| Refusal::Malformed)?;
        // The answers are written straight into the reply.
        *reply = Reply::Answers(places);
        self.maps.lend(map, &mut |index, _| {
            if let Reply::Answers(places) = reply
                && let Err(error) = index.answer(queries, places)
            {
                *reply = Reply::Refused(error.into());
            }
        })
    }

    /// Takes a step on an `Ask` request.
    fn handle_ask(
        &mut self,
        map: u32,
        question: &[u8],
        reply: &mut Reply,
        budget: u32,
    ) -> Poll<Result<(), Refusal>> {
        let may_say_busy = false;
        ready!(self.wait_for_image(may_say_busy, budget))?;
        let questions = self.questions.as_mut().ok_or(Refusal::Malformed)?;
        let mut outcome = Poll::Pending;
        let lent = self.maps.lend(map, &mut |index, spare| {
            outcome = questions.answer(question, index, spare, reply, budget);
        });
        // The spare words include those of an unfinished load, so a tally there ends that load.
        if questions.has_tally_in_spare() && self.maps.loader.is_unfinished() {
            self.maps.loader.clear();
        }
        lent?;
        outcome
    }
}

/// If `body` is an `Ask` request, returns its map and the bytes of its question.
///
/// Questions go deepest into the stack, and a decoded [`Request`] is large. So they bypass
/// `dispatch`, which holds one throughout.
#[inline(never)] // Inlined, the decoded request would stay on the stack under every question.
fn split_ask(body: &[u8]) -> Option<(u32, &[u8])> {
    match message::read(body) {
        Some((Request::Ask { map }, question)) => Some((map, question)),
        _ => None,
    }
}
