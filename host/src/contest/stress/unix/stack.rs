//! The limit on a solution's stack. It is set on this process, and every command inherits it.

use std::io;

use rustix::process::{Resource, getrlimit, setrlimit};

const MIB: u64 = 1 << 20;
/// A contest's judge lets the stack take as much as the heap, and solutions count on that.
const PROMISED: u64 = 512 * MIB;
/// glibc gives every thread a stack as large as the limit. So where memory is limited, the stack
/// is raised only so far that this many stacks would fit.
const STACKS_IN_MEMORY: u64 = 8;

/// Raises the limit as far toward `PROMISED` as the other limits allow, and never lowers it.
pub fn raise_limit() -> io::Result<()> {
    let mut limit = getrlimit(Resource::Stack);
    let share_of_memory = memory_limit().map(|memory| memory / STACKS_IN_MEMORY);
    let wanted = [limit.maximum, share_of_memory].into_iter().flatten().fold(PROMISED, u64::min);
    // A limit of `None` means unlimited, and stays so.
    limit.current = limit.current.map(|current| current.max(wanted));
    Ok(setrlimit(Resource::Stack, limit)?)
}

/// Sentences on the limits, if they are tighter than a solution may expect.
pub fn notes() -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(stack) = getrlimit(Resource::Stack).current
        && stack < PROMISED
    {
        let (stack, promised) = (in_units(stack), in_units(PROMISED));
        notes.push(format!("its stack was limited to {stack}, where a judge allows {promised}"));
    }
    if let Some(memory) = memory_limit() {
        let memory = in_units(memory);
        notes
            .push(format!("its memory was limited to {memory}, for the stacks of its threads too"));
    }
    notes
}

/// The lower of `ulimit -v` and `ulimit -d`. The stacks of threads count against both.
fn memory_limit() -> Option<u64> {
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

fn in_units(bytes: u64) -> String {
    if bytes.is_multiple_of(MIB) {
        format!("{} MiB", bytes / MIB)
    } else {
        format!("{} KiB", bytes / 1024)
    }
}
