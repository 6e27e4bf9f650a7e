//! What Linux's `/proc` says of running processes. On other systems nothing is found.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::param::clock_ticks_per_second;
use rustix::process::Pid;

use crate::contest::stress::timer::Usage;

/// The children of the calling thread. The main thread also has the command's orphans, since this
/// process is a subreaper.
pub fn own_children() -> Vec<Pid> {
    children(Path::new("/proc/thread-self"))
}

/// Adds up the usage of some processes and all their descendants. Returns `None` if it finds none.
///
/// A parent is read before its children, so a child that it reaps meanwhile is not counted twice.
pub fn usage(mut processes: Vec<Pid>) -> Option<Usage> {
    let mut ticks = None;
    let mut is_runnable = false;
    while let Some(process) = processes.pop() {
        let folder = Path::new("/proc").join(process.as_raw_nonzero().to_string());
        let Some(stat) = Stat::read(&folder) else { continue };
        *ticks.get_or_insert(0) += stat.cpu_ticks;
        for thread in fs::read_dir(folder.join("task")).into_iter().flatten().flatten() {
            is_runnable |= Stat::read(&thread.path()).is_some_and(|stat| stat.is_runnable);
            processes.extend(children(&thread.path()));
        }
    }
    let cpu_time = Duration::from_millis(ticks? * 1000 / clock_ticks_per_second());
    Some(Usage { cpu_time, is_runnable })
}

fn children(thread: &Path) -> Vec<Pid> {
    let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
    list.split(' ').filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

/// A part of the file `stat` of a process or a thread. See proc_pid_stat(5).
struct Stat {
    is_runnable: bool,
    /// The user and system time, with that of the children that were waited for.
    cpu_ticks: u64,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The second field is the program's name in parentheses, and may hold any byte.
        let (_, after_name) = text.rsplit_once(") ")?;
        let fields: Vec<&str> = after_name.split(' ').collect();
        // proc(5) numbers the fields from 1, and the first two are cut off.
        let field = |number: usize| fields.get(number - 3).copied();

        let mut cpu_ticks = 0;
        // These fields are utime, stime, cutime and cstime.
        for number in 14..=17 {
            cpu_ticks += field(number)?.parse::<u64>().ok()?;
        }
        Some(Self { is_runnable: field(3)? == "R", cpu_ticks })
    }
}
