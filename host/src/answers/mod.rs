//! Answers a stream of queries: on this machine or on a device, to print or to judge.

mod batch;
mod delivery;
mod here;
mod remote;
mod trail;

pub use here::on_host;
pub use remote::on_device;
