//! Gives the linker the board's memory map, and packs the image that `minimal` includes.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use farwalk_core::text::MapParser;
use farwalk_core::{Image, Kind};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    if let Err(error) = write_memory_map(&out) {
        println!("cargo::error={error}");
    }
    pack_maze(&out)
}

fn write_memory_map(out: &Path) -> Result<()> {
    let path_of = |board: &str| PathBuf::from(format!("src/boards/{board}/memory.x"));
    let features = env::var("CARGO_CFG_FEATURE")?;
    let boards: Vec<&str> = features.split(',').filter(|name| path_of(name).exists()).collect();
    let [board] = boards[..] else {
        let advice = "pass --no-default-features --features NAME, for a src/boards/NAME/memory.x";
        return Err(format!("the features pick {boards:?}, not one board: {advice}").into());
    };

    let memory = fs::read_to_string(path_of(board))?;
    let target = memory.split_whitespace().skip_while(|&word| word != "target:").nth(1);
    let target = target.ok_or(format!("{board}'s memory.x has no line /* target: TARGET */"))?;
    if env::var("TARGET")? != target {
        return Err(format!("{board} needs --target {target}").into());
    }

    let stack = include_str!("src/boards/stack.x");
    // A symbol costs no flash, and tells `boot` which machine to start.
    let label = format!("\"farwalk-board:{board}\" = 0;\n");
    fs::write(out.join("memory.x"), [&memory, stack, &label].concat())?;
    println!("cargo::rerun-if-changed={}", path_of(board).display());
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");
    Ok(())
}

fn pack_maze(out: &Path) -> Result<()> {
    let mut arena = Vec::new();
    let mut parser = MapParser::new(Kind::Maze, &mut arena);
    parser.push(include_bytes!("maze.txt"))?;
    let (header, body) = Image::pack(parser.finish()?.0);
    Ok(fs::write(out.join("maze.image"), [header.as_ref(), body].concat())?)
}
