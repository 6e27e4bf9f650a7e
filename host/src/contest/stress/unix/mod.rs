//! A command and all that it starts, of which nothing may outlive a run.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use rustix::process::{self, Pid, Resource, Signal, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::{flag, low_level};

/// A contest's judge lets the stack take as much as the heap, and solutions count on that.
const STACK: u64 = 512 << 20;

pub struct Family {
    /// While a command runs, a signal that would end us is only noted, until the command is gone.
    is_idle: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
    /// Children that came with this process, such as the `tee` of `> >(tee log)`.
    inherited: Vec<Pid>,
    /// Both ends of a pipe that nothing uses, and that closes however this process ends.
    lifeline: [OwnedFd; 2],
}

impl Family {
    pub fn new() -> io::Result<Self> {
        let (is_idle, signal) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for ending in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            flag::register_usize(ending, Arc::clone(&signal), ending as usize)?;
            flag::register_conditional_default(ending, Arc::clone(&is_idle))?;
        }
        // Those that leave the command's group then become our children when their parents die.
        #[cfg(target_os = "linux")]
        process::set_child_subreaper(Some(process::getpid()))?;
        let mut stack = process::getrlimit(Resource::Stack);
        stack.current =
            stack.current.map(|now| now.max(STACK).min(stack.maximum.unwrap_or(u64::MAX)));
        process::setrlimit(Resource::Stack, stack)?;
        let lifeline = io::pipe().map(|(reader, writer)| [reader.into(), writer.into()])?;
        Ok(Self { is_idle, signal, inherited: children(), lifeline })
    }

    pub fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        self.is_idle.store(false, SeqCst);
        let child = command.process_group(0).spawn().inspect_err(|_| self.rest())?;
        self.tie(&child);
        Ok(child)
    }

    /// Covers SIGKILL, which no handler sees. Whichever end of the lifeline closes first, the other
    /// sends SIGIO to the command's group, and on Linux that ends a process.
    #[expect(unsafe_code, reason = "`rustix` cannot set a descriptor's owner")]
    fn tie(&self, child: &Child) {
        for end in self.lifeline.iter().map(AsRawFd::as_raw_fd) {
            // SAFETY: the descriptor is open, and both commands take a number.
            unsafe {
                libc::fcntl(end, libc::F_SETOWN, -child.id().cast_signed());
                libc::fcntl(end, libc::F_SETFL, libc::O_ASYNC);
            }
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(SeqCst) != 0
    }

    /// Kills what is left of the family. If a signal has come, that then ends this process too.
    pub fn end(&mut self, mut child: Child) {
        // A kill fails only on what is gone, or is another user's and must not be waited for.
        let _ = process::kill_process_group(Pid::from_child(&child), Signal::KILL);
        let _ = child.kill().and_then(|()| child.wait());
        while self.end_orphans() > 0 {}
        self.rest();
    }

    fn end_orphans(&self) -> usize {
        let orphans = children().into_iter().filter(|child| !self.inherited.contains(child));
        let killed = orphans.filter(|&orphan| process::kill_process(orphan, Signal::KILL).is_ok());
        killed.flat_map(|orphan| process::waitpid(Some(orphan), WaitOptions::empty())).count()
    }

    fn rest(&self) {
        self.is_idle.store(true, SeqCst);
        if self.is_interrupted() {
            let _ = low_level::emulate_default_handler(self.signal.load(SeqCst) as i32);
        }
    }
}

/// Only Linux lists them, and only there do we adopt any.
fn children() -> Vec<Pid> {
    let list = std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    list.split(' ').filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}
