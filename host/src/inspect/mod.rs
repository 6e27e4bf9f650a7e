//! The commands that take a map and ask no queries.

pub mod c_array;
mod destination;
mod draw;
mod info;
mod pack;
mod snapshot;
mod subject;

pub use destination::Destination;
pub use draw::run as draw;
pub use info::{Fact, print_facts, run as info};
pub use pack::run as pack;
pub use snapshot::run as snapshot;
