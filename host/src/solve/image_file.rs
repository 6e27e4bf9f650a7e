//! Reads an image from a file, and verifies it.
//!
//! The image is copied, not mapped, so a later change to the file cannot change an answer.

use farwalk_core::{AnyImage, Arena, Image, ImageError, Index};

use super::memory::Pages;
use super::source::Source;
use crate::failure::Outcome;

/// Memory grows by this many bytes at a time, so a false length in a header wastes no memory.
const GROWTH: usize = 1 << 20;

pub fn read(Source { name, mut bytes, .. }: Source) -> Outcome<AnyImage<'static>> {
    let pages = Pages::leaked();
    let mut len = 0;
    while is_cut_short(&bytes_of(pages)[..len]) {
        pages.grow((len + GROWTH) / size_of::<u32>()).map_err(|error| name.failure(error))?;
        match bytes.read(&mut bytes_of(pages)[len..]).map_err(|error| name.unreadable(error))? {
            0 => break,
            more => len += more,
        }
    }
    AnyImage::open(&bytes_of(pages)[..len]).map_err(|error| name.failure(error))
}

/// The image's index in the form that answers fastest. A compact image has no such form.
pub fn plain_index<'a>(verified: &AnyImage<'a>) -> Option<Index<'a>> {
    Image::open_unchecked(verified.bytes()).ok().map(|image| image.index())
}

fn is_cut_short(bytes: &[u8]) -> bool {
    matches!(AnyImage::open_unchecked(bytes), Err(ImageError::Cut { .. }))
}

fn bytes_of(pages: &mut Pages) -> &mut [u8] {
    bytemuck::cast_slice_mut(pages.words())
}
