//! Commands that are no solutions, or behave badly.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;

use farwalk_tests::program::{Shell, farwalk};
use rustix::process::{Pid, Signal, kill_process};

use super::failure;

/// Leaves a child, and a grandchild in a session of its own. Both hold the output open.
const LEAVES_CHILDREN: &str = "
    sleep 600 & echo $$ $! >>family
    echo $(setsid sh -c 'sleep 600 >&2 & echo $!') >>family
";

/// With too little memory to keep an endless output.
fn stress(shell: &Shell, options: &str, script: &str) -> String {
    shell.write("script", script);
    failure(shell.run(&format!("ulimit -d 262144; farwalk stress maze {options} -- sh script")))
}

#[track_caller]
fn assert_none_is_left(shell: &Shell) {
    let family = String::from_utf8(shell.read("family")).unwrap();
    assert!(family.split_whitespace().count() >= 3);
    for process in family.split_whitespace() {
        assert!(!Path::new("/proc").join(process).exists(), "{process}");
    }
}

#[test]
fn one_that_cannot_start_is_no_wrong_answer_and_no_shell_sees_it() {
    let shell = Shell::default();
    shell.run("echo touch ran | tee plain >no-interpreter; chmod +x no-interpreter").output();
    for (command, cause) in [
        ("./missing", "No such file"),
        ("./plain", "Permission denied"),
        ("./no-interpreter", "Exec format error"),
        ("touch ran", "No such file"),
    ] {
        let ran = shell.run(&format!("farwalk stress maze -o case.in -- '{command}'"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(2), ""));
        assert!(ran.stderr.starts_with(&format!("farwalk: {command}: cannot run it: {cause}")));
    }
    let said = failure(shell.run("farwalk stress maze -- echo '$(touch ran)'"));
    assert!(said.contains(r#"but received "$(touch""#), "{said}");
    assert!(!shell.path("ran").exists() && !shell.path("case.in").exists());
}

#[test]
fn the_case_never_replaces_the_solution_and_is_shown_if_it_cannot_be_written() {
    let shell = Shell::default();
    shell.write("mine", "echo 7");
    let refused = shell.run("farwalk stress maze -o mine -- sh ./mine");
    assert_eq!((refused.status, shell.read("mine")), (Some(2), b"echo 7".to_vec()));
    let unwritten = shell.run("farwalk stress maze -o /dev/full -- sh mine");
    assert!(unwritten.status == Some(2) && unwritten.stdout.contains("but received 7"));
}

#[test]
fn one_that_never_reads_never_ends_or_prints_without_end_is_told_so() {
    for (options, script, verdict) in [
        ("", "true", "it printed nothing"),
        ("--time-limit 0.05", "sleep 600", "it had not ended after 150ms on the clock"),
        ("--time-limit 0.05", "exec >&- 2>&-; trap '' TERM; sleep 600", "it had not ended"),
        ("--time-limit 0.1", "yes >&2", "it had not ended"),
        ("--time-limit 600", "yes 2", "it printed far more than the answers take\n"),
        ("--time-limit 600", "trap '' PIPE; cat /dev/zero; sleep 600", "it printed far more"),
        ("", "kill -SEGV $$", "it ended with signal: 11 (SIGSEGV)"),
        ("", r"seq 99999 >&2; printf '\033[2J' >&2; exit 3", "    99999\n    \\u{1b}[2J\n"),
    ] {
        let said = stress(&Shell::default(), options, script);
        assert!(said.contains("least input, of 2 rooms and 1 query\n"), "{script}: {said}");
        assert!(said.contains(verdict) && said.lines().count() < 35, "{script}: {said}");
    }
}

#[test]
fn no_child_outlives_an_exit_or_a_time_out() {
    for (options, ending, verdict) in
        [("", "echo 7", "but received 7"), ("--time-limit 0.1", "wait", "it had not ended")]
    {
        let shell = Shell::default();
        let said = stress(&shell, options, &format!("{LEAVES_CHILDREN}{ending}"));
        assert!(said.contains(verdict), "{said}");
        assert_none_is_left(&shell);
    }
}

#[test]
fn a_signal_ends_the_children_and_then_the_run() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let shell = Shell::default();
        shell.run("mkfifo ready").output();
        let mut stress = farwalk("stress maze --time-limit 600 -- sh -c");
        stress.arg(format!("{LEAVES_CHILDREN} echo >ready; wait")).current_dir(shell.path(""));
        let stress = stress.stdout(Stdio::piped()).spawn().unwrap();
        fs::read(shell.path("ready")).unwrap();
        kill_process(Pid::from_child(&stress), signal).unwrap();
        let ended = stress.wait_with_output().unwrap();
        assert_eq!((ended.status.signal(), ended.stdout.len()), (Some(signal.as_raw()), 0));
        assert_none_is_left(&shell);
    }
}

#[test]
fn an_ignored_hang_up_stays_ignored_and_an_ignored_sigchld_does_no_harm() {
    for (signal, script) in [("HUP", "kill -HUP $PPID $$; echo 7"), ("CHLD", "echo 7")] {
        let stress =
            format!("env --ignore-signal={signal} farwalk stress maze -- sh -c '{script}'");
        let said = failure(Shell::default().run(&stress));
        assert!(said.contains("but received 7\n"), "{signal}: {said}");
    }
}

#[test]
#[ignore = "needs qemu-user"]
fn it_works_under_an_emulator_that_has_no_subreaper() {
    let stress = r#"qemu-$(uname -m) "$(command -v farwalk)" stress maze -- echo 7"#;
    let said = failure(Shell::default().run(stress));
    assert!(said.contains("but received 7\n"), "{said}");
}

#[test]
fn a_kill_ends_the_children_too_even_if_they_ignore_sigio() {
    let shell = Shell::default();
    shell.run("mkfifo held").output();
    let mut stress = farwalk("stress maze --time-limit 600 -- sh -c");
    stress.arg(
        "trap '' IO; exec >held; (sleep 60; echo grandchild) & echo ready; sleep 60; echo child",
    );
    let mut stress = stress.current_dir(shell.path("")).spawn().unwrap();
    let mut lines = BufReader::new(File::open(shell.path("held")).unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "ready");
    // It sleeps only once it has done with starting the command.
    while !fs::read_to_string(format!("/proc/{}/stat", stress.id())).unwrap().contains(") S ") {}
    stress.kill().and_then(|()| stress.wait()).unwrap();
    assert_eq!(lines.map(Result::unwrap).collect::<Vec<_>>(), [""; 0]);
}
