//! Builds and verifications, a step at a time.

use farwalk_core::text::MapParser;
use farwalk_core::{AnyImage, Error, Holder, Image, PortalsBuilder, Progress};
use farwalk_tests::{Map, compact_image_of, image_of, random};

use crate::holder;

/// Takes steps until the work is done, and says how many.
fn count_steps<E>(mut step: impl FnMut() -> Result<Progress, E>) -> Result<u32, E> {
    let mut steps = 1;
    while step()?.is_pending() {
        steps += 1;
    }
    assert_eq!(step().ok(), Some(Progress::Done));
    Ok(steps)
}

#[test]
fn every_budget_gives_the_same_bytes_by_every_way_in() {
    for mut rng in random::seeds(0..300) {
        let map = random::map(&mut rng, 200);
        let right = image_of(map.index().index());
        for budget in [0, 1, 2, 3, rng.u32(4..100), 1000] {
            let mut arena: Vec<u32> = (0..map.arena_len()).map(|_| rng.u32(..)).collect();
            let mut holder = Holder::new(&mut arena[..]);
            holder::receive(&mut holder, &map);
            count_steps(|| holder.step(budget)).unwrap();
            assert!(image_of(holder.index().unwrap()) == right, "{budget} {map:?}");

            let mut parser = MapParser::new(map.kind, &mut arena[..]).start_at(map.start);
            parser.push(map.text().trim_end().as_bytes()).unwrap();
            count_steps(|| parser.step(budget)).unwrap();
            assert!(image_of(parser.finish().unwrap().0) == right);
        }
    }
}

#[test]
fn a_builder_finishes_after_any_number_of_steps_and_takes_no_more_after_one() {
    for mut rng in random::seeds(0..20) {
        let (maze, portals) = (random::maze(&mut rng, 12), random::portals(&mut rng, 12));
        for steps in 1..200 {
            let mut arena = vec![u32::MAX; 200];
            let mut builder = maze.maze_builder(&mut arena).unwrap();
            (0..steps).for_each(|_| _ = builder.step(1).unwrap());
            assert_eq!([builder.room([1]), builder.start_at(1)], [Err(Error::NotReceiving); 2]);
            assert!(image_of(builder.finish().unwrap()) == image_of(maze.index().index()));

            let mut builder = PortalsBuilder::new(&mut arena, portals.places()).unwrap();
            builder.periods(portals.lines().remove(0)).unwrap();
            builder.targets(portals.lists.concat()).unwrap();
            (0..steps).for_each(|_| _ = builder.step(1).unwrap());
            assert_eq!([builder.periods([1]), builder.targets([1])], [Err(Error::NotReceiving); 2]);
            assert!(image_of(builder.finish().unwrap()) == image_of(portals.index().index()));
        }
    }
}

#[test]
fn a_faulty_maze_gets_the_same_error_with_every_budget_and_keeps_it() {
    let mut faulty = 0;
    for mut rng in random::seeds(0..500) {
        let mut map = random::maze(&mut rng, 20);
        if rng.bool() {
            map.lists[rng.usize(..20)][0] = rng.u32(1..=20);
        } else {
            map.lists.push(vec![21]);
        }
        let (right, budget) = (map.build(&mut Vec::new()).err(), rng.u32(1..9));
        let mut arena = Vec::new();
        let mut builder = map.maze_builder(&mut arena).unwrap();
        assert_eq!(count_steps(|| builder.step(budget)).err(), right);
        assert_eq!(builder.finish().err(), right);
        faulty += u32::from(right.is_some());
    }
    assert!(faulty > 400);
}

/// If a pass did more than it paid for, there would be fewer steps.
#[test]
fn one_giant_list_or_period_is_spread_over_steps_too() {
    let len = 10_000;
    let unbalanced = Map::maze(vec![[vec![1; len], vec![2]].concat(), vec![2]]);
    for (map, passes) in [
        (Map::maze(vec![vec![1; len]]), 4),
        (unbalanced, 3),
        (Map::portals(vec![vec![1; len]]), 13),
    ] {
        let (mut holder, mut steps) = (Holder::new(Vec::new()), 0);
        holder::receive(&mut holder, &map);
        while holder.step(100) == Ok(Progress::Pending) {
            steps += 1;
        }
        assert_eq!(steps / 100, passes, "{steps}");
    }
}

#[test]
fn opening_takes_a_step_for_every_four_bytes_of_its_budget_and_keeps_its_verdict() {
    for mut rng in random::seeds(0..100) {
        let (built, budget) = (random::map(&mut rng, 60).index(), rng.u32(1..30));
        for mut words in [image_of(built.index()), compact_image_of(built.index())] {
            for is_damaged in [false, true] {
                *words.last_mut().unwrap() ^= u32::from(is_damaged);
                let bytes = bytemuck::cast_slice(&words);
                let right = AnyImage::open(bytes).map(|image| Some(image.id()));
                assert_eq!(right.is_err(), is_damaged);

                let mut opening = AnyImage::open_in_steps(bytes).unwrap();
                let mut step = || opening.step(budget).map(|image| image.map(|image| image.id()));
                for _ in 1..(bytes.len() as u32 - 16).div_ceil(4 * budget) {
                    assert_eq!(step(), Ok(None));
                }
                assert_eq!([step(), step()], [right; 2]);
                if let Ok(mut opening) = Image::open_in_steps(bytes) {
                    assert_eq!(opening.step(u32::MAX).err(), right.err());
                }
            }
        }
    }
}
