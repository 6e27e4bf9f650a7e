//! The recipe "Arrivals with no RAM", against `--until` and against the simulator.

#[path = "../../../host/recipes/wait.rs"]
mod recipe;

use farwalk_core::{AnyImage, Trip};
use farwalk_tests::program::run;
use farwalk_tests::random;
use farwalk_tests::simulate::Walk;
use itertools::Itertools;

use super::{read, with_recipes};

#[test]
fn a_map_with_twins_gives_the_waits_of_until() {
    let shell = with_recipes();
    // How many trips end in a watched city, wait one move, wait longer, and never arrive.
    let mut edge_cases = [0; 4];
    for mut rng in random::seeds(0..150) {
        let slots = rng.usize(1..200);
        let map = if rng.bool() {
            random::portals(&mut rng, slots)
        } else {
            random::any_periods(&mut rng)
        };
        let mut watched = random::places(&mut rng, &map);
        watched.push(rng.u32(1..=map.places()));
        let mut case = random::queries(&mut rng, map, 38);
        case.trips.push(Trip { city: watched[0], day: rng.u64(..), moves: 0 });
        case.trips.push(Trip { city: 1, day: u64::MAX, moves: u64::MAX });

        let cities = watched.iter().join(",");
        let format = if rng.bool() { "--compact" } else { "" };
        shell.write("map", case.text());
        let twins = format!("awk -v watched={cities} -f twins.awk map");
        shell.run(&format!("{twins} | farwalk pack portals {format} -o image")).output();
        let mut aligned = shell.read("image");
        aligned.resize(aligned.len().next_multiple_of(4), 0);
        let aligned = aligned.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect_vec();
        let image = AnyImage::open(bytemuck::cast_slice(&aligned)).unwrap();
        let with_twins = image.index().as_portals().unwrap();

        let untils = run(&format!("portals --until {cities}"), case.text()).output();
        for (&trip, until) in case.trips.iter().zip_eq(untils.lines()) {
            let wait = recipe::wait(&with_twins, trip).unwrap();
            let walk = Walk::of_trip(&case.map, trip);
            assert_eq!(wait.map_or("never".to_owned(), |wait| wait.to_string()), until);
            assert_eq!(wait, walk.arrival(&watched, trip.moves, 1));
            edge_cases[0] += usize::from(watched.contains(&walk.after(trip.moves)));
            edge_cases[1] += usize::from(wait == Some(1));
            edge_cases[2] += usize::from(wait > Some(1));
            edge_cases[3] += usize::from(wait.is_none());
        }
    }
    assert!(edge_cases.iter().all(|&count| count > 100), "{edge_cases:?}");
}

#[test]
fn a_watched_city_that_does_not_exist_is_refused() {
    let shell = with_recipes();
    for (watched, cause) in [("", "name the cities"), ("2,6", "no city 6"), ("2-4", "no city 2-4")]
    {
        let ran = shell.run(&format!("awk -v watched={watched} -f twins.awk portals-1.in"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""));
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn the_page_shows_the_function_that_is_tested() {
    assert!(read("host/RECIPES.md").contains(&read("host/recipes/wait.rs")));
}
