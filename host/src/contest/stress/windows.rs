//! A command and all that it starts, in a job that Windows kills when it is closed, or we end.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

pub struct Family(Option<Job>);

impl Family {
    pub fn new() -> io::Result<Self> {
        Ok(Self(None))
    }

    pub fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.spawn()?;
        // This fails if the command has ended already.
        let _ = self.0.insert(job).assign_process(child.as_raw_handle() as isize);
        Ok(child)
    }

    pub fn is_interrupted(&self) -> bool {
        false
    }

    pub fn end(&mut self, mut child: Child) {
        self.0 = None;
        let _ = child.kill().and_then(|()| child.wait());
    }
}
