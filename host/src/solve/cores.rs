//! Starts threads on other cores, and waits for locks, with little delay.
//!
//! A whole run takes milliseconds. A scheduler may take as long to move a new thread off its
//! parent's core, or to wake one that sleeps. So new threads move themselves, and waits spin first.

use std::hint;
use std::num::NonZero;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

/// More threads than this would only take memory, and wait for their turns to read and to write.
const MOST_THREADS: usize = 4;
/// `farwalk-core` never recurses, and the usual stack of 2 MiB for each thread would
/// count against a limit on memory.
const STACK_LEN: usize = 256 << 10;
/// How long a thread waits for a new one to start.
const START_TIMEOUT: Duration = Duration::from_millis(1);
/// How long a thread spins for a lock or a turn before it sleeps.
const SPIN_TIMEOUT: Duration = Duration::from_micros(300);

/// How many threads to run beside the caller.
pub fn spare() -> usize {
    // The count is kept, since finding it reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    CORES.min(MOST_THREADS) - 1
}

/// Calls `work` on this core and on each spare one at the same time, and waits for all the calls.
pub fn on_each(work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 0..spare() {
            start_elsewhere(work, |work| drop(builder().spawn_scoped(scope, work)));
        }
        work();
    });
}

/// Starts `work` on another core, and does not wait for its end.
pub fn spawn_elsewhere(work: impl FnOnce() + Send + 'static) {
    start_elsewhere(work, |work| drop(builder().spawn(work)));
}

/// Starts `work` wherever the scheduler likes, and says whether its thread could be started.
pub fn try_spawn(work: impl FnOnce() + Send + 'static) -> bool {
    builder().spawn(work).is_ok()
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    spin(|| mutex.try_lock().ok()).unwrap_or_else(|| mutex.lock().expect("no thread panics"))
}

/// Repeats `attempt` until it succeeds, or returns `None` after [`SPIN_TIMEOUT`].
pub fn spin<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < SPIN_TIMEOUT {
        if let Some(success) = attempt() {
            return Some(success);
        }
        hint::spin_loop();
    }
    None
}

fn builder() -> Builder {
    Builder::new().stack_size(STACK_LEN)
}

/// Has `spawn` start a thread that leaves this core and then calls `work`. If `spawn` fails,
/// `work` is dropped, and the threads that exist do more.
fn start_elsewhere<'a>(
    work: impl FnOnce() + Send + 'a,
    spawn: impl FnOnce(Box<dyn FnOnce() + Send + 'a>),
) {
    let parent_core = current_core();
    // The token is dropped when the thread starts, and also if it cannot be started.
    let token = Arc::new(());
    let pending = Arc::downgrade(&token);
    spawn(Box::new(move || {
        drop(token);
        leave_core(parent_core);
        work();
    }));
    // A new thread that was put on this core must run here once, to leave it.
    let start = Instant::now();
    while pending.strong_count() > 0 && start.elapsed() < START_TIMEOUT {
        thread::yield_now();
    }
}

#[cfg(target_os = "linux")]
fn current_core() -> usize {
    rustix::thread::sched_getcpu()
}

/// Moves the calling thread off a core, by forbidding that core for a moment. It pins nothing.
#[cfg(target_os = "linux")]
fn leave_core(core: usize) {
    use rustix::thread::{sched_getaffinity, sched_setaffinity};

    let Ok(allowed) = sched_getaffinity(None) else { return };
    let mut others = allowed;
    others.unset(core);
    // Moving only saves time, so a refusal does not matter.
    let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
}

#[cfg(not(target_os = "linux"))]
fn current_core() -> usize {
    0
}

#[cfg(not(target_os = "linux"))]
fn leave_core(_: usize) {}
