//! The serial port, and the commands that use it.

mod answers;
mod holding;
mod options;
mod serial;
mod session;
mod store;

use std::path::Path;

use farwalk_core::Kind;

use crate::args::{Asking, Map};
use crate::failure::Outcome;
use crate::solve::input::{Input, Purpose};
pub use holding::info;
pub use options::{Port, Store};
use session::Device;
pub use store::run as store;

pub fn solve(kind: Kind, map: &Map, asking: &Asking) -> Outcome {
    let mut device = Device::open(&asking.port)?;
    // The map is built here first, so that its faults get their lines.
    let (index, input) = Input::contest(kind, map, Purpose::Showing)?;
    let map = device.load(&index)?;
    answers::on_device(input, device, &map, asking)
}

pub fn query(queries: Option<&Path>, asking: &Asking) -> Outcome {
    let mut device = Device::open(&asking.port)?;
    let map = holding::held_map(&mut device)?;
    answers::on_device(Input::bare(queries, map.kind, map.places)?, device, &map, asking)
}
