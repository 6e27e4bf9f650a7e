//! What must hold for any bytes at all. The fuzz targets and the seeded tests both call these.

mod frames;
mod image;
mod text;

pub use frames::frames;
pub use image::image;
pub use text::text;
