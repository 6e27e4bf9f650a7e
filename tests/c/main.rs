//! The C library, as C programs get it from `core/c/build`.

mod answers;
mod boards;
mod example;
mod header;
mod linking;
mod server;
mod tools;
