//! The C library, as C programs get it from `core/c/build`.

mod answers;
mod boards;
mod building;
mod header;
mod imports;
mod linking;
mod manual;
mod server;
mod tools;
