//! The portals engine: a functional graph for each period, cut into a forest of heavy paths.
//! `ALGORITHMS.md` says why it works.
//!
//! | Files | Job |
//! |---|---|
//! | `draft` | Takes a map in, and checks it |
//! | `chain`, `plan`, `planning`, `shorten`, `widen` | Make the periods divide each other |
//! | `build`, `sweep` | Make the index |
//! | `layout`, `index` | Say where its tables lie, and read them |
//! | `walk`, `ancestor`, `batch`, `meter` | Skip along a walk, for any question |
//! | `query`, `trail`, `fate` | Answer where a walk is |
//! | `counting`, `tally` | Answer how often and when it visits some cities |

mod ancestor;
mod batch;
mod build;
mod chain;
mod counting;
mod draft;
mod fate;
mod index;
mod layout;
mod meter;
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
