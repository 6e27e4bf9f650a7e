//! Flash, stack and instructions, which are the same on every run. That a program links at all
//! proves that it cannot panic.

use farwalk_core::Kind;
use farwalk_tests::qemu::MICROBIT;
use farwalk_tests::{WORKLOADS, instructions, stack};

#[test]
#[ignore = "needs the Cortex-M targets"]
fn each_program_keeps_to_its_flash() {
    for (firmware, budget) in [
        (MICROBIT.build("server"), 32 << 10),
        (MICROBIT.build("text"), 32 << 10),
        (MICROBIT.build("minimal"), 6 << 10),
    ] {
        assert!(firmware.flash_bytes() <= budget, "{} bytes", firmware.flash_bytes());
    }
}

#[test]
#[ignore = "needs QEMU"]
fn each_program_keeps_to_2_kib_of_stack() {
    for program in ["server", "text", "minimal"] {
        let bytes = stack::deepest(MICROBIT, program);
        assert!(bytes <= 2 << 10, "{program}: {bytes} bytes");
    }
}

#[test]
#[ignore = "needs QEMU"]
fn queries_keep_to_their_instructions() {
    for (kind, shape) in WORKLOADS {
        let counts = instructions::of_a_query(kind, shape);
        match kind {
            Kind::Portals => assert!(counts.mean <= 1500, "{shape}: {}", counts.mean),
            Kind::Maze => assert!(counts.most <= 600, "{shape}: {}", counts.most),
        }
    }
}
