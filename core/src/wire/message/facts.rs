//! The public records inside messages, which describe a device or a map.

use serde::{Deserialize, Serialize};

use crate::base::storage::Storage;
use crate::base::{Kind, Space};
use crate::image::ImageError;
use crate::map::Index;

/// What a device says of its protocol, its arena and its current map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Greeting {
    /// The version of the protocol that the device speaks.
    pub version: u8,
    /// The most bytes that the device takes in a frame, checksum included, once COBS is undone.
    pub frame_limit: u32,
    /// The size of the device's arena.
    pub arena_bytes: u64,
    /// The device's current map: one that a client has loaded, or else its image.
    pub map: Option<MapInfo>,
    /// What was wrong with the latest image. The device may have fallen back to an older one.
    pub image_error: Option<ImageError>,
}

/// A map that a device holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct MapInfo {
    /// Whether the map is a portal map or a maze.
    pub kind: Kind,
    /// The number of cities or rooms.
    pub places: u32,
    /// The number of slots or exits.
    pub links: u32,
    /// The name of the map in queries. It is the checksum that the map's image has, or would have.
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
    /// Whether the map is a portal map or a maze.
    pub kind: Kind,
    /// The number of cities or rooms.
    pub places: u32,
    /// The number of slots or exits.
    pub links: u32,
    /// The room that a maze's walk starts in. A portal map ignores it.
    pub start: u32,
}

/// What a device can do, and what keeps it from serving an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Status {
    /// The newest format of images that the device reads.
    pub image_version: u32,
    /// The flash for images, if the device can store any.
    pub space: Option<Space>,
    /// The image that the device serves after a reset, even if a loaded map is current now.
    pub image: Option<MapInfo>,
    /// Whether a read of the latest image failed. The device may have fallen back to an older one.
    pub is_flash_unreadable: bool,
    /// Whether a load was begun, and has not led to a map.
    pub is_load_unfinished: bool,
}

/// What a device says of itself if it answers visits, arrivals and fates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Offer {
    /// The memory that the device now has for a tally.
    pub tally_bytes: u64,
}
