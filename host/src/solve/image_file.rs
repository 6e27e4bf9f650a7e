//! Reads an image from a file, and verifies it.
//!
//! It is copied, not mapped, so nothing that happens to the file afterwards can change an answer.

use farwalk_core::{AnyImage, Arena, ImageError};

use super::memory::Pages;
use super::source::Source;
use crate::failure::Outcome;

/// Memory grows by this many bytes at a time, so that a header's claim alone takes none.
const GROWTH: usize = 1 << 20;

pub fn read(Source { name, mut bytes, .. }: Source) -> Outcome<AnyImage<'static>> {
    let (pages, mut len) = (Pages::for_good(), 0);
    while let Err(ImageError::Cut { .. }) =
        AnyImage::open_unchecked(&bytemuck::cast_slice(pages.words())[..len])
    {
        pages.grow((len + GROWTH) / 4).map_err(|error| name.failure(error))?;
        let free = &mut bytemuck::cast_slice_mut(pages.words())[len..];
        match bytes.read(free).map_err(|error| name.unreadable(error))? {
            0 => break,
            more => len += more,
        }
    }
    AnyImage::open(&bytemuck::cast_slice(pages.words())[..len]).map_err(|error| name.failure(error))
}
