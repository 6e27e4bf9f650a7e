//! Turns a stream of jobs into text, on as many cores as it keeps busy.
//!
//! Each *runner* takes the next job, works on it while others take theirs, and delivers the text
//! when its turn comes. So the text keeps its order, and none of it waits for a later job.

use std::process;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, Scope};

use crate::failure::Outcome;
use crate::solve::cores;
use crate::solve::memory;
use crate::solve::output::Text;
use crate::solve::turns::Turns;

/// With fewer, another core has barely woken and warmed its cache when they are done.
const JOBS_ALONE: usize = 2;

/// Runs to the last job or the first failure, which comes after all the text before it.
///
/// `take` fills a job, even if it fails, and says whether more are to come.
pub fn run<Job: Default>(
    take: impl FnMut(&mut Job) -> Outcome<bool> + Send,
    work: impl Fn(&mut Job, &mut Text) -> Outcome + Sync,
    deliver: impl FnMut(&Job, &[u8]) -> Outcome + Send,
) -> Outcome {
    run_with(cores::spare, take, work, deliver)
}

/// Only a long run asks for `spare_cores`.
fn run_with<Job: Default>(
    spare_cores: fn() -> usize,
    mut take: impl FnMut(&mut Job) -> Outcome<bool> + Send,
    work: impl Fn(&mut Job, &mut Text) -> Outcome + Sync,
    mut deliver: impl FnMut(&Job, &[u8]) -> Outcome + Send,
) -> Outcome {
    let relay = Relay {
        source: Mutex::new(Source { take: &mut take, taken: 0, has_ended: false }),
        work: &work,
        sink: Turns::new(&mut deliver),
        idle_runners: AtomicUsize::new(1),
        spare_cores: AtomicUsize::new(0),
    };
    let mut runner = Runner::default();
    for _ in 0..JOBS_ALONE {
        if !relay.do_job(&mut runner, || ()) {
            return Ok(());
        }
    }
    relay.spare_cores.store(memory::threads_that_fit(spare_cores()), Relaxed);
    thread::scope(|scope| relay.do_jobs(runner, scope));
    Ok(())
}

struct Relay<'a, Job> {
    source: Mutex<Source<'a, Job>>,
    work: &'a (dyn Fn(&mut Job, &mut Text) -> Outcome + Sync),
    sink: Turns<&'a mut Deliver<'a, Job>>,
    /// Those that are starting, or wait for a job.
    idle_runners: AtomicUsize,
    spare_cores: AtomicUsize,
}

struct Source<'a, Job> {
    take: &'a mut (dyn FnMut(&mut Job) -> Outcome<bool> + Send),
    taken: u64,
    has_ended: bool,
}

type Deliver<'a, Job> = dyn FnMut(&Job, &[u8]) -> Outcome + Send + 'a;

/// The buffers that a runner keeps from job to job.
#[derive(Default)]
struct Runner<Job> {
    job: Job,
    text: Text,
}

impl<'a, Job: Default> Relay<'a, Job> {
    fn do_jobs<'scope>(&'scope self, mut runner: Runner<Job>, scope: &'scope Scope<'scope, '_>) {
        while self.do_job(&mut runner, || self.recruit(scope)) {}
    }

    /// Says whether more are to come. It calls `recruit` if no runner is ready for the next.
    fn do_job(&self, runner: &mut Runner<Job>, recruit: impl FnOnce()) -> bool {
        let mut source = cores::lock(&self.source);
        if source.has_ended {
            return false;
        }
        let (turn, more) = (source.taken, (source.take)(&mut runner.job));
        source.taken += 1;
        source.has_ended = !matches!(more, Ok(true));
        drop(source);
        let was_last_idle = self.idle_runners.fetch_sub(1, Relaxed) == 1;
        if was_last_idle && matches!(more, Ok(true)) {
            recruit();
        }

        runner.text.clear();
        let worked = (self.work)(&mut runner.job, &mut runner.text);

        let more = self.sink.take(turn, |deliver| {
            let more = deliver(&runner.job, runner.text.as_bytes()).and(worked).and(more);
            // No later text may follow, and another runner may be waiting for input that never comes.
            more.unwrap_or_else(|failure| process::exit(failure.report().into()))
        });
        self.idle_runners.fetch_add(1, Relaxed);
        more
    }

    /// Starts another runner, if there is a core for it.
    fn recruit<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        if self.spare_cores.fetch_update(Relaxed, Relaxed, |cores| cores.checked_sub(1)).is_ok() {
            self.idle_runners.fetch_add(1, Relaxed);
            // If it cannot start, it counts as idle for good, and no more are tried.
            cores::spawn(scope, || self.do_jobs(Runner::default(), scope));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    /// Eight jobs in a row wait for each other, so this ends only if eight runners work at once.
    #[test]
    fn every_core_gets_a_runner_and_the_text_keeps_its_order() {
        let (all_at_work, mut jobs, mut delivered) = (Barrier::new(8), 0..5000, Vec::new());
        let take = |job: &mut u64| {
            *job = jobs.next().unwrap();
            Ok(!jobs.is_empty())
        };
        let work = |job: &mut u64, text: &mut Text| {
            if (100..108).contains(job) {
                all_at_work.wait();
            }
            text.extend([(*job, b' ')]);
            Ok(())
        };
        let deliver = |_: &u64, text: &[u8]| {
            delivered.extend_from_slice(text);
            Ok(())
        };
        run_with(|| 7, take, work, deliver).unwrap();
        let in_order: String = (0..5000).map(|job| format!("{job} ")).collect();
        assert!(delivered == in_order.as_bytes());
    }
}
