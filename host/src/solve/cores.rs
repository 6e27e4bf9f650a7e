//! Gets threads onto other cores.
//!
//! A whole run takes milliseconds, and a scheduler may take as long to move a new thread off the
//! core of the one that started it. So that is not left to the scheduler.

use std::num::NonZero;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};
use std::{hint, iter};

/// Each has its stack and its buffers, and more would wait for their turns to read and to write.
const MOST_THREADS: usize = 4;
/// The core never recurses, and the usual 2 MiB each would count against a limit on memory.
const STACK_LEN: usize = 256 << 10;
/// How long a thread waits for a new one to start.
const PATIENCE: Duration = Duration::from_millis(1);
/// How long it waits for a lock or a turn without sleeping.
const SPIN: Duration = Duration::from_micros(300);

/// How many threads to run beside the caller.
pub fn spare() -> usize {
    // Asking reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    CORES.min(MOST_THREADS) - 1
}

pub fn builder() -> Builder {
    Builder::new().stack_size(STACK_LEN)
}

/// Calls `work` on a few cores at the same time.
pub fn on_each(work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 0..spare() {
            start(work, |work| drop(builder().spawn_scoped(scope, work)));
        }
        work();
    });
}

/// Has `spawn` start `work` on another core. If no thread can be had, the others do more.
pub fn start<'a>(
    work: impl FnOnce() + Send + 'a,
    spawn: impl FnOnce(Box<dyn FnOnce() + Send + 'a>),
) {
    let (leave, starting) = (leaver(), Arc::new(()));
    let watched = Arc::downgrade(&starting);
    spawn(Box::new(move || {
        drop(starting);
        leave();
        work();
    }));
    // If it was put on this core, it needs a turn here to leave.
    let start = Instant::now();
    while watched.strong_count() > 0 && start.elapsed() < PATIENCE {
        thread::yield_now();
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    spin(|| mutex.try_lock().ok()).unwrap_or_else(|| mutex.lock().expect("no thread panics"))
}

/// Tries for a moment before the caller sleeps: a virtual machine's idle core is slow to wake.
pub fn spin<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    iter::repeat_with(hint::spin_loop)
        .take_while(|()| start.elapsed() < SPIN)
        .find_map(|()| attempt())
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
