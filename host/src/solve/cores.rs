//! Gets threads onto other cores, and keeps them there.
//!
//! A whole run takes milliseconds. A scheduler may take as long to move a new or woken thread off
//! the core of the one that woke it, so neither is left to the scheduler.

use std::hint;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use crate::solve::memory;

/// For a stage of a build, which is over before many could start.
const MOST_HELPERS: usize = 3;
/// How long a thread waits for a new one to start.
const START_PATIENCE: Duration = Duration::from_millis(1);
/// How long a thread waits awake for another's work. More would hold up one that shares its core.
const PATIENCE: Duration = Duration::from_micros(100);

/// The cores beside that of the caller.
pub fn spare() -> usize {
    thread::available_parallelism().map_or(0, |cores| cores.get() - 1)
}

/// Calls `work` on a few cores at the same time. Under a limit on memory it keeps to the caller's,
/// since a thread could take what a build needs.
pub fn on_each(work: &(dyn Fn() + Sync)) {
    let helpers = if memory::is_unlimited() { spare().min(MOST_HELPERS) } else { 0 };
    thread::scope(|scope| {
        for _ in 0..helpers {
            spawn(scope, work);
        }
        work();
    });
}

/// Starts `work` on another core, unless no thread can be had.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    let (leave, starting) = (leaver(), Arc::new(()));
    let watched = Arc::downgrade(&starting);
    let handle = thread::Builder::new().spawn_scoped(scope, move || {
        drop(starting);
        leave();
        work()
    });
    // If it was put on this core, it needs a turn here to leave.
    let start = Instant::now();
    while watched.strong_count() > 0 && start.elapsed() < START_PATIENCE {
        thread::yield_now();
    }
    handle.ok()
}

/// Gives what `attempt` does, if that comes soon.
///
/// It does not yield: on a busy machine, each yield would give another program a whole time slice.
pub fn wait_awake<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            None if start.elapsed() < PATIENCE => hint::spin_loop(),
            outcome => return outcome,
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    wait_awake(|| mutex.try_lock().ok()).unwrap_or_else(|| mutex.lock().expect("no thread panics"))
}

/// A function that moves its own caller off the core that this is called on. It pins nothing.
#[cfg(target_os = "linux")]
fn leaver() -> impl FnOnce() + Send {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};
    let taken = sched_getcpu();
    move || {
        if let Ok(allowed) = sched_getaffinity(None) {
            let mut others = allowed;
            others.unset(taken);
            // This is only for speed: the thread works the same where it is.
            let _ =
                sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn leaver() -> impl FnOnce() + Send {
    || ()
}
