//! Gives the linker the board's memory map, and packs the image that `minimal` includes.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use farwalk_core::text::MapParser;
use farwalk_core::{Image, Kind};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let board = env::var("CARGO_CFG_FEATURE")?;
    let board = board.split(',').find(|&feature| feature != "default").ok_or("pick a board")?;
    let memory_map = format!("src/boards/{}.x", board.replace('-', "_"));
    fs::copy(&memory_map, out.join("memory.x"))?;
    println!("cargo::rerun-if-changed={memory_map}");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");

    let mut arena = Vec::new();
    let mut parser = MapParser::new(Kind::Maze, &mut arena);
    parser.push(include_bytes!("maze.txt"))?;
    let (header, body) = Image::pack(parser.finish()?.0);
    fs::write(out.join("maze.image"), [header.as_ref(), body].concat())?;
    Ok(())
}
