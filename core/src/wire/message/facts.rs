//! What client and device tell each other about devices and maps.

use serde::{Deserialize, Serialize};

use crate::ground::{Kind, Space};
use crate::image::ImageError;
use crate::map::Layout;

/// What a device says of itself.
///
/// ```
/// use farwalk_core::wire::Service;
///
/// let greeting = Service::new(&mut [0; 100]).greeting();
/// assert_eq!((greeting.arena_bytes, greeting.map), (400, None));
/// ```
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
    /// What was wrong with the image that it looked for at boot, if anything.
    pub image_error: Option<ImageError>,
}

/// A map that a device holds.
///
/// ```
/// use farwalk_core::{Kind, include_image, wire::Service};
///
/// let mut service = Service::image_only();
/// service.serve_image(include_image!("../example.image"));
/// let map = service.map().unwrap();
/// assert_eq!((map.kind, map.places, map.id), (Kind::Maze, 5, 0xfe12_b7a0));
/// ```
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
    pub(in crate::wire) fn of(layout: Layout) -> Self {
        Self {
            kind: layout.kind(),
            places: layout.places(),
            links: layout.links(),
            id: layout.id(),
        }
    }
}

/// The exact sizes of a map that is about to be sent.
///
/// ```
/// use farwalk_core::{Kind, wire::Load};
///
/// let lists = [vec![2], vec![1, 3], vec![2]];
/// let links = lists.iter().map(Vec::len).sum::<usize>() as u32;
/// let sizes = Load { kind: Kind::Maze, places: lists.len() as u32, links, start: 1 };
/// assert_eq!(sizes.links, 4);
/// ```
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
///
/// ```
/// use farwalk_core::wire::Service;
///
/// let status = Service::image_only().status();
/// assert!(status.image_version >= 2 && status.space.is_none());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Status {
    /// The newest format of images that it reads.
    pub image_version: u32,
    /// The space that it stores images in, if it can store any.
    pub space: Option<Space>,
    /// Its image, even while a load stands in the way. It serves this after a reset.
    pub image: Option<MapInfo>,
    /// It has no image, because a read failed while it looked for one.
    pub is_flash_unreadable: bool,
    /// It holds no map, because a load was begun and has not led to one.
    pub is_load_unfinished: bool,
}
