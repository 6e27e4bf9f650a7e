//! Supervises a command on Unix. It runs in a process group of its own, and nothing that it starts
//! may outlive its run.

mod procfs;
mod signals;
mod stack;

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::timer::Usage;
use signals::{Interrupts, Lifeline};

pub struct Supervisor {
    interrupts: Interrupts,
    /// Kills the command's process group even if this process gets SIGKILL.
    lifeline: Lifeline,
    /// Children that this process had from its start, such as the `tee` of `> >(tee log)`.
    inherited: Vec<Pid>,
    /// The CPU time of all children that had ended before the present run.
    earlier_cpu_time: Option<Duration>,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        signals::stop_ignoring_sigchld();
        stack::raise_limit()?;
        // A subreaper adopts the descendants whose parents die, even if they have left the group.
        // Some emulators refuse, and then only the group is killed.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        Ok(Self {
            interrupts: Interrupts::new()?,
            lifeline: Lifeline::new()?,
            inherited: procfs::own_children(),
            earlier_cpu_time: cpu_time_of_ended_children(),
        })
    }

    pub fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        self.interrupts.defer();
        let child = command.process_group(0).spawn().inspect_err(|_| self.interrupts.resume())?;
        self.lifeline.tie_to_group_of(&child);
        Ok(child)
    }

    /// Whether a signal such as Ctrl-C has been deferred until the command is gone.
    pub fn is_interrupted(&self) -> bool {
        self.interrupts.is_pending()
    }

    pub fn tells_cpu_time(&self) -> bool {
        self.earlier_cpu_time.is_some()
    }

    /// Only Linux tells the usage of a command that still runs.
    pub fn usage(&self, child: &Child) -> Option<Usage> {
        let child = Pid::from_child(child);
        let orphans = self.adopted_children().filter(|&orphan| orphan != child);
        procfs::usage(orphans.chain([child]).collect())
    }

    /// Kills what is left of the command, and returns the CPU time of all its processes. If a
    /// signal has come, it then ends this process too.
    pub fn end(&mut self, mut child: Child) -> Option<Duration> {
        // A kill fails only if the process is gone, or belongs to another user. Waiting for such a
        // process could take forever, so only a killed one is waited for.
        let _ = process::kill_process_group(Pid::from_child(&child), Signal::KILL);
        let _ = child.kill().and_then(|()| child.wait());
        // The children of a killed orphan become orphans in turn.
        while self.end_orphans() > 0 {}
        self.interrupts.resume();

        let before = self.earlier_cpu_time;
        self.earlier_cpu_time = cpu_time_of_ended_children();
        Some(self.earlier_cpu_time?.saturating_sub(before?))
    }

    /// Sentences on the limits that may be the cause of a crash.
    pub fn notes_on_limits(&self) -> Vec<String> {
        stack::notes()
    }

    /// Kills the present orphans and waits for them. Returns their number.
    fn end_orphans(&self) -> usize {
        self.adopted_children()
            .filter(|&orphan| process::kill_process(orphan, Signal::KILL).is_ok())
            .filter(|&orphan| process::waitpid(Some(orphan), WaitOptions::empty()).is_ok())
            .count()
    }

    fn adopted_children(&self) -> impl Iterator<Item = Pid> {
        procfs::own_children().into_iter().filter(|child| !self.inherited.contains(child))
    }
}

fn cpu_time_of_ended_children() -> Option<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    microseconds.try_into().ok().map(Duration::from_micros)
}
