//! `farwalk draw`: a picture of a map, in the DOT language of Graphviz.

use std::collections::BTreeMap;
use std::io::{self, Write};

use farwalk_core::{Index, Kind, Maze, RoomState, Storage};

use super::snapshot;
use super::subject::Loaded;
use crate::args::Subject;
use crate::facts::links_noun;
use crate::failure::Outcome;
use crate::lists::Lists;
use crate::solve::output::{self, Output};

const MOST_LINKS: u32 = 2000;
/// With more links than this, `dot` may take minutes over what `sfdp` lays out in a second.
const MOST_LINKS_FOR_DOT_LAYOUT: usize = 200;
/// The darkest of Graphviz's nine blues that black text is still legible on.
const DARKEST_SHADE: u128 = 6;

pub fn run(subject: &Subject, after: Option<u64>) -> Outcome {
    let needed_kind = after.map(|_| Kind::Maze);
    let loaded = Loaded::open(subject, needed_kind)?;
    let index = loaded.index;
    let links = loaded.given_links();
    if links > MOST_LINKS {
        return Err(loaded.name.failure(format_args!(
            "this map has {links} {}, and a picture of more than {MOST_LINKS} is too slow to lay out \
             and too dense to read",
            links_noun(index.kind()),
        )));
    }
    let lists = Lists::of(&index)?.unwidened(&loaded.given_lens, |first, _| first)?;
    match index {
        Index::Portals(_) => output::print(|output| draw_portals(&lists, output)),
        Index::Maze(maze) => {
            let rooms = snapshot::rooms_after(&maze, after.unwrap_or(0))?;
            output::print(|output| draw_maze(&maze, &lists, &rooms, after, output))
        }
    }
}

fn draw_portals(lists: &Lists, output: &mut Output) -> io::Result<()> {
    begin_graph(
        Kind::Portals,
        lists,
        "Arrows show their slots: the day modulo the period.",
        output,
    )?;
    let first_slot = 0;
    for (city, targets) in (1..).zip(lists.iter()) {
        writeln!(output, r#"  {city} [label="{city}\nperiod {}"];"#, targets.len())?;
        for (to, slots) in arrows(targets, first_slot) {
            writeln!(output, r#"  {city} -> {to} [label="{slots}"];"#)?;
        }
    }
    writeln!(output, "}}")
}

/// Shows the walker and the pointers. With `after`, it also shows each room's visits.
fn draw_maze(
    maze: &Maze<'_, impl Storage>,
    lists: &Lists,
    rooms: &[RoomState],
    after: Option<u64>,
    output: &mut Output,
) -> io::Result<()> {
    let steps = after.unwrap_or(0);
    let legend = r"The double ring is the walker.\nArrows show their place in the list; bold ones are pointers.";
    begin_graph(Kind::Maze, lists, &format!("After step {steps}. {legend}"), output)?;
    let most_visits = rooms.iter().map(RoomState::visits).fold(1, u64::max);
    let first_exit = 1;
    for ((room, exits), state) in (1..).zip(lists.iter()).zip(rooms) {
        let rings = if room == maze.room_after(steps) { 2 } else { 1 };
        write!(output, "  {room} [peripheries={rings}")?;
        if after.is_some() {
            let shade = shade(state.visits(), most_visits);
            let label = format_args!(r"{room}\nvisits: {}", state.visits());
            write!(output, r#", label="{label}", style=filled, fillcolor="/blues9/{shade}""#)?;
        }
        writeln!(output, "];")?;
        for (to, positions) in arrows(exits, first_exit) {
            let style = if to == state.pointer() { "penwidth=3" } else { "color=gray55" };
            writeln!(output, r#"  {room} -> {to} [label="{positions}", {style}];"#)?;
        }
    }
    writeln!(output, "}}")
}

/// The blue of a room. Only a room with no visits gets 1, the lightest.
fn shade(visits: u64, most_visits: u64) -> u128 {
    1 + (u128::from(visits) * (DARKEST_SHADE - 1)).div_ceil(most_visits.into())
}

fn begin_graph(kind: Kind, lists: &Lists, caption: &str, output: &mut Output) -> io::Result<()> {
    writeln!(output, "digraph {kind} {{")?;
    let layout = if lists.len() <= MOST_LINKS_FOR_DOT_LAYOUT {
        "rankdir=LR"
    } else {
        "layout=sfdp, overlap=scale"
    };
    writeln!(output, r#"  graph [{layout}, fontname=Helvetica, label="{caption}"];"#)?;
    writeln!(output, "  node [fontname=Helvetica];\n  edge [fontname=Helvetica];")
}

/// One arrow for each place that a list leads to. Its label gives the positions in the list that
/// lead there, like "0-4, 6", counted from `first_position`.
fn arrows(list: &[u32], first_position: usize) -> BTreeMap<u32, String> {
    let mut arrows = BTreeMap::<u32, String>::new();
    let mut position = first_position;
    for run in list.chunk_by(|left, right| left == right) {
        let label = arrows.entry(run[0] + 1).or_default();
        if !label.is_empty() {
            label.push_str(", ");
        }
        label.push_str(&match run.len() {
            1 => position.to_string(),
            len => format!("{position}-{}", position + len - 1),
        });
        position += run.len();
    }
    arrows
}
