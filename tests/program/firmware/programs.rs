//! The programs that speak plain text.

use farwalk_core::Kind;
use farwalk_tests::qemu::BOARDS;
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
    let right = farwalk_tests::simulate::Walk::of_maze(&map).after(u64::MAX);
    for board in BOARDS {
        assert_eq!(board.build("minimal").boot_console(None).read_line(), format!("{right}\n"));
    }
}
