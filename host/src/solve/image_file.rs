//! Reads an image from a file, and verifies it.
//!
//! It is copied, not mapped, so nothing that happens to the file afterwards can change an answer.

use std::io::ErrorKind;

use farwalk_core::{AnyImage, Arena, ImageError};

use crate::failure::Outcome;
use crate::solve::input::Source;
use crate::solve::memory::Pages;

/// Memory grows by this many bytes at a time, so that a header's claim alone takes none.
const STEP: usize = 1 << 20;

pub fn read<'a>(source: Source, pages: &'a mut Pages) -> Outcome<AnyImage<'a>> {
    let Source { name, mut bytes, .. } = source;
    let mut len = 0;
    while let Err(ImageError::Cut { .. }) =
        AnyImage::open_unchecked(&bytemuck::cast_slice(pages.words())[..len])
    {
        pages.grow((len + STEP) / 4).map_err(|error| name.failure(error))?;
        let free = &mut bytemuck::cast_slice_mut(pages.words())[len..];
        match bytes.read(free) {
            Ok(0) => break,
            Ok(more) => len += more,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(name.unreadable(error)),
        }
    }
    AnyImage::open(&bytemuck::cast_slice(pages.words())[..len]).map_err(|error| name.failure(error))
}
