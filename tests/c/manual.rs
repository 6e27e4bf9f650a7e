//! The manual's code.

use farwalk_core::Kind;
use farwalk_tests::program::Shell;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, sample};

use crate::tools::{STRICT, blocks, library};

#[test]
fn the_manuals_c_compiles_and_its_first_program_runs() {
    let (shell, library, blocks) = (Shell::default(), library("host"), blocks("c"));
    shell.write("main.c", &blocks[0]);
    shell.write("rest.c", ["#include \"farwalk.h\"\n", &blocks[1..].concat()].concat());
    let script = format!(
        "farwalk pack maze maze-1.in --c-array maze -o maze.c &&
         cc -std=c99 {STRICT} -I {library:?} -c rest.c &&
         cc -std=c99 {STRICT} -I {library:?} main.c maze.c -L {library:?} -lfarwalk && ./a.out"
    );
    let map = Map::parse(Kind::Maze, &sample("maze-1").0);
    let room = Walk::of_maze(&map).after(1_000_000_000_000_u64);
    assert_eq!(shell.run(&script).output(), format!("room {room}\n"));
}
