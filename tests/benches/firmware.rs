//! Prints the firmware's flash, stack and instructions. `tests/measure-firmware` runs it.

use farwalk_tests::qemu::{MICROBIT, MPS2};
use farwalk_tests::{OTHER_SHAPES, WORKLOADS, instructions, stack};

fn main() {
    println!("| Program | M0 flash | M0 stack | M3 flash | M3 stack |\n|---|--:|--:|--:|--:|");
    for program in ["server", "text", "minimal"] {
        print!("| `{program}` |");
        for board in [MICROBIT, MPS2] {
            print!(
                " {} | {} |",
                board.build(program).flash_bytes(),
                stack::deepest(board, program)
            );
        }
        println!();
    }

    println!("\n| Workload | Query, mean | Query, most | Build, for each slot or room |");
    println!("|---|--:|--:|--:|");
    let [portals_worst, ..] = OTHER_SHAPES;
    for (kind, shape) in [portals_worst].into_iter().chain(WORKLOADS) {
        let query = instructions::of_a_query(kind, shape);
        let build = instructions::of_a_build(kind, shape);
        println!("| {kind} {shape} | {} | {} | {build} |", query.mean, query.most);
    }
}
