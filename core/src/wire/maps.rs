//! The two maps that a device can hold at once: its image, and one that a client has loaded.

use super::images::{Images, UseMap};
use super::loader::Loads;
use super::message::{MapInfo, Refusal};

pub(super) struct Maps<L, I> {
    pub(super) loader: L,
    pub(super) images: I,
}

impl<L: Loads, I: Images> Maps<L, I> {
    /// The loaded map if there is one, and otherwise the image.
    pub(super) fn current(&self) -> Option<MapInfo> {
        self.loader.built().or_else(|| self.images.image())
    }

    /// Calls `use_map` with whichever map has this id.
    #[inline(always)] // As a function of its own, it overflows the stack of a micro:bit.
    pub(super) fn lend(&mut self, id: u32, use_map: &mut UseMap<'_>) -> Result<(), Refusal> {
        let has_id = |map: MapInfo| map.id == id;
        if self.loader.built().is_some_and(has_id) {
            self.loader.lend(use_map);
            Ok(())
        } else if self.images.image().is_some_and(has_id) {
            self.images.lend(self.loader.spare(), use_map)
        } else {
            Err(Refusal::NoSuchMap)
        }
    }
}
