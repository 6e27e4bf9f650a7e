//! A node in a slot schedule. It keeps the schedule in flash, takes a new one in the field, and
//! works out how long it may sleep before the token next reaches it.
//!
//! A schedule is a portal map: the cities are nodes, and the days are time slots. In each, the node
//! with the token passes it on, or keeps it. Send a schedule with `farwalk store`.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use embedded_io::{Read, Write};
use farwalk_core::wire::{Accept, NoLoader, Refusal, Server, Service, Storing};
use farwalk_core::{Dynamic, Index, Kind, Portals, Store, Tally, Trip};
use farwalk_firmware::board::{self, Flash, Uart};
use farwalk_firmware::cpu::halt;
use farwalk_firmware::{image_region, make_in};
use panic_halt as _;

const THIS_NODE: u32 = 5;
/// The words for a *tally*, the table that finds when the token reaches this node. They are enough
/// for 32 nodes whose lists have 1000 entries in all. Each entry takes 8 bytes of RAM.
const TALLY_LEN: usize = Portals::tally_len(32, 1000);
/// With this budget, a step takes at most 20,000 instructions.
const BUDGET: u32 = 100;
/// Stands for a reading of the clock, in slots since node 1 had the token in slot 0.
const NOW: u64 = 1_000_000_000_000;

type NodeServer = Server<'static, NoLoader, Storing<Flash, ForThisNode>>;
type NodeService = Service<'static, NoLoader, Storing<Flash, ForThisNode>>;
type Arrivals = Tally<[u32; TALLY_LEN]>;

/// Refuses any image that this node could not follow, so that the old schedule stays.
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
    // The attribute above turns each of these into a safe `&'static mut`.
    static mut SERVER: MaybeUninit<NodeServer> = MaybeUninit::uninit();
    static mut ARRIVALS: Arrivals = Tally::new([0; _]);

    let Some((mut uart, flash)) = board::take() else { halt() };
    let server = make_in(SERVER, || {
        // A store erases its region, so that must not hold the firmware or any other data.
        let region = image_region(&flash);
        let Ok(store) = Store::new(flash, region) else { halt() };
        Server::new(Service::image_only().with_store(store, ForThisNode))
    });

    let mut is_tally_stale = true;
    loop {
        // With no request waiting, these steps find and verify the stored schedule.
        take_steps(server);
        is_tally_stale |= server.service_mut().take_change();
        if is_tally_stale {
            is_tally_stale = !follow(server.service_mut(), ARRIVALS, &mut uart);
        }
        answer_request(server, &mut uart);
    }
}

fn take_steps(server: &mut NodeServer) {
    while server.step(BUDGET).is_pending() {
        // Feed the watchdog here.
    }
}

/// Sleeps until a request has come, and replies to it.
fn answer_request(server: &mut NodeServer, uart: &mut Uart) {
    loop {
        // A UART error costs one frame, which the client sends again.
        let mut byte = [0];
        if uart.read_exact(&mut byte).is_ok() && server.push(byte[0]) {
            break;
        }
    }
    take_steps(server);
    let _ = uart.write_all(server.respond());
}

/// Makes the tally of a new schedule, and prints when the token comes. Clients skip such text
/// between frames. Returns `false` if a read of the schedule failed, which is worth another try.
#[inline(never)] // Inlined, its locals would stay on the stack while requests are answered.
fn follow(service: &mut NodeService, arrivals: &mut Arrivals, uart: &mut Uart) -> bool {
    let _ = match slots_until_token(service, arrivals) {
        Ok(Some(slots)) => writeln!(uart, "the token is here in {slots} slots"),
        Ok(None) => writeln!(uart, "the token never comes"),
        Err(Refusal::Flash) if service.map().is_some() => {
            let _ = writeln!(uart, "the schedule could not be read");
            return false;
        }
        Err(_) => writeln!(uart, "there is no schedule to follow"),
    };
    // A fault together with a map means that the store has fallen back to an older image.
    if service.map().is_some() && service.fault().is_some() {
        let _ = writeln!(uart, "a newer schedule was lost");
    }
    true
}

fn slots_until_token(
    service: &mut NodeService,
    arrivals: &mut Arrivals,
) -> Result<Option<u64>, Refusal> {
    // In each `??`, the first error is that of the flash, and the second is that of the tally.
    service.with_index(|schedule| arrivals.watch(schedule, [THIS_NODE]))??;
    while service.with_index(|schedule| arrivals.step(schedule, BUDGET))??.is_pending() {
        // Feed the watchdog here too.
    }
    // The tally is finished, so `until` alone now answers for any reading of the clock.
    let so_far = Trip { city: 1, day: 0, moves: NOW };
    Ok(service.with_index(|schedule| arrivals.until(schedule, so_far))??)
}
