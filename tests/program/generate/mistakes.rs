//! Mistakes that solutions are known to make. Plain `gen` and `--expect` must catch each.

use farwalk_core::{Kind, Trip};
use farwalk_tests::program::Shell;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Case, Map};

use super::probing::{generated, limit, round_ends, walk_of};

/// What a solution knows as it answers a query.
struct Query<'a> {
    map: &'a Map,
    trip: Trip,
    walk: Walk,
}

type Mistake = (&'static str, fn(&Query<'_>) -> u32);

const OF_BOTH: [Mistake; 6] = [
    ("ignores all that comes before settling", |query| query.if_settled_after(0)),
    ("settles one step too soon", |query| {
        query.if_settled_after(query.walk.settles_after.saturating_sub(1))
    }),
    ("reads before the cycle when the remainder is 0", |Query { trip, walk, .. }| {
        let in_cycle = trip.moves.saturating_sub(walk.settles_after);
        let is_lap_end = in_cycle > 0 && in_cycle.is_multiple_of(walk.cycle().len() as u64);
        walk.after(if is_lap_end { walk.settles_after.saturating_sub(1) } else { trip.moves })
    }),
    ("keeps the steps in 32 bits", |query| query.walk.after(query.trip.moves as u32)),
    ("takes no step when asked for one", |Query { trip, walk, .. }| {
        walk.after(if trip.moves == 1 { 0 } else { trip.moves })
    }),
    ("stops short of the limit", |query| {
        query.walk.after(query.trip.moves.min(limit(query.map.kind) - 1))
    }),
];

const OF_MAZES: [Mistake; 2] = [
    ("stays behind at the end of the last round before it settles", |Query { map, trip, walk }| {
        let mut ends = round_ends(map, walk).into_iter();
        let end = ends.rfind(|&end| end <= walk.settles_after).unwrap();
        walk.after(trip.moves - u64::from(trip.moves == end))
    }),
    ("finds the last room one step late", |Query { map, trip, walk }| {
        let first_visit = |room| walk.places.iter().position(|&place| place == room);
        let covered_after = (1..=map.places()).filter_map(first_visit).max().unwrap() as u64;
        walk.after(trip.moves - u64::from(trip.moves == covered_after))
    }),
];

const OF_PORTALS: [Mistake; 3] = [
    ("counts days from 1", |query| query.leaving_on(query.trip.day - 1)),
    ("reads the day as a double", |query| query.leaving_on(query.trip.day as f64 as u64)),
    ("has one doubling too few", |query| query.walk.after(query.trip.moves % (1 << 59))),
];

impl Query<'_> {
    /// Takes the walk to be in its cycle from this step on.
    fn if_settled_after(&self, settles_after: u64) -> u32 {
        let whole_laps = self.walk.settles_after * self.walk.cycle().len() as u64;
        let moves = self.trip.moves;
        self.walk.after(if moves < settles_after { moves } else { moves + whole_laps })
    }

    fn leaving_on(&self, day: u64) -> u32 {
        Walk::of_portals(self.map, self.trip.city, day).after(self.trip.moves)
    }
}

fn queries(case: &Case) -> Vec<Query<'_>> {
    let query = |trip: &Trip| Query { map: &case.map, trip: *trip, walk: walk_of(case, trip) };
    case.trips.iter().map(query).collect()
}

/// The mistakes that `--expect` lets pass on this input.
fn survivors(case: &Case, mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
    let (shell, queries) = (Shell::default(), queries(case));
    shell.write("case.in", case.text());
    let passes = |solution: fn(&Query<'_>) -> u32| {
        let lines = queries.iter().map(|query| format!("{}\n", solution(query)));
        shell.write("answers", lines.collect::<String>());
        let ran = shell.run(&format!("farwalk {} case.in --expect answers", case.map.kind));
        ran.status == Some(0) || !ran.message().contains("the right answer is")
    };
    assert!(passes(|query| query.walk.after(query.trip.moves)));
    mistakes.retain(|&(_, mistake)| passes(mistake));
    mistakes
}

#[test]
fn the_default_shape_and_queries_catch_each_known_mistake() {
    for (kind, own) in [(Kind::Maze, &OF_MAZES[..]), (Kind::Portals, &OF_PORTALS)] {
        for seed in 1..=10 {
            // On a smaller map every walk may come to rest, where no query tells a move more or less.
            let case = generated(kind, &format!("--size 2000 --queries 200 --seed {seed}"));
            let left = survivors(&case, [&OF_BOTH, own].concat());
            let names: Vec<&str> = left.iter().map(|(name, _)| *name).collect();
            assert!(names.is_empty(), "{kind}, seed {seed}: {names:?}");
        }
    }
}
