//! Portals: a forest for each period. `ALGORITHMS.md` says why it works.

mod build;
mod chain;
mod counting;
mod draft;
mod fate;
mod index;
mod layout;
mod plan;
mod planning;
mod query;
mod shorten;
mod sweep;
mod tally;
mod trail;
mod walk;
mod widen;

pub use index::{Portals, Trip};
pub use trail::PortalsTrail;

pub(crate) use build::Build;
pub(crate) use counting::Counting;
pub(crate) use draft::Draft;
pub(crate) use layout::Layout;
pub(crate) use planning::AnyPeriods;
pub(crate) use tally::Counts;
