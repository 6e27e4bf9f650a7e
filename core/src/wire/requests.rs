//! What a service does with each request.

use core::task::{Poll, ready};

use heapless::Vec;

use super::frame;
use super::images::Images;
use super::limits::{BUSY_AFTER, MAX_REPLY_LEN, PIECE_BYTES, VERSION};
use super::loader::Loads;
use super::message::{self, Greeting, Header, Offer, Refusal, Reply, Request, Status};
use super::questions::Acted;
use super::service::{Service, lend};
use crate::base::arena;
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
        let mut body = Reply::NONE;
        let header = ready!(self.reply_to(request, &mut body, budget));
        Poll::Ready(header.and_then(|header| {
            let len = message::write(&(header, &body), reply)?;
            reply.get(..len)
        }))
    }

    /// Gives the header of the reply. The rest is made in place, to keep the stack small.
    pub(super) fn reply_to(
        &mut self,
        request: &[u8],
        reply: &mut Reply,
        budget: u32,
    ) -> Poll<Option<Header>> {
        let Some((Header { version, is_reply: false, tag }, body)) = message::read(request) else {
            return Poll::Ready(None);
        };
        let outcome = ready!(match (version, question_in(body)) {
            (VERSION, Some((map, question))) => self.ask(map, question, reply, budget),
            (VERSION, None) => self.act(body, reply, budget),
            _ => Poll::Ready(Err(Refusal::Version { supported: VERSION })),
        });
        if let Err(refusal) = outcome {
            *reply = Reply::Refused(refusal);
        }
        Poll::Ready(Some(Header { version: VERSION, is_reply: true, tag }))
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn act(&mut self, body: &[u8], reply: &mut Reply, budget: u32) -> Acted {
        let Some((request, [])) = &message::read(body) else {
            return Poll::Ready(Err(Refusal::Malformed));
        };
        ready!(self.wait_for_image(matches!(request, Request::Status), budget))?;
        let accepted = |received| Reply::Accepted { received };
        *reply = match *request {
            Request::Hello => Reply::Greeting(self.greeting()),
            Request::Status => Reply::Status(self.status()),
            Request::Offer => Reply::Offer(self.offer()?),

            Request::Trips { map, ref trips } => {
                return self.answer(map, Queries::Portals(trips), reply);
            }
            Request::Steps { map, ref steps } => {
                return self.answer(map, Queries::Maze(steps), reply);
            }

            Request::Load { load, sizes } => {
                self.loads.begin(load, sizes)?;
                self.drop_tally();
                accepted(0)
            }
            Request::Piece { load, offset, ref numbers } => {
                accepted(self.loads.take_piece(load, offset, numbers)?)
            }
            Request::Build { load } => Reply::Built(ready!(self.loads.build(load, budget))?),

            Request::Store { store, len, overwrite } => {
                self.images.begin_store(store, len, overwrite)?;
                accepted(0)
            }
            Request::Bytes { store, offset, bytes } if bytes.len() <= PIECE_BYTES => {
                accepted(ready!(self.images.take_bytes(store, offset, bytes))?)
            }
            Request::Commit { store } => Reply::Built(ready!(self.images.commit(store, budget))?),
            Request::Bytes { .. } | Request::Ask { .. } => {
                return Poll::Ready(Err(Refusal::Malformed));
            }
        };
        Poll::Ready(Ok(()))
    }

    /// A large image may take longer to verify than a client waits. So a Status request, which
    /// clients begin with, gets a sign of life now and then.
    fn wait_for_image(&mut self, is_status: bool, budget: u32) -> Acted {
        // Opening an image takes a step too. In small steps, that alone never makes a device busy.
        let budget = budget.clamp(1, BUSY_AFTER / 8);
        if self.step(budget).is_done() {
            return Poll::Ready(Ok(()));
        }
        self.waited = self.waited.saturating_add(budget);
        if self.waited < BUSY_AFTER || !is_status {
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
        let words = questions.arena.as_deref().unwrap_or(self.loads.spare());
        Ok(Offer { tally_bytes: arena::bytes(words.len()) })
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn answer(&mut self, map: u32, queries: Queries<'_>, reply: &mut Reply) -> Acted {
        let mut answers = Vec::new();
        answers.resize(queries.len(), 0).map_err(|_| Refusal::Malformed)?;
        *reply = Reply::Answers(answers);
        Poll::Ready(lend(&mut self.loads, &mut self.images, map, &mut |index, _| {
            if let Reply::Answers(answers) = reply
                && let Err(error) = index.answer(queries, answers)
            {
                *reply = Reply::Refused(error.into());
            }
        }))
    }

    fn ask(&mut self, map: u32, question: &[u8], reply: &mut Reply, budget: u32) -> Acted {
        ready!(self.wait_for_image(false, budget))?;
        let Self { loads, images, questions, .. } = self;
        let questions = questions.as_mut().ok_or(Refusal::Malformed)?;
        let asked =
            questions.ask(question, reply, budget, &mut |ask| lend(loads, images, map, ask));
        // A load that was abandoned does not keep the arena from a tally.
        if questions.has_tally_in_spare() && loads.is_unfinished() {
            loads.clear();
        }
        asked
    }
}

/// The map and the question of an Ask. No request stays on the stack while a question is answered.
#[inline(never)]
fn question_in(body: &[u8]) -> Option<(u32, &[u8])> {
    if let Some((Request::Ask { map }, question)) = message::read(body) {
        Some((map, question))
    } else {
        None
    }
}
