//! `farwalk portals` and `farwalk maze`.

use farwalk_core::Kind;

use crate::answers;
use crate::args::{Asking, Map};
use crate::device::Device;
use crate::failure::Outcome;
use crate::input::Input;
use crate::memory::Pages;

pub fn run(kind: Kind, map: &Map, asking: &Asking) -> Outcome {
    let device = Device::open(&asking.port)?;
    // With a device too, the map is built here first, so that its faults get their lines.
    let mut arena = Pages::default();
    let (input, index) = Input::contest(kind, map, &mut arena, device.is_some())?;
    match device {
        Some(mut device) => {
            let map = device.load(&index)?;
            answers::on_device(input, device, &map, asking)
        }
        None => answers::on_host(input, &index, asking),
    }
}
