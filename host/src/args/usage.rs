//! Parses the arguments, and refuses those that do not go together.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use farwalk_core::Kind;

use super::asking::Asking;
use super::command::{Cli, Command};
use super::map::Map;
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
        // clap prints errors, and help for a terminal, which it styles. The caller prints any
        // other help, because clap would ignore a write that fails.
        Err(exit) if exit.use_stderr() || io::stdout().is_terminal() => exit.exit(),
        Err(help) => return Parsed::Help(help.to_string()),
    };
    let resolved = match &mut command {
        Command::Info { subject, .. } | Command::Draw { subject, .. } => subject.resolve(None),
        Command::Snapshot { subject, .. } => subject.resolve(Some(Kind::Maze)),
        _ => Ok(()),
    };
    if let Some(conflict) = resolved.err().or_else(|| conflict(&command)) {
        Cli::command().error(ErrorKind::ArgumentConflict, conflict).exit();
    }
    Parsed::Command(Box::new(command))
}

pub fn completion_script(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "farwalk", &mut script);
    script
}

/// Finds a conflict that depends on an argument's value, which clap cannot express.
fn conflict(command: &Command) -> Option<&'static str> {
    use Command::{Draw, Info, Maze, Pack, Portals, Query, Snapshot};
    match command {
        Info { subject, port, .. }
            if port.is_named() && (subject.kind.is_some() || subject.map.text.file.is_some()) =>
        {
            Some("give either a map or --device")
        }
        Draw { subject, after: Some(_) } | Snapshot { subject, .. }
            if subject.kind == Some(Kind::Portals) =>
        {
            Some("--after is only for a maze")
        }
        Info { subject, .. } | Draw { subject, .. } | Snapshot { subject, .. } => {
            subject.map.conflict(subject.kind)
        }
        Pack { kind, map, .. } => map.conflict(Some((*kind).into())),
        Portals { text, asking, .. } | Maze { map: Map { text, .. }, asking }
            if shares_stdin(asking, text.file.as_deref()) =>
        {
            Some("the input and the answers cannot both be standard input")
        }
        Maze { map, .. } => map.conflict(Some(Kind::Maze)),
        Query { image, file, asking } => {
            // With a device there is no image, so the first path names the queries.
            let has_second_path = !asking.port.is_named();
            let is_shared = shares_stdin(asking, image.as_deref())
                || (has_second_path && shares_stdin(asking, file.as_deref()));
            is_shared
                .then_some("the answers cannot share standard input with the image or the queries")
        }
        _ => None,
    }
}

/// Whether both `input` and the answers of `--expect` are to come from standard input.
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

    /// A doc comment on a group of options would take the place of the command's own summary.
    #[test]
    fn the_help_of_every_command_begins_with_its_summary() {
        for command in Cli::command().get_subcommands() {
            let help = Cli::try_parse_from(["farwalk", command.get_name(), "-h"]).err().unwrap();
            assert!(help.to_string().starts_with(&command.get_about().unwrap().to_string()));
        }
    }
}
