//! Parses the arguments, and refuses those that do not go together.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use farwalk_core::Kind;

use super::command::{Cli, Command};
use super::options::Asking;
use crate::failure::Outcome;
use crate::solve::output;
use crate::solve::source::file_path;

/// What the arguments ask for.
pub enum Parsed {
    Command(Box<Command>),
    /// The text of `--help` or `--version`, still to be printed.
    Help(String),
}

/// Exits with status 2 on wrong usage.
pub fn parse() -> Parsed {
    let mut command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // clap styles its help for a terminal, but ignores a write that fails.
        Err(exit) if exit.use_stderr() || io::stdout().is_terminal() => exit.exit(),
        Err(help) => return Parsed::Help(help.to_string()),
    };
    let settled = match &mut command {
        Command::Info { subject, .. } | Command::Draw { subject, .. } => subject.settle(None),
        Command::Snapshot { subject, .. } => subject.settle(Some(Kind::Maze)),
        _ => Ok(()),
    };
    if let Some(conflict) = settled.err().or_else(|| conflict(&command)) {
        Cli::command().error(ErrorKind::ArgumentConflict, conflict).exit();
    }
    Parsed::Command(Box::new(command))
}

pub fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "farwalk", &mut script);
    output::write(&script)
}

/// The conflicts that depend on an argument's value, which clap cannot express.
fn conflict(command: &Command) -> Option<&'static str> {
    use Command::{Draw, Info, Maze, Pack, Portals, Query, Snapshot};
    const SHARED: &str = "the input and the answers cannot both be standard input";
    match command {
        Info { subject, port, .. }
            if port.is_named() && (subject.kind.is_some() || subject.map.text.file.is_some()) =>
        {
            Some("give either a map or --device")
        }
        Draw { subject, after: Some(_) } | Snapshot { subject, after: _, .. }
            if subject.kind == Some(Kind::Portals) =>
        {
            Some("--after is only for a maze")
        }
        Info { subject, .. } | Draw { subject, .. } | Snapshot { subject, .. } => {
            subject.map.conflict(subject.kind)
        }
        Pack { kind, map, .. } => map.conflict(Some((*kind).into())),
        Portals { text, asking, .. } => {
            shares_stdin(asking, text.file.as_deref()).then_some(SHARED)
        }
        Maze { map, asking } if shares_stdin(asking, map.text.file.as_deref()) => Some(SHARED),
        Maze { map, .. } => map.conflict(Some(Kind::Maze)),
        // With a device there is no image, so the first path names the queries.
        Query { image, file, asking } => (shares_stdin(asking, image.as_deref())
            || (!asking.port.is_named() && shares_stdin(asking, file.as_deref())))
        .then_some("the answers cannot share standard input with the image or the queries"),
        _ => None,
    }
}

fn shares_stdin(asking: &Asking, input: Option<&Path>) -> bool {
    let answers = asking.expect.as_deref();
    answers.is_some() && file_path(answers).is_none() && file_path(input).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// clap checks a command's definition only when that is used, and only with debug assertions.
    #[test]
    fn every_command_is_well_defined() {
        for command in Cli::command().get_subcommands() {
            let help = Cli::try_parse_from(["farwalk", command.get_name(), "--help"]);
            assert_eq!(help.err().map(|help| help.kind()), Some(ErrorKind::DisplayHelp));
        }
    }
}
