//! Enlarges the pipe on standard input, so that its writer and we wait for each other less often.

use std::io;

/// The most that Linux gives by default. A pipe begins with 64 KiB.
const PIPE_LEN: usize = 1 << 20;

/// This only saves time, so it does not matter if Linux refuses, or if the input is no pipe.
pub fn enlarge_stdin() {
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), PIPE_LEN);
}
