//! The frame server, driven from C.

use std::fs::File;
use std::process::Stdio;

use farwalk_core::Kind;
use farwalk_tests::line::Packed;
use farwalk_tests::program::{Ran, Shell, run};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, path, random};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};

use crate::tools::{golden_frames, program};

#[test]
fn it_answers_the_frames_of_the_first_release_byte_for_byte() {
    let shell = Shell::default();
    shell.write("requests", golden_frames('>'));
    let requests = File::open(shell.path("requests")).unwrap();
    let served = program("serve").arg("loads").stdin(requests).output().unwrap();
    assert!(served.status.success() && !served.stdout.is_empty(), "{served:?}");
    assert_eq!(served.stdout, golden_frames('<'));
}

/// Runs `serve.c` on a pseudo-terminal while `client` uses that, and gives what it reported.
fn serving(arguments: &[&str], client: impl FnOnce(&dyn Fn(&str, &str) -> Ran)) -> String {
    let device =
        pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::grantpt(&device).and_then(|()| pty::unlockpt(&device)).unwrap();
    let port = pty::ptsname(&device, []).unwrap().into_string().unwrap();
    // The server's input ends when this is dropped, also by a failed assertion.
    let line = rustix::fs::open(&port, OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty()).unwrap();

    let mut serve = program("serve");
    serve.args(arguments).stdin(device.try_clone().unwrap()).stdout(device);
    let server = serve.stderr(Stdio::piped()).spawn().unwrap();
    client(&|arguments, input| run(&format!("{arguments} --device {port}"), input));
    drop(line);
    let ended = Ran::from(server.wait_with_output().unwrap());
    assert_eq!(ended.status, Some(0), "{}", ended.stderr);
    ended.stderr
}

/// What `serve.c` reports of a map.
fn report(map: &Map) -> String {
    let walk = match map.kind {
        Kind::Portals => Walk::of_portals(map, 1, 0),
        Kind::Maze => Walk::of_maze(map),
    };
    format!("ends in {}\n", walk.after(u64::MAX))
}

#[test]
fn farwalk_loads_maps_into_it_and_the_firmware_uses_them_too() {
    let cases: Vec<_> = random::seeds(0..8).map(|mut rng| random::case(&mut rng, 20, 50)).collect();
    let reported = serving(&["loads"], |farwalk| {
        for case in &cases {
            assert_eq!(farwalk(&case.map.kind.to_string(), &case.text()).output(), case.output());
        }
    });
    let reports: Vec<String> = cases.iter().map(|case| report(&case.map)).collect();
    assert_eq!(reported, reports.join("no map\n"));
}

#[test]
fn each_flavour_serves_both_formats_and_only_one_takes_a_load() {
    let shell = Shell::default();
    let flavours = itertools::iproduct!(["loads", "image", "flash"], [false, true]);
    for ((flavour, is_compact), mut rng) in flavours.zip(random::seeds(0..6)) {
        let Packed { case, bytes, .. } = Packed::of(random::case(&mut rng, 100, 50), is_compact);
        shell.write("image", bytes);
        let reported = serving(&[flavour, shell.path("image").to_str().unwrap()], |farwalk| {
            assert_eq!(farwalk("query", &case.bare_queries()).output(), case.output());
            let store = format!("store {}", path("tests/golden/maze-v1.image").display());
            assert!(farwalk(&store, "").message().contains("cannot store images"));
            assert_eq!(farwalk("maze", "1 1  1 1  5\n").stdout == "1\n", flavour == "loads");
        });
        let loaded = if flavour == "loads" { "ends in 1\n" } else { "" };
        assert_eq!(reported, report(&case.map) + loaded);
    }
}

#[test]
fn farwalk_stores_images_in_it_unless_the_firmware_refuses_them() {
    let shell = Shell::default();
    let cases = random::seeds(0..20).map(|mut rng| random::case(&mut rng, 30, 20));
    let mazes: Vec<_> = cases.filter(|case| case.map.kind == Kind::Maze).take(3).collect();
    let unwanted = format!("store {}", path("tests/golden/portals-v1.image").display());
    let reported = serving(&["store"], |farwalk| {
        for (case, is_compact) in mazes.iter().zip([false, true, false]) {
            shell.write("image", Packed::of(case.clone(), is_compact).bytes);
            let stored = farwalk(&format!("store {}", shell.path("image").display()), "");
            assert_eq!(stored.status, Some(0), "{stored:?}");
            assert!(farwalk(&unwanted, "").message().contains("does not accept"));
            assert_eq!(farwalk("query", &case.bare_queries()).output(), case.output());
        }
    });
    assert_eq!(reported, mazes.iter().map(|case| report(&case.map)).collect::<String>());
}

#[test]
fn it_answers_every_question_as_the_host_does_if_it_offers_them() {
    let (image, steps) = (path("tests/golden/maze-v2.image"), "0\n7\n1000000000000\n");
    let image = image.to_str().unwrap();
    for flavour in ["loads", "flash", "image"] {
        serving(&[flavour, image], |farwalk| {
            for question in ["--visits 2,3", "--until 4", "--fate", "--trail 3"] {
                let asked = farwalk(&format!("query {question}"), steps);
                // Any device gives places, and so trails.
                if flavour == "image" && question != "--trail 3" {
                    assert!(asked.message().contains("firmware"), "{asked:?}");
                } else {
                    let by_the_host = run(&format!("query {image} {question}"), steps);
                    assert_eq!(asked.output(), by_the_host.output());
                }
            }
        });
    }
}
