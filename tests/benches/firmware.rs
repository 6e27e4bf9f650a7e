//! Prints the firmware's flash, stack and instructions. `tests/measure-firmware` runs it.

use std::{env, fs};

use farwalk_tests::path;
use farwalk_tests::qemu::figures::TABLES;

const PREFACE: &str = "# Budgets

The tests hold each figure of the firmware to its budget here, and each budget to at most 10% above
its figure. `tests/measure-firmware --set-budgets` writes this page, with 5% to spare.
";

fn main() {
    let is_asked = |word| env::args().any(|argument| argument == word);
    let wants_all = is_asked("--set-budgets") || !TABLES.iter().any(|&(name, _)| is_asked(name));
    let mut budgets = PREFACE.to_owned();
    for (_, table) in TABLES.into_iter().filter(|&(name, _)| wants_all || is_asked(name)) {
        let mut table = (**table).clone();
        println!("{table}");
        for figure in table.rows.iter_mut().flat_map(|(_, figures)| figures) {
            *figure += *figure / 20;
        }
        budgets += &format!("\n{table}");
    }
    if is_asked("--set-budgets") {
        fs::write(path("tests/program/budgets.md"), budgets).unwrap();
    }
}
