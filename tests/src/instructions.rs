//! Counts instructions on the Cortex-M3, with the firmware's `instructions` example.

use farwalk_core::Kind;

use crate::program::Shell;
use crate::qemu::MPS2;

/// How many queries are counted.
const QUERIES: u64 = 5000;
/// The slots or rooms of the map whose build is counted: as many as the board has RAM for.
const BUILT: u64 = 100_000;

pub struct Counts {
    pub mean: u64,
    pub most: u64,
}

/// For a single query to a map of contest size.
pub fn of_a_query(kind: Kind, shape: &str) -> Counts {
    let shell = Shell::default();
    let answers = shell.run(&format!(
        "farwalk gen {kind} --shape {shape} --queries {QUERIES} >text &&
         farwalk pack {kind} text -o region &&
         tail -n {QUERIES} text >>region &&
         farwalk {kind} text"
    ));
    let [runs, total, most, sum] = count(&shell);
    let right_sum = answers.output().lines().map(|line| line.parse::<u64>().unwrap()).sum();
    assert_eq!((runs, sum), (QUERIES, right_sum));
    Counts { mean: total.div_ceil(runs), most }
}

/// For each slot or room of a build, once the text is parsed.
pub fn of_a_build(kind: Kind, shape: &str) -> u64 {
    let (shell, letter) = (Shell::default(), &kind.to_string()[..1]);
    let text = format!("farwalk gen {kind} --shape {shape} --size {BUILT} --queries 0");
    shell.run(&format!("printf {letter} >region && {text} >>region")).output();
    count(&shell)[1].div_ceil(BUILT)
}

fn count(shell: &Shell) -> [u64; 4] {
    let firmware = MPS2.build("instructions");
    let line = firmware.boot_counting(&shell.path("region")).read_line();
    let counts = line.split_whitespace().map(|count| count.parse().expect(&line));
    counts.collect::<Vec<_>>().try_into().unwrap()
}
