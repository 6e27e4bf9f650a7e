//! Images in flash: finding the one to serve, and replacing it so that a power cut does no harm.
//! `STORE.md` gives the layout.

mod check;
mod layout;
mod region;
mod replace;
mod upload;

pub use region::FlashRegion;
pub use replace::Store;
