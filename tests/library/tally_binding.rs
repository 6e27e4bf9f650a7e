//! A tally answers for its own map, and for no other.

use std::collections::HashSet;

use farwalk_core::{AnyImage, Error, Holder, Image, Index, Queries, Storage, Tally, Trip};
use farwalk_tests::{Map, compact_image_of, image_of, random};

use crate::holder::receive;

/// Pairs whose maps agree in every size, and in all else that an image's header has.
fn twins() -> [[Map; 2]; 3] {
    let rings = [[2, 3, 1], [3, 1, 2]].map(|ring| ring.map(|to| vec![to]).to_vec());
    let ring = Map::maze(rings[0].clone());
    let starts = [1, 2].map(|start| Map { start, ..ring.clone() });
    [rings.clone().map(Map::portals), rings.map(Map::maze), starts]
}

fn tally_of(index: &Index<'_, impl Storage>) -> Tally<Vec<u32>> {
    let mut tally = Tally::new(Vec::new());
    tally.prepare(index, [1]).unwrap();
    tally
}

/// What each of its calls fails with.
fn errors(
    tally: &mut Tally<Vec<u32>>,
    index: &Index<'_, impl Storage>,
    map: &Map,
) -> [Option<Error>; 6] {
    let trips = [Trip { city: 1, day: 0, moves: 5 }];
    let query = map.query(trips[0]);
    let queries = index.as_maze().map_or(Queries::Portals(&trips), |_| Queries::Maze(&[5]));
    [
        tally.visits(index, query).err(),
        tally.until(index, query).err(),
        tally.arrival(index, query, 0).err(),
        tally.visits_of_each(index, queries, &mut [0]).err(),
        tally.until_of_each(index, queries, &mut [None]).err(),
        tally.step(index, 1).err(),
    ]
}

const REFUSED: [Option<Error>; 6] = [Some(Error::NoTally); 6];

#[test]
fn an_image_of_the_same_sizes_is_refused_in_either_format() {
    for maps in twins() {
        let [own, other] = maps.each_ref().map(|map| image_of(map.index().index()));
        assert_eq!(own[4..10], other[4..10]);
        let open = |words| Image::open(bytemuck::cast_slice(words)).unwrap().index();
        let mut tally = tally_of(&open(&own));
        assert_eq!(errors(&mut tally, &open(&other), &maps[1]), REFUSED);
        // Where its own image lies does not matter, nor how it is read.
        let moved = own.clone();
        assert_eq!(errors(&mut tally, &open(&moved).to_any_width(), &maps[0]), [None; 6]);

        let [own, other] = maps.each_ref().map(|map| compact_image_of(map.index().index()));
        let open = |words| AnyImage::open(bytemuck::cast_slice(words)).unwrap().index();
        let mut tally = tally_of(&open(&own));
        assert_eq!(errors(&mut tally, &open(&other), &maps[1]), REFUSED);
        assert_eq!(errors(&mut tally, &open(&own), &maps[0]), [None; 6]);
    }
}

#[test]
fn a_holder_that_was_rebuilt_is_refused_until_it_has_the_same_map_again() {
    for [own, other] in twins() {
        let mut holder = Holder::new([0; 99]);
        holder.rebuild(|arena| own.build(arena)).unwrap();
        let mut tally = tally_of(&holder.index().unwrap());
        for (map, right) in [(&other, REFUSED), (&own, [None; 6])] {
            receive(&mut holder, map);
            while holder.step(1).unwrap().is_pending() {}
            assert_eq!(errors(&mut tally, &holder.index().unwrap(), map), right);
        }
    }
}

#[test]
fn a_change_to_any_two_numbers_of_a_map_gives_it_another_id() {
    // Each length leaves another rest behind the fingerprint's last whole unit.
    for cities in 9..=17 {
        let (mut ids, mut maps) = (HashSet::new(), HashSet::new());
        for mut rng in random::seeds(0..600) {
            let mut lists = vec![vec![1]; cities];
            for _ in 0..2 {
                lists[rng.usize(..cities)][0] = rng.u32(1..=cities as u32);
            }
            ids.insert(Map::portals(lists.clone()).index().index().id());
            maps.insert(lists);
        }
        assert_eq!(ids.len(), maps.len());
        // Each bit tells maps apart: it is set in about half of them.
        let ones: u32 = ids.iter().map(|id| id.count_ones()).sum();
        assert!((15..17).contains(&(ones as usize / ids.len())));
    }
}

#[test]
fn an_id_is_the_same_with_every_budget() {
    for mut rng in random::seeds(0..50) {
        let (map, mut holder) = (random::map(&mut rng, 100), Holder::new(Vec::new()));
        receive(&mut holder, &map);
        while holder.step(rng.u32(1..5)).unwrap().is_pending() {}
        assert_eq!(holder.index().unwrap().id(), map.index().index().id());
    }
}
