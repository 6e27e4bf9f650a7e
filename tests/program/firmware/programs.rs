//! The programs that speak plain text.

use farwalk_core::Kind;
use farwalk_tests::line::Packed;
use farwalk_tests::program::Shell;
use farwalk_tests::qemu::{BOARDS, Board, EMCRAFT, MICROBIT, MPS2};
use farwalk_tests::simulate::{self, Rotors, Traveller, Walk};
use farwalk_tests::{Case, Map, SAMPLES, path, random, sample};

#[test]
#[ignore = "needs QEMU"]
fn the_text_program_solves_input_after_input_and_names_faults() {
    for board in BOARDS {
        let mut qemu = board.build("text").boot_console(None);
        let samples = SAMPLES.map(|(kind, name)| Case::parse(kind, &sample(name).0));
        let others = random::seeds(0..10).map(|mut rng| random::case(&mut rng, 100, 20));
        let endings = ["\n", "\r", "\r\n"].into_iter().cycle();
        for (case, ending) in samples.into_iter().chain(others).zip(endings) {
            qemu.send(&format!("{}\n{}", case.map.kind, case.text()).replace('\n', ending));
            let answers: String = case.trips.iter().map(|_| qemu.read_line()).collect();
            assert_eq!(answers, case.output());
            qemu.send(&"maze\n2 1\n1 3\n1 1\n5\n".replace('\n', ending));
            let message = "farwalk: line 2: room 1 leads to room 3, but there are only 2 rooms\n";
            assert_eq!(qemu.read_line(), message);
        }
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_minimal_program_answers_from_the_image_that_its_build_script_packs() {
    let text = std::fs::read_to_string(path("firmware-example/maze.txt")).unwrap();
    let map = Map::parse(Kind::Maze, text.split_once('\n').unwrap().1);
    let right = Walk::of_maze(&map).after(u64::MAX);
    for board in BOARDS {
        assert_eq!(board.build("minimal").boot_console(None).read_line(), format!("{right}\n"));
    }
}

#[test]
#[ignore = "needs QEMU"]
fn lookup_verifies_the_image_in_its_region_and_answers() {
    let shell = Shell::default();
    let line_for = |board: Board, program: &str, image: &[u8]| {
        shell.write("image", image);
        board.build(program).boot_console(Some(&shell.path("image"))).read_line()
    };
    for (kind, name) in SAMPLES {
        let case = Case::parse(kind, &sample(name).0);
        let walk = match kind {
            Kind::Portals => Walk::of_portals(&case.map, 1, 0),
            Kind::Maze => Walk::of_maze(&case.map),
        };
        for (board, program, is_compact) in [
            (MICROBIT, "lookup", false),
            (MICROBIT, "lookup --features compact", true),
            (EMCRAFT, "lookup", true),
        ] {
            let mut image = Packed::of(case.clone(), is_compact).bytes;
            assert_eq!(line_for(board, program, &image), format!("{}\n", walk.after(u64::MAX)));
            *image.last_mut().unwrap() ^= 1;
            assert_eq!(line_for(board, program, &image), "no sound image\n");
        }
    }
}

#[test]
#[ignore = "needs the Cortex-M targets"]
fn only_firmware_that_asks_links_the_tally() {
    for program in ["schedule", "server", "load-server", "image-server", "text", "lookup"] {
        let asks = ["schedule", "server"].contains(&program);
        assert_eq!(MICROBIT.build(program).has_code_from("tally.rs"), asks, "{program}");
    }
}

#[test]
#[ignore = "needs QEMU"]
fn builds_in_steps_keep_the_watchdog_fed_and_one_in_one_piece_does_not() {
    let firmware = MPS2.build("watchdog");
    // Its holder of 3 MiB is a static.
    assert!(firmware.flash_bytes() < 32 << 10);

    let exits =
        |room: u32| [room - 1, room + 1].into_iter().filter(|to| (1..=100_000).contains(to));
    let maze = Map::maze((1..=100_000).map(|room| exits(room).collect()).collect());
    let targets: Vec<u32> = (0..100_000).map(|slot| slot * 7919 % 99_991 % 25_000 + 1).collect();
    let portals = Map::portals(targets.chunks(4).map(Vec::from).collect());
    let room = simulate::places(&maze, Rotors::new(&maze)).nth(1_000_000).unwrap();
    let city = simulate::places(&portals, Traveller::new(&portals, 1, 0)).nth(1_000_000).unwrap();

    let mut in_steps = firmware.clone().boot_console(None);
    in_steps.send("s");
    assert_eq!(in_steps.read_line(), format!("room {room}\n"));
    assert_eq!(in_steps.read_line(), format!("city {city}\n"));

    let mut in_one_piece = firmware.boot_console(None);
    in_one_piece.send("o");
    assert_eq!(in_one_piece.read_line(), "the watchdog fired\n");
}
