//! `solution KIND [MISTAKE,…]` solves either problem, with these mistakes and limitations.
//!
//! The tests compile this file by itself. It walks a small map until the walk repeats, and hands a
//! large one to farwalk.

use std::io;
use std::process::{self, Command};
use std::sync::LazyLock;
use std::{env, thread};

static MISTAKES: LazyLock<String> = LazyLock::new(|| env::args().nth(2).unwrap_or_default());

fn makes(mistake: &str) -> bool {
    MISTAKES.split(',').any(|made| made == mistake)
}

/// The places of a walk. From `lead` on they repeat.
struct Walk {
    places: Vec<usize>,
    lead: usize,
}

impl Walk {
    fn after(&self, moves: usize) -> usize {
        let moves = if makes("32-bits") { moves as u32 as usize } else { moves };
        let cycle = &self.places[self.lead..];
        match moves.checked_sub(self.lead) {
            None if makes("always-settled") => {
                cycle[(moves + self.lead * (cycle.len() - 1)) % cycle.len()]
            }
            None => self.places[moves],
            Some(_) if makes("forgets-the-lead") => cycle[moves % cycle.len()],
            Some(rest) => cycle[rest % cycle.len()],
        }
    }
}

fn maze(exits: &[Vec<usize>], queries: &[usize]) -> Vec<usize> {
    let tour = 2 * (exits.len() - 1);
    let (mut places, mut turns) = (vec![1], vec![usize::from(!makes("leaves-first")); exits.len()]);
    // The walk has settled when it has seen every room, and the round of that has ended.
    let (mut unseen, mut lead) = (exits.len(), usize::MAX);
    let mut is_seen = vec![false; exits.len()];
    while places.len() < lead.saturating_add(tour) {
        let room = places[places.len() - 1] - 1;
        unseen -= usize::from(!std::mem::replace(&mut is_seen[room], true));
        lead = if unseen == 0 { lead.min(places.len() - 1) } else { lead };
        let degree =
            if makes("three-exits") { exits[room].len().min(3) } else { exits[room].len() };
        places.push(exits[room][turns[room] % degree]);
        turns[room] += 1;
        if makes("three-exits") && places.len() == 1000 {
            lead = 1000;
        }
    }
    let walk = Walk { places, lead };
    let mut queries = queries.to_vec();
    if makes("sorts-the-answers") {
        queries.sort();
    }
    let answer = |(asked, &steps): (usize, &usize)| match steps {
        _ if makes("loses-repeats") && queries[..asked].contains(&steps) => 0,
        _ if makes("end-of-a-tour") && steps > lead + 5 * tour && walk.after(steps) == 1 => {
            walk.after(steps - 1)
        }
        _ => walk.after(steps),
    };
    queries.iter().enumerate().map(answer).collect()
}

fn trip(targets: &[Vec<usize>], mut city: usize, day: usize, moves: usize) -> usize {
    let longest = targets.iter().map(Vec::len).max().unwrap();
    let week = if makes("forgets-the-day") { 1 } else { longest };
    let mut day = match () {
        () if makes("days-from-1") => day - 1,
        () if makes("day-as-a-double") => day as f64 as usize,
        () => day,
    };
    let (mut places, mut seen) = (Vec::new(), vec![None; targets.len() * week]);
    loop {
        if let Some(lead) = seen[(city - 1) * week + day % week].replace(places.len()) {
            return Walk { places, lead }.after(moves);
        }
        places.push(city);
        let period = targets[city - 1].len();
        let period = if makes("period-4-at-most") { period.min(4) } else { period };
        (city, day) = (targets[city - 1][day % period], day + 1);
    }
}

/// Stands for a solution that is too slow, and spares the tests the CPU time.
fn hang_if(is_too_slow: bool) {
    if is_too_slow {
        loop {
            thread::park();
        }
    }
}

fn main() {
    let (kind, text) = (env::args().nth(1).unwrap(), io::read_to_string(io::stdin()).unwrap());
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut take = |count| numbers.by_ref().take(count).collect::<Vec<_>>();
    let header = take(2);
    assert!(!makes("short-arrays") || header[0] <= 500, "no room for {} places", header[0]);
    assert!(!makes("2000-places") || header[0] <= 2000);
    let lines = || text.lines().skip(1).map(|line| line.split(' ').map(|it| it.parse().unwrap()));
    if makes("2000-slots") || makes("10000-slots") {
        let slots: usize = lines().next().unwrap().sum();
        assert!(slots <= if makes("2000-slots") { 2000 } else { 10_000 });
    }
    if makes("paths-only") {
        for (room, exits) in (1..=header[0]).zip(lines()) {
            assert!(exits.skip(1).all(|to| room.abs_diff(to) == 1));
        }
    }
    if makes("hangs-on-long-walks") {
        let is_long = lines().skip(1 + header[0]).any(|mut trip| trip.next_back() > Some(200));
        hang_if(is_long);
    }
    if header[0] > 300 || header[1] > 200 {
        let input = std::fs::File::open("/dev/stdin").unwrap();
        process::exit(
            Command::new("farwalk").arg(kind).stdin(input).status().unwrap().code().unwrap(),
        );
    }
    let answers = if kind == "maze" {
        let room = |_| {
            let count = take(1)[0];
            take(count)
        };
        let exits: Vec<_> = (0..header[0]).map(room).collect();
        hang_if(makes("hangs-on-a-fork") && exits.iter().any(|exits| exits.len() > 2));
        maze(&exits, &take(if makes("one-query") { 1 } else { header[1] }))
    } else {
        let targets: Vec<_> = take(header[0]).into_iter().map(&mut take).collect();
        take(3 * header[1]).chunks(3).map(|it| trip(&targets, it[0], it[1], it[2])).collect()
    };
    eprintln!("what goes to standard error is free");
    let words: Vec<String> = answers.iter().map(usize::to_string).collect();
    print!("{}{}", words.join(" \r\n"), if makes("says-done") { " done" } else { "" });
}
