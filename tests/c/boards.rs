//! The parts that the example leaves out, on the M0, the hard-float M4 and RISC-V, and their stack.

use std::fs;

use farwalk_core::Kind;
use farwalk_tests::program::Shell;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, path, sample};
use itertools::Itertools;

use crate::tools::{CORTEX_M0, CORTEX_M4F, HARD_FLOAT, M0, QEMU, RISC_V, STRICT};
use crate::tools::{golden_frames, library, need, need_arm_tools};

/// The lines that `parts.c` prints.
const PARTS: usize = 8;

/// The data of `parts.c`, and what it must find by the simulator.
fn expected() -> String {
    let (text, steps) = (sample("portals-1").0, u64::MAX - 100);
    let map = Map::parse(Kind::Portals, &text);
    let walk = Walk::of_portals(&map, 2, 4);
    let city = walk.after(steps);
    let bytes = |mark| golden_frames(mark).iter().join(", ");
    format!(
        "static const char TEXT[] = {text:?};
        static const uint32_t NUMBERS[] = {{{}}};
        static const uint8_t REQUESTS[] = {{{}}}, REPLIES[] = {{{}}};
        static const uint64_t MOVES = {steps}u, CITY = {city}, VISITS = {}u, ARRIVAL = {};\n",
        map.lines().concat().iter().join(", "),
        bytes('>'),
        bytes('<'),
        walk.visits(map.places(), steps)[city as usize],
        walk.arrival(&[city], steps, 7).unwrap(),
    )
}

#[test]
#[ignore = "needs QEMU and Arm's GCC"]
fn every_part_works_there_within_the_stack_that_the_manual_gives() {
    need_arm_tools();
    let (shell, example) = (Shell::default(), path("firmware-example/c"));
    let (source, manual) = (path("tests/c/programs/parts.c"), path("core/c/README.md"));
    let manual = fs::read_to_string(manual).unwrap();
    shell.write("expected.h", expected());
    for (board, cpu, target) in
        [("microbit", CORTEX_M0, M0), ("mps2-an386", CORTEX_M4F, HARD_FLOAT)]
    {
        let library = library(target);
        let printed = shell.run(&format!(
            "set -e
            farwalk pack portals portals-1.in --compact --c-array image -o image.c
            arm-none-eabi-objcopy -w --globalize-symbol='__aeabi_mem*' {library:?}/libfarwalk.a open.a
            arm-none-eabi-gcc -mthumb {cpu} -std=c99 -Os {STRICT} -ffreestanding -nostdlib \
                -I . -I {library:?} -I {example:?} -T {example:?}/link.ld -Wl,--gc-sections \
                {source:?} {example:?}/{{board,string}}.c image.c open.a -lgcc -o elf
            {QEMU} -M {board} -kernel elf"
        ));
        assert_eq!(
            (printed.status, printed.stdout.lines().count()),
            (Some(0), PARTS),
            "{printed:?}"
        );
        for (part, hex) in printed.stdout.lines().map(|line| line.split_once(": ").unwrap()) {
            let row = manual.lines().find_map(|line| line.strip_prefix(&format!("| {part} |")));
            let most: u32 =
                row.unwrap().split('|').nth(2).unwrap().replace([' ', ','], "").parse().unwrap();
            let bytes = u32::from_str_radix(hex, 16).unwrap();
            println!("{board}: {part}: {bytes}");
            assert!(
                board != "microbit" || (100..=most).contains(&bytes),
                "{part}: {bytes} in {printed:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs QEMU and RISC-V's GCC"]
fn every_part_works_on_risc_v() {
    need("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf");
    need("qemu-riscv32", "qemu-user");
    let (shell, library) = (Shell::default(), library(RISC_V));
    let (example, programs) = (path("firmware-example/c"), path("tests/c/programs"));
    shell.write("expected.h", expected());
    let printed = shell.run(&format!(
        "set -e
        farwalk pack portals portals-1.in --compact --c-array image -o image.c
        riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -std=c99 -Os {STRICT} -ffreestanding \
            -nostdlib -I . -I {library:?} -I {example:?} \
            -Wl,--gc-sections,--fatal-warnings,--no-warn-rwx-segments \
            {programs:?}/{{parts,risc_v}}.c {example:?}/string.c image.c -L {library:?} -lfarwalk -lgcc
        qemu-riscv32 a.out"
    ));
    assert_eq!(printed.output().lines().count(), PARTS);
}
