//! What a service does with each request.

use core::task::{Poll, ready};

use super::images::Images;
use super::limits::{BUSY_AFTER, MAX_REPLY_LEN, MAX_STEPS, VERSION};
use super::loader::Loads;
use super::message::{Header, MapInfo, Refusal, ReplyWriter, Request};
use super::service::Service;
use crate::map::Queries;

impl<L: Loads, I: Images> Service<'_, L, I> {
    /// Acts on a request, which may take as long as a build, and gives the reply. Bytes that do
    /// not even begin like a request get none.
    pub fn handle<'r>(
        &mut self,
        request: &[u8],
        reply: &'r mut [u8; MAX_REPLY_LEN],
    ) -> Option<&'r [u8]> {
        loop {
            if let Poll::Ready(len) = self.reply_to(request, reply, u32::MAX) {
                return reply.get(..len?);
            }
        }
    }

    /// A step of [`handle`](Self::handle). While it is pending, call it again with the same
    /// request.
    ///
    /// Builds, checksums and verifications keep to the budget. An erase of a sector is one step,
    /// and so are a piece of a map or an image, and a batch of queries.
    pub fn handle_in_steps<'r>(
        &mut self,
        request: &[u8],
        reply: &'r mut [u8; MAX_REPLY_LEN],
        budget: u32,
    ) -> Poll<Option<&'r [u8]>> {
        self.reply_to(request, reply, budget).map(|len| reply.get(..len?))
    }

    /// Gives the length of the reply.
    #[inline(never)] // Its locals leave the stack with it.
    pub(super) fn reply_to(
        &mut self,
        request: &[u8],
        buffer: &mut [u8],
        budget: u32,
    ) -> Poll<Option<usize>> {
        let Some((Header { version, is_reply: false, tag }, body)) = Header::read(request) else {
            return Poll::Ready(None);
        };
        let reply = &mut ReplyWriter::new(tag, buffer);
        let outcome = match (version, &Request::read(body)) {
            (VERSION, Some(request)) => ready!(self.act(request, reply, budget)),
            (VERSION, None) => Err(Refusal::Malformed),
            _ => Err(Refusal::Version { supported: VERSION }),
        };
        if let Err(refusal) = &outcome {
            reply.refused(refusal);
        }
        Poll::Ready(Some(reply.len()))
    }

    /// Writes every reply but a refusal.
    fn act(
        &mut self,
        request: &Request<'_>,
        reply: &mut ReplyWriter<'_>,
        budget: u32,
    ) -> Poll<Result<(), Refusal>> {
        ready!(self.wait_for_image(request, budget))?;
        let Self { loads, images, .. } = self;
        match *request {
            Request::Hello => reply.greeting(&self.greeting()),
            Request::Status => reply.status(&self.status()),
            Request::Trips { map, ref trips } => self.ask(map, Queries::Portals(trips), reply)?,
            Request::Steps { map, ref steps } => self.ask(map, Queries::Maze(steps), reply)?,

            Request::Load { load, sizes } => {
                loads.begin(load, sizes)?;
                reply.accepted(0);
            }
            Request::Piece { load, offset, ref numbers } => {
                reply.accepted(loads.take_piece(load, offset, numbers)?);
            }
            Request::Build { load } => {
                ready!(loads.build(load, budget))?;
                reply.built(&MapInfo::of(loads.built().ok_or(Refusal::NoSuchLoad)?));
            }

            Request::Store { store, len, overwrite } => {
                images.begin_store(store, len, overwrite)?;
                reply.accepted(0);
            }
            Request::Bytes { store, offset, bytes } => {
                reply.accepted(ready!(images.take_bytes(store, offset, bytes))?);
            }
            Request::Commit { store } => {
                ready!(images.commit(store, budget))?;
                loads.clear();
                reply.built(&images.map().ok_or(Refusal::NoSuchLoad)?);
            }
        }
        Poll::Ready(Ok(()))
    }

    /// A large image may take longer to verify than a client waits. So a Status request, which no
    /// client of the first release sends, gets a sign of life now and then.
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

    fn ask(
        &mut self,
        id: u32,
        queries: Queries<'_>,
        reply: &mut ReplyWriter<'_>,
    ) -> Result<(), Refusal> {
        self.map().filter(|map| map.id == id).ok_or(Refusal::NoSuchMap)?;
        // Firmware links a routine to clear memory for each alignment, and has this one already.
        let mut answers = [0_u64; MAX_STEPS.div_ceil(2)];
        let answers: &mut [u32] = bytemuck::must_cast_slice_mut(&mut answers);
        let answers = answers.get_mut(..queries.len()).unwrap_or_default();
        self.answer(queries, answers)?;
        reply.answers(answers);
        Ok(())
    }
}
