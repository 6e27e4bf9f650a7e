//! Asks a device every question.

use farwalk_core::wire::{Client, ClientError, Link, MapInfo};
use fastrand::Rng;

use crate::simulate::Walk;
use crate::{Case, random};

/// Compares each answer from `map`, which is that of `case`, with the simulator's.
pub fn ask_every_question<L: Link>(
    client: &mut Client<L>,
    map: &MapInfo,
    case: &Case,
    rng: &mut Rng,
) -> Result<(), ClientError<L::Error>> {
    let (mut watched, density) = (random::places(rng, &case.map), rng.u8(..4));
    watched.extend((1..=map.places).filter(|_| rng.u8(..4) < density));
    let watch = client.watch(map, watched.iter().copied())?;
    let visits = case.ask(|queries, visits| client.visits(&watch, queries, visits))?;
    let until = case.ask(|queries, steps| client.until(&watch, queries, steps))?;
    let fates = case.ask(|queries, fates| client.fates(map, queries, fates))?;

    for (at, &trip) in case.trips.iter().enumerate() {
        let walk = Walk::of_trip(&case.map, trip);
        let by_place = (0..).zip(walk.visits(map.places, trip.moves));
        let right = by_place.filter(|(place, _)| watched.contains(place)).map(|(_, count)| count);
        assert_eq!(visits[at], right.sum::<u64>());
        assert_eq!(until[at], walk.arrival(&watched, trip.moves, 1));
        assert_eq!(fates[at], walk.fate(trip.moves));
    }
    for &trip in case.trips.iter().take(2) {
        let (walk, mut trail) = (Walk::of_trip(&case.map, trip), [0; 45]);
        let (first, rest) = trail.split_at_mut(rng.usize(..=45));
        let query = client.trail(map, case.map.query(trip), first)?;
        client.trail_end(map, query, rest)?;
        let right = (u128::from(trip.moves)..).map(|steps| walk.after(steps));
        assert!(right.take(45).eq(trail), "{trip:?}");
    }
    Ok(())
}
