//! What a device holds and can do: `farwalk info --device`, and why it has no map.

use std::io::{self, Write};

use farwalk_core::Kind;
use farwalk_core::wire::{Client, ClientError, Greeting, MapInfo, Status};

use super::{Device, Port};
use crate::failure::Outcome;
use crate::inspect::{Fact, print_facts};

pub fn info(port: &Port, json: bool) -> Outcome {
    let mut device = Device::open(port)?;
    let (status, greeting) = (device.status, device.call(Client::greet)?);
    let offer = device.call(|client| match client.offer() {
        Err(ClientError::NotOffered) => Ok(None),
        offer => offer.map(Some),
    })?;

    let source = match greeting.map {
        None => "none",
        map if map == status.image => "image",
        _ => "loaded",
    };
    let mut facts = vec![("map".to_owned(), Fact::text(source))];
    facts.extend(greeting.map.into_iter().flat_map(|map| facts_of("map", map)));
    facts.extend(status.image.into_iter().flat_map(|image| facts_of("image", image)));
    let mut add = |key: &str, fact: Option<Fact>| facts.extend(fact.map(|fact| (key.into(), fact)));
    add("image_fault", image_fault(&greeting, &status).map(Fact::Text));
    add("load_fault", status.is_load_unfinished.then(|| Fact::text(UNFINISHED)));
    add("newest_format", Some(Fact::Number(status.image_version.into())));
    add("arena_bytes", Some(Fact::Number(greeting.arena_bytes)));
    add("stores", Some(Fact::text(status.space.map_or("no", |_| "yes"))));
    add("store_bytes", status.space.map(|space| Fact::Number(space.total_bytes.into())));
    add("free_bytes", status.space.map(|space| Fact::Number(space.free_bytes.into())));
    add(
        "questions",
        Some(Fact::text(offer.map_or("place trail", |_| "place trail visits until fate"))),
    );
    add("tally_bytes", offer.map(|offer| Fact::Number(offer.tally_bytes)));
    print_facts(&facts, json)
}

fn facts_of(whose: &str, map: MapInfo) -> [(String, Fact); 4] {
    let [places, links] = match map.kind {
        Kind::Portals => ["cities", "slots"],
        Kind::Maze => ["rooms", "exits"],
    };
    [
        ("kind", Fact::text(map.kind)),
        (places, Fact::Number(map.places.into())),
        (links, Fact::Number(map.links.into())),
        ("id", Fact::id(map.id)),
    ]
    .map(|(key, fact)| (format!("{whose}_{key}"), fact))
}

const UNFINISHED: &str = "a load was begun and not finished";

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

/// The map that the device answers from as it is.
pub fn held_map(device: &mut Device) -> Outcome<MapInfo> {
    let (status, greeting) = (device.status, device.call(Client::greet)?);
    let fault = image_fault(&greeting, &status);
    if let Some(map) = greeting.map {
        if let Some(fault) = fault.filter(|_| status.image == Some(map)) {
            let _ = writeln!(io::stderr(), "farwalk: {}: warning: {fault}", device.name);
        }
        return Ok(map);
    }
    let why = if status.is_load_unfinished { Some(UNFINISHED) } else { fault.as_deref() };
    let why = why.map(|why| format!(" ({why})")).unwrap_or_default();
    let helps = match status {
        Status { is_flash_unreadable: true, .. } | Status { image: Some(_), .. } => "reset it",
        Status { space: Some(_), .. } => "send it an image with `farwalk store`",
        _ => "flash an image from `farwalk pack`",
    };
    Err(device.name.failure(format_args!(
        "the device holds no map{why}; {helps}, or load a map with `farwalk portals|maze --device`"
    )))
}
