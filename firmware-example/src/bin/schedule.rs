//! A node in a slot schedule works out how long it may sleep before the token next reaches it.

#![no_std]
#![no_main]

use embedded_io::Write;
use farwalk_core::{Error, Index, Portals, PortalsBuilder, Tally, Trip};
use farwalk_firmware::board::{self, Uart};
use farwalk_firmware::cpu::halt;
use panic_halt as _;

const THIS_NODE: u32 = 5;
const NODES: u32 = 5;
/// A node keeps the token, except in one slot of its period, when it passes it to the next node.
const PERIODS: [u32; NODES as usize] = [10, 20, 25, 50, 100];
const PASSES_IN_SLOT: [u32; NODES as usize] = [3, 17, 8, 41, 66];

/// 20 does not divide 25, so the builder repeats some lists, and these are the slots then.
const SLOTS: u32 = Portals::widened_slots(&PERIODS);
const ARENA_LEN: usize = Portals::arena_len(NODES, SLOTS);

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut ARENA: [u32; ARENA_LEN] = [0; ARENA_LEN];
    static mut TALLY: Tally<[u32; Portals::tally_len(NODES, SLOTS)]> = Tally::new([0; _]);

    let Some((mut uart, _)) = board::take() else { halt() };
    if plan(ARENA, TALLY, &mut uart).is_err() {
        let _ = writeln!(uart, "the schedule is faulty");
    }
    halt()
}

fn plan<const LEN: usize>(
    arena: &mut [u32],
    tally: &mut Tally<[u32; LEN]>,
    uart: &mut Uart,
) -> Result<(), Error> {
    let schedule = build(arena)?;
    tally.prepare(&schedule, [THIS_NODE])?;

    // These stand for readings of a clock, in slots since node 1 had the token in slot 0.
    for now in [0, 91, 166, 12_345, 10_u64.pow(18)] {
        let _ = match tally.until(&schedule, Trip { city: 1, day: 0, moves: now })? {
            Some(slots) => writeln!(uart, "slot {now}: the token is here in {slots}"),
            None => writeln!(uart, "slot {now}: the token never comes"),
        };
    }
    Ok(())
}

fn build(arena: &mut [u32]) -> Result<Index<'_>, Error> {
    let mut builder = PortalsBuilder::new(arena, NODES)?.any_periods(SLOTS);
    builder.periods(PERIODS)?;
    for (node, (period, passes)) in (1..).zip(PERIODS.into_iter().zip(PASSES_IN_SLOT)) {
        let next = node % NODES + 1;
        builder.targets((0..period).map(|slot| if slot == passes { next } else { node }))?;
    }
    builder.finish().map(Index::from)
}
