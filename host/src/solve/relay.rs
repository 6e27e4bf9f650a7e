//! An ordered parallel map: turns a stream of jobs into text on several cores, and keeps its order.
//!
//! Each thread takes the next job with a numbered turn, works on it while other threads take
//! theirs, and delivers the text when its turn comes. No text waits for a later job, so a program
//! that sends one query at a time gets each answer at once.
//!
//! One thread may be blocked on input that never comes when another fails. So the threads share
//! ownership of all that they use, and nobody waits for them to end.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use super::cores;
use super::lines::Lines;
use super::output::{self, Stdout};
use super::turns::Turns;
use crate::failure::Outcome;

/// How many jobs are done before any thread is started. A run this short would be over before
/// another core had woken and warmed its cache.
const JOBS_ALONE: usize = 2;

/// Where the jobs come from.
pub trait Jobs: Send + 'static {
    type Job: Default;

    /// Fills `job`, and says whether more are to come. If it fails, `job` holds the work that
    /// came before the fault.
    fn next(&mut self, job: &mut Self::Job) -> Outcome<bool>;

    /// Whether `next` may wait for another program.
    fn may_block(&self) -> bool;
}

/// Where the text of each job goes.
pub trait Sink<Job>: Send + 'static {
    fn deliver(&mut self, job: &Job, text: &[u8]) -> Outcome;
}

impl<Job> Sink<Job> for Stdout {
    fn deliver(&mut self, _: &Job, text: &[u8]) -> Outcome {
        output::write(text)
    }
}

/// Has `work` write the text of every job, and returns the sink. A failure ends the run, but
/// only after all the text before it has been delivered.
pub fn run<J: Jobs, S: Sink<J::Job>>(
    jobs: J,
    work: impl Fn(&J::Job, &mut Lines) -> Outcome + Send + Sync + 'static,
    sink: S,
) -> Outcome<S> {
    let may_block = jobs.may_block();
    let (result_sender, result) = mpsc::channel();
    let relay = Arc::new(Relay {
        queue: Mutex::new(Queue { jobs: Some(jobs), next_turn: 0 }),
        work: Box::new(work),
        sink: Turns::new(Some(sink)),
        result: result_sender,
    });
    let new_worker = || {
        let relay = Arc::clone(&relay);
        move || _ = relay.do_jobs(usize::MAX)
    };

    let has_more = relay.do_jobs(JOBS_ALONE);
    if has_more {
        for _ in 0..cores::spare() {
            cores::spawn_elsewhere(new_worker());
        }
        // If this thread were blocked on input, it could not return another thread's failure. So
        // where input may block, one more thread works in its place.
        let is_replaced = may_block && cores::spare() > 0 && cores::try_spawn(new_worker());
        if !is_replaced {
            relay.do_jobs(usize::MAX);
        }
    }
    result.recv().expect("the relay has the sender")
}

type Work<Job> = dyn Fn(&Job, &mut Lines) -> Outcome + Send + Sync;

/// What the threads share.
struct Relay<J: Jobs, S> {
    queue: Mutex<Queue<J>>,
    work: Box<Work<J::Job>>,
    /// `None` once the run has ended.
    sink: Turns<Option<S>>,
    /// The thread that ends the run sends the sink or the failure here.
    result: Sender<Outcome<S>>,
}

struct Queue<J> {
    /// `None` once the last job has been taken.
    jobs: Option<J>,
    next_turn: u64,
}

/// What a thread gets with a job.
struct Ticket {
    turn: u64,
    /// What [`Jobs::next`] said. It takes effect after the job's text is delivered.
    has_more: Outcome<bool>,
}

impl<J: Jobs, S: Sink<J::Job>> Relay<J, S> {
    /// Does up to `most` jobs, and says whether more are to come.
    fn do_jobs(&self, most: usize) -> bool {
        let mut job = J::Job::default();
        let mut lines = Lines::default();
        (0..most).all(|_| self.do_job(&mut job, &mut lines))
    }

    /// Does one job in these reused buffers, and says whether more are to come.
    fn do_job(&self, job: &mut J::Job, lines: &mut Lines) -> bool {
        let Some(Ticket { turn, has_more }) = self.take_job(job) else { return false };
        lines.clear();
        let worked = (self.work)(job, lines);
        self.sink.take(turn, |shared_sink| {
            let Some(mut sink) = shared_sink.take() else { return false };
            let delivered = sink.deliver(job, lines.as_bytes());
            // Of several failures, the one that is earliest in the stream is reported.
            match delivered.and(worked).and(has_more) {
                Ok(true) => *shared_sink = Some(sink),
                Ok(false) => self.end(Ok(sink)),
                Err(failure) => self.end(Err(failure)),
            }
            shared_sink.is_some()
        })
    }

    fn take_job(&self, job: &mut J::Job) -> Option<Ticket> {
        let mut queue = cores::lock(&self.queue);
        let has_more = queue.jobs.as_mut()?.next(job);
        if !matches!(has_more, Ok(true)) {
            queue.jobs = None;
        }
        let turn = queue.next_turn;
        queue.next_turn += 1;
        Some(Ticket { turn, has_more })
    }

    fn end(&self, result: Outcome<S>) {
        self.result.send(result).expect("the run waits for its result");
    }
}
