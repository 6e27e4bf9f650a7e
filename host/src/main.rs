//! The command line: arguments, files and the serial port around `farwalk-core`.
//!
//! | Module | Its commands |
//! |---|---|
//! | `solve` | `portals`, `maze` and `query`: the main job, text in and answers out |
//! | `inspect` | `pack`, `info`, `snapshot` and `draw`, which take a map and ask no queries |
//! | `device` | `store`, and every command with `--device` |
//! | `contest` | `gen`, `check` and `stress`, and the judge of `--expect` |

#![deny(unsafe_code)]

mod args;
mod contest;
mod device;
mod facts;
mod failure;
mod inspect;
mod lists;
mod progress;
mod solve;

use std::process::ExitCode;

use farwalk_core::Kind;

use args::{Asking, Command, Map, MazeOptions, Parsed};
use failure::Outcome;
use solve::output;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    solve::memory::share_one_heap();
    #[cfg(target_os = "linux")]
    solve::pipe::enlarge_stdin();
    let outcome = match args::parse() {
        Parsed::Command(command) => run(*command),
        Parsed::Help(text) => output::write(text.as_bytes()).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|failure| failure.report().into())
}

fn run(command: Command) -> Outcome<ExitCode> {
    match command {
        Command::Portals { text, reading, asking } => {
            let map = Map { text, maze: MazeOptions::default(), reading };
            answer(Kind::Portals, &map, &asking)?
        }
        Command::Maze { map, asking } => answer(Kind::Maze, &map, &asking)?,
        // With a device there is no image, so the first path names the queries.
        Command::Query { image, asking, .. } if asking.port.is_named() => {
            device::query(image.as_deref(), &asking)?
        }
        Command::Query { image, file, asking } => {
            solve::query(image.as_deref(), file.as_deref(), &asking)?
        }
        Command::Store(store) => device::store(&store)?,
        Command::Info { port, json, .. } if port.is_named() => device::info(&port, json)?,
        Command::Info { subject, json, .. } => inspect::info(&subject, json)?,
        Command::Pack { kind, map, options } => inspect::pack(kind.into(), &map, &options)?,
        Command::Snapshot { subject, after, exits } => inspect::snapshot(&subject, after, exits)?,
        Command::Draw { subject, after } => inspect::draw(&subject, after)?,
        Command::Completions { shell } => output::write(&args::completion_script(shell))?,
        Command::Contest(command) => return command.run(),
    }
    Ok(ExitCode::SUCCESS)
}

fn answer(kind: Kind, map: &Map, asking: &Asking) -> Outcome {
    if asking.port.is_named() {
        device::solve(kind, map, asking)
    } else {
        solve::solve(kind, map, asking)
    }
}
