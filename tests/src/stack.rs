//! How deep the firmware's stack gets, on a workout of every path that goes deep.

use crate::program::{Shell, run};
use crate::qemu::Board;
use crate::random;

/// The most bytes of stack that a program of `src/bin` uses.
pub fn deepest(board: Board, program: &str) -> usize {
    let firmware = board.build(program);
    let cases = || random::seeds(0..8).map(|mut rng| random::case(&mut rng, 150, 40));
    if program == "server" {
        let shell = Shell::default();
        shell.run("farwalk pack portals portals-1.in -o image").output();
        let (mut qemu, port) = firmware.boot(Some(&shell.path("image")));
        assert_eq!(run(&format!("query --device {port}"), "2 4 3").output(), "2\n");
        for case in cases() {
            let arguments = format!("{} --device {port}", case.map.kind);
            assert_eq!(run(&arguments, case.text()).output(), case.output());
        }
        return qemu.stack_bytes();
    }

    let mut qemu = firmware.boot_console(None);
    if program == "text" {
        for case in cases() {
            qemu.send(&format!("{}\n{}", case.map.kind, case.text()));
            let answers: String = case.trips.iter().map(|_| qemu.read_line()).collect();
            assert_eq!(answers, case.output());
        }
        for faulty in ["maze\n2 1 1 2 1 2 ", "portals\n2 1 2 3 ", "portals\n1 1 1 1 2 "] {
            qemu.send(faulty);
            assert!(qemu.read_line().starts_with("farwalk: line 1: "));
        }
        qemu.send("maze\n1 1 1 1 \u{7f}é\u{202e} ");
    }
    qemu.read_line();
    qemu.leave_console();
    qemu.stack_bytes()
}
