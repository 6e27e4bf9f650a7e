//! What the tests, the fuzz targets and the benchmarks share.

pub mod baseline;
pub mod fuzz;
pub mod instructions;
pub mod line;
pub mod program;
pub mod qemu;
pub mod random;
pub mod rom;
pub mod simulate;
pub mod stack;

mod map;
mod text;

use std::path::{Path, PathBuf};

use farwalk_core::Kind;
pub use map::{Case, Map, compact_image_of, image_of};
pub use text::solve;

/// The contests' own examples, in `samples`.
pub const SAMPLES: [(Kind, &str); 3] =
    [(Kind::Maze, "maze-1"), (Kind::Portals, "portals-1"), (Kind::Portals, "portals-2")];

/// The shapes of `farwalk gen` that speed is measured on.
pub const WORKLOADS: [(Kind, &str); 9] = [
    (Kind::Portals, "random"),
    (Kind::Portals, "flat"),
    (Kind::Portals, "ladder"),
    (Kind::Portals, "wide"),
    (Kind::Maze, "random"),
    (Kind::Maze, "deep"),
    (Kind::Maze, "line"),
    (Kind::Maze, "worst"),
    (Kind::Maze, "star"),
];

/// The other shapes that are legal contest inputs.
pub const OTHER_SHAPES: [(Kind, &str); 7] = [
    (Kind::Portals, "worst"),
    (Kind::Portals, "shares"),
    (Kind::Portals, "slowest"),
    (Kind::Maze, "caterpillar"),
    (Kind::Maze, "broom"),
    (Kind::Maze, "binary"),
    (Kind::Maze, "hubs"),
];

/// A path from the top of the repository.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(relative)
}

/// A sample's input and its answers.
pub fn sample(name: &str) -> (String, String) {
    let read = |ending| std::fs::read_to_string(path(&format!("tests/samples/{name}.{ending}")));
    (read("in").unwrap(), read("out").unwrap())
}
