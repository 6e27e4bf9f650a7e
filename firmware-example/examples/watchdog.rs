//! Builds 100,000 rooms and then 100,000 slots under a watchdog of 10 ms.
//!
//! It waits for a key. With `s` it builds in steps. With any other it builds in one piece, and the
//! watchdog fires.

#![no_std]
#![no_main]

use core::iter;

use embedded_io::{Read, Write};
use farwalk_core::{Error, Holder, Kind, Maze, Portals, Trip};
use farwalk_firmware::board::{self, Uart, Watchdog};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

const ROOMS: u32 = 100_000;
const PERIOD: u32 = 4;
const CITIES: u32 = 100_000 / PERIOD;
const ARENA_LEN: usize = Portals::arena_len(CITIES, CITIES * PERIOD);
const _: () = assert!(ARENA_LEN >= Maze::arena_len(ROOMS, 2 * (ROOMS - 1)));

type Map = Holder<[u32; ARENA_LEN]>;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The holder starts as zeros, so its 3 MiB take no flash.
    static mut MAP: Map = Holder::new([0; ARENA_LEN]);

    let Some((mut uart, _)) = board::take() else { halt() };
    let mut key = [0];
    let _ = uart.read(&mut key);
    let budget = if key == *b"s" { 100 } else { u32::MAX };

    let mut watchdog = Watchdog::arm(10);
    if let Err(error) = build_both(MAP, budget, &mut watchdog, &mut uart) {
        let _ = writeln!(uart, "{error}");
    }
    watchdog.disarm();
    halt()
}

fn build_both(
    map: &mut Map,
    budget: u32,
    watchdog: &mut Watchdog,
    uart: &mut Uart,
) -> Result<(), Error> {
    // A line of rooms, whose exits lead back and then on.
    let inner_rooms = (2..ROOMS).flat_map(|room| [2, room - 1, room + 1]);
    map.begin(Kind::Maze, ROOMS)?;
    build(map, [1, 2].into_iter().chain(inner_rooms).chain([1, ROOMS - 1]), budget, watchdog)?;
    if let Some(maze) = map.index().and_then(|index| index.as_maze()) {
        let _ = writeln!(uart, "room {}", maze.room_after(1_000_000));
    }

    // Cities of one period, whose targets are scattered by two primes.
    let periods = iter::repeat_n(PERIOD, CITIES as usize);
    let targets = (0..CITIES * PERIOD).map(|slot| slot * 7919 % 99_991 % CITIES + 1);
    map.begin(Kind::Portals, CITIES)?;
    build(map, periods.chain(targets), budget, watchdog)?;
    if let Some(portals) = map.index().and_then(|index| index.as_portals()) {
        let city = portals.city_after(Trip { city: 1, day: 0, moves: 1_000_000 })?;
        let _ = writeln!(uart, "city {city}");
    }
    Ok(())
}

/// Pushes a map's numbers and builds it, and feeds the watchdog after each piece of work.
fn build(
    map: &mut Map,
    numbers: impl Iterator<Item = u32>,
    budget: u32,
    watchdog: &mut Watchdog,
) -> Result<(), Error> {
    for number in numbers {
        map.push(&[number])?;
        watchdog.feed();
    }
    while map.step(budget)?.is_pending() {
        watchdog.feed();
    }
    Ok(())
}

/// A product would let the watchdog reset the board.
#[cortex_m_rt::exception]
unsafe fn NonMaskableInt() -> ! {
    // SAFETY: the program that had the UART never runs again.
    let _ = writeln!(unsafe { Uart::new() }, "the watchdog fired");
    halt()
}
