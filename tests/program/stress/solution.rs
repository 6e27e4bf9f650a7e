//! `solution KIND [MISTAKE]` solves either problem, with one mistake or none.
//!
//! The tests compile this file by itself. It walks a small map until the walk repeats, and hands a
//! large one to farwalk.

use std::io;
use std::process::{self, Command};
use std::sync::LazyLock;
use std::{env, thread};

static MISTAKE: LazyLock<String> = LazyLock::new(|| env::args().nth(2).unwrap_or_default());

fn makes(mistake: &str) -> bool {
    *MISTAKE == mistake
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

fn main() {
    let (kind, text) = (env::args().nth(1).unwrap(), io::read_to_string(io::stdin()).unwrap());
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut take = |count| numbers.by_ref().take(count).collect::<Vec<_>>();
    let header = take(2);
    assert!(!makes("short-arrays") || header[0] <= 500, "no room for {} places", header[0]);
    if header[1] > 200 {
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
        while makes("hangs-on-a-fork") && exits.iter().any(|exits| exits.len() > 2) {
            thread::park();
        }
        maze(&exits, &take(header[1]))
    } else {
        let targets: Vec<_> = take(header[0]).into_iter().map(&mut take).collect();
        take(3 * header[1]).chunks(3).map(|it| trip(&targets, it[0], it[1], it[2])).collect()
    };
    eprintln!("what goes to standard error is free");
    let words: Vec<String> = answers.iter().map(usize::to_string).collect();
    print!("{}{}", words.join(" \r\n"), if makes("says-done") { " done" } else { "" });
}
