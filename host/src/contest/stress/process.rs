//! Runs a command once, in bounded time and memory whatever it does.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::excerpt::Excerpt;
use super::fault::Fault;
use super::system::Supervisor;
use super::timer::Timer;

/// How long to wait for the end of a pipe, which a process that we cannot kill may hold open.
const PIPE_PATIENCE: Duration = Duration::from_secs(5);

pub struct Limits {
    pub time: Duration,
    pub output_bytes: u64,
}

pub struct Run {
    /// The command's standard output if it succeeded within the limits, and otherwise its fault.
    pub output: Result<Vec<u8>, Fault>,
    /// The CPU time, or the time on the clock where the system cannot tell that.
    pub time: Duration,
    /// `time` plus the time that the command spent waiting.
    pub cost: Duration,
}

pub fn run(mut command: Command, supervisor: &mut Supervisor, limits: &Limits) -> io::Result<Run> {
    let (stdout_reader, stdout_writer) = io::pipe()?;
    let (stderr_reader, stderr_writer) = io::pipe()?;
    let max_len = limits.output_bytes;
    // Reading one byte more than the limit shows whether the output is too long.
    let stdout = in_background(move || read_at_most(stdout_reader, max_len + 1))?;
    let stderr = in_background(|| Excerpt::read(stderr_reader))?;
    let mut child = supervisor.start(command.stdout(stdout_writer).stderr(stderr_writer))?;
    // The command's copies of the writing ends would keep the pipes open.
    drop(command);

    let is_too_long = |output: &Vec<u8>| output.len() as u64 > max_len;
    let mut output = None;
    let mut timer = Timer::new(limits.time, supervisor.tells_cpu_time());
    let status = wait(&mut child, supervisor, &mut timer, || {
        if output.is_none() {
            output = stdout.try_recv().ok();
        }
        output.as_ref().is_some_and(is_too_long)
    });
    timer.stop(supervisor.end(child));

    let status = status?;
    let output = output.or_else(|| stdout.recv_timeout(PIPE_PATIENCE).ok());
    let output = match (status, output) {
        (_, Some(output)) if is_too_long(&output) => Err(Fault::TooMuchOutput),
        (Some(status), Some(output)) if !timer.is_over_limit() => {
            if status.success() {
                Ok(output)
            } else {
                let stderr = stderr.recv_timeout(PIPE_PATIENCE).unwrap_or_default();
                Err(Fault::Crash { status, stderr })
            }
        }
        _ => Err(Fault::TimeOut(timer.overrun())),
    };
    Ok(Run { output, time: timer.time(), cost: timer.cost() })
}

/// Waits for the command's exit status. Returns `None` if, before that, its time runs out, a signal
/// comes, or `should_stop` returns true.
fn wait(
    child: &mut Child,
    supervisor: &Supervisor,
    timer: &mut Timer,
    mut should_stop: impl FnMut() -> bool,
) -> io::Result<Option<ExitStatus>> {
    loop {
        let status = child.try_wait()?;
        if status.is_some() || timer.has_run_out() || supervisor.is_interrupted() || should_stop() {
            return Ok(status);
        }
        timer.nap(|| supervisor.usage(child));
    }
}

fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work()))?;
    Ok(receiver)
}

fn read_at_most(pipe: impl Read, len: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A read error counts as the end of the output.
    let _ = pipe.take(len).read_to_end(&mut bytes);
    bytes
}
