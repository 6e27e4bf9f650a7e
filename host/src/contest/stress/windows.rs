//! Supervises a command on Windows. It and all that it starts run in a job object, which Windows
//! kills when the job is closed, or when we end. Time is taken on the clock.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};
use std::time::Duration;

use win32job::{ExtendedLimitInfo, Job};

use super::timer::Usage;

pub struct Supervisor {
    job: Option<Job>,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        Ok(Self { job: None })
    }

    pub fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.spawn()?;
        // Assigning fails if the command has ended already.
        let _ = job.assign_process(child.as_raw_handle() as isize);
        self.job = Some(job);
        Ok(child)
    }

    /// Ctrl-C ends us at once, and the job with us.
    pub fn is_interrupted(&self) -> bool {
        false
    }

    pub fn tells_cpu_time(&self) -> bool {
        false
    }

    pub fn usage(&self, _: &Child) -> Option<Usage> {
        None
    }

    /// Kills what is left of the command. Returns `None`, since its CPU time is not known.
    pub fn end(&mut self, mut child: Child) -> Option<Duration> {
        self.job = None;
        let _ = child.kill().and_then(|()| child.wait());
        None
    }

    /// A program for Windows sets the size of its stack itself, so there is no limit to tell of.
    pub fn notes_on_limits(&self) -> Vec<String> {
        Vec::new()
    }
}
