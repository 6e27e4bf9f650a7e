//! Times `farwalk` beside the baseline, as whole processes and in turns.
//!
//!     cargo bench [-- [--all] [SCALE]]
//!
//! `--all` adds the other contest shapes, and a random map of ten times the size. They stay
//! outside the means.
//! `SCALE` multiplies the contests' sizes.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::process::Command;
use std::time::Instant;
use std::{array, env};

use farwalk_core::{Kind, contest};
use farwalk_tests::program::{Shell, farwalk};
use farwalk_tests::{OTHER_SHAPES, WORKLOADS, baseline};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use wait4::Wait4;

const TURNS: usize = 21;

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    // This program stands in for the two others that are timed.
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["baseline", "portals"] => return solve_as_baseline(Kind::Portals),
        ["baseline", "maze"] => return solve_as_baseline(Kind::Maze),
        ["read"] => return only_read(),
        _ => {}
    }
    let scale = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    let wants_all = arguments.iter().any(|flag| flag == "--all");

    println!(
        "| Workload | farwalk, ms | Baseline, ms | Speed-up | On one core | From a pipe | Reading alone, ms \
         | farwalk, MiB | Baseline, MiB | Image query against text | `--visits` | `--until` |\n|---{}|",
        "|--:".repeat(11),
    );
    for (kind, size) in [(Kind::Portals, contest::MAX_SLOTS), (Kind::Maze, contest::MAX_ROOMS)] {
        let speed_ups = |shapes: &[(Kind, &str)]| -> Vec<f64> {
            let of_kind = shapes.iter().filter(|(other, _)| *other == kind);
            of_kind.map(|(_, shape)| row(kind, shape, size * scale, "")).collect()
        };
        let logs: Vec<f64> = speed_ups(&WORKLOADS).into_iter().map(f64::ln).collect();
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        println!("| **{kind}, geometric mean** | | | **{mean:.1}×** | | | | | | | | |");
        if wants_all {
            speed_ups(&OTHER_SHAPES);
            row(kind, "random", 10 * size * scale, ", ten times the size");
        }
    }
    Ok(())
}

fn solve_as_baseline(kind: Kind) -> io::Result<()> {
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text)?;
    io::stdout().write_all(&baseline::solve(kind, text))
}

fn only_read() -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    while io::stdin().read(&mut buffer)? != 0 {}
    Ok(())
}

/// Prints a workload's figures, and gives its speed-up.
fn row(kind: Kind, shape: &str, size: u32, remark: &str) -> f64 {
    let shell = Shell::default();
    let made = shell.run(&format!(
        "farwalk gen {kind} --shape {shape} --uniform --size {size} >text &&
         farwalk pack {kind} text -o image && tail -n 1 text >query"
    ));
    made.output();
    let this = |arguments: &[&str]| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(arguments);
        command
    };
    let (name, image) = (kind.to_string(), shell.path("image"));
    let on_text = |command: &mut Command, to| measure(&shell, command, Input::File("text"), to);
    let turns: [_; TURNS] = array::from_fn(|_| Turn {
        ours: on_text(&mut farwalk(&name), "ours"),
        theirs: on_text(&mut this(&["baseline", &name]), "theirs"),
        alone: on_one_core(|| on_text(&mut farwalk(&name), "alone")),
        piped: measure(&shell, &mut farwalk(&name), Input::Pipe("text"), "piped"),
        reading: on_text(&mut this(&["read"]), "nothing"),
        query: measure(&shell, farwalk("query").arg(&image), Input::File("query"), "answer"),
        visits: on_text(&mut farwalk(&format!("{name} --visits 2")), "counts"),
        until: on_text(&mut farwalk(&format!("{name} --until 2")), "counts"),
    });
    // A child's peak memory counts from this process's own, so no file is read whole.
    let bytes = |name| BufReader::new(File::open(shell.path(name)).unwrap()).bytes().flatten();
    assert!(["ours", "alone", "piped"].into_iter().all(|name| bytes(name).eq(bytes("theirs"))));

    let median = |figure: fn(&Turn) -> f64| {
        let mut figures = turns.each_ref().map(figure);
        figures.sort_by(f64::total_cmp);
        figures[TURNS / 2]
    };
    let speed_up = median(|turn| turn.theirs.millis / turn.ours.millis);
    println!(
        "| {kind} {shape}{remark} | {:.1} | {:.0} | {speed_up:.1}× | {:.1}× | {:.1}× | {:.1} | {:.1} | {:.0} \
         | {:.2} | {:.1} | {:.1} |",
        median(|turn| turn.ours.millis),
        median(|turn| turn.theirs.millis),
        median(|turn| turn.theirs.millis / turn.alone.millis),
        median(|turn| turn.theirs.millis / turn.piped.millis),
        median(|turn| turn.reading.millis),
        median(|turn| turn.ours.mebibytes),
        median(|turn| turn.theirs.mebibytes),
        median(|turn| turn.query.millis / turn.ours.millis),
        median(|turn| turn.visits.millis / turn.ours.millis),
        median(|turn| turn.until.millis / turn.ours.millis),
    );
    speed_up
}

/// One run of each.
struct Turn {
    ours: Cost,
    theirs: Cost,
    alone: Cost,
    piped: Cost,
    reading: Cost,
    query: Cost,
    visits: Cost,
    until: Cost,
}

/// A child takes over the cores of the thread that starts it.
fn on_one_core(run: impl FnOnce() -> Cost) -> Cost {
    let (all, mut one) = (sched_getaffinity(None).unwrap(), CpuSet::new());
    one.set(sched_getcpu());
    sched_setaffinity(None, &one).unwrap();
    let cost = run();
    sched_setaffinity(None, &all).unwrap();
    cost
}

enum Input {
    File(&'static str),
    Pipe(&'static str),
}

struct Cost {
    millis: f64,
    mebibytes: f64,
}

fn measure(shell: &Shell, command: &mut Command, input: Input, output: &str) -> Cost {
    let (Input::File(name) | Input::Pipe(name)) = input;
    let file = File::open(shell.path(name)).unwrap();
    let _ = std::fs::remove_file(shell.path(output));
    command.stdout(File::create(shell.path(output)).unwrap());
    let (start, mut cat) = (Instant::now(), None);
    match input {
        Input::File(_) => command.stdin(file),
        Input::Pipe(_) => {
            let (from, to) = io::pipe().unwrap();
            cat = Some(Command::new("cat").stdin(file).stdout(to).spawn().unwrap());
            command.stdin(from)
        }
    };
    let ended = command.spawn().unwrap().wait4().unwrap();
    let millis = start.elapsed().as_secs_f64() * 1000.0;
    assert!(ended.status.success() && cat.is_none_or(|mut cat| cat.wait().unwrap().success()));
    Cost { millis, mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20) }
}
