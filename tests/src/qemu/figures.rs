//! Every figure of the firmware, in the tables that `tests/measure-firmware` prints.

use std::fmt;
use std::sync::LazyLock;

use farwalk_core::Kind;

use super::{Board, EMCRAFT, MICROBIT, MPS2};
use crate::instructions::{self, BUILT, Counts};
use crate::{Map, OTHER_SHAPES, WORKLOADS, stack};

/// Each is measured when it is first needed.
pub static TABLES: [(&str, &LazyLock<Table>); 3] =
    [("programs", &PROGRAMS), ("queries", &QUERIES), ("steps", &STEPS)];

pub struct Table {
    /// The heading of the rows' names, and then those of the figures.
    pub columns: &'static [&'static str],
    pub rows: Vec<(String, Vec<u64>)>,
}

impl Table {
    /// Each row's name, and its figure in a column.
    pub fn column(&self, heading: &str) -> impl Iterator<Item = (&str, u64)> {
        let column = self.columns[1..].iter().position(|&other| other == heading).unwrap();
        self.rows.iter().map(move |(name, figures)| (name.as_str(), figures[column]))
    }
}

/// As Markdown.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| {} |", self.columns.join(" | "))?;
        writeln!(f, "|---|{}", "--:|".repeat(self.columns.len() - 1))?;
        self.rows.iter().try_for_each(|(name, figures)| {
            let figures: Vec<String> = figures.iter().map(u64::to_string).collect();
            writeln!(f, "| {name} | {} |", figures.join(" | "))
        })
    }
}

/// Bytes.
pub static PROGRAMS: LazyLock<Table> = LazyLock::new(|| {
    let programs = [
        (MICROBIT, "server"),
        (MICROBIT, "load-server"),
        (MICROBIT, "image-server"),
        (MICROBIT, "text"),
        (MICROBIT, "schedule"),
        (MICROBIT, "lookup --features compact"),
        (MICROBIT, "lookup"),
        (MICROBIT, "minimal"),
        (EMCRAFT, "server"),
        (EMCRAFT, "lookup"),
        (MPS2, "server"),
    ];
    let row = |(board, program): (Board, &str)| {
        let figures = [board.build(program).flash_bytes(), stack::deepest(board, program)];
        (format!("{} `{program}`", board.0), figures.map(u64::from).into())
    };
    Table { columns: &["Program", "Flash", "Stack"], rows: programs.map(row).into() }
});

/// Instructions for one query.
pub static QUERIES: LazyLock<Table> = LazyLock::new(|| {
    let [portals_worst, ..] = OTHER_SHAPES;
    let row = |(kind, shape)| {
        let counts = instructions::of_queries(kind, shape);
        let figures = ["plain query", "compact query"].map(|name| counts[name]);
        let figures = figures.map(|count| [count.total.div_ceil(count.runs), count.most]);
        (format!("{kind} {shape}"), figures.concat())
    };
    Table {
        columns: &["Query to", "Plain, mean", "Plain, most", "Compact, mean", "Compact, most"],
        rows: [portals_worst].into_iter().chain(WORKLOADS).map(row).collect(),
    }
});

/// Instructions for each slot or room, and then for the longest step of each kind.
pub static STEPS: LazyLock<Table> = LazyLock::new(|| {
    let row = |(name, counts): &(String, Counts)| {
        let each =
            |name: &str| counts.get(name).map_or(0, |count| count.total.div_ceil(BUILT.into()));
        let longest = |names: &[&str]| {
            names.iter().filter_map(|&name| Some(counts.get(name)?.most)).max().unwrap_or(0)
        };
        let totals = ["one-piece build", "build", "plain tally"].map(each);
        let steps = [
            longest(&["push", "build"]),
            longest(&["verification", "flash verification"]),
            longest(&["watch", "plain tally", "compact tally"]),
            longest(&["flash tally"]),
        ];
        (name.clone(), [&totals[..], &steps].concat())
    };
    Table {
        columns: &[
            "Map",
            "Build",
            "Build in steps",
            "Tally",
            "Build step",
            "CRC step",
            "Tally step",
            "Tally step in flash",
        ],
        rows: STEP_COUNTS.iter().map(row).collect(),
    }
});

/// For every shape of `farwalk gen`, and for those that put all the work in one place.
pub static STEP_COUNTS: LazyLock<Vec<(String, Counts)>> = LazyLock::new(|| {
    let shapes = WORKLOADS.into_iter().chain(OTHER_SHAPES).chain([(Kind::Portals, "harmonic")]);
    let mut maps: Vec<(String, Map)> = shapes
        .map(|(kind, shape)| (format!("{kind} {shape}"), instructions::generated(kind, shape)))
        .collect();

    let one_list = vec![vec![1; BUILT as usize]];
    let mut unbalanced = instructions::generated(Kind::Maze, "deep");
    unbalanced.lists[BUILT as usize - 1].push(BUILT - 1);
    // Of each 11 slots, widening makes 14.
    let cities = BUILT / 14 * 3;
    let periods = [2, 3, 6].into_iter().cycle().zip(0..cities);
    let clashing = periods
        .map(|(period, city)| (0..period).map(|slot| (city + 7 * slot) % cities + 1).collect())
        .collect();
    maps.extend([
        ("portals, one period".into(), Map::portals(one_list.clone())),
        ("portals, widened".into(), Map::portals(clashing)),
        ("maze, one list".into(), Map::maze(one_list)),
        ("maze, unbalanced".into(), unbalanced),
    ]);
    maps.sort_by_key(|(_, map)| map.kind == Kind::Maze);
    maps.into_iter().map(|(name, map)| (name, instructions::of_steps(&map))).collect()
});
