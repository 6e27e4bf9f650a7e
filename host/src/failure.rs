//! How a command ends when it cannot go on: one line on standard error, and status 1.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    Message(String),
    /// The reader of standard output has closed it, as `head` does. The run ends with status 0.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    /// The failure for a write to standard output.
    pub fn of_output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format_args!("cannot write the output: {error}")),
        }
    }

    /// Prints the message, and returns the status to exit with.
    pub fn report(self) -> u8 {
        let Self::Message(message) = self else { return 0 };
        tell(message);
        1
    }
}

/// Prints a line on standard error. If that fails, there is nobody left to tell.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "farwalk: {message}");
}

/// The name of a file or a port, safe to put in a one-line message.
#[derive(Clone)]
pub struct Name(String);

impl Name {
    /// Escapes line feeds and all else that does not print. Quotes and backslashes are kept.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let mut name = String::new();
        for character in path.as_ref().to_string_lossy().chars() {
            match character {
                '\\' | '\'' | '"' => name.push(character),
                _ => name.extend(character.escape_debug()),
            }
        }
        Self(name)
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::new(format_args!("{self}: {cause}"))
    }

    pub fn failure_on(&self, line: u64, cause: impl Display) -> Failure {
        Failure::new(format_args!("{self}:{line}: {cause}"))
    }

    pub fn unreadable(&self, error: io::Error) -> Failure {
        self.failure(format_args!("cannot read it: {error}"))
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
