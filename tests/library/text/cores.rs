//! What several cores share must end as it does on one.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;

use farwalk_core::Kind;
use farwalk_core::text::{MapParser, Prescan, TextError};
use farwalk_tests::{Map, image_of, random};

type OnEachCore = fn(&(dyn Fn() + Sync));

static SHARED_STAGES: AtomicU32 = AtomicU32::new(0);

fn on_four_threads(work: &(dyn Fn() + Sync)) {
    SHARED_STAGES.fetch_add(1, Relaxed);
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
}

fn build(text: &str, on_each_core: OnEachCore) -> Result<Vec<u32>, TextError> {
    let mut arena = Vec::new();
    let mut parser = MapParser::new(Kind::Maze, &mut arena).on_cores(on_each_core);
    parser.push(text.as_bytes())?;
    Ok(image_of(parser.finish()?.0))
}

#[test]
fn a_large_tree_gets_the_general_index_on_four_threads_and_on_none() {
    for mut rng in random::seeds(0..12) {
        let rooms = rng.u32(50_000..70_000);
        let map = Map { start: 1, ..random::tree(&mut rng, rooms) };
        let (text, right) = (map.text(), image_of(map.index().index()));
        assert!(build(&text, on_four_threads).unwrap() == right);
        assert!(build(&text, |_| ()).unwrap() == right);
    }
    assert_eq!(SHARED_STAGES.load(Relaxed) > 0, cfg!(feature = "fast"));
}

#[test]
fn what_only_counts_like_a_tree_ends_alike_on_four_threads() {
    for mut rng in random::seeds(0..12) {
        let rooms = 50_000;
        // Each corridor is listed from both ends, and many are listed several times.
        let ends = (1..rooms).map(|room| if rng.bool() { (room, room / 2) } else { (0, room % 9) });
        let exits = ends.flat_map(|(from, to)| [(from, to), (to, from)]);
        let mut lists = vec![Vec::new(); rooms as usize];
        exits.for_each(|(from, to)| lists[from as usize].push(to + 1));
        // A room that is left out takes an exit from room 1.
        for room in 1..rooms as usize {
            if lists[room].is_empty() {
                lists[room] = lists[0].pop().into_iter().collect();
            }
        }
        let balanced = random::balanced(&mut rng, rooms, rooms - 2);
        for map in [Map::maze(lists), Map { start: 1, ..balanced }] {
            assert_eq!(map.links(), 2 * rooms - 2);
            let mut arena = Vec::new();
            let mut in_steps = MapParser::new(Kind::Maze, &mut arena);
            in_steps.push(map.text().as_bytes()).unwrap();
            let right = in_steps.step(1).and_then(|_| in_steps.finish());
            assert!(build(&map.text(), on_four_threads) == right.map(|(index, _)| image_of(index)));
        }
    }
}

#[derive(PartialEq)]
struct Parsed {
    taken: Vec<Result<usize, TextError>>,
    /// The image, and an error that tells the line where the queries begin.
    ending: Result<(Vec<u32>, TextError), TextError>,
}

fn parse(
    kind: Kind,
    chunks: &[&[u8]],
    mut push: impl FnMut(&mut MapParser<'_, Vec<u32>>, &[u8]) -> Result<usize, TextError>,
) -> Parsed {
    let mut arena = Vec::new();
    let mut parser = MapParser::new(kind, &mut arena);
    let taken = chunks.iter().map(|chunk| push(&mut parser, chunk)).collect();
    let ending = parser.finish().map(|(index, mut queries)| {
        (image_of(index), queries.push(b"\nx\n", |_| Ok::<(), TextError>(())).unwrap_err())
    });
    Parsed { taken, ending }
}

#[test]
fn chunks_that_were_scanned_ahead_end_as_those_that_were_not() {
    const INTRUDERS: &[&str] =
        &["\r\n", "\r", "\n", " ", "\t", "# 1 2 3 4 5 6\n", "#", ",", "\u{a0}", "x", "0", "99999"];
    for mut rng in random::seeds(0..4000) {
        let map = random::map(&mut rng, 120);
        let case = random::queries(&mut rng, map, 3);
        let text = case.text().replace('\n', ["\n", "\r\n", "\r"][rng.usize(..3)]);
        let mut text = text.replace(' ', if rng.u8(..8) == 0 { ", " } else { " " }).into_bytes();
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..=text.len());
            text.splice(at..at, INTRUDERS[rng.usize(..INTRUDERS.len())].bytes());
        }
        let chunks: Vec<&[u8]> = text.chunks(rng.usize(1..300)).collect();
        let mut numbers = vec![0; rng.usize(..150)];
        let ahead = parse(case.map.kind, &chunks, |parser, chunk| {
            parser.push_prescanned(&Prescan::new(chunk, &mut numbers))
        });
        let plain = parse(case.map.kind, &chunks, |parser, chunk| parser.push(chunk));
        assert!(ahead == plain, "{:?}", String::from_utf8_lossy(&text));
    }
}
