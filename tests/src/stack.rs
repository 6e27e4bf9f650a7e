//! How deep the firmware's stack gets, on a workout of every path that goes deep.

#![cfg(unix)]

use farwalk_core::IfFull;
use farwalk_core::wire::{Client, ClientError, Refusal};

use crate::line::{Packed, ask_every_question};
use crate::program::Shell;
use crate::qemu::{Board, Firmware, Hasty};
use crate::{Case, random};

/// The most bytes of stack that a program of `src/bin` uses, with an image of each kind and format.
pub fn deepest(board: Board, program: &str) -> u32 {
    let (firmware, shell) = (board.build(program), Shell::default());
    let name = program.split(' ').next().unwrap();
    let serves = name.ends_with("server") || name == "schedule";
    let reads_image = serves || name == "lookup";
    let images = images();
    let depths = images[..if reads_image { 4 } else { 1 }].iter().map(|image| {
        shell.write("image", &image.bytes);
        if serves {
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
    ask(&mut client, &image.case);
    if client.status().unwrap().space.is_some() {
        for image in images() {
            match client.store(image.bytes.iter().copied(), IfFull::Refuse) {
                Err(ClientError::Refused(Refusal::Unwanted)) => continue,
                stored => assert_eq!(stored.unwrap().id, image.id),
            }
            ask(&mut client, &image.case);
        }
    }
    if client.greet().unwrap().arena_bytes > 0 {
        for case in cases() {
            client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
            ask(&mut client, &case);
        }
    }
    qemu.stack_bytes()
}

fn ask(client: &mut Client<Hasty>, case: &Case) {
    let map = client.greet().unwrap().map.unwrap();
    let places = case.ask(|queries, places| client.answer(&map, queries, places));
    assert_eq!(places.unwrap(), case.simulated());
    if client.offer().is_ok() {
        ask_every_question(client, &map, case, &mut fastrand::Rng::with_seed(0)).unwrap();
    }
}

fn of_console(firmware: Firmware, shell: &Shell, takes_text: bool) -> u32 {
    let mut qemu = firmware.boot_console(Some(&shell.path("image")));
    if takes_text {
        for case in cases() {
            qemu.send(&format!("{}\n{}", case.map.kind, case.text()));
            let answers: String = case.trips.iter().map(|_| qemu.read_line()).collect();
            assert_eq!(answers, case.output());
        }
        for faulty in
            ["maze\n2 1\n1 2\n1 2\n", "portals\n2 1\n2 3\n", "portals\n1 1\n1\n1\n2 0 0\n"]
        {
            qemu.send(faulty);
            assert!(qemu.read_line().starts_with("farwalk: line "));
        }
        qemu.send("maze\n1 1\n1 1\n\u{7f}é\u{202e}\n");
    }
    qemu.read_line();
    qemu.leave_console();
    qemu.stack_bytes()
}
