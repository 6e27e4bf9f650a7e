//! The machine fails, or an input never ends. `timeout` only keeps a hang from stalling the run.

use farwalk_tests::program::Shell;

const PRINTING: [&str; 15] = [
    "maze text",
    "maze text --trail 99999999999",
    "query image queries",
    "query image queries --fate",
    "snapshot image --after 9 --exits",
    "info maze text",
    "snapshot text --after 9",
    "draw maze maze-1.in",
    "check maze text",
    "pack maze text -o -",
    "gen maze --size 9 --queries 99999999999",
    "maze maze-1.in --expect maze-1.out",
    "completions bash",
    "maze --help",
    "--version",
];

fn with_large_files() -> Shell {
    let shell = Shell::default();
    let made = shell.run(
        "farwalk gen maze --size 200000 >text && farwalk pack maze text -o image &&
         tail -n 200000 text >queries",
    );
    made.output();
    shell
}

#[test]
fn a_full_disk_is_a_message() {
    let shell = with_large_files();
    for arguments in PRINTING {
        let ran = shell.run(&format!("timeout 60 farwalk {arguments} >/dev/full"));
        assert!(ran.message().starts_with("cannot write the output: No space left"), "{arguments}");
    }
}

#[test]
fn so_is_an_output_that_is_open_only_for_reading() {
    let shell = with_large_files();
    for arguments in PRINTING {
        let ran = shell.run(&format!("timeout 60 farwalk {arguments} 1</dev/null"));
        assert!(ran.message().starts_with("cannot write the output: Bad file"), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let shell = with_large_files();
    for arguments in PRINTING {
        let ran = shell.run(&format!("set -o pipefail; timeout 60 farwalk {arguments} | true"));
        assert_eq!(ran.output(), "", "{arguments}");
    }
    let endless = "{ echo 2 99999999999999 1 2 1 1; yes 1; } | timeout 60 farwalk maze | head -n 1";
    assert_eq!(shell.run(&format!("{endless}; echo ${{PIPESTATUS[1]}}")).output(), "2\n0\n");
}

#[test]
fn a_missing_file_or_a_folder_is_a_message() {
    let shell = Shell::default();
    shell.run("mkdir folder && farwalk pack maze maze-1.in -o image").output();
    for (file, cause) in [("missing", "No such file"), ("folder", "Is a directory")] {
        for command in [
            "portals",
            "maze maze-1.in --expect",
            "pack maze -o new",
            "query",
            "query image",
            "info image",
            "snapshot --after 1",
            "draw maze",
            "check maze",
        ] {
            let ran = shell.run(&format!("farwalk {command} {file}"));
            assert!(
                ran.message().starts_with(&format!("{file}: cannot read it: {cause}")),
                "{ran:?}"
            );
        }
    }
}

/// Runs `farwalk` in 64 MiB on a gigabyte of one character, with text before and after it.
fn on_a_gigabyte(
    arguments: &str,
    before: &str,
    filler: char,
    after: &str,
) -> (Option<i32>, String) {
    let gigabyte = format!("head -c 1000000000 /dev/zero | tr '\\0' '{filler}'");
    let ran = Shell::default().run(&format!(
        "farwalk pack maze maze-1.in -o image &&
         {{ printf '{before}'; {gigabyte}; echo '{after}'; }} 2>/dev/null |
         (ulimit -v 65536 && timeout 120 farwalk {arguments})"
    ));
    (ran.status, ran.stdout + &ran.stderr)
}

#[test]
fn a_gigabyte_of_digits_is_refused_at_its_start() {
    for arguments in ["maze", "portals", "query image", "check maze", "maze maze-1.in --expect -"] {
        let (status, message) = on_a_gigabyte(arguments, "", '7', "");
        assert!(status == Some(1) && message.starts_with("farwalk: <stdin>:1: "), "{message}");
        assert!(message.len() < 200);
    }
}

#[test]
fn a_gigabyte_of_spaces_takes_no_memory() {
    assert_eq!(on_a_gigabyte("maze", "2 1 1 2 1 1", ' ', "3"), (Some(0), "2\n".to_owned()));
    let (status, message) = on_a_gigabyte("portals", "", ' ', "");
    assert!(status == Some(1) && message.ends_with("but the input ends\n"), "{message}");
}
