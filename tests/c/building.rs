//! The archive's script, and the example by make and by CMake, among a user's own settings.

use std::fs;

use farwalk_tests::program::{Ran, Shell};
use farwalk_tests::{path, sample};

use crate::tools::{M0, QEMU, blocks, building, library, need, need_arm_tools, succeed};

/// Each of these would give another archive, and most one that does not link.
const CARGO_SETTINGS: &str = r#"
    [build]
    incremental = true
    rustflags = ["-C", "overflow-checks=on"]
    target = "wasm32-unknown-unknown"
    [profile.release]
    lto = "off"
    codegen-units = 16
    panic = "unwind"
    debug = true
    debug-assertions = true
    [profile.release.package."*"]
    opt-level = 0
    overflow-checks = true
"#;

/// What the example prints.
fn samples_answers() -> String {
    format!("maze\n{}portals\n{}", sample("maze-1").1, sample("portals-1").1)
}

fn build(shell: &Shell, arguments: &[&str], variables: &[(&str, &str)]) -> Ran {
    let mut build = building(path("core/c/build"));
    Ran::of(build.current_dir(shell.path(".")).args(arguments).envs(variables.to_vec()), "")
}

#[test]
fn the_script_writes_two_files_into_any_folder_whatever_cargos_variables_say() {
    let (shell, usual) = (Shell::default(), library("host").join("libfarwalk.a"));
    let variables = [("CARGO_PROFILE_RELEASE_LTO", "off"), ("RUSTFLAGS", "-C overflow-checks=on")];
    build(&shell, &["host", "new/a b"], &variables).output();
    assert_eq!(shell.run("ls -A 'new/a b'").output(), "farwalk.h\nlibfarwalk.a\n");
    assert!(shell.read("new/a b/libfarwalk.a") == fs::read(usual).unwrap());
}

#[test]
fn or_it_says_what_is_wrong() {
    let shell = Shell::default();
    for (arguments, ar, status, message) in [
        (&["host"][..], "ar", 2, "usage: build TARGET DIR"),
        (&["thumbv6", "out"], "ar", 1, "build: there is no target 'thumbv6'"),
        (&["host", "out"], "true", 1, "build: 'true' cannot read archives for"),
    ] {
        let ran = build(&shell, arguments, &[("AR", ar)]);
        assert!(ran.status == Some(status) && ran.stderr.starts_with(message), "{ran:?}");
        assert!(!shell.path("out/libfarwalk.a").exists());
    }
}

#[test]
#[ignore = "needs QEMU and Arm's GCC"]
fn make_runs_the_example_on_the_m0_and_on_a_hard_float_m4() {
    need_arm_tools();
    for board in [None, Some("BOARD=mps2-an386")] {
        let mut make = building("make");
        make.arg("--silent").arg("-C").arg(path("firmware-example/c")).arg("run").args(board);
        assert_eq!(succeed(&mut make), samples_answers());
    }
}

/// One test, since it compiles everything anew.
#[test]
#[ignore = "needs QEMU, Arm's GCC and CMake"]
fn cmake_builds_it_quietly_with_its_own_ar_and_any_settings_and_leaves_the_sources_alone() {
    need_arm_tools();
    need("cmake", "cmake");
    // Installs the target, if need be.
    library(M0);
    let (shell, top) = (Shell::default(), path("."));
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
    shell.write("config.toml", CARGO_SETTINGS);
    let ran = shell.run(&format!(
        "set -eo pipefail
        farwalk pack maze maze-1.in --c-array maze_image -o image.c
        mkdir farwalk .cargo tools && mv config.toml .cargo && ln -s /bin/false tools/ar
        tar -C {top:?} -c --exclude=target Cargo.toml core firmware-example | tar -C farwalk -x
        find farwalk -printf '%p %T@\\n' >before
        unset CARGO_TARGET_DIR
        cmake -B build -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
            -DCMAKE_C_COMPILER=arm-none-eabi-gcc -DCMAKE_C_FLAGS='-mcpu=cortex-m0 -ffreestanding' >log
        PATH=$PWD/tools:$PATH cmake --build build -j2 >log
        find farwalk -printf '%p %T@\\n' | diff before -
        arm-none-eabi-nm build/app | (! grep -e farwalk_server -e panic)
        {QEMU} -M microbit -kernel build/app"
    ));
    assert_eq!(ran.output(), samples_answers());
}

#[test]
#[ignore = "needs CMake"]
fn cmake_gives_apples_linker_its_own_option_to_drop_what_is_not_called() {
    need("cmake", "cmake");
    let shell = Shell::default();
    std::os::unix::fs::symlink(path("."), shell.path("farwalk")).unwrap();
    let project = "
        cmake_minimum_required(VERSION 3.16)
        project(app C)
        set(FARWALK_TARGET aarch64-apple-darwin)
        add_subdirectory(farwalk/core/c)
        add_executable(app farwalk/firmware-example/c/main.c)
        target_link_libraries(app PRIVATE farwalk)
    ";
    shell.write("CMakeLists.txt", project);
    let link = shell.run(
        "cmake -B build -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_C_COMPILER_WORKS=1 >log 2>&1 &&
         cat build/CMakeFiles/app.dir/link.txt",
    );
    let link = link.output();
    assert!(link.contains("-dead_strip") && !link.contains("--gc-sections"), "{link}");
}
