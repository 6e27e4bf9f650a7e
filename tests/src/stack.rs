//! How deep the firmware's stack gets, on a workout of every path that goes deep.

#![cfg(unix)]

use farwalk_core::wire::IfFull;

use crate::line::Packed;
use crate::program::Shell;
use crate::qemu::{Board, Firmware};
use crate::{Case, random};

/// The most bytes of stack that a program of `src/bin` uses, with an image of each kind and format.
pub fn deepest(board: Board, program: &str) -> u32 {
    let (firmware, shell) = (board.build(program), Shell::default());
    let name = program.split(' ').next().unwrap();
    let reads_image = name.ends_with("server") || name == "lookup";
    let images = images();
    let depths = images[..if reads_image { 4 } else { 1 }].iter().map(|image| {
        shell.write("image", &image.bytes);
        if name.ends_with("server") {
            of_server(firmware.clone(), &shell, image)
        } else {
            of_console(firmware.clone(), &shell, name == "text")
        }
    });
    depths.max().unwrap()
}

fn images() -> Vec<Packed> {
    let rng = &mut fastrand::Rng::with_seed(0);
    let maps = [random::portals(rng, 150), random::maze(rng, 150)];
    let cases = maps.map(|map| random::queries(rng, map, 40));
    cases
        .iter()
        .flat_map(|case| [false, true].map(|compact| Packed::of(case.clone(), compact)))
        .collect()
}

fn cases() -> impl Iterator<Item = Case> {
    random::seeds(0..8).map(|mut rng| random::case(&mut rng, 150, 40))
}

/// It is asked for all that it says it can do.
fn of_server(firmware: Firmware, shell: &Shell, image: &Packed) -> u32 {
    let (mut qemu, mut client) = firmware.connect(Some(&shell.path("image")));
    image.assert_served_by(&mut client);
    if client.status().unwrap().unwrap().space.is_some() {
        for image in images() {
            client.store(image.bytes.iter().copied(), IfFull::Refuse).unwrap();
            image.assert_served_by(&mut client);
        }
    }
    if client.greet().unwrap().arena_bytes > 0 {
        for case in cases() {
            assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
        }
    }
    qemu.stack_bytes()
}

fn of_console(firmware: Firmware, shell: &Shell, takes_text: bool) -> u32 {
    let mut qemu = firmware.boot_console(Some(&shell.path("image")));
    if takes_text {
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
