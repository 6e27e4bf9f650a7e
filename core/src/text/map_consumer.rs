//! Takes the numbers of a header and a map into the map's draft, and names them for messages.

use super::error::{Cause, Expected, Record};
use super::feeder::Consumer;
use super::line_rule::LineRule;
use super::run::Run;
use super::scanner::Number;
use crate::base::lifecycle::Lifecycle;
use crate::base::{Arena, Error, Kind};
use crate::map::{BuildOptions, Draft};

/// A header and a map, as far as they have been read and built. The map's lists are in an arena.
pub(super) struct PartialMap {
    pub(super) kind: Kind,
    /// The draft begins with the header's first number.
    pub(super) lifecycle: Lifecycle<Draft>,
    /// The header's second number.
    pub(super) query_count: Option<u64>,
}

impl PartialMap {
    pub(super) fn new(kind: Kind) -> Self {
        Self { kind, lifecycle: Lifecycle::Empty, query_count: None }
    }

    /// The draft, while it takes numbers.
    pub(super) fn draft(&self) -> Option<&Draft> {
        if let Lifecycle::Receiving(draft) = &self.lifecycle { Some(draft) } else { None }
    }

    /// At least this many numbers are still to come.
    pub(super) fn wanted(&self) -> u32 {
        match self.query_count {
            None => 1,
            Some(_) => self.draft().map_or(0, Draft::wanted),
        }
    }

    /// Gives the options to the draft. That fails if it cannot meet one, or if the build has begun.
    pub(super) fn configure(&mut self, options: &BuildOptions) -> Result<(), Error> {
        self.lifecycle.draft()?.configure(options)
    }

    pub(super) fn consumer<'a, A: Arena + ?Sized>(
        &'a mut self,
        arena: &'a mut A,
        options: &'a BuildOptions,
    ) -> MapConsumer<'a, A> {
        MapConsumer { map: self, arena, options }
    }

    fn begin_draft(&mut self, places: u64, options: &BuildOptions) -> Result<(), Error> {
        self.lifecycle = Lifecycle::Receiving(Draft::new(self.kind, places)?);
        self.configure(options)
    }
}

/// A partial map together with its arena and its options, for the length of one call.
pub(super) struct MapConsumer<'a, A: Arena + ?Sized> {
    map: &'a mut PartialMap,
    arena: &'a mut A,
    options: &'a BuildOptions,
}

impl<A: Arena + ?Sized> Consumer for MapConsumer<'_, A> {
    fn wanted(&self) -> u64 {
        self.map.wanted().into()
    }

    fn left_of_record(&mut self) -> u32 {
        self.map.draft().map_or(0, |draft| draft.left_of_record(self.arena.words()))
    }

    fn take(&mut self, Number { value, .. }: Number) -> Result<(), Cause> {
        // The header comes first: the number of places, and then the number of queries.
        let Lifecycle::Receiving(draft) = &mut self.map.lifecycle else {
            return self.map.begin_draft(value, self.options).map_err(Cause::Refused);
        };
        if self.map.query_count.is_none() {
            self.map.query_count = Some(value);
            return Ok(());
        }
        draft.take(self.arena, value).map_err(Cause::Refused)
    }

    fn room_for_run(&self) -> usize {
        let has_header = self.map.query_count.is_some();
        if has_header { usize::MAX } else { 0 }
    }

    fn take_run(&mut self, run: &Run<'_>, rule: LineRule) -> usize {
        let Ok(draft) = self.map.lifecycle.draft() else { return 0 };
        let gaps = run.gaps;
        let allows = move |rule: LineRule, offset: usize, begins_record| {
            gaps.get(offset).is_some_and(|&gap| rule.allows(gap, begins_record))
        };
        match rule {
            // The usual rule gets a loop of its own, which saves 3% of a large maze's instructions.
            LineRule::RecordPerLine => {
                draft.take_many(self.arena, run.numbers, move |offset, begins| {
                    allows(LineRule::RecordPerLine, offset, begins)
                })
            }
            _ => draft.take_many(self.arena, run.numbers, move |offset, begins| {
                allows(rule, offset, begins)
            }),
        }
    }

    fn record(&mut self) -> Record {
        let is_unfinished = self.left_of_record() > 0;
        let Some(draft) = self.map.draft() else { return Record::Header };
        let place = draft.complete_lists() + u32::from(is_unfinished);
        match draft {
            Draft::Portals(draft) if !draft.has_targets() => Record::Periods,
            Draft::Portals(_) => Record::Targets { city: place },
            Draft::Maze(_) => Record::Room { room: place },
        }
    }

    fn expected(&mut self) -> Expected {
        let is_within_record = self.left_of_record() > 0;
        let Some(draft) = self.map.draft() else { return Expected::PlaceCount(self.map.kind) };
        if self.map.query_count.is_none() {
            return Expected::QueryCount;
        }
        let place = draft.complete_lists() + 1;
        match draft {
            Draft::Portals(draft) => match draft.awaited_period() {
                Some(city) => Expected::Period { city },
                None => Expected::Target { city: place },
            },
            Draft::Maze(_) if is_within_record => Expected::Exit { room: place },
            Draft::Maze(_) => Expected::ExitCount { room: place },
        }
    }
}
