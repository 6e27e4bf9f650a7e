//! A node in a slot schedule. It keeps the schedule in flash, takes a new one in the field, and
//! works out how long it may sleep before the token next reaches it.
//!
//! A schedule is a portal map: the cities are nodes, and in each slot the one with the token passes
//! it on, or keeps it. Send one with `farwalk store`.

#![no_std]
#![no_main]

use core::mem::{self, MaybeUninit};

use embedded_io::{Read, Write};
use embedded_storage::nor_flash::ReadNorFlash;
use farwalk_core::wire::{Accept, NoLoader, Refusal, Server, Service, Storing};
use farwalk_core::{Dynamic, Index, Kind, Portals, Store, Tally, Trip};
use farwalk_firmware::board::{self, Flash, Uart};
use farwalk_firmware::cpu::halt;
use farwalk_firmware::make_in;
use panic_halt as _;

const THIS_NODE: u32 = 5;
/// Enough for 32 nodes with 1000 slots between them.
const TALLY_LEN: usize = Portals::tally_len(32, 1000);
/// At most 20,000 instructions a step.
const BUDGET: u32 = 100;
/// Stands for a reading of the clock, in slots since node 1 had the token in slot 0.
const NOW: u64 = 1_000_000_000_000;

type Images = Storing<Flash, ForThisNode>;
type Arrivals = Tally<[u32; TALLY_LEN]>;

/// Keeps the old schedule in place of any image that this node could not follow.
struct ForThisNode;

impl Accept for ForThisNode {
    fn accepts(&mut self, index: &Index<'_, Dynamic<'_>>) -> bool {
        index.kind() == Kind::Portals
            && index.places() >= THIS_NODE
            && Portals::tally_len(index.places(), index.links()) <= TALLY_LEN
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut SERVER: MaybeUninit<Server<'static, NoLoader, Images>> = MaybeUninit::uninit();
    static mut ARRIVALS: Arrivals = Tally::new([0; _]);

    let Some((mut uart, flash)) = board::take() else { halt() };
    let server = make_in(SERVER, || {
        let region = 0..flash.capacity() as u32;
        let store = Store::new(flash, region).unwrap_or_else(|_| halt());
        Server::new(Service::image_only().with_store(store, ForThisNode))
    });
    let mut has_just_booted = true;
    loop {
        // This finds and verifies the stored schedule.
        work(server);
        if server.service_mut().take_change() | mem::take(&mut has_just_booted) {
            follow(server.service_mut(), ARRIVALS, &mut uart);
        }
        // The read sleeps. A UART error costs one frame, which the client sends again.
        let mut byte = [0];
        while !(uart.read_exact(&mut byte).is_ok() && server.push(byte[0])) {}
        work(server);
        let _ = uart.write_all(server.respond());
    }
}

fn work(server: &mut Server<'_, NoLoader, Images>) {
    while server.step(BUDGET).is_pending() {
        // Feed the watchdog here.
    }
}

/// Says when the token comes in a new schedule. Clients skip text between frames.
#[inline(never)] // Its locals leave the stack with it.
fn follow(service: &mut Service<'_, NoLoader, Images>, arrivals: &mut Arrivals, uart: &mut Uart) {
    let _ = match slots_until_token(service, arrivals) {
        Ok(Some(slots)) => writeln!(uart, "the token is here in {slots} slots"),
        Ok(None) => writeln!(uart, "the token never comes"),
        Err(_) => writeln!(uart, "there is no schedule to follow"),
    };
    if service.map().is_some() && service.fault().is_some() {
        let _ = writeln!(uart, "a newer schedule was lost");
    }
}

fn slots_until_token(
    service: &mut Service<'_, NoLoader, Images>,
    arrivals: &mut Arrivals,
) -> Result<Option<u64>, Refusal> {
    service.with_index(|schedule| arrivals.watch(schedule, [THIS_NODE]))??;
    while service.with_index(|schedule| arrivals.step(schedule, BUDGET))??.is_pending() {
        // Feed the watchdog here too.
    }
    // From now on, this line alone answers for any reading of the clock.
    let so_far = Trip { city: 1, day: 0, moves: NOW };
    Ok(service.with_index(|schedule| arrivals.until(schedule, so_far))??)
}
