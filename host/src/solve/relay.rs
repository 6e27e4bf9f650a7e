//! Turns a stream of jobs into text, on several cores.
//!
//! Each *runner* takes the next job, works on it while others take theirs, and delivers the text
//! when its turn comes. So the text keeps its order, and none of it waits for a later job.
//!
//! A runner may be waiting for input that never comes when another fails. So runners own what they
//! use, and nobody waits for them to end.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use super::cores;
use super::output::{self, Text};
use super::turns::Turns;
use crate::failure::Outcome;

/// With fewer, another core has barely woken and warmed its cache when they are done.
const JOBS_ALONE: usize = 2;

/// Where the jobs come from.
pub trait Jobs: Send + 'static {
    type Job: Default;

    /// Fills a job, even if it fails, and says whether more are to come.
    fn next(&mut self, job: &mut Self::Job) -> Outcome<bool>;

    /// Whether `next` may wait for another program.
    fn may_wait(&self) -> bool;
}

/// Where their text goes.
pub trait Sink<Job>: Send + 'static {
    fn deliver(&mut self, job: &Job, text: &[u8]) -> Outcome;
}

pub struct Stdout;

impl<Job> Sink<Job> for Stdout {
    fn deliver(&mut self, _: &Job, text: &[u8]) -> Outcome {
        output::write(text)
    }
}

/// Runs to the last job, or to the first failure, which comes after all the text before it.
pub fn run<J: Jobs, S: Sink<J::Job>>(
    jobs: J,
    work: impl Fn(&J::Job, &mut Text) -> Outcome + Send + Sync + 'static,
    sink: S,
) -> Outcome<S> {
    let (may_wait, (end, ended)) = (jobs.may_wait(), mpsc::channel());
    let (jobs, sink) = (Mutex::new((0, Some(jobs))), Turns::new(Some(sink)));
    let relay = Arc::new(Relay { jobs, work: Box::new(work), sink, end });
    let runner = || {
        let relay = Arc::clone(&relay);
        move || _ = relay.do_jobs(usize::MAX)
    };
    if relay.do_jobs(JOBS_ALONE) {
        let spare = cores::spare();
        for _ in 0..spare {
            cores::start(runner(), |runner| drop(cores::builder().spawn(runner)));
        }
        // This thread must be free to return another's failure, so a stand-in does its waiting.
        if !(may_wait && spare > 0 && cores::builder().spawn(runner()).is_ok()) {
            runner()();
        }
    }
    ended.recv().expect("the relay has the sender")
}

type Work<Job> = dyn Fn(&Job, &mut Text) -> Outcome + Send + Sync;

/// The jobs are gone once the last is taken, and the sink once the run has ended.
struct Relay<J: Jobs, S> {
    /// With the turn of the next.
    jobs: Mutex<(u64, Option<J>)>,
    work: Box<Work<J::Job>>,
    sink: Turns<Option<S>>,
    end: Sender<Outcome<S>>,
}

impl<J: Jobs, S: Sink<J::Job>> Relay<J, S> {
    /// Says whether more are to come.
    fn do_jobs(&self, most: usize) -> bool {
        let (mut job, mut text) = (J::Job::default(), Text::default());
        (0..most).all(|_| self.do_job(&mut job, &mut text))
    }

    fn do_job(&self, job: &mut J::Job, text: &mut Text) -> bool {
        let Some((turn, more)) = self.take(job) else { return false };
        text.clear();
        let worked = (self.work)(job, text);
        self.sink.take(turn, |open| {
            let Some(mut sink) = open.take() else { return false };
            match sink.deliver(job, text.as_bytes()).and(worked).and(more) {
                Ok(true) => *open = Some(sink),
                end => self.end.send(end.map(|_| sink)).expect("the run waits for its end"),
            }
            open.is_some()
        })
    }

    fn take(&self, job: &mut J::Job) -> Option<(u64, Outcome<bool>)> {
        let (turns, jobs) = &mut *cores::lock(&self.jobs);
        let more = jobs.as_mut()?.next(job);
        jobs.take_if(|_| !matches!(more, Ok(true)));
        *turns += 1;
        Some((*turns - 1, more))
    }
}
