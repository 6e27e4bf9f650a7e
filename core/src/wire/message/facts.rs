//! What client and device tell each other about devices and maps.

use serde::{Deserialize, Serialize};

use crate::base::storage::Storage;
use crate::base::{Kind, Space};
use crate::image::ImageError;
use crate::map::Index;

/// What a device says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Greeting {
    /// The version of the protocol that it speaks.
    pub version: u8,
    /// The most bytes that it takes in a frame, checksum included, once COBS is undone.
    pub frame_limit: u32,
    /// The size of its arena.
    pub arena_bytes: u64,
    /// The map that it answers from, if any.
    pub map: Option<MapInfo>,
    /// What was wrong with its latest image, if anything. It may have fallen back to an older one.
    pub image_error: Option<ImageError>,
}

/// A map that a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct MapInfo {
    /// Its kind.
    pub kind: Kind,
    /// Its cities or rooms.
    pub places: u32,
    /// Its slots or exits.
    pub links: u32,
    /// What queries name it by: the checksum that its image has, or would have.
    pub id: u32,
}

impl MapInfo {
    pub(in crate::wire) fn of(index: &Index<'_, impl Storage>, id: u32) -> Self {
        Self { kind: index.kind(), places: index.places(), links: index.links(), id }
    }
}

/// The exact sizes of a map that is about to be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Load {
    /// Its kind.
    pub kind: Kind,
    /// Its cities or rooms.
    pub places: u32,
    /// Its slots or exits.
    pub links: u32,
    /// The room that a maze's walk starts in. A portal map ignores it.
    pub start: u32,
}

/// What a device can do, and what keeps it from serving an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Status {
    /// The newest format of images that it reads.
    pub image_version: u32,
    /// The space that it stores images in, if it can store any.
    pub space: Option<Space>,
    /// Its image, even while it answers from a loaded map. It serves this after a reset.
    pub image: Option<MapInfo>,
    /// It could not read its latest image. It may have fallen back to an older one.
    pub is_flash_unreadable: bool,
    /// A load was begun, and has not led to a map.
    pub is_load_unfinished: bool,
}

/// What a device says of itself if it answers visits, arrivals and fates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Offer {
    /// The memory that it now has for a tally.
    pub tally_bytes: u64,
}
