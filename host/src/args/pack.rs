//! The options that say where and how `farwalk pack` writes its image.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::c_name;

#[derive(Args)]
#[group(skip)]
pub struct Pack {
    /// The image to write, or - for standard output. An old one stays whole if this fails
    #[arg(short, long, value_name = "IMAGE", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    /// Write format 2, which takes about half the bytes and answers more slowly
    #[arg(long)]
    pub compact: bool,
    /// Write it as C or C++ source that defines NAME and NAME_len
    #[arg(long, value_name = "NAME", value_parser = c_name::parse)]
    pub c_array: Option<String>,
}
