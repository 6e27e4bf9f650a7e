//! Visits, arrivals and fates, for a service that offers them.

use core::mem;
use core::task::Poll;

use heapless::Vec;

use super::limits::BUSY_AFTER;
use super::message::{Question, Refusal, Reply};
use crate::ground::storage::Dynamic;
use crate::ground::{Error, Fate};
use crate::map::{Index, Tally};

type Asked = Poll<Result<Reply, Refusal>>;
type Answer = fn(&mut Watching, &Index<'_, Dynamic<'_>>, &mut [u32], &[u8], u32) -> Asked;

pub(super) struct Questions<'a> {
    /// Only [`new`](Self::new) names the code behind this, so only its callers link that.
    answer: Answer,
    /// Where the tally lies, unless that is in what a loader has spare.
    pub(super) arena: Option<&'a mut [u32]>,
    watching: Watching,
}

impl<'a> Questions<'a> {
    pub(super) fn new(arena: Option<&'a mut [u32]>) -> Self {
        Self { answer: Watching::answer, arena, watching: Watching::NOTHING }
    }

    pub(super) fn ask(
        &mut self,
        index: &Index<'_, Dynamic<'_>>,
        spare: &mut [u32],
        question: &[u8],
        budget: u32,
    ) -> Asked {
        let words = self.arena.as_deref_mut().unwrap_or(spare);
        (self.answer)(&mut self.watching, index, words, question, budget)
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

    fn answer(
        &mut self,
        index: &Index<'_, Dynamic<'_>>,
        words: &mut [u32],
        question: &[u8],
        budget: u32,
    ) -> Asked {
        let Ok((question, [])) = &postcard::take_from_bytes(question) else {
            return Poll::Ready(Err(Refusal::Malformed));
        };
        let mut tally = mem::replace(&mut self.tally, Tally::new(())).with_arena(words);
        let asked = self.act(question, index, &mut tally, budget);
        self.tally = tally.with_arena(());
        asked.map_err(in_terms_of_the_wire)
    }

    fn act(
        &mut self,
        question: &Question,
        index: &Index<'_, Dynamic<'_>>,
        tally: &mut Tally<&mut [u32]>,
        budget: u32,
    ) -> Asked {
        Poll::Ready(match *question {
            Question::Watch { watch } => {
                (self.watch, self.received, self.spent) = (None, 0, None);
                tally.watch(index, [])?;
                self.watch = Some(watch);
                Ok(Reply::Accepted { received: 0 })
            }
            Question::Places { watch, .. }
            | Question::Count { watch, .. }
            | Question::Visits { watch, .. }
            | Question::Until { watch, .. }
                if self.watch != Some(watch) =>
            {
                Err(Refusal::NoSuchLoad)
            }
            Question::Places { offset, ref ranges, .. } => {
                let end = offset.saturating_add(ranges.len() as u32);
                if offset == self.received && self.spent.is_none() {
                    for &[first, last] in ranges {
                        tally.watch_more(index, first..=last)?;
                    }
                    self.received = end;
                }
                self.expect_received(end)
            }
            Question::Count { ranges, .. } => {
                let counted = self.expect_received(ranges)?;
                let budget = budget.clamp(1, BUSY_AFTER);
                let spent = self.spent.get_or_insert(0);
                *spent = spent.saturating_add(budget);
                if tally.step(index, budget)?.is_done() {
                    Ok(counted)
                } else if *spent < BUSY_AFTER {
                    return Poll::Pending;
                } else {
                    *spent = 0;
                    Err(Refusal::Busy)
                }
            }
            Question::Visits { ref queries, .. }
            | Question::Until { ref queries, .. }
            | Question::Fates { ref queries } => {
                let mut numbers = Vec::new();
                for &query in queries {
                    let mut push = |number| numbers.push(number).map_err(|_| Refusal::Malformed);
                    match question {
                        Question::Visits { .. } => push(tally.visits(index, query)?)?,
                        Question::Until { .. } => push(tally.until(index, query)?.unwrap_or(0))?,
                        _ => {
                            let Fate { lead, cycle } = index.fate(query)?;
                            push(lead).and_then(|()| push(cycle))?;
                        }
                    }
                }
                Ok(Reply::Numbers(numbers))
            }
        })
    }

    fn expect_received(&self, ranges: u32) -> Result<Reply, Refusal> {
        let received = self.received;
        if ranges == received {
            Ok(Reply::Accepted { received })
        } else {
            Err(Refusal::OutOfOrder { received })
        }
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
