//! The commands that have a device do the work, over a serial port.

mod answers;
mod holding;
mod serial;
mod session;
mod store;

use std::path::Path;

use farwalk_core::Kind;

use crate::args::{Asking, Map};
use crate::failure::Outcome;
use crate::solve::input::{Input, Purpose};
pub use holding::info;
use session::Device;
pub use store::run as store;

/// `farwalk portals|maze --device`: loads the map into the device, and asks it the queries.
pub fn solve(kind: Kind, map: &Map, asking: &Asking) -> Outcome {
    let mut device = Device::open(&asking.port)?;
    // The map is built here first, so that a fault in it is reported with its line.
    let (index, input) = Input::contest(kind, map, Purpose::AnyUse)?;
    let map = device.load(&index)?;
    answers::on_device(input, device, map, asking)
}

/// `farwalk query --device`: asks bare queries of the map that the device holds.
pub fn query(queries: Option<&Path>, asking: &Asking) -> Outcome {
    let mut device = Device::open(&asking.port)?;
    let map = holding::held_map(&mut device)?;
    let input = Input::bare(queries, map.kind, map.places)?;
    answers::on_device(input, device, map, asking)
}
