//! A verdict must be true: on time, on flaky failures, and on the cause of a crash.

use farwalk_tests::program::Shell;

use super::failure;

/// Shell code that reads the header, and defines `solve`, which gives the right answers.
const PROLOGUE: &str = "read -r rooms queries
    solve() { { echo $rooms $queries; cat; } | farwalk maze; }";

/// Runs `stress` on a shell script, after the `set_up`.
fn stress(shell: &Shell, set_up: &str, options: &str, script: &str) -> String {
    shell.write("script", format!("{PROLOGUE}\n{script}"));
    let stress = format!("farwalk stress maze --subtask 2 -o case.in {options} -- sh script");
    failure(shell.run(&format!("{set_up}\n{stress}")))
}

#[test]
fn the_cpu_time_of_children_and_orphans_counts() {
    const SPIN: &str = "sh -c 'while :; do :; done'";
    for script in [
        format!("{SPIN}; true"),
        format!("(setsid {SPIN} &); sleep 600"),
        "while :; do env true; done".to_owned(),
    ] {
        let said = stress(&Shell::default(), "", "--time-limit 0.1", &script);
        assert!(said.contains("it had not ended after 100ms of CPU time\n"), "{script}: {said}");
    }
}

#[test]
fn a_solution_may_wait_for_longer_than_the_limit() {
    let script = "[ -e waited ] || sleep 1.5; touch waited; echo 7";
    let said = stress(&Shell::default(), "", "--time-limit 1", script);
    assert!(said.starts_with("a wrong answer on input 1: "), "{said}");
}

#[test]
fn waiting_for_a_core_does_not_count() {
    // Beside the rival, a process of the lowest priority gets about a seventieth of the core.
    let set_up = r#"export core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
        taskset -c $core sh -c 'while [ ! -e done ]; do :; done' >/dev/null 2>&1 &
        trap "touch done; wait $!" EXIT"#;
    let script = "work='i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done'
        [ -e done ] || taskset -c $core nice -n 19 sh -c \"$work\"
        touch done; echo 7";
    let said = stress(&Shell::default(), set_up, "--time-limit 0.25", script);
    assert!(said.starts_with("a wrong answer on input 1: "), "{said}");
}

#[test]
fn where_cpu_time_is_not_known_it_says_that_it_used_the_clock() {
    let shell = Shell::default();
    shell.preload("no-usage", "int getrusage(int who, void *usage) { return -1; }");
    let set_up = "export LD_PRELOAD=$PWD/no-usage.so";
    let said = stress(&shell, set_up, "--time-limit 0.05", "sleep 600");
    assert!(said.contains("after 50ms on the clock; CPU time is not known here\n"), "{said}");

    let right = "farwalk stress maze --subtask 2 --time-limit 600 -- farwalk maze";
    let said = shell.run(&format!("{set_up}; {right}")).output();
    assert!(said.ends_with("s on the clock\n"), "{said}");
}

#[test]
fn a_flaky_failure_is_counted_and_nothing_is_claimed_about_size() {
    for least_rooms in [2, 100] {
        let script = format!(
            "[ $rooms -lt {least_rooms} ] && solve && exit
             echo >>runs
             if [ $(($(wc -l <runs) % 5)) = 1 ]; then exit 3; else solve; fi"
        );
        let said = stress(&Shell::default(), "", "--time-limit 60", &script);
        assert!(said.contains("flaky: it came again in only 2 of 10 more runs\n"), "{said}");
        assert!(!said.contains("size:") && !said.contains("least input"), "{said}");
        assert!(said.contains("shrinking may have stopped early\n"), "{said}");
    }
}

#[test]
fn a_time_out_that_does_not_come_again_is_called_borderline() {
    let script = "[ -e spun ] && solve && exit
        touch spun; while :; do :; done";
    let said = stress(&Shell::default(), "", "--time-limit 2", script);
    assert!(
        said.contains("this time-out is borderline or flaky: it came again in only 0 of"),
        "{said}"
    );
}

#[test]
fn a_crash_shows_the_first_and_the_last_lines_of_standard_error() {
    let quoted = |lines: std::ops::RangeInclusive<u32>| -> String {
        lines.map(|line| format!("    {line}\n")).collect()
    };
    for last in [20, 21, 1500, 99_999] {
        let said = stress(&Shell::default(), "", "", &format!("seq {last} >&2; exit 3"));
        let gap = if last > 20 { "    ...\n" } else { "" };
        let lines = quoted(1..=10) + gap + &quoted(last - 9..=last);
        assert!(said.contains(&format!("exit status: 3\n{lines}this failure")), "{said}");
    }
}

#[test]
fn a_crash_is_not_shrunk_into_another() {
    for (first, second, status) in
        [("kill -SEGV $$", "kill -ABRT $$", "(SIGSEGV)"), ("exit 3", "exit 4", "exit status: 3")]
    {
        let script = format!(
            "if [ $rooms -ge 24 ]; then touch crashed; {first}; fi
             if [ -e crashed ]; then {second}; fi
             solve"
        );
        let said = stress(&Shell::default(), "ulimit -c 0", "--time-limit 60", &script);
        assert!(said.contains("shrunk to 24 rooms") && said.contains(status), "{said}");
    }
}

#[test]
fn it_gets_the_stack_that_a_judge_gives_and_a_crash_tells_of_a_smaller_one() {
    let script = "ulimit -s >&2; exit 3";
    let raised = stress(&Shell::default(), "ulimit -Ss 8192", "", script);
    assert!(raised.contains("    524288\nthis failure"), "{raised}");

    let capped = stress(&Shell::default(), "ulimit -s 8192", "", script);
    let note = "    8192\nits stack was limited to 8 MiB, where a judge allows 512 MiB\n";
    assert!(capped.contains(note), "{capped}");
}

#[test]
fn under_a_memory_limit_threads_can_start_and_a_crash_tells_of_the_limit() {
    let shell = Shell::default();
    shell.write(
        "threads.c",
        "#include <pthread.h>
         #include <stdlib.h>
         static void *idle(void *nothing) { return nothing; }
         int main(int count, char **words) {
             pthread_t thread;
             for (int left = atoi(words[1]); left > 0; left--)
                 if (pthread_create(&thread, NULL, idle, NULL)) return 3;
         }",
    );
    shell.run("cc -pthread threads.c -o threads").output();
    for limit in ["ulimit -v 524288", "ulimit -d 524288"] {
        let few = stress(&shell, limit, "", "./threads 4 && echo 7");
        assert!(few.contains("but received 7\n"), "{few}");

        let many = stress(&shell, limit, "", "./threads 100");
        for note in ["its stack was limited to 64 MiB", "its memory was limited to 512 MiB"] {
            assert!(many.contains(note), "{many}");
        }
    }
}

#[test]
fn a_command_that_never_works_gets_no_case_and_no_route() {
    for (script, verdict, symptom) in [
        (
            "solve >answers",
            "no output",
            "it printed nothing; the answers must go to standard output",
        ),
        (
            "echo no such file >&2; exit 2",
            "a crash",
            "it ended with exit status: 2\n    no such file",
        ),
    ] {
        let found = format!(
            "{verdict} on input 1: farwalk gen maze --subtask 2 --shape random --size 2 \
             --queries 1 --max-steps 1000 --seed 1"
        );
        let expected = format!(
            "{found}\nit fails even on the least input, of 2 rooms and 1 query, in case.in\n\
             {symptom}\nthis failure came again in each of 10 more runs\nsubtask 2: {found}\n"
        );
        assert_eq!(stress(&Shell::default(), "", "", script), expected);
    }
}
