//! Prints the firmware's flash, stack and instructions. `tests/measure-firmware` runs it.

use std::env;

use farwalk_tests::qemu::figures::TABLES;

fn main() {
    let is_asked = |word| env::args().any(|argument| argument == word);
    let wants_all = !TABLES.iter().any(|&(name, _)| is_asked(name));
    for (_, table) in TABLES.into_iter().filter(|&(name, _)| wants_all || is_asked(name)) {
        println!("{}", **table);
    }
}
