//! An index that is kept, and built again.

use std::sync::Mutex;

use farwalk_core::{Arena, Error, Holder, Image, Kind, MazeBuilder, Part, PortalsBuilder};
use farwalk_tests::{Map, image_of, random};

pub fn receive(holder: &mut Holder<impl Arena>, map: &Map) {
    holder.begin(map.kind, map.places()).unwrap();
    holder.push(&map.lines().concat()).unwrap();
    holder.start_at(map.start).unwrap();
}

#[test]
fn a_static_holds_map_after_map_and_drops_builds_half_way() {
    static HOLDER: Mutex<Holder<[u32; 1000]>> = Mutex::new(Holder::new([0; 1000]));
    for mut rng in random::seeds(0..300) {
        let mut holder = HOLDER.lock().unwrap();
        let [dropped, map] = [(); 2].map(|()| random::map(&mut rng, 100));
        receive(&mut holder, &dropped);
        assert!(holder.index().is_none());
        let is_done = holder.step(rng.u32(..300)).unwrap().is_done();
        assert_eq!(holder.index().is_some(), is_done);

        if rng.bool() {
            receive(&mut holder, &map);
            holder.finish().unwrap();
        } else {
            holder.rebuild(|arena| map.build(arena)).unwrap();
        }
        let case = random::queries(&mut rng, map, 30);
        assert_eq!(case.answers_of(holder.index().unwrap()), case.simulated());
    }
}

#[test]
fn a_holder_says_what_it_is_not_ready_for_and_keeps_a_failure() {
    let mut holder = Holder::new([0; 20]);
    assert_eq!(
        [holder.push(&[1]), holder.finish(), holder.start_at(1)],
        [Err(Error::NotReceiving); 3]
    );

    receive(&mut holder, &Map::maze(vec![vec![1]]));
    holder.finish().unwrap();
    assert_eq!([holder.push(&[1]), holder.any_periods(9)], [Err(Error::NotReceiving); 2]);
    assert_eq!(holder.begin(Kind::Maze, 0), Err(Error::PlaceCount { kind: Kind::Maze, places: 0 }));
    assert!(holder.index().is_some());

    let no_room = Error::NoSuchTarget { kind: Kind::Maze, from: 1, to: 3, places: 2 };
    let miscount = Error::Miscount { part: Part::Rooms, expected: 2, given: 1 };
    for (numbers, error) in [([1, 3], no_room), ([1, 2], miscount)] {
        holder.begin(Kind::Maze, 2).unwrap();
        assert_eq!(holder.push(&numbers).and_then(|()| holder.finish()), Err(error));
        assert_eq!([holder.push(&[1, 1]), holder.finish()], [Err(error); 2]);
        assert!(holder.index().is_none());
    }
    holder.clear();
    assert_eq!(holder.finish(), Err(Error::NotReceiving));
}

#[test]
fn a_push_refuses_the_first_number_too_many() {
    for mut rng in random::seeds(0..200) {
        let (map, mut holder) = (random::map(&mut rng, 400), Holder::new(Vec::new()));
        let (part, expected) = match map.kind {
            Kind::Portals => (Part::Targets, map.links().into()),
            Kind::Maze => (Part::Rooms, map.places().into()),
        };
        let mut numbers = map.lines().concat();
        numbers.extend(vec![1; rng.usize(1..9)]);
        let (first, second) = numbers.split_at(rng.usize(..=numbers.len()));
        holder.begin(map.kind, map.places()).unwrap();
        let pushed = holder.push(first).and_then(|()| holder.push(second));
        assert_eq!(pushed, Err(Error::Miscount { part, expected, given: expected + 1 }));
    }
}

#[test]
fn a_rebuild_that_fails_or_gives_an_index_from_elsewhere_leaves_none() {
    let (map, mut holder) = (Map::maze(vec![vec![1]]), Holder::new([0; 20]));
    let elsewhere =
        Image::open(bytemuck::cast_slice(image_of(map.index().index()).leak())).unwrap();
    for outcome in [Err("no input"), Ok(elsewhere.index())] {
        holder.rebuild(|arena| map.build(arena)).unwrap();
        assert_eq!(holder.rebuild(|_| outcome), outcome.map(drop));
        assert!(holder.index().is_none());
    }
}

#[test]
fn debug_output_gives_the_stage_and_no_arena() {
    let mut arena = [7; 20];
    let mut holder = Holder::new(arena);
    let mut stages = vec![format!("{holder:?}")];
    receive(&mut holder, &Map::maze(vec![vec![1]]));
    for budget in [1, 99, 1] {
        stages.push(format!("{holder:?}"));
        let _ = holder.step(budget);
    }
    let stage = |stage| format!(r#"Holder {{ stage: "{stage}", .. }}"#);
    assert_eq!(stages, ["empty", "receiving", "building", "ready"].map(stage));
    let builder = format!("{:?}", MazeBuilder::new(&mut arena, 1).unwrap());
    assert_eq!(builder, r#"MazeBuilder { stage: "receiving", .. }"#);
    let builder = format!("{:?}", PortalsBuilder::new(&mut arena, 1).unwrap());
    assert_eq!(builder, r#"PortalsBuilder { stage: "receiving", .. }"#);
}
