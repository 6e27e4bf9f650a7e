//! The lowest layer: arenas, tables, ids, budgets and errors. It knows nothing of either engine.

pub(crate) mod arena;
pub(crate) mod cpu;
pub(crate) mod io;
pub(crate) mod lifecycle;
pub(crate) mod storage;

mod budget;
mod error;
mod fate;
mod fingerprint;
mod id;
mod kind;
mod lanes;
mod limits;
mod opt_in;
mod place_set;
mod search;
mod shared;
#[cfg(any(feature = "flash", feature = "wire"))]
mod space;
mod table;
mod view;

pub use arena::Arena;
pub use budget::Progress;
pub use error::{Error, Part};
pub use fate::Fate;
pub use kind::Kind;
pub use limits::MAX_LINKS;
#[cfg(any(feature = "flash", feature = "wire"))]
pub use space::{IfFull, Space};

pub(crate) use budget::{Budget, Pace};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use id::{Id, id};
pub(crate) use kind::Noun;
pub(crate) use lanes::{ActiveLanes, LANES, select};
pub(crate) use limits::{FAST, from_1_to};
pub(crate) use opt_in::OptIn;
pub(crate) use place_set::PlaceSet;
pub(crate) use search::{Probing, last_passing};
pub(crate) use shared::{Cores, Counter, SharedTable, WorkQueue};
pub(crate) use table::{Extent, SplitU64, Table, carve};
pub(crate) use view::{View, view};
