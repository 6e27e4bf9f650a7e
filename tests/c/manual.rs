//! The manual's code.

use farwalk_core::Kind;
use farwalk_tests::program::Shell;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, path, sample};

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

#[test]
fn its_load_keeps_the_live_map_when_a_text_is_rejected() {
    let (shell, library) = (Shell::default(), library("host"));
    let main = r#"
        void feed_watchdog(void) {}
        void log_line(const char *line) { puts(line); }

        int main(void) {
            const char *texts[] = {"2 0\n1 1\n2\n1\n", "2 0\n1 1\n1\n9\n",
                                   "2 0\n2 3\n1 1\n1 1 1\n", "1 0\n"};
            farwalk_index live;
            for (size_t i = 0; i < COUNT(texts); i++) {
                bool is_loaded = load(&live, texts[i], strlen(texts[i]));
                printf("%d %lld\n", is_loaded, end_of(&live));
            }
        }"#;
    shell.write("main.c", ["#include \"check.h\"\n", &blocks("c")[1], main].concat());
    let programs = path("tests/c/programs");
    let script =
        format!("cc -I {library:?} -I {programs:?} main.c -L {library:?} -lfarwalk && ./a.out");
    let printed = shell.run(&script).output();
    let (reasons, ends): (Vec<_>, Vec<_>) =
        printed.lines().partition(|line| line.starts_with("line"));
    assert_eq!((reasons.len(), ends), (2, vec!["1 2", "0 2", "1 1", "0 1"]));
}
