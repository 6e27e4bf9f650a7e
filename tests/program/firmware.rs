//! The firmware on both boards, under QEMU.

use std::io;
use std::time::{Duration, Instant};

use farwalk_core::wire::{Client, ClientError, Link, Refusal};
use farwalk_core::{ImageError, Kind};
use farwalk_tests::line::Faulty;
use farwalk_tests::program::{Shell, run};
use farwalk_tests::qemu::{Board, MICROBIT, MPS2};
use farwalk_tests::{Case, Map, SAMPLES, path, random, sample};
use serialport::SerialPort;

/// A link whose attempts are short, so that a lost frame costs little time.
struct Hasty(Box<dyn SerialPort>, Instant);

impl Hasty {
    /// Waits out QEMU's first reply, which can take a second.
    fn open(port: &str) -> Self {
        let mut link = Self(serialport::new(port, 115_200).open().unwrap(), Instant::now());
        assert!((0..50).any(|nonce| Client::new(&mut link, 115_200, nonce << 8).greet().is_ok()));
        link
    }
}

impl embedded_io::ErrorType for Hasty {
    type Error = io::Error;
}

impl embedded_io::Read for Hasty {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.0.set_timeout(left)?;
        self.0.read(buffer)
    }
}

impl embedded_io::Write for Hasty {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.set_timeout(Duration::from_secs(10))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Link for Hasty {
    fn start_timer(&mut self, timeout: Duration) {
        self.1 = Instant::now() + timeout / 5;
    }
}

#[test]
#[ignore = "needs QEMU"]
fn both_boards_answer_the_samples_and_random_maps() {
    for board in [MICROBIT, MPS2] {
        let (_qemu, port) = board.build("server").boot(None);
        for (kind, name) in SAMPLES {
            let (text, answers) = sample(name);
            assert_eq!(run(&format!("{kind} --device {port}"), text).output(), answers);
        }
        let mut client = Client::new(Hasty::open(&port), 300, 1 << 20);
        for mut rng in random::seeds(0..40) {
            let map = random::map(&mut rng, 150);
            let case = random::queries(&mut rng, map, 60);
            assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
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
fn the_microbit_builds_250_slots_and_300_rooms() {
    assert_builds(MICROBIT, Kind::Portals, "--shape flat --size 250");
    assert_builds(MICROBIT, Kind::Maze, "--shape deep --size 300");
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
fn both_boards_answer_from_an_image_that_they_could_not_build() {
    for (board, kind, options) in [
        (MPS2, Kind::Maze, "--shape worst"),
        (MPS2, Kind::Portals, "--shape ladder"),
        (MICROBIT, Kind::Maze, "--shape worst --size 10000"),
    ] {
        let shell = Shell::default();
        let on_the_host = shell.run(&format!(
            "farwalk gen {kind} {options} --queries 2000 >text && tail -n 2000 text >queries &&
             farwalk pack {kind} text -o image && farwalk {kind} text"
        ));
        let (mut qemu, port) = board.build("server").boot(Some(&shell.path("image")));
        let on_the_board = shell.run(&format!("farwalk query --device {port} queries"));
        assert_eq!(on_the_board.output(), on_the_host.output());
        assert!(qemu.is_arena_untouched());
    }
}

#[test]
#[ignore = "needs QEMU"]
fn a_missing_or_damaged_image_is_reported_and_loading_still_works() {
    let shell = Shell::default();
    let mut image = std::fs::read(path("tests/golden/maze-v1.image")).unwrap();
    image[44] ^= 1;
    shell.write("damaged", image);
    for board in [MICROBIT, MPS2] {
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
        let (mut qemu, port) = board.build("server").boot(None);
        let (mut line, mut answered) = (Faulty::new(Hasty::open(&port), 1, 6), 0);
        for mut rng in random::seeds(0..20) {
            let case = random::case(&mut rng, 100, 60);
            answered += u32::from(line.answers_or_fails_clearly(&case, rng.u32(..)));
        }
        assert!(line.faults >= 50 && answered >= 15, "{} {answered}", line.faults);

        let case = random::case(&mut fastrand::Rng::with_seed(0), 50, 1);
        let mut client = Client::new(line.link, 300, 0);
        let map = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        qemu.monitor("system_reset");
        let asked = case.ask(|queries, answers| client.answer(&map, queries, answers));
        assert!(matches!(asked, Err(ClientError::Refused(Refusal::NoSuchMap))));
        assert_eq!(client.greet().unwrap().image_error, Some(ImageError::Erased));
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_text_program_solves_input_after_input_and_names_faults() {
    for firmware in [MICROBIT.build("text"), MICROBIT.build_for_size("text"), MPS2.build("text")] {
        let mut qemu = firmware.boot_console(None);
        let samples = SAMPLES.map(|(kind, name)| Case::parse(kind, &sample(name).0));
        let others = random::seeds(0..10).map(|mut rng| random::case(&mut rng, 100, 20));
        for case in samples.into_iter().chain(others) {
            qemu.send(&format!("{}\n{}", case.map.kind, case.text()));
            let answers: String = case.trips.iter().map(|_| qemu.read_line()).collect();
            assert_eq!(answers, case.output());
            qemu.send("maze\r\n2 1\r\n1 3\r\n1 1\r\n5\r\n");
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
    for board in [MICROBIT, MPS2] {
        assert_eq!(board.build("minimal").boot_console(None).read_line(), format!("{right}\n"));
    }
}

#[test]
#[ignore = "needs QEMU"]
fn emulate_passes_on_the_streams_and_the_status_and_leaves_no_qemu() {
    let (shell, emulate) = (Shell::default(), path("firmware-example/emulate"));
    // `cat` ends only when every process that got descriptor 9 has, QEMU included.
    let emulate = |arguments: &str| {
        shell.run(&format!("set -o pipefail; {emulate:?} {arguments} 9>&1 | timeout 300 cat"))
    };
    assert_eq!(emulate("microbit maze <maze-1.in").output(), sample("maze-1").1);
    assert_eq!(emulate("mps2-an385 portals portals-2.in").output(), sample("portals-2").1);
    shell
        .run("farwalk pack maze maze-1.in -o 'an, image' && farwalk gen maze --size 999 >large")
        .output();
    assert_eq!(emulate("--image 'an, image' microbit query <<<6").output(), "3\n");
    assert!(emulate("microbit maze large").message().ends_with("but there are only 13312"));
    assert_eq!(emulate("microbit maze --trail 2").status, Some(2));
    assert_eq!(emulate("uno maze").status, Some(2));
}
