//! A bit set of cities or rooms.

use super::id::Id;
use super::table::Extent;

/// A set of places, in borrowed words. Bit n stands for place n + 1.
#[derive(Clone, Copy)]
pub(crate) struct PlaceSet<'a>(pub(crate) &'a [u32]);

impl PlaceSet<'_> {
    /// The size of a set for a map of this many places.
    pub(crate) const fn extent(places: u32) -> Extent {
        Extent::of::<u32>(places.div_ceil(u32::BITS))
    }

    /// Sets the bit at `offset`, in the set that `words` holds.
    pub(crate) fn insert(words: &mut [u32], offset: u32) {
        if let Some(word) = words.get_mut((offset / u32::BITS) as usize) {
            *word |= 1 << (offset % u32::BITS);
        }
    }

    /// 1 if the place is in the set, and otherwise 0.
    #[inline(always)]
    pub(crate) fn count(self, place: impl Id) -> u32 {
        let word = self.0.get((place.offset() / u32::BITS) as usize);
        word.map_or(0, |word| word >> (place.offset() % u32::BITS) & 1)
    }
}
