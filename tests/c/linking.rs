//! What goes wrong when Rust is linked into C, and what each call costs.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use farwalk_tests::path;
use farwalk_tests::program::{Ran, Shell};

use crate::tools::{CORTEX_M0, CORTEX_M4F, HARD_FLOAT, M0, RISC_V};
use crate::tools::{building, library, need_arm_tools, succeed};

const TARGETS: [&str; 4] = [M0, "thumbv7m-none-eabi", HARD_FLOAT, RISC_V];

fn symbols(file: &Path, options: &str) -> BTreeSet<String> {
    let mut nm = Command::new("nm");
    nm.args(["--just-symbols", "--demangle"]).args(options.split_whitespace()).arg(file);
    succeed(&mut nm).lines().map(String::from).collect()
}

fn calls_in_header() -> BTreeSet<String> {
    let header = fs::read_to_string(path("core/c/farwalk.h")).unwrap();
    let name = |line: &str| Some(line.strip_prefix("farwalk_status ")?.split_once('(')?.0.into());
    header.lines().filter_map(name).collect()
}

/// Links `elf` with no C library and no warning, from these calls and other files.
fn link(shell: &Shell, cpu: &str, calls: &[impl AsRef<str>], files: &str) -> Ran {
    need_arm_tools();
    let required = |call: &dyn AsRef<str>| format!(" -Wl,--require-defined={}", call.as_ref());
    let calls: String = calls.iter().map(|call| required(call)).collect();
    let string = path("firmware-example/c/string.c");
    shell.run(&format!(
        "arm-none-eabi-gcc -mthumb {cpu} -Os -ffreestanding -nostdlib {calls} \
         -Wl,--gc-sections,--entry=0,--fatal-warnings {string:?} {files} -lgcc -o elf"
    ))
}

/// For a shell.
fn archive(target: &str) -> String {
    format!("{:?}", library(target).join("libfarwalk.a"))
}

#[test]
#[ignore = "needs the bare-metal targets"]
fn an_archive_defines_only_the_headers_calls_and_needs_only_cs_own() {
    for target in TARGETS.into_iter().chain(["host"]) {
        let archive = library(target).join("libfarwalk.a");
        // So no memcpy, float routine or panic symbol can replace the program's, or clash with it.
        assert_eq!(symbols(&archive, "--extern-only --defined-only"), calls_in_header());

        let mut needed = symbols(&archive, "--undefined-only");
        assert!(needed.remove("memcpy"), "{target}");
        needed.retain(|name| !["memmove", "memset"].contains(&name.as_str()));
        // Integer arithmetic, from the compiler's own library.
        let is_arithmetic = |name: &String| {
            let parts = ["div", "mod", "mul", "lls", "shl", "shr", "clz", "ctz"];
            name.starts_with("__") && parts.iter().any(|part| name.contains(part))
        };
        assert!(needed.iter().all(is_arithmetic), "{target}: {needed:?}");
    }
}

/// After LTO the archive is all the code there is, so a panic that is not in it cannot happen.
#[test]
#[ignore = "needs the bare-metal targets"]
fn no_archive_holds_a_panic() {
    for target in TARGETS {
        let mut names = symbols(&library(target).join("libfarwalk.a"), "");
        // The names of the functions within have not been stripped.
        assert!(names.iter().any(|name| name.contains("core::fmt::write")), "{target}");
        names.retain(|name| name.contains("panic") || name.contains("unwind"));
        assert!(names.is_empty(), "{target}: {names:?}");
    }
}

#[test]
#[ignore = "needs Arm's GCC"]
fn every_call_links_with_no_c_library_but_a_soft_float_archive_not_into_hard_float() {
    let (shell, calls) = (Shell::default(), Vec::from_iter(calls_in_header()));
    for (cpu, target) in [CORTEX_M0, "-mcpu=cortex-m3", CORTEX_M4F].into_iter().zip(TARGETS) {
        link(&shell, cpu, &calls, &archive(target)).output();
    }
    let refused = link(&shell, CORTEX_M4F, &calls, &archive(TARGETS[1]));
    assert!(refused.status != Some(0) && refused.stderr.contains("uses VFP register arguments"));
}

#[test]
#[ignore = "needs Arm's GCC"]
fn it_links_beside_a_second_rust_library_that_can_panic() {
    let (shell, ours) = (Shell::default(), archive(M0));
    shell.write(
        "other.rs",
        r#"#![no_std]
        #[unsafe(no_mangle)]
        extern "C" fn other_divide(a: u64, b: u64) -> u64 { a / b }
        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }"#,
    );
    let compile = format!(
        "eval \"$({:?} {M0})\" && rustc $CARGO_TARGET_THUMBV6M_NONE_EABI_RUSTFLAGS --target {M0} \
         --edition 2024 --crate-type staticlib -O other.rs",
        path("firmware-example/setup"),
    );
    shell.run(&compile).output();
    let calls = Vec::from_iter(calls_in_header().into_iter().chain(["other_divide".into()]));
    for files in [format!("{ours} libother.a"), format!("libother.a {ours}")] {
        // The other library has the note on the stack that ours drops.
        link(&shell, CORTEX_M0, &calls, &format!("{files} -Wl,-z,noexecstack")).output();
        let linked = symbols(&shell.path("elf"), "--extern-only");
        assert!(linked.iter().any(|name| name.contains("rust_begin_unwind")));
    }
}

#[test]
fn a_c_array_opens_among_odd_neighbours_at_every_level_of_optimisation() {
    let (shell, library) = (Shell::default(), library("host"));
    shell.write(
        "main.c",
        r#"#include "farwalk.h"
        const char before[] = "ab";
        #include "map.c"
        const char after[] = "cd";
        int main(void) {
            farwalk_index index;
            return farwalk_image_open(&index, map, map_len);
        }"#,
    );
    shell.run("farwalk pack maze maze-1.in --compact --c-array map -o map.c").output();
    for level in ["-O0", "-O2", "-Os"] {
        let compile = format!("cc {level} -I {library:?} main.c -L {library:?} -lfarwalk");
        shell.run(&format!("{compile} && ./a.out")).output();
    }
}

#[test]
#[ignore = "needs Arm's GCC"]
fn opening_and_one_kind_of_query_take_at_most_6_kib_of_the_m0s_flash() {
    need_arm_tools();
    let table = succeed(&mut building(path("core/c/measure")));
    let first =
        table.lines().find_map(|line| line.strip_prefix("| Opening and one kind of query |"));
    let sizes = first.unwrap().split_terminator('|').map(|cell| cell.trim().parse().unwrap());
    let sizes: Vec<u32> = sizes.collect();
    assert!(sizes.len() == 2 && sizes.iter().all(|size| (2000..=6144).contains(size)), "{sizes:?}");

    let manual = fs::read_to_string(path("core/c/README.md")).unwrap();
    for part in table.lines().map(|line| line.split('|').nth(1).unwrap()) {
        assert!(manual.contains(&format!("|{part}|")), "the manual lacks {part}");
    }
}

#[test]
#[ignore = "needs Arm's GCC"]
fn a_part_is_linked_only_if_it_is_called() {
    let shell = Shell::default();
    let links = |calls: &str, part: &str| {
        let calls: Vec<_> = calls.split(' ').map(|call| format!("farwalk_{call}")).collect();
        link(&shell, CORTEX_M0, &calls, &archive(M0)).output();
        symbols(&shell.path("elf"), "").iter().any(|name| name.contains(part))
    };
    let serving =
        "server_init_image_only server_serve_image server_push server_respond server_index";
    for (calls, further_call, part) in [
        ("image_open room_after", "city_after", "city_after"),
        ("image_open city_after", "room_after", "maze::query"),
        ("image_open room_after", "image_open_flash", "store::"),
        ("image_open_in_steps image_verify room_after", "image_open_flash", "store::"),
        ("image_open_flash room_after", "store_write", "Upload"),
        ("builder_begin builder_push builder_step", "builder_any_periods", "Planning"),
        ("parser_begin parser_push parser_step parser_error", "error_message", "core::fmt"),
        (serving, "server_init", "portals::build"),
        (serving, "server_init_flash", "store::"),
        (serving, "server_offer_questions", "tally::"),
    ] {
        assert!(!links(calls, part), "{calls} links {part}");
        assert!(links(&format!("{calls} {further_call}"), part), "{further_call} lacks {part}");
    }
}

#[test]
#[ignore = "needs Arm's GCC"]
fn so_are_the_checksums_table_and_the_texts() {
    let shell = Shell::default();
    let links = |calls: &[&str], bytes: &[u8]| {
        link(&shell, CORTEX_M0, calls, &archive(M0)).output();
        shell.read("elf").windows(bytes.len()).any(|window| window == bytes)
    };
    let calls = ["farwalk_image_open_unchecked", "farwalk_room_after", "farwalk_index_error"];
    let polynomial = 0xedb8_8320_u32.to_le_bytes();
    assert!(!links(&calls, &polynomial) && links(&["farwalk_image_open"], &polynomial));
    assert!(!links(&calls, b"is damaged") && links(&["farwalk_status_text"], b"is damaged"));
    let detail = b"is unbalanced: it has";
    assert!(!links(&["farwalk_status_text"], detail) && links(&["farwalk_error_message"], detail));
}
