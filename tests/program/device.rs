//! `--device`, against a server in this process on a pseudo-terminal.

mod holding;
mod store;

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;

use farwalk_core::Kind;
use farwalk_core::wire::Service;
use farwalk_tests::line::Loopback;
use farwalk_tests::program::{Ran, Shell, run};
use farwalk_tests::{random, sample};
use rustix::fs::{self, Mode, OFlags};
use rustix::process;
use rustix::pty::{self, OpenptFlags};

/// The device's end of a new pseudo-terminal, and the name of the host's. Unlike those of
/// `serialport`, it is not inherited by children, so dropping it hangs up.
fn terminal() -> (File, String) {
    let device =
        pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::grantpt(&device).and_then(|()| pty::unlockpt(&device)).unwrap();
    let name = pty::ptsname(&device, []).unwrap().into_string().unwrap();
    (device.into(), name)
}

/// A port with a device on it, which vanishes after this many replies.
fn port(arena_len: usize, lifetime: usize) -> String {
    port_to(lifetime, move || Loopback::new(arena_len))
}

/// The same, with the device at the end of any line.
fn port_to(mut lifetime: usize, line: impl FnOnce() -> Loopback + Send + 'static) -> String {
    let (mut device, name) = terminal();
    // With no host on the line, reads would fail.
    let host = fs::open(&name, OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty()).unwrap();
    thread::spawn(move || {
        let (_host, mut line, mut bytes) = (host, line(), [0; 256]);
        while let Ok(len) = device.read(&mut bytes) {
            let reply = (line.server)(&bytes[..len]);
            let Some(left) = lifetime.checked_sub(usize::from(!reply.is_empty())) else { return };
            device.write_all(&reply).unwrap();
            lifetime = left;
        }
    });
    name
}

fn on(port: &str, arguments: &str, input: &str) -> Ran {
    run(&format!("{arguments} --device {port}"), input)
}

#[test]
fn a_device_prints_what_a_local_run_does_and_keeps_the_map() {
    let port = port(4096, usize::MAX);
    assert!(on(&port, "query", "1\n").message().contains("the device holds no map; "));
    for mut rng in random::seeds(0..30) {
        let map = random::map(&mut rng, 200);
        let case = random::queries(&mut rng, map, 500);
        let arguments = match case.map.kind {
            Kind::Portals => "portals --baud 9600".to_owned(),
            Kind::Maze => format!("maze --start {}", case.map.start),
        };
        assert_eq!(on(&port, &arguments, &case.text()).output(), case.output());
        assert_eq!(on(&port, "query", &case.bare_queries()).output(), case.output());
    }
    let (text, _) = sample("maze-1");
    for faulty in [text.replace("2 5 2", "2 5 9"), text.replace("\n6", "\nx"), text + "7"] {
        assert_eq!(on(&port, "maze", &faulty), run("maze", &faulty));
    }
    let judge = format!("farwalk maze maze-1.in --expect maze-1.out --device {port}");
    assert_eq!(Shell::default().run(&judge).output(), "all answers are right: 6 of 6\n");
}

#[test]
fn every_question_gets_the_answers_of_a_local_run() {
    let port = port(4096, usize::MAX);
    for mut rng in random::seeds(0..8) {
        let mut case = random::case(&mut rng, 200, 30);
        case.map.start = 1;
        let (kind, places) = (case.map.kind, case.map.places());
        let [visits, until] =
            [format!("--visits 1-{}", places.div_ceil(2)), format!("--until {places}")];
        for question in [&visits, &until, "--fate", "--trail 1", "--trail 300"] {
            let right = run(&format!("{kind} {question}"), case.text()).output();
            assert_eq!(on(&port, &format!("{kind} {question}"), &case.text()).output(), right);
            let query = format!("query {question}");
            assert_eq!(on(&port, &query, &case.bare_queries()).output(), right);
        }
        let (outside, text) = (format!("{kind} --until 1-4294967295"), case.text());
        assert_eq!(on(&port, &outside, &text).message(), run(&outside, &text).message());
    }
}

#[test]
fn a_question_that_a_device_cannot_answer_is_refused_with_the_reason() {
    let message = |tally_len: Option<usize>| {
        let port = port_to(usize::MAX, move || {
            let mut service = Service::new(vec![0; 99].leak());
            tally_len.inspect(|&len| service.offer_questions(Some(vec![0; len].leak())));
            Loopback::to(service)
        });
        on(&port, "maze --visits 1", &sample("maze-1").0).message().to_owned()
    };
    assert!(message(None).contains("this firmware offers no visits, arrivals or fates"));
    assert!(message(Some(2)).ends_with(" bytes, but the device has only 8 to spare"));
}

#[test]
fn a_trail_needs_the_fate_only_if_it_passes_the_last_step() {
    let port = port_to(usize::MAX, || Loopback::to(Service::new(vec![0; 99].leak())));
    for len in [1, 4, 256, 257, 600] {
        let text = format!("2 1\n1 1\n2\n1\n1 0 {}\n", u64::MAX - (len - 1));
        let to_the_last_step = format!("portals --trail {len}");
        assert_eq!(on(&port, &to_the_last_step, &text), run(&to_the_last_step, &text));
        let refused = on(&port, &format!("portals --trail {}", len + 1), &text);
        assert!(refused.message().contains(": a trail past step 2^64 - 1 needs"), "{refused:?}");
        assert!(refused.message().ends_with("it needs `Service::offer_questions` for this"));
    }
}

#[test]
fn a_terminal_shows_the_progress_and_is_left_clean() {
    let (port, (mut screen, terminal)) = (port(4096, usize::MAX), terminal());
    let ran = Shell::default().run(&format!("farwalk maze maze-1.in --device {port} 2>{terminal}"));
    assert_eq!(ran.output(), sample("maze-1").1);
    let mut shown = Vec::new();
    screen.read_to_end(&mut shown).expect_err("a terminal ends by hanging up");
    let shown = String::from_utf8(shown).unwrap();
    let lines: Vec<_> = shown.split("\r\x1b[K").collect();
    assert!(lines.contains(&"loading   [###########                   ]  38%"), "{lines:?}");
    assert!(lines.contains(&"building  [##############################] 100%"), "{lines:?}");
    assert!(lines.ends_with(&["answering [##############################] 100%", ""]), "{lines:?}");
}

#[test]
fn a_map_that_will_not_fit_is_refused_with_both_sizes() {
    let port = port(30, 2);
    assert_eq!(
        on(&port, "maze", &sample("maze-1").0).message(),
        format!("{port}: this map needs 124 bytes of arena, but there are only 120"),
    );
}

#[test]
fn a_port_that_vanishes_at_any_point_is_a_message_after_right_answers() {
    let case = random::case(&mut fastrand::Rng::with_seed(1), 60, 2000);
    for lifetime in [0, 1, 2, 3, 10, 90] {
        let port = port(4096, lifetime);
        let ran = on(&port, &case.map.kind.to_string(), &case.text());
        assert!(ran.message().starts_with(&format!("{port}: the connection was lost")), "{ran:?}");
        assert!(case.output().starts_with(&ran.stdout));
    }
}

#[test]
fn a_missing_busy_or_silent_port_gets_advice() {
    let message = |port: &str| on(port, "maze", &sample("maze-1").0).message().to_owned();
    assert!(message("/no/such/port").contains("check the name and the cable"));
    assert!(message("/dev/null").contains("check that it is a serial port"));

    let (_device, port) = terminal();
    assert!(message(&port).ends_with("runs the farwalk server at 115200 baud, or reset it"));
    let _other_program = serialport::new(&port, 9600).open().unwrap();
    assert!(message(&port).ends_with("close the other program that has it open"));
}

/// Plays another program that has the port open, and takes the first `THEFTS` replies just after
/// `farwalk` has polled for them. `VMIN` is that program's setting: with 0, an empty read is no error.
const THIEF: &str = r#"
    #include <stdlib.h>
    #include <sys/syscall.h>
    #include <termios.h>
    #include <unistd.h>

    ssize_t read(int port, void *buffer, size_t len) {
        static int thefts;
        struct termios settings;
        char stolen[4096];
        if (tcgetattr(port, &settings) == 0 && thefts++ < atoi(getenv("THEFTS"))) {
            settings.c_cc[VMIN] = atoi(getenv("VMIN"));
            tcsetattr(port, TCSANOW, &settings);
            syscall(SYS_read, port, stolen, sizeof stolen);
        }
        return syscall(SYS_read, port, buffer, len);
    }"#;

#[test]
fn a_port_that_another_program_reads_is_given_up_and_never_hangs() {
    let shell = Shell::default();
    shell.preload("thief", THIEF);
    let ask = |settings: &str| {
        let port = port(4096, usize::MAX);
        let maze = format!("timeout 120 farwalk maze maze-1.in --device {port}");
        shell.run(&format!("{settings} LD_PRELOAD=./thief.so {maze}"))
    };
    assert_eq!(ask("THEFTS=1 VMIN=0").output(), sample("maze-1").1);
    assert_eq!(ask("THEFTS=1 VMIN=1").output(), sample("maze-1").1);
    let ran = ask("THEFTS=9999 VMIN=1");
    assert!(ran.message().contains("12 attempts; does another program have the port open?"));
}

#[test]
fn a_port_is_locked_while_a_client_lives_and_free_after_ctrl_c() {
    const NOBODY: u32 = 65_534;
    let (port, shell) = (port(4096, usize::MAX), Shell::default());
    // Root gets past a terminal's own lock, so the clients are another user, with their own copy.
    shell
        .run(&format!("cp \"$(type -p farwalk)\" . && chmod 755 . farwalk && chmod 666 {port}"))
        .output();
    let client = |command| {
        let mut client = Command::new(shell.path("farwalk"));
        if process::geteuid().is_root() {
            client.uid(NOBODY).gid(NOBODY);
        }
        client.args([command, "--device", &port]);
        client
    };
    let (text, answers) = sample("maze-1");
    assert_eq!(Ran::of(&mut client("maze"), &text).output(), answers);

    let mut first = client("query").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    first.stdin.as_mut().unwrap().write_all(b"6\n").unwrap();
    first.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
    let second = Ran::of(&mut client("query"), "6\n");
    assert!(second.message().ends_with("close the other program that has it open"));

    // Like Ctrl-C this runs no destructor, and unlike it, it cannot be ignored by inheritance.
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(Ran::of(&mut client("query"), "6\n").output(), "3\n");
}
