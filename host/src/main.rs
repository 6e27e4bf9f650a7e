//! The command line: arguments, files and the serial port around `farwalk-core`.

#![deny(unsafe_code)]

mod answers;
mod args;
mod c_array;
mod commands;
mod cores;
mod destination;
mod device;
mod failure;
mod image_file;
mod input;
mod judge;
mod lists;
mod memory;
mod number;
mod output;
mod probing;
mod progress;
mod relay;
mod serial;
mod shapes;
mod subject;
mod turns;

use std::process::ExitCode;

fn main() -> ExitCode {
    commands::run(args::parse()).unwrap_or_else(|failure| failure.report().into())
}
