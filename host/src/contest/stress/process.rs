//! Runs a command once, in bounded time and memory whatever it does.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::family::Family;
use crate::contest::judge::Mistake;

const SHORTEST_NAP: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(5);
/// A nap that took longer was a suspension, which is not the command's fault.
const LONGEST_COUNTED: Duration = Duration::from_millis(250);
/// How long to wait for the end of a pipe, which a process that we cannot kill may hold open.
const PIPE_PATIENCE: Duration = Duration::from_secs(5);
/// Standard error is read in pieces of this many bytes, and the last one or two are kept.
const PIECE: u64 = 2048;

pub enum Fault {
    Wrong(Mistake),
    Crash { status: ExitStatus, last_words: Vec<u8> },
    TimeOut(Duration),
    Flood,
}

/// Gives its output, if it ended well.
pub fn run(
    mut command: Command,
    family: &mut Family,
    time_limit: Duration,
    max_output: u64,
) -> io::Result<Result<Vec<u8>, Fault>> {
    let ((stdout, its_stdout), (stderr, its_stderr)) = (io::pipe()?, io::pipe()?);
    let (printed, said) =
        (on_a_thread(move || head(stdout, max_output + 1))?, on_a_thread(|| tail(stderr))?);
    let started = family.start(command.stdout(its_stdout).stderr(its_stderr));
    // Its copies of the writing ends would keep the pipes open.
    drop(command);

    let (mut child, mut output) = (started?, None);
    let is_flood = |output: &Vec<u8>| output.len() as u64 > max_output;
    let status = wait(&mut child, time_limit, || {
        output = output.take().or_else(|| printed.try_recv().ok());
        family.is_interrupted() || output.as_ref().is_some_and(is_flood)
    });
    family.end(child);
    Ok(match (status?, output.or_else(|| printed.recv_timeout(PIPE_PATIENCE).ok())) {
        (_, Some(output)) if is_flood(&output) => Err(Fault::Flood),
        (Some(status), Some(output)) if status.success() => Ok(output),
        (Some(status), Some(_)) => {
            let last_words = said.recv_timeout(PIPE_PATIENCE).unwrap_or_default();
            Err(Fault::Crash { status, last_words })
        }
        _ => Err(Fault::TimeOut(time_limit)),
    })
}

/// Gives the status, unless the time runs out or the caller gives up.
fn wait(
    child: &mut Child,
    time_limit: Duration,
    mut gives_up: impl FnMut() -> bool,
) -> io::Result<Option<ExitStatus>> {
    let mut waited = Duration::ZERO;
    loop {
        let status = child.try_wait()?;
        if status.is_some() || waited >= time_limit || gives_up() {
            return Ok(status);
        }
        let nap = Instant::now();
        thread::sleep((waited / 8).clamp(SHORTEST_NAP, LONGEST_NAP));
        waited += nap.elapsed().min(LONGEST_COUNTED);
    }
}

fn on_a_thread(read: impl FnOnce() -> Vec<u8> + Send + 'static) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(read())).map(|_| receiver)
}

fn head(pipe: impl Read, len: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A pipe that fails has ended.
    let _ = pipe.take(len).read_to_end(&mut bytes);
    bytes
}

fn tail(mut pipe: impl Read) -> Vec<u8> {
    let mut before = Vec::new();
    loop {
        let piece = head(&mut pipe, PIECE);
        if (piece.len() as u64) < PIECE {
            return [before, piece].concat();
        }
        before = piece;
    }
}
