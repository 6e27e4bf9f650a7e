//! Images in flash: finding the one to serve, and replacing it so that a power cut does no harm.
//! `STORE.md` gives the layout, and says why it is safe.

mod candidate;
mod error;
mod flash_image;
mod layout;
mod reader;
mod record;
mod update;
mod upload;

pub use candidate::Found;
pub use error::FlashError;
pub use flash_image::FlashImage;
pub use layout::Side;
pub use update::Store;
