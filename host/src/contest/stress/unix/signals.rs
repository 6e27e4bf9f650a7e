//! Makes sure that a signal which ends this process ends the running command too.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::{mem, ptr};

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, c_int};
use signal_hook::{flag, low_level};

/// Holds back the signals that would end us, for as long as there is a command to kill first.
pub struct Interrupts {
    act_at_once: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    pending: Arc<AtomicUsize>,
}

impl Interrupts {
    pub fn new() -> io::Result<Self> {
        let act_at_once = Arc::new(AtomicBool::new(true));
        let pending = Arc::default();
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            // A signal that is ignored, as `nohup` arranges, must stay so.
            if !is_ignored(signal) {
                flag::register_usize(signal, Arc::clone(&pending), signal as usize)?;
                flag::register_conditional_default(signal, Arc::clone(&act_at_once))?;
            }
        }
        Ok(Self { act_at_once, pending })
    }

    pub fn defer(&self) {
        self.act_at_once.store(false, SeqCst);
    }

    pub fn is_pending(&self) -> bool {
        self.pending.load(SeqCst) != 0
    }

    /// Lets signals act again. One that has come meanwhile ends this process now.
    pub fn resume(&self) {
        self.act_at_once.store(true, SeqCst);
        if self.is_pending() {
            let _ = low_level::emulate_default_handler(self.pending.load(SeqCst) as c_int);
        }
    }
}

/// A dead man's switch for SIGKILL, which no handler sees: a pipe that nothing uses, and that
/// closes however this process ends. On Linux, whichever end closes first makes the other send
/// SIGKILL to the command's group.
pub struct Lifeline {
    ends: [OwnedFd; 2],
}

impl Lifeline {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self { ends: [reader.into(), writer.into()] })
    }

    #[expect(unsafe_code, reason = "`rustix` cannot set a descriptor's owner or its signal")]
    pub fn tie_to_group_of(&self, child: &Child) {
        /// Linux's command to send another signal than SIGIO, which Go ignores. `libc` lacks it.
        #[cfg(target_os = "linux")]
        const F_SETSIG: c_int = 10;
        for end in self.ends.iter().map(AsRawFd::as_raw_fd) {
            // A negative owner means a process group.
            // SAFETY: the descriptor is open, and each of these commands takes a number.
            unsafe {
                libc::fcntl(end, libc::F_SETOWN, -child.id().cast_signed());
                #[cfg(target_os = "linux")]
                libc::fcntl(end, F_SETSIG, libc::SIGKILL);
                libc::fcntl(end, libc::F_SETFL, libc::O_ASYNC);
            }
        }
    }
}

/// Undoes an inherited order to ignore SIGCHLD, under which a child's status is thrown away.
#[expect(unsafe_code, reason = "no safe crate sets a signal's default action")]
pub fn stop_ignoring_sigchld() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(SIGCHLD, libc::SIG_DFL) };
}

#[expect(unsafe_code, reason = "no safe crate reads a signal's action")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
