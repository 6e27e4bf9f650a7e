//! `farwalk draw`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use farwalk_core::{Index, Kind, Maze, RoomState, Storage};

use super::snapshot;
use crate::args::Subject;
use crate::failure::Outcome;
use crate::inspect::subject::Loaded;
use crate::lists::Lists;
use crate::solve::output::{self, Output};

const MOST_LINKS: u32 = 2000;
/// Past this, `dot` may take minutes over what `sfdp` lays out in under a second.
const MOST_LINKS_IN_RANKS: usize = 200;
/// The darkest of Graphviz's nine blues that black text is still legible on.
const DARKEST: u128 = 6;

pub fn run(subject: &Subject, after: Option<u64>) -> Outcome {
    let loaded = Loaded::open(subject, after.map(|_| Kind::Maze))?;
    let (index, links) = (loaded.index, loaded.links());
    if links > MOST_LINKS {
        return Err(loaded.name.failure(format_args!(
            "this map has {links} {}, and a picture of more than {MOST_LINKS} is too slow to lay out \
             and too dense to read",
            if index.kind() == Kind::Maze { "exits" } else { "slots" },
        )));
    }
    let lists = Lists::of(&index)?.folded(&loaded.given_lens, |first, _| first)?;
    match index {
        Index::Portals(_) => output::print(|output| portals(&lists, output)),
        Index::Maze(walk) => {
            let rooms = snapshot::rooms_after(&walk, after.unwrap_or(0))?;
            output::print(|output| maze(&walk, &lists, &rooms, after, output))
        }
    }
}

fn portals(lists: &Lists, output: &mut Output) -> io::Result<()> {
    begin(Kind::Portals, lists, "Arrows show their slots: the day modulo the period.", output)?;
    for (city, targets) in (1..).zip(lists.iter()) {
        writeln!(output, r#"  {city} [label="{city}\nperiod {}"];"#, targets.len())?;
        for (to, slots) in arrows(targets, 0) {
            writeln!(output, r#"  {city} -> {to} [label="{slots}"];"#)?;
        }
    }
    writeln!(output, "}}")
}

fn maze(
    walk: &Maze<'_, impl Storage>,
    lists: &Lists,
    rooms: &[RoomState],
    after: Option<u64>,
    output: &mut Output,
) -> io::Result<()> {
    let steps = after.unwrap_or(0);
    let legend = r"The double ring is the walker.\nArrows show their place in the list; bold ones are pointers.";
    begin(Kind::Maze, lists, &format!("After step {steps}. {legend}"), output)?;
    let most_visits = rooms.iter().map(RoomState::visits).fold(1, u64::max);
    for ((room, exits), state) in (1..).zip(lists.iter()).zip(rooms) {
        let rings = if room == walk.room_after(steps) { 2 } else { 1 };
        write!(output, "  {room} [peripheries={rings}")?;
        if after.is_some() {
            let shade =
                1 + (u128::from(state.visits()) * (DARKEST - 1)).div_ceil(most_visits.into());
            let label = format_args!(r"{room}\nvisits: {}", state.visits());
            write!(output, r#", label="{label}", style=filled, fillcolor="/blues9/{shade}""#)?;
        }
        writeln!(output, "];")?;
        for (to, places) in arrows(exits, 1) {
            let style = if to == state.pointer() { "penwidth=3" } else { "color=gray55" };
            writeln!(output, r#"  {room} -> {to} [label="{places}", {style}];"#)?;
        }
    }
    writeln!(output, "}}")
}

fn begin(kind: Kind, lists: &Lists, caption: &str, output: &mut Output) -> io::Result<()> {
    writeln!(output, "digraph {kind} {{")?;
    let layout = if lists.len() <= MOST_LINKS_IN_RANKS {
        "rankdir=LR"
    } else {
        "layout=sfdp, overlap=scale"
    };
    writeln!(output, r#"  graph [{layout}, fontname=Helvetica, label="{caption}"];"#)?;
    writeln!(output, "  node [fontname=Helvetica];\n  edge [fontname=Helvetica];")
}

/// One arrow for each place that a list leads to, labelled like "0-4, 6" with where it does.
fn arrows(list: &[u32], first: usize) -> BTreeMap<u32, String> {
    let (mut arrows, mut first) = (BTreeMap::<u32, String>::new(), first);
    for run in list.chunk_by(|left, right| left == right) {
        let label = arrows.entry(run[0] + 1).and_modify(|label| label.push_str(", ")).or_default();
        label.push_str(&match run.len() {
            1 => first.to_string(),
            len => format!("{first}-{}", first + len - 1),
        });
        first += run.len();
    }
    arrows
}
