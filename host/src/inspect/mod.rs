//! The commands that take a map and ask no queries.

mod c_array;
mod destination;
mod draw;
mod info;
mod pack;
mod replace;
mod snapshot;
mod subject;

pub use destination::Destination;
pub use draw::run as draw;
pub use info::run as info;
pub use pack::run as pack;
pub use snapshot::run as snapshot;
