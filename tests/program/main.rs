//! The command line and the firmware, as users run them. Tests that need QEMU or Graphviz are
//! ignored unless `tests/run` runs them.

#![cfg(target_os = "linux")]

mod budgets;
mod device;
mod faults;
mod firmware;
mod full_size;
mod generate;
mod images;
mod judge;
mod largest_images;
mod manual;
mod many_queries;
mod pack;
mod solve;
mod stress;
mod tools;
mod typos;
