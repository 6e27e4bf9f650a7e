//! Counts the instructions of queries or of work in steps, for `tests/measure-firmware`.
//!
//! `tests/src/instructions.rs` puts a job in the image region, as words. The program prints a line
//! for each thing that it counts, and then an empty one.

#![no_std]
#![no_main]

mod meter;

use core::hint::black_box;

use embedded_io::Write;
use farwalk_core::{
    AnyImage, FlashImage, Holder, Image, Index, Kind, Progress, Storage, Tally, Trip,
};
use farwalk_firmware::board::{self, ARENA_LEN, Flash, Uart};
use farwalk_firmware::cpu::halt;
use meter::Meter;
use panic_halt as _;

/// The small budget that the core's documentation names.
const BUDGET: u32 = 100;
/// How many of a map's numbers are pushed at a time.
const PIECE_LEN: usize = 16;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];

    let Some((mut uart, flash)) = board::take() else { halt() };
    let uart = &mut uart;
    meter::start_clock();
    let region = flash.into_bytes();
    let mut job = Job(bytemuck::cast_slice(region));

    let trips = job.list();
    let map = job.list();
    let plain = Image::open(job.bytes());
    let compact_bytes = job.bytes();
    let compact = AnyImage::open(compact_bytes);

    // A job with no map asks for queries, and one with a map for work in steps.
    if map.is_empty() {
        if let Ok(image) = plain {
            count_queries(uart, "plain query", image.index(), trips);
        }
        if let Ok(image) = compact {
            count_queries(uart, "compact query", image.index(), trips);
        }
    } else {
        count_builds(uart, map, ARENA);
        if let (Ok(plain), Ok(compact)) = (plain, compact) {
            count_verification(uart, compact.bytes());
            count_tally(uart, "plain tally", plain.index(), ARENA);
            count_tally(uart, "compact tally", compact.index(), ARENA);
            let offset = compact_bytes.as_ptr().addr() - region.as_ptr().addr();
            count_in_flash(uart, FlashImage::new(flash, offset as u32..u32::MAX), ARENA);
        }
    }
    let _ = writeln!(uart);
    halt()
}

/// What is left of the job: lists of words, each after its length.
struct Job(&'static [u32]);

impl Job {
    fn list(&mut self) -> &'static [u32] {
        let len = self.0[0] as usize;
        let (list, rest) = self.0[1..].split_at(len);
        self.0 = rest;
        list
    }

    fn bytes(&mut self) -> &'static [u8] {
        bytemuck::cast_slice(self.list())
    }
}

/// A trip is five words: its city, and the halves of its day and of its moves.
fn count_queries(uart: &mut Uart, name: &str, index: Index<'_, impl Storage>, trips: &[u32]) {
    let wide = |low, high| u64::from(high) << 32 | u64::from(low);
    let mut meter = Meter::default();
    let mut sum = 0;
    for &[city, day, high_day, moves, high_moves] in trips.as_chunks().0 {
        let trip = &Trip { city, day: wide(day, high_day), moves: wide(moves, high_moves) };
        sum += u64::from(match &index {
            Index::Portals(portals) => {
                meter.count(|| portals.city_after(*black_box(trip))).unwrap()
            }
            Index::Maze(maze) => meter.count(|| maze.room_after(*black_box(&trip.moves))),
        });
    }
    meter.report(uart, name, sum);
}

/// `map` begins with three words: 1 for a maze, its places, and the most slots to widen it to. Its
/// numbers follow.
fn count_builds(uart: &mut Uart, map: &[u32], arena: &mut [u32]) {
    let (&[is_maze, places, max_slots], numbers) = map.split_first_chunk().unwrap();
    let kind = if is_maze == 1 { Kind::Maze } else { Kind::Portals };
    let mut holder = Holder::new(arena);
    for (name, budget) in [("one-piece build", u32::MAX), ("build", BUDGET)] {
        let mut pushes = Meter::default();
        holder.begin(kind, places).and_then(|()| holder.any_periods(max_slots)).unwrap();
        for piece in numbers.chunks(PIECE_LEN) {
            pushes.count(|| holder.push(piece)).unwrap();
        }
        pushes.report(uart, "push", 0);

        let (meter, outcome) = Meter::steps(|| holder.step(black_box(budget)));
        meter.report(uart, name, outcome.is_ok().into());
    }
}

fn count_verification(uart: &mut Uart, image: &[u8]) {
    let mut opening = AnyImage::open_in_steps(image).unwrap();
    let progress = |image: Option<_>| image.map_or(Progress::Pending, |_| Progress::Done);
    let (meter, outcome) = Meter::steps(|| opening.step(BUDGET).map(progress));
    meter.report(uart, "verification", outcome.is_ok().into());
}

/// Counts a verification and a tally that read the image through the flash driver.
fn count_in_flash(uart: &mut Uart, mut image: FlashImage<Flash>, arena: &mut [u32]) {
    let (meter, _) = Meter::steps(|| Ok::<_, ()>(image.step(BUDGET)));
    meter.report(uart, "flash verification", image.found().is_ok().into());
    image.with_index(|index| count_tally(uart, "flash tally", index, arena)).unwrap();
}

/// Watches the last place, and reports its visits in a million steps from the first.
fn count_tally(uart: &mut Uart, name: &str, index: Index<'_, impl Storage>, arena: &mut [u32]) {
    let mut tally = Tally::new(arena);
    let mut watching = Meter::default();
    watching.count(|| tally.watch(&index, [index.places()])).unwrap();
    watching.report(uart, "watch", 0);

    let (meter, _) = Meter::steps(|| tally.step(&index, black_box(BUDGET)));
    let visits = match index.kind() {
        Kind::Portals => tally.visits(&index, Trip { city: 1, day: 0, moves: 1_000_000 }),
        Kind::Maze => tally.visits(&index, 1_000_000),
    };
    meter.report(uart, name, visits.unwrap());
}
