//! The usual contest algorithms with fast I/O, which farwalk is compared with.
//!
//! Portals: a doubling table, 61 entries a slot. Maze: Euler tour, sorted queries, union-find.
//! It trusts its input: power-of-two periods, a tree, numbers within the contest's limits.

use farwalk_core::Kind;

struct Numbers {
    text: Vec<u8>,
    at: usize,
}

impl Numbers {
    fn long(&mut self) -> u64 {
        while self.text[self.at] < b'0' {
            self.at += 1;
        }
        let mut value = 0;
        while self.text[self.at] >= b'0' {
            value = value * 10 + u64::from(self.text[self.at] - b'0');
            self.at += 1;
        }
        value
    }

    fn index(&mut self) -> usize {
        self.long() as usize
    }
}

fn portals(input: &mut Numbers) -> Vec<u32> {
    const LIFTS: usize = 61;
    const NEVER: u64 = 1 << 62;
    let (cities, queries) = (input.index(), input.index());
    let period: Vec<u64> = (0..cities).map(|_| input.long()).collect();
    let mut first = vec![0];
    for city in 0..cities {
        first.push(first[city] + period[city] as usize);
    }
    let slots = first[cities];
    let target: Vec<usize> = (0..slots).map(|_| input.index() - 1).collect();
    let slot = |city: usize, day: u64| first[city] + (day & (period[city] - 1)) as usize;

    // Entry `lift` passes 2^lift cities of the same period, or stops at the first with a longer one.
    let mut reach = vec![0u32; LIFTS * slots];
    let mut days = vec![0u64; LIFTS * slots];
    let top = (LIFTS - 1) * slots;
    for level in (0..32).map(|bits| 1u64 << bits) {
        let peers = (0..cities).filter(|&city| period[city] == level);
        let states: Vec<(usize, u64)> = peers
            .flat_map(|city| (0..level).map(move |day| (city, day)))
            .map(|(city, day)| (slot(city, day), day))
            .collect();
        for &(from, day) in &states {
            let (mut city, mut spent) = (target[from], 1);
            while period[city] < level && spent < NEVER {
                let exit = top + slot(city, day + spent);
                let stuck = period[reach[exit] as usize] <= period[city];
                spent = if stuck { NEVER } else { spent + days[exit] };
                city = reach[exit] as usize;
            }
            (reach[from], days[from]) = (city as u32, spent.min(NEVER));
        }
        for row in (0..top).step_by(slots) {
            for &(from, day) in &states {
                let (mut city, mut spent) = (reach[row + from], days[row + from]);
                if period[city as usize] == level {
                    let next = row + slot(city as usize, day + spent);
                    (city, spent) = (reach[next], (spent + days[next]).min(NEVER));
                }
                (reach[row + slots + from], days[row + slots + from]) = (city, spent);
            }
        }
    }

    let answer = |_| {
        let (mut city, mut day, mut left) = (input.index() - 1, input.long(), input.long());
        while left > 0 {
            let level = period[city];
            // The last row first: it holds the exit to a longer period, when there is one.
            let exit = days[top + slot(city, day)] <= left;
            let lifts = if exit { LIFTS - 1..LIFTS } else { 0..left.ilog2() as usize + 1 };
            for lift in lifts.rev() {
                let entry = lift * slots + slot(city, day);
                if days[entry] <= left {
                    (city, day, left) =
                        (reach[entry] as usize, day + days[entry], left - days[entry]);
                }
            }
            if period[city] == level && left > 0 {
                (city, day, left) = (target[slot(city, day)], day + 1, left - 1);
            }
        }
        city as u32 + 1
    };
    (0..queries).map(answer).collect()
}

fn maze(input: &mut Numbers) -> Vec<u32> {
    let (rooms, queries) = (input.index(), input.index());
    let (mut first, mut exits) = (vec![0u32], Vec::with_capacity(2 * rooms));
    for _ in 0..rooms {
        let start = exits.len();
        for _ in 0..input.index() {
            exits.push(input.index() as u32 - 1);
        }
        exits[start..].rotate_left(1);
        first.push(exits.len() as u32);
    }
    let length = exits.len();

    // The settled tour. `skip[i]` is where the walk resumes the first time it stands at step i.
    let mut tour = Vec::with_capacity(length + 1);
    let mut skip: Vec<u32> = (0..=length as u32).collect();
    let mut stack = vec![(0u32, 0u32, first[1], 0u32)];
    tour.push(0);
    while let Some((room, cursor, left, entered)) = stack.last_mut() {
        if *cursor == first[*room as usize + 1] {
            *cursor = first[*room as usize];
            if *room != 0 {
                skip[*entered as usize] = tour.len() as u32 - 1;
            }
        }
        if *left == 0 {
            stack.pop();
            tour.extend(stack.last().map(|frame| frame.0));
            continue;
        }
        let (parent, child) = (*room, exits[*cursor as usize]);
        (*cursor, *left) = (*cursor + 1, *left - 1);
        let (start, end) = (first[child as usize], first[child as usize + 1]);
        let back = (start..end).find(|&exit| exits[exit as usize] == parent).unwrap();
        stack.push((child, back + 1, end - start - 1, tour.len() as u32));
        tour.push(child);
    }

    let mut asked: Vec<(u64, u32)> =
        (0..queries).map(|order| (input.long(), order as u32)).collect();
    asked.sort_unstable_by_key(|query| query.0);
    let mut answers = vec![0; queries];
    let mut asked = asked.into_iter().peekable();
    // Union-find over tour steps: the next step that still has a skip pending.
    let pending = |step: usize| skip[step] != step as u32 || step == length;
    let mut next: Vec<u32> =
        (0..=length).map(|step| (step + usize::from(!pending(step))) as u32).collect();
    let mut skips = (0..length).filter(|&step| pending(step)).count();
    let (mut at, mut now) = (0, 0u64);
    while skips > 0 {
        let mut stop = at;
        while next[stop] as usize != stop {
            next[stop] = next[next[stop] as usize];
            stop = next[stop] as usize;
        }
        let until = now + (stop - at) as u64;
        while let Some((steps, order)) = asked.next_if(|query| query.0 <= until) {
            answers[order as usize] = tour[at + (steps - now) as usize] + 1;
        }
        now = until;
        at = 0;
        if stop < length {
            (next[stop], at, skips) = (stop as u32 + 1, skip[stop] as usize, skips - 1);
        }
    }
    for (steps, order) in asked {
        answers[order as usize] = tour[(at + (steps - now) as usize) % length] + 1;
    }
    answers
}

/// Input in, output out.
pub fn solve(kind: Kind, mut text: Vec<u8>) -> Vec<u8> {
    text.push(b'\n');
    let mut input = Numbers { text, at: 0 };
    let answers = match kind {
        Kind::Portals => portals(&mut input),
        Kind::Maze => maze(&mut input),
    };
    let mut out = Vec::with_capacity(8 * answers.len());
    for mut answer in answers {
        let (mut digits, mut at) = ([b'\n'; 11], 10);
        while answer > 0 {
            at -= 1;
            digits[at] = b'0' + (answer % 10) as u8;
            answer /= 10;
        }
        out.extend_from_slice(&digits[at..]);
    }
    out
}
