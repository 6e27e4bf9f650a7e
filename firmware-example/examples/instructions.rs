//! Counts the instructions of a build or of queries, for `tests/measure-firmware`.
//!
//! The image region holds a text that ends in a zero: an image and then bare queries, or `p` or
//! `m` and then a contest input. It needs QEMU's `-icount shift=7`, where an instruction takes
//! 128 ns.

#![no_std]
#![no_main]

use core::hint::black_box;

use embedded_io::Write;
use farwalk_core::text::{MapParser, QueryParser, TextError};
use farwalk_core::{Image, Index, Kind, Queries};
use farwalk_firmware::board::{self, ARENA_LEN};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

/// Control, value and reload of a 32-bit timer that counts down at 25 MHz.
const TIMER: *mut u32 = 0x4000_0000 as *mut u32;

#[derive(Default)]
struct Counts {
    runs: u64,
    total: u64,
    most: u64,
    /// Of the answers, so that the host can tell that the work was done right.
    sum: u64,
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];

    let Some((mut uart, flash)) = board::take() else { halt() };
    // SAFETY: these are the timer's registers, and nothing else uses it.
    unsafe {
        TIMER.add(2).write_volatile(u32::MAX);
        TIMER.write_volatile(1);
    }
    let (region, mut counts) = (flash.into_bytes(), Counts::default());
    let outcome = match (Image::open(region), region) {
        (Ok(image), _) => counts.queries(image.index(), text(region, image.size_in_bytes())),
        (_, [b'p', ..]) => counts.build(MapParser::new(Kind::Portals, ARENA), text(region, 1)),
        _ => counts.build(MapParser::new(Kind::Maze, ARENA), text(region, 1)),
    };
    let Counts { runs, total, most, sum } = counts;
    let _ = match outcome {
        Ok(()) => writeln!(uart, "{runs} {total} {most} {sum}"),
        Err(error) => writeln!(uart, "{error}"),
    };
    halt()
}

fn text(region: &[u8], start: usize) -> &[u8] {
    region.get(start..).and_then(|rest| rest.split(|&byte| byte == 0).next()).unwrap_or_default()
}

impl Counts {
    fn build(&mut self, mut parser: MapParser<'_, [u32; ARENA_LEN]>, text: &[u8]) -> Outcome {
        parser.push(text)?;
        self.count(|| parser.finish()).map(drop)
    }

    fn queries(&mut self, index: Index<'_>, text: &[u8]) -> Outcome {
        let answer = |queries: Queries<'_>| {
            match (index, queries) {
                (Index::Portals(portals), Queries::Portals(trips)) => {
                    for trip in trips {
                        let city = self.count(|| portals.city_after(*black_box(trip)));
                        self.sum += u64::from(city.unwrap_or(0));
                    }
                }
                (Index::Maze(maze), Queries::Maze(steps)) => {
                    for steps in steps {
                        self.sum += u64::from(self.count(|| maze.room_after(*black_box(steps))));
                    }
                }
                _ => {}
            }
            Ok(())
        };
        QueryParser::bare(index.kind(), index.places()).push(text, answer).map(drop)
    }

    /// The count includes the few instructions between the two readings of the timer.
    #[inline(never)]
    fn count<T>(&mut self, work: impl FnOnce() -> T) -> T {
        // SAFETY: reading the timer's value has no effect.
        let now = || unsafe { TIMER.add(1).read_volatile() };
        let before = now();
        let result = black_box(black_box(work)());
        let nanoseconds = 40 * u64::from(before.wrapping_sub(now()));
        let instructions = (nanoseconds + 64) / 128;
        self.runs += 1;
        self.total += instructions;
        self.most = self.most.max(instructions);
        result
    }
}

type Outcome = Result<(), TextError>;
