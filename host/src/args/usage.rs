//! Parses the arguments, and refuses those that do not go together.

use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use super::command::{Cli, Command};
use super::options::{Asking, KindArg, Subject};
use crate::solve::input::file_path;

/// Exits with status 2 on wrong usage.
pub fn parse() -> Command {
    let command = Cli::parse().command;
    if let Some(conflict) = conflict(&command) {
        Cli::command().error(ErrorKind::ArgumentConflict, conflict).exit();
    }
    command
}

/// The conflicts that depend on an argument's value, which clap cannot express.
fn conflict(command: &Command) -> Option<&'static str> {
    use Command::{Draw, Info, Maze, Pack, Portals, Query};
    match command {
        Pack { kind: KindArg::Portals, map, .. }
        | Draw { kind: Subject::Portals | Subject::Image, map, .. }
        | Info { kind: Some(Subject::Portals | Subject::Image), map, .. }
            if map.start.room.is_some() =>
        {
            Some("--start is only for the text of a maze")
        }
        Pack { kind: KindArg::Maze, map, .. }
        | Draw { kind: Subject::Maze | Subject::Image, map, .. }
        | Info { kind: Some(Subject::Maze | Subject::Image), map, .. }
            if map.widening.max_slots.is_some() =>
        {
            Some("--max-slots is only for the text of a portal map")
        }
        Draw { kind: Subject::Portals, after: Some(_), .. } => Some("--after is only for a maze"),
        Portals { text, asking, .. } | Maze { text, asking, .. } => {
            shares_stdin(asking, text.file.as_deref())
                .then_some("the input and the answers cannot both be standard input")
        }
        // With a device there is no image, so the first path names the queries.
        Query { image, file, asking } => (shares_stdin(asking, image.as_deref())
            || (asking.port.device.is_none() && shares_stdin(asking, file.as_deref())))
        .then_some("the answers cannot share standard input with the image or the queries"),
        _ => None,
    }
}

fn shares_stdin(asking: &Asking, input: Option<&Path>) -> bool {
    let answers = asking.expect.as_deref();
    answers.is_some() && file_path(answers).is_none() && file_path(input).is_none()
}
