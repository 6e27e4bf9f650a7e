//! What the builders promise about memory.

use farwalk_core::text::{Cause, MapParser};
use farwalk_core::{Arena, Error, Holder, Kind, MAX_LINKS, Maze, MazeBuilder, Portals, Progress};
use farwalk_tests::{Map, image_of, random};

use crate::holder;

fn parse(map: &Map, arena: &mut [u32]) -> Result<Vec<u32>, Error> {
    let mut parser = MapParser::new(map.kind, arena).start_at(map.start);
    match parser.push(map.text().as_bytes()).and_then(|_| parser.finish()) {
        Ok((index, _)) => Ok(image_of(index)),
        Err(error) => match error.cause {
            Cause::Refused(error) => Err(error),
            other => panic!("{other}"),
        },
    }
}

#[test]
fn the_stated_size_is_enough_whatever_it_held_and_less_is_a_typed_error() {
    for mut rng in random::seeds(0..400) {
        let map = random::map(&mut rng, 40);
        let (right, stated) = (image_of(map.index().index()), map.arena_len());
        for len in 0..=stated {
            let mut arena: Vec<u32> = (0..len).map(|_| random::number(&mut rng) as u32).collect();
            let built = map.build(&mut arena.clone()[..]).map(image_of);
            for outcome in [built, parse(&map, &mut arena)] {
                match outcome {
                    Ok(image) => assert_eq!(image, right),
                    Err(Error::ArenaTooSmall { needed_bytes, available_bytes, at_least }) => {
                        assert_eq!(available_bytes, 4 * len as u64);
                        assert!((available_bytes + 1..=4 * stated as u64).contains(&needed_bytes));
                        assert!(at_least || needed_bytes == 4 * stated as u64);
                    }
                    Err(error) => panic!("{error}"),
                }
            }
        }
    }
}

#[test]
fn arenas_keep_to_40_bytes_a_slot_and_32_a_room() {
    for size in [2, 3, 250, 100_000, MAX_LINKS / 2] {
        assert!(4 * Portals::arena_len(size, size) <= 40 * size as usize);
        assert!(4 * Maze::arena_len(size, 2 * size - 2) <= 32 * size as usize);
    }
}

#[test]
fn a_maze_takes_exits_up_to_the_limit_and_not_one_more() {
    let text = format!("1 0 {MAX_LINKS} ");
    let error = MapParser::new(Kind::Maze, &mut [0; 0]).push(text.as_bytes()).unwrap_err();
    assert!(matches!(error.cause, Cause::Refused(Error::ArenaTooSmall { .. })), "{error}");

    let mut arena = vec![0; MAX_LINKS as usize + 1];
    let mut builder = MazeBuilder::new(&mut arena[..], 1).unwrap();
    assert_eq!(builder.exits((0..MAX_LINKS).map(|_| 1)), Ok(()));
    assert_eq!(builder.exits([1]), Err(Error::TooManyLinks { kind: Kind::Maze, place: 1 }));
}

#[test]
fn a_fixed_arena_is_enough_with_every_budget_or_with_none() {
    for mut rng in random::seeds(0..40) {
        let rooms = if rng.bool() { 1000 } else { rng.u32(2..2000) };
        let map =
            if rng.bool() { random::tree(&mut rng, rooms) } else { random::map(&mut rng, 200) };
        let stated = map.arena_len();
        // The tree build alone could do 1,000 rooms in 5,142 words.
        for len in [5142, stated * 3 / 4, stated * 9 / 10, stated - 1, stated, stated + 99] {
            for budget in [100, u32::MAX] {
                let mut arena = vec![0; len];
                let mut holder = Holder::new(&mut arena[..]);
                holder::receive(&mut holder, &map);
                while holder.step(budget) == Ok(Progress::Pending) {}
                assert_eq!(holder.index().is_some(), len >= stated, "{len} of {stated}, {budget}");
            }
        }
    }
}

#[test]
fn an_arena_grows_with_the_data_and_not_with_a_claim() {
    for (kind, text) in
        [(Kind::Maze, "200000000 1 100000000 1 1 "), (Kind::Portals, "1 1 200000000 1 ")]
    {
        let mut arena = Vec::new();
        MapParser::new(kind, &mut arena).push(text.as_bytes()).unwrap();
        assert!(arena.len() < 10);
    }
    assert!(matches!(Vec::new().grow(usize::MAX / 4), Err(Error::OutOfMemory { .. })));
}

#[test]
fn threads_share_an_index() {
    let case = random::case(&mut fastrand::Rng::with_seed(1), 50, 50);
    let owned = case.map.index();
    let index = owned.index();
    let answers = std::thread::scope(|scope| scope.spawn(|| case.answers_of(index)).join());
    assert_eq!(answers.unwrap(), case.simulated());
}
