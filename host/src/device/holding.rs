//! What a device holds and can do: `farwalk info --device`, and the message if it has no map.

use farwalk_core::wire::{Client, ClientError, Greeting, MapInfo, Status};

use super::session::Device;
use crate::args::Port;
use crate::facts::{self, Facts};
use crate::failure::{self, Outcome};

const UNFINISHED_LOAD: &str = "a load was begun and not finished";

pub fn info(port: &Port, json: bool) -> Outcome {
    let mut device = Device::open(port)?;
    let status = device.status;
    let greeting = device.call(Client::greet)?;
    // Every device answers for places and trails. One with an offer also answers `--visits`,
    // `--until` and `--fate`.
    let offer = device.call(|client| match client.offer() {
        Err(ClientError::NotOffered) => Ok(None),
        offer => offer.map(Some),
    })?;

    let mut facts = Facts::default();
    match greeting.map {
        None => facts.text("map", "none"),
        Some(map) => {
            facts.text("map", if status.image == Some(map) { "image" } else { "loaded" });
            describe("map", map, &mut facts);
        }
    }
    if let Some(image) = status.image {
        describe("image", image, &mut facts);
    }
    if let Some(fault) = image_fault(&greeting, &status) {
        facts.text("image_fault", fault);
    }
    if status.is_load_unfinished {
        facts.text("load_fault", UNFINISHED_LOAD);
    }
    facts.number("newest_format", status.image_version);
    facts.number("arena_bytes", greeting.arena_bytes);
    match status.space {
        None => facts.text("stores", "no"),
        Some(space) => {
            facts.text("stores", "yes");
            facts.number("store_bytes", space.total_bytes);
            facts.number("free_bytes", space.free_bytes);
        }
    }
    match offer {
        None => facts.text("questions", "place trail"),
        Some(offer) => {
            facts.text("questions", "place trail visits until fate");
            facts.number("tally_bytes", offer.tally_bytes);
        }
    }
    facts.print(json)
}

/// The map that the device answers from. Without one, the failure says how to give it one.
pub fn held_map(device: &mut Device) -> Outcome<MapInfo> {
    let status = device.status;
    let greeting = device.call(Client::greet)?;
    let fault = image_fault(&greeting, &status);
    if let Some(map) = greeting.map {
        if let Some(fault) = fault
            && status.image == Some(map)
        {
            failure::tell(format_args!("{}: warning: {fault}", device.name));
        }
        return Ok(map);
    }

    let cause = if status.is_load_unfinished { Some(UNFINISHED_LOAD) } else { fault.as_deref() };
    let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
    let remedy = match status {
        // A load hides the stored image until a reset, even if the load led to no map.
        Status { image: Some(_), .. } => "reset it",
        Status { is_flash_unreadable: true, space: Some(_), .. } => {
            "reset it, or give blank flash its first image with `farwalk store --overwrite`"
        }
        Status { is_flash_unreadable: true, .. } => "reset it",
        Status { space: Some(_), .. } => "send it an image with `farwalk store`",
        _ => "flash an image from `farwalk pack`",
    };
    Err(device.name.failure(format_args!(
        "the device holds no map{cause}; {remedy}, or load a map with `farwalk portals|maze --device`"
    )))
}

/// Adds a map's facts, under keys that begin with `prefix`.
fn describe(prefix: &str, map: MapInfo, facts: &mut Facts) {
    facts.text(&format!("{prefix}_kind"), map.kind);
    facts.number(&format!("{prefix}_{}", facts::places_noun(map.kind)), map.places);
    facts.number(&format!("{prefix}_{}", facts::links_noun(map.kind)), map.links);
    facts.id(&format!("{prefix}_id"), map.id);
}

/// What is wrong with the device's latest image, if anything.
fn image_fault(greeting: &Greeting, status: &Status) -> Option<String> {
    let fault = match greeting.image_error {
        Some(error) => error.to_string(),
        None if status.is_flash_unreadable => "it could not read its flash".to_owned(),
        None => return None,
    };
    Some(match status.image {
        Some(_) => format!("it has fallen back to an older image, because {fault}"),
        None => fault,
    })
}
