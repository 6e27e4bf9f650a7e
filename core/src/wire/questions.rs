//! Visits, arrivals and fates, for a service that offers them.

use core::task::{Poll, ready};

use heapless::Vec;

use super::images::Ask;
use super::limits::BUSY_AFTER;
use super::message::{self, Batch, Question, Ranges, Refusal, Reply};
use crate::base::storage::Dynamic;
use crate::base::{Error, Fate, Progress};
use crate::map::{Index, Query, Tally};

pub(super) type Acted = Poll<Result<(), Refusal>>;
const MALFORMED: Acted = Poll::Ready(Err(Refusal::Malformed));
/// Lends the map that a question names.
type Lend<'a> = dyn FnMut(&mut Ask<'_>) -> Result<(), Refusal> + 'a;

pub(super) struct Questions<'a> {
    /// Only [`new`](Self::new) names the code behind this, so only its callers link that.
    answer: fn(&mut Self, &[u8], &mut Reply, u32, &mut Lend<'_>) -> Acted,
    /// Where the tally lies, unless that is in what a loader has spare.
    pub(super) arena: Option<&'a mut [u32]>,
    watching: Watching,
}

impl<'a> Questions<'a> {
    pub(super) fn new(arena: Option<&'a mut [u32]>) -> Self {
        Self { answer: Self::answer, arena, watching: Watching::NOTHING }
    }

    pub(super) fn ask(
        &mut self,
        question: &[u8],
        reply: &mut Reply,
        budget: u32,
        lend: &mut Lend<'_>,
    ) -> Acted {
        (self.answer)(self, question, reply, budget, lend)
    }

    fn answer(
        &mut self,
        question: &[u8],
        reply: &mut Reply,
        budget: u32,
        lend: &mut Lend<'_>,
    ) -> Acted {
        let Some(question) = &message::read(question) else { return MALFORMED };
        let (Self { arena, watching, .. }, mut acted) = (self, Poll::Pending);
        lend(&mut |index, spare| {
            let words = arena.as_deref_mut().unwrap_or(spare);
            acted = watching.act(question, index, words, budget, reply).map(|outcome| {
                outcome.unwrap_or_else(|why| *reply = Reply::Refused(in_terms_of_the_wire(why)));
            });
        })?;
        acted.map(Ok)
    }

    pub(super) fn has_tally_in_spare(&self) -> bool {
        self.arena.is_none() && self.watching.watch.is_some()
    }

    pub(super) fn drop_tally(&mut self) {
        self.watching.watch = None;
    }
}

/// A client's tally, apart from its words.
struct Watching {
    /// The number that the client gave it.
    watch: Option<u32>,
    /// The ranges of places that have arrived.
    received: u32,
    /// Once the counting has begun, the units that went into it since the last `Refusal::Busy`.
    spent: Option<u32>,
    tally: Tally<()>,
}

impl Watching {
    const NOTHING: Self = Self { watch: None, received: 0, spent: None, tally: Tally::new(()) };

    fn act(
        &mut self,
        (question, list): &(Question, &[u8]),
        index: &Index<'_, Dynamic<'_>>,
        words: &mut [u32],
        budget: u32,
        reply: &mut Reply,
    ) -> Acted {
        Poll::Ready(match *question {
            Question::Places { watch, .. }
            | Question::Count { watch, .. }
            | Question::Visits { watch, .. }
            | Question::Until { watch, .. }
                if self.watch != Some(watch) =>
            {
                Err(Refusal::NoSuchLoad)
            }
            Question::Visits { .. } | Question::Until { .. } | Question::Fates => {
                let Some((queries, [])) = &message::read::<Batch>(list) else { return MALFORMED };
                *reply = Reply::Numbers(Vec::new());
                let answer = |query| self.answer(question, index, words, query, reply);
                queries.iter().try_for_each(answer).map_err(Refusal::from)
            }
            _ => ready!(self.make_tally(question, list, index, words, budget))
                .map(|received| *reply = Reply::Accepted { received }),
        })
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn answer(
        &self,
        question: &Question,
        index: &Index<'_, Dynamic<'_>>,
        words: &[u32],
        &query: &Query,
        reply: &mut Reply,
    ) -> Result<(), Error> {
        let tally = self.tally.with_arena(words);
        match question {
            Question::Visits { .. } => reply.push(tally.visits(index, query)?),
            Question::Until { .. } => reply.push(tally.until(index, query)?.unwrap_or(0)),
            _ => {
                let Fate { lead, cycle } = index.fate(query)?;
                reply.push(lead);
                reply.push(cycle);
            }
        }
        Ok(())
    }

    #[inline(never)] // As above.
    fn make_tally(
        &mut self,
        question: &Question,
        list: &[u8],
        index: &Index<'_, Dynamic<'_>>,
        words: &mut [u32],
        budget: u32,
    ) -> Poll<Result<u32, Refusal>> {
        let mut tally = self.tally.with_arena(words);
        let made = match *question {
            Question::Watch { watch } if list.is_empty() => {
                (self.watch, self.received, self.spent) = (None, 0, None);
                tally.watch(index, [])?;
                self.watch = Some(watch);
                Ok(0)
            }
            Question::Places { offset, .. } => {
                let Some((ranges, [])) = &message::read::<Ranges>(list) else {
                    return Poll::Ready(Err(Refusal::Malformed));
                };
                let end = offset.saturating_add(ranges.len() as u32);
                if offset == self.received && self.spent.is_none() {
                    for &[first, last] in ranges {
                        tally.watch_more(index, first..=last)?;
                    }
                    self.received = end;
                }
                self.expect_received(end)
            }
            Question::Count { ranges, .. } if list.is_empty() => {
                self.expect_received(ranges)?;
                let budget = budget.clamp(1, BUSY_AFTER);
                let spent = self.spent.get_or_insert(0);
                *spent = spent.saturating_add(budget);
                match tally.step(index, budget) {
                    Ok(Progress::Done) => Ok(ranges),
                    Ok(Progress::Pending) if *spent < BUSY_AFTER => {
                        self.tally = tally.with_arena(());
                        return Poll::Pending;
                    }
                    Ok(Progress::Pending) => {
                        *spent = 0;
                        Err(Refusal::Busy)
                    }
                    Err(error) => Err(error.into()),
                }
            }
            _ => Err(Refusal::Malformed),
        };
        self.tally = tally.with_arena(());
        Poll::Ready(made)
    }

    fn expect_received(&self, ranges: u32) -> Result<u32, Refusal> {
        let received = self.received;
        if ranges == received { Ok(received) } else { Err(Refusal::OutOfOrder { received }) }
    }
}

fn in_terms_of_the_wire(refusal: Refusal) -> Refusal {
    match refusal {
        Refusal::Engine(Error::NoTally) => Refusal::NoSuchLoad,
        Refusal::Engine(Error::ArenaTooSmall { needed_bytes, available_bytes, .. }) => {
            Refusal::TallyTooLarge { needed_bytes, available_bytes }
        }
        _ => refusal,
    }
}
