//! The example under QEMU, by make and by CMake, and the manual's code.

use std::fs;
use std::process::Command;

use farwalk_core::Kind;
use farwalk_tests::program::Shell;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, path, sample};

use crate::tools::{QEMU, STRICT, library, need, need_arm_tools, succeed};

/// What the example prints.
fn samples_answers() -> String {
    format!("maze\n{}portals\n{}", sample("maze-1").1, sample("portals-1").1)
}

/// The manual's blocks of code in this language.
fn blocks(language: &str) -> Vec<String> {
    let manual = fs::read_to_string(path("core/c/README.md")).unwrap();
    let opening = format!("```{language}\n");
    manual.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
#[ignore = "needs QEMU and Arm's GCC"]
fn make_runs_it_on_the_m0_and_on_a_hard_float_m4() {
    need_arm_tools();
    for board in [None, Some("BOARD=mps2-an386")] {
        let mut make = Command::new("make");
        make.arg("--silent").arg("-C").arg(path("firmware-example/c")).arg("run").args(board);
        assert_eq!(succeed(&mut make), samples_answers());
    }
}

#[test]
#[ignore = "needs QEMU, Arm's GCC and CMake"]
fn the_manuals_lines_link_it_in_a_cmake_project() {
    need_arm_tools();
    need("cmake", "cmake");
    let shell = Shell::default();
    std::os::unix::fs::symlink(path("."), shell.path("farwalk")).unwrap();
    let project = "
        cmake_minimum_required(VERSION 3.16)
        project(app C)
        set(example ${CMAKE_SOURCE_DIR}/farwalk/firmware-example/c)
        add_executable(app ${example}/main.c ${example}/board.c ${example}/string.c image.c)
        target_link_options(app PRIVATE -nostdlib -T ${example}/link.ld)
    ";
    let lines = blocks("cmake").concat();
    shell.write(
        "CMakeLists.txt",
        [project, &lines, "target_link_libraries(app PRIVATE gcc)"].concat(),
    );
    let ran = shell.run(&format!(
        "set -e
        farwalk pack maze maze-1.in --c-array maze_image -o image.c
        cmake -B build -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
            -DCMAKE_C_COMPILER=arm-none-eabi-gcc -DCMAKE_C_FLAGS='-mcpu=cortex-m0 -ffreestanding' >&2
        cmake --build build >&2
        arm-none-eabi-nm build/app | (! grep farwalk_server)
        {QEMU} -M microbit -kernel build/app"
    ));
    assert_eq!((ran.status, ran.stdout), (Some(0), samples_answers()), "{}", ran.stderr);
}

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
