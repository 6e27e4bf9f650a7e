//! The update in `core/README.md`, which users copy. `example.rs` is its text.

mod example;

use std::fs;

use farwalk_core::FlashError;
use farwalk_tests::line::Nrf51;
use farwalk_tests::{Map, path};

use super::Sample;

/// A schedule that leads round this many cities, whose periods are all `period`.
fn ring(cities: u32, period: usize) -> Vec<u8> {
    let targets = (1..=cities).map(|city| vec![city % cities + 1; period]);
    Sample::of(Map::portals(targets.collect()), true).bytes
}

#[test]
fn the_manual_shows_the_example_that_is_tested() {
    let manual = fs::read_to_string(path("core/README.md")).unwrap();
    assert!(manual.contains(include_str!("manual/example.rs")));
}

#[test]
fn it_leaves_the_firmware_alone_and_keeps_a_schedule_that_works() {
    const FIRMWARE: u8 = 0x42;
    let chip = Nrf51::new(0x1_0000, FIRMWARE);
    let boot = || example::boot(chip.clone(), 0xc000..0x1_0000).unwrap();
    let mut store = boot();
    for usable in [ring(5, 1), ring(20, 5)] {
        example::update(&mut store, &usable).unwrap();
        // A maze, a schedule without the watched city, and two whose tally does not fit.
        for unusable in [Sample::ring(9).bytes, ring(4, 1), ring(101, 1), ring(5, 21)] {
            assert_eq!(example::update(&mut store, &unusable), Err(FlashError::Refused));
            assert_eq!(example::next_arrival(&mut store), Ok(Ok(Some(4))));
            assert_eq!(example::next_arrival(&mut boot()), Ok(Ok(Some(4))));
        }
    }
    assert!(chip.cells().bytes[..0xc000].iter().all(|&byte| byte == FIRMWARE));
}
