//! Answers the questions of an `Ask` request: visits, arrivals and fates.
//!
//! A fate needs only the map. Visits and arrivals need a tally, which a client has the device make
//! by a transfer: `Watch` begins the tally, `Places` send its places, and `Count` finishes it.

use core::task::{Poll, ready};

use heapless::Vec;

use super::limits::BUSY_AFTER;
use super::message::{self, Batch, Question, Ranges, Refusal, Reply};
use crate::base::storage::Dynamic;
use crate::base::{Error, OptIn};
use crate::map::{Index, Query, TallyState};

/// The part of a service that answers questions.
pub(super) struct Questions<'a> {
    handle: OptIn<HandleQuestion>,
    /// The memory for a tally. Without it, a tally goes into the spare words of the loader's arena.
    own_arena: Option<&'a mut [u32]>,
    tally: ClientTally,
}

impl<'a> Questions<'a> {
    pub(super) fn new(own_arena: Option<&'a mut [u32]>) -> Self {
        Self { handle: OptIn(handle_question), own_arena, tally: ClientTally::NONE }
    }

    /// Takes a step on the question in `bytes`. The last step fills in `reply`, or refuses.
    pub(super) fn answer(
        &mut self,
        bytes: &[u8],
        index: &Index<'_, Dynamic<'_>>,
        spare: &mut [u32],
        reply: &mut Reply,
        budget: u32,
    ) -> Poll<Result<(), Refusal>> {
        let words = self.own_arena.as_deref_mut().unwrap_or(spare);
        (self.handle)(&mut self.tally, bytes, index, words, reply, budget)
    }

    /// How many words a tally may take.
    pub(super) fn tally_capacity(&self, spare: &[u32]) -> usize {
        self.own_arena.as_deref().unwrap_or(spare).len()
    }

    /// Whether a tally lies in the spare words of the loader's arena.
    pub(super) fn has_tally_in_spare(&self) -> bool {
        self.own_arena.is_none() && self.tally.watch.is_some()
    }

    pub(super) fn drop_tally(&mut self) {
        self.tally.watch = None;
    }
}

/// The type of [`handle_question`].
type HandleQuestion = fn(
    &mut ClientTally,
    &[u8],
    &Index<'_, Dynamic<'_>>,
    &mut [u32],
    &mut Reply,
    u32,
) -> Poll<Result<(), Refusal>>;

/// Does the work of [`Questions::answer`]. `words` is the memory of the tally.
fn handle_question(
    tally: &mut ClientTally,
    bytes: &[u8],
    index: &Index<'_, Dynamic<'_>>,
    words: &mut [u32],
    reply: &mut Reply,
    budget: u32,
) -> Poll<Result<(), Refusal>> {
    let (question, list) = message::read::<Question>(bytes).ok_or(Refusal::Malformed)?;
    if question.needed_watch().is_some_and(|watch| tally.watch != Some(watch)) {
        return Poll::Ready(Err(Refusal::NoSuchLoad));
    }
    Poll::Ready(match question {
        Question::Watch { watch } if list.is_empty() => tally.begin(watch, index, words, reply),
        Question::Places { offset, .. } => tally.add_places(offset, list, index, words, reply),
        Question::Count { ranges, .. } if list.is_empty() => {
            ready!(tally.count(ranges, index, words, reply, budget))
        }
        Question::Watch { .. } | Question::Count { .. } => Err(Refusal::Malformed),
        Question::Visits { .. } | Question::Until { .. } | Question::Fates => {
            tally.answer_batch(&question, list, index, words, reply)
        }
    })
}

/// The tally that a client has asked for. Its words are lent to each call, since they may lie in
/// the loader's arena.
struct ClientTally {
    /// The number that the client gave the tally, in its `Watch`.
    watch: Option<u32>,
    /// How many ranges of places have arrived.
    received: u32,
    /// Whether a `Count` has come. No more places can be added then.
    is_counting: bool,
    /// The units of budget that were spent on counting, since the last [`Refusal::Busy`].
    spent: u32,
    state: TallyState,
}

impl ClientTally {
    const NONE: Self =
        Self { watch: None, received: 0, is_counting: false, spent: 0, state: TallyState::EMPTY };

    /// Handles a `Watch`. The old tally is gone even if the new one does not fit.
    fn begin(
        &mut self,
        watch: u32,
        index: &Index<'_, Dynamic<'_>>,
        words: &mut [u32],
        reply: &mut Reply,
    ) -> Result<(), Refusal> {
        *self = Self::NONE;
        // The tally begins with no places. They come later, in `Places`.
        self.state.watch(index, words, []).map_err(refusal_for)?;
        self.watch = Some(watch);
        *reply = Reply::Accepted { received: 0 };
        Ok(())
    }

    /// Handles `Places`. A repeat of the last piece is accepted, and changes nothing.
    #[inline(never)] // Inlined, the decoded ranges would stay on the stack under every question.
    fn add_places(
        &mut self,
        offset: u32,
        list: &[u8],
        index: &Index<'_, Dynamic<'_>>,
        words: &mut [u32],
        reply: &mut Reply,
    ) -> Result<(), Refusal> {
        let Some((ranges, [])) = &message::read::<Ranges>(list) else {
            return Err(Refusal::Malformed);
        };
        let end = offset.saturating_add(ranges.len() as u32);
        if offset == self.received && !self.is_counting {
            for &[first, last] in ranges {
                TallyState::watch_more(index, words, first..=last).map_err(refusal_for)?;
            }
            self.received = end;
        }
        self.check_received(end)?;
        *reply = Reply::Accepted { received: end };
        Ok(())
    }

    /// Takes a step on a `Count`. A long count replies `Busy` now and then, as a sign of life, and
    /// goes on when the client asks again.
    fn count(
        &mut self,
        ranges: u32,
        index: &Index<'_, Dynamic<'_>>,
        words: &mut [u32],
        reply: &mut Reply,
        budget: u32,
    ) -> Poll<Result<(), Refusal>> {
        self.check_received(ranges)?;
        self.is_counting = true;
        let budget = budget.clamp(1, BUSY_AFTER);
        if self.state.step(index, words, budget).map_err(refusal_for)?.is_done() {
            *reply = Reply::Accepted { received: ranges };
            return Poll::Ready(Ok(()));
        }
        self.spent = self.spent.saturating_add(budget);
        if self.spent < BUSY_AFTER {
            return Poll::Pending;
        }
        self.spent = 0;
        Poll::Ready(Err(Refusal::Busy))
    }

    fn check_received(&self, ranges: u32) -> Result<(), Refusal> {
        let received = self.received;
        if ranges == received { Ok(()) } else { Err(Refusal::OutOfOrder { received }) }
    }

    /// Handles `Visits`, `Until` or `Fates`, whose queries are in `list`.
    fn answer_batch(
        &self,
        question: &Question,
        list: &[u8],
        index: &Index<'_, Dynamic<'_>>,
        words: &[u32],
        reply: &mut Reply,
    ) -> Result<(), Refusal> {
        let Some((queries, [])) = &message::read::<Batch>(list) else {
            return Err(Refusal::Malformed);
        };
        *reply = Reply::Numbers(Vec::new());
        for query in queries {
            self.answer_query(question, query, index, words, reply).map_err(refusal_for)?;
        }
        Ok(())
    }

    /// Appends the answer for one query to `reply`.
    #[inline(never)] // Inlined, its locals would add to the stack where that is deepest.
    fn answer_query(
        &self,
        question: &Question,
        &query: &Query,
        index: &Index<'_, Dynamic<'_>>,
        words: &[u32],
        reply: &mut Reply,
    ) -> Result<(), Error> {
        match question {
            Question::Visits { .. } => reply.push_number(self.state.visits(index, words, query)?),
            Question::Until { .. } => {
                let first_arrival = 1;
                let steps = self.state.arrival(index, words, query, first_arrival)?;
                // On the wire, 0 stands for "never".
                reply.push_number(steps.unwrap_or(0));
            }
            _fates => {
                let fate = index.fate(query)?;
                reply.push_number(fate.lead);
                reply.push_number(fate.cycle);
            }
        }
        Ok(())
    }
}

/// The refusal that tells a client of a tally's error.
fn refusal_for(error: Error) -> Refusal {
    match error {
        Error::NoTally => Refusal::NoSuchLoad,
        Error::ArenaTooSmall { needed_bytes, available_bytes, .. } => {
            Refusal::TallyTooLarge { needed_bytes, available_bytes }
        }
        _ => Refusal::Engine(error),
    }
}
