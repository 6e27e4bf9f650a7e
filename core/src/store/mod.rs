//! Images in NOR flash: finding the one to serve, and replacing it by an A/B update that survives a
//! power cut. `STORE.md` gives the layout, and says why it is safe.
//!
//! | To | The file of the public type | The files that it uses |
//! |---|---|---|
//! | Find and read an image | `flash_image` | `search`, `candidate`, `record`, `reader` |
//! | Replace it | `update` | those, and `upload` and `writer` |

mod candidate;
mod error;
mod flash_image;
mod layout;
mod reader;
mod record;
mod search;
mod update;
mod upload;
mod writer;

pub use candidate::Found;
pub use error::FlashError;
pub use flash_image::FlashImage;
pub use layout::Side;
pub use update::Store;
