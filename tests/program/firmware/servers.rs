//! The servers: loading maps, and answering from images.

use farwalk_core::wire::{Client, ClientError, Refusal};
use farwalk_core::{ImageError, Kind};
use farwalk_tests::line::{Faulty, Packed, ask_every_question};
use farwalk_tests::program::{Shell, run};
use farwalk_tests::qemu::{BOARDS, Board, MICROBIT, MPS2};
use farwalk_tests::{SAMPLES, path, random, sample};

#[test]
#[ignore = "needs QEMU"]
fn every_board_answers_the_samples_and_every_question_of_random_maps() {
    for board in BOARDS {
        let (_qemu, port) = board.build("server").boot(None);
        for (kind, name) in SAMPLES {
            let (text, answers) = sample(name);
            assert_eq!(run(&format!("{kind} --device {port}"), text).output(), answers);
        }
        let (_qemu, mut client) = board.build("server").connect(None);
        for mut rng in random::seeds(0..20) {
            let map = random::map(&mut rng, 150);
            let case = random::queries(&mut rng, map, 60);
            assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
            let map = client.greet().unwrap().map.unwrap();
            ask_every_question(&mut client, &map, &case, &mut rng).unwrap();
        }
    }
}

/// Boots `board`, and compares its answers to a generated input with the host's.
fn assert_builds(board: Board, kind: Kind, options: &str) {
    let (_qemu, port) = board.build("server").boot(None);
    let text = run(&format!("gen {kind} {options} --queries 500"), "").output();
    let answers = run(&format!("{kind} --device {port}"), &text).output();
    assert_eq!(answers, run(&kind.to_string(), &text).output());
}

#[test]
#[ignore = "needs QEMU"]
fn the_microbit_builds_369_slots_and_476_rooms() {
    assert_builds(MICROBIT, Kind::Portals, "--shape flat --size 369");
    assert_builds(MICROBIT, Kind::Maze, "--shape deep --size 476");
}

#[test]
#[ignore = "needs QEMU"]
fn the_mps2_builds_a_contest_size_portal_map() {
    // With period 1 throughout, it has the most cities and so needs the largest arena.
    assert_builds(MPS2, Kind::Portals, "--shape flat");
}

#[test]
#[ignore = "needs QEMU"]
fn the_mps2_builds_100_000_rooms() {
    assert_builds(MPS2, Kind::Maze, "--shape line --size 100000");
}

#[test]
#[ignore = "needs QEMU"]
fn the_boards_answer_from_images_that_they_could_not_build() {
    for (board, kind, options, format) in [
        (MPS2, Kind::Maze, "--shape worst", ""),
        (MPS2, Kind::Portals, "--shape ladder", "--compact"),
        (MICROBIT, Kind::Maze, "--shape worst --size 10000", ""),
    ] {
        let shell = Shell::default();
        let on_the_host = pack_with_queries(&shell, kind, options, format);
        let (mut qemu, port) = board.build("server").boot(Some(&shell.path("image")));
        let on_the_board = shell.run(&format!("farwalk query --device {port} queries"));
        assert_eq!(on_the_board.output(), on_the_host);
        assert!(qemu.is_arena_untouched());
    }
}

/// Leaves the files `image` and `queries` of a generated input, and gives the host's answers.
pub fn pack_with_queries(shell: &Shell, kind: Kind, options: &str, format: &str) -> String {
    let script = format!(
        "farwalk gen {kind} {options} --queries 2000 >text && tail -n 2000 text >queries &&
         farwalk pack {kind} text {format} -o image && farwalk {kind} text"
    );
    shell.run(&script).output()
}

#[test]
#[ignore = "needs QEMU"]
fn every_server_takes_both_formats() {
    let smaller = [(MICROBIT, "load-server"), (MICROBIT, "image-server")];
    let servers = BOARDS.map(|board| (board, "server")).into_iter().chain(smaller);
    for ((board, program), mut rng) in servers.zip(random::seeds(0..5)) {
        for is_compact in [false, true] {
            let (shell, image) =
                (Shell::default(), Packed::of(random::case(&mut rng, 300, 40), is_compact));
            shell.write("image", &image.bytes);
            let (_qemu, mut client) = board.build(program).connect(Some(&shell.path("image")));
            image.assert_served_by(&mut client);
            let map = client.greet().unwrap().map.unwrap();
            match ask_every_question(&mut client, &map, &image.case, &mut rng) {
                Err(ClientError::NotOffered) if program != "server" => {}
                outcome => outcome.unwrap(),
            }
        }
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_image_server_links_no_builder_and_refuses_a_load() {
    assert!(MICROBIT.build("load-server").has_code_from("passes.rs"));
    assert!(!MICROBIT.build("image-server").has_code_from("passes.rs"));
    let (_qemu, port) = MICROBIT.build("image-server").boot(None);
    assert_eq!(run(&format!("maze --device {port}"), sample("maze-1").0).status, Some(1));
}

#[test]
#[ignore = "needs QEMU"]
fn a_missing_or_damaged_image_is_reported_and_loading_still_works() {
    let shell = Shell::default();
    let mut image = std::fs::read(path("tests/golden/maze-v1.image")).unwrap();
    image[44] ^= 1;
    shell.write("damaged", image);
    for board in BOARDS {
        for (image, why) in
            [(None, "only erased memory"), (Some(shell.path("damaged")), "is damaged")]
        {
            let (_qemu, port) = board.build("server").boot(image.as_deref());
            assert!(run(&format!("query --device {port}"), "1\n").message().contains(why));
            let (text, answers) = sample("maze-1");
            assert_eq!(run(&format!("maze --device {port}"), text).output(), answers);
        }
    }
}

#[test]
#[ignore = "needs QEMU"]
fn a_faulty_line_and_a_reset_give_no_wrong_answer() {
    for board in [MICROBIT, MPS2] {
        let (mut qemu, client) = board.build("server").connect(None);
        let (mut line, mut answered) = (Faulty::new(client.into_link(), 1, 6), 0);
        for mut rng in random::seeds(0..12) {
            let case = random::case(&mut rng, 100, 60);
            answered += u32::from(line.answers_or_fails_clearly(&case, &mut rng));
        }
        assert!(line.faults >= 50 && answered >= 9, "{} {answered}", line.faults);

        let case = random::case(&mut fastrand::Rng::with_seed(0), 50, 1);
        let mut client = Client::new(line.link, 300, 0);
        let map = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        qemu.monitor("system_reset");
        let asked = case.ask(|queries, answers| client.answer(&map, queries, answers));
        assert!(matches!(asked, Err(ClientError::Refused(Refusal::NoSuchMap))));
        assert_eq!(client.greet().unwrap().image_error, Some(ImageError::Erased));
    }
}
