//! Facts, trails, snapshots and pictures.

use std::fmt::Write;

use farwalk_core::{Kind, Tally};
use farwalk_tests::program::{Shell, run};
use farwalk_tests::simulate::{Rotors, Walk, Walker};
use farwalk_tests::{Map, random, sample};
use itertools::Itertools;
use serde_json::{Value, json};

fn mazes() -> impl Iterator<Item = (Map, Walk)> {
    random::seeds(0..25).map(|mut rng| {
        let map = random::maze(&mut rng, 12);
        let walk = Walk::of_maze(&map);
        (map, walk)
    })
}

fn first_visit(walk: &Walk, room: u32) -> usize {
    walk.places.iter().position(|&place| place == room).unwrap()
}

/// The bytes that the library asks for, which are checked to hold a tally of this map.
fn tally_bytes(map: &Map) -> usize {
    let mut arena = vec![0; map.kind.tally_len(map.places(), map.links())];
    Tally::new(arena.as_mut_slice()).prepare(&map.index().index(), [1]).unwrap();
    size_of_val(arena.as_slice())
}

/// The facts as JSON, which must agree with those as lines.
fn facts(arguments: &str, map: &Map) -> Value {
    let facts: Value =
        serde_json::from_str(&run(&format!("{arguments} --json"), map.text()).output()).unwrap();
    let line = |(key, value): (&String, &Value)| format!("{key}: {value}").replace('"', "");
    let lines = run(arguments, map.text()).output();
    assert!(lines.lines().sorted().eq(facts.as_object().unwrap().iter().map(line)));
    facts
}

#[test]
fn info_gives_the_simulated_facts() {
    for (map, walk) in mazes() {
        let right = json!({
            "kind": "maze",
            "rooms": map.places(),
            "exits": map.links(),
            "settles_after": walk.settles_after,
            "cycle_steps": walk.cycle().len(),
            "covered_after": (1..=map.places()).map(|room| first_visit(&walk, room)).max(),
            "index_bytes": map.index().index().size_in_bytes(),
            "arena_bytes": 4 * map.arena_len(),
            "tally_bytes": tally_bytes(&map),
        });
        assert_eq!(facts(&format!("info maze --start {}", map.start), &map), right);
    }
    let map = random::portals(&mut fastrand::Rng::with_seed(1), 90);
    let right = json!({
        "kind": "portals",
        "cities": map.places(),
        "slots": 90,
        "longest_period": map.lists.iter().map(Vec::len).max(),
        "index_bytes": map.index().index().size_in_bytes(),
        "arena_bytes": 4 * map.arena_len(),
        "tally_bytes": tally_bytes(&map),
    });
    assert_eq!(facts("info portals", &map), right);
}

#[test]
fn trails_go_on_from_each_answer() {
    for mut rng in random::seeds(0..30) {
        let case = random::case(&mut rng, 30, 20);
        let mut right = String::new();
        for trip in &case.trips {
            let walk = match case.map.kind {
                Kind::Portals => Walk::of_portals(&case.map, trip.city, trip.day),
                Kind::Maze => Walk::of_maze(&case.map),
            };
            let mut trail = (0..7).map(|more| walk.after(u128::from(trip.moves) + more));
            writeln!(right, "{}", trail.join(" ")).unwrap();
        }
        assert_eq!(run(&format!("{} --trail 7", case.map.kind), case.text()).output(), right);
    }
}

#[test]
fn a_snapshot_has_a_simulated_line_for_each_room() {
    for ((map, walk), steps) in mazes().zip((0..).step_by(7)) {
        let mut rotors = Rotors::new(&map);
        (0..steps).for_each(|_| rotors.step(&map));
        let visits = walk.visits(map.places(), steps);
        let mut right = "room\tvisits\tpointer\tfirst_visit\n".to_owned();
        for ((room, exits), &pointer) in (1..).zip(&map.lists).zip(&rotors.pointers) {
            let (visits, first) = (visits[room as usize], first_visit(&walk, room));
            writeln!(right, "{room}\t{visits}\t{}\t{first}", exits[pointer]).unwrap();
        }
        let arguments = format!("snapshot --after {steps} --start {}", map.start);
        assert_eq!(run(&arguments, map.text()).output(), right);
    }
}

#[test]
fn a_snapshot_of_exits_has_the_simulated_count_of_each() {
    for ((map, _), steps) in mazes().zip((0..).step_by(7)) {
        let mut rotors = Rotors::new(&map);
        let mut taken: Vec<_> = map.lists.iter().map(|exits| vec![0; exits.len()]).collect();
        for _ in 0..steps {
            let room = rotors.place() as usize - 1;
            rotors.step(&map);
            taken[room][rotors.pointers[room]] += 1;
        }
        let mut right = "room\texit\tto\ttaken\n".to_owned();
        for ((room, exits), taken) in (1..).zip(&map.lists).zip(taken) {
            for ((exit, to), taken) in (1..).zip(exits).zip(taken) {
                writeln!(right, "{room}\t{exit}\t{to}\t{taken}").unwrap();
            }
        }
        let arguments = format!("snapshot --exits --after {steps} --start {}", map.start);
        assert_eq!(run(&arguments, map.text()).output(), right);
    }
}

#[test]
fn the_snapshots_of_a_large_maze_list_all_of_it_in_order_and_add_up() {
    let sum = "awk 'NR > 1 { if ($1 - room > 1 || $1 < room) exit; room = $1; sum += $column } \
               END { print NR - 1, room, sum }'";
    for (option, column, lines) in [("", 2, 50_000), ("--exits", 4, 99_998)] {
        let snapshot =
            format!("farwalk gen maze --size 50000 | farwalk snapshot --after 7654321 {option}");
        let ran = Shell::default().run(&format!("{snapshot} | {sum} column={column}"));
        assert_eq!(ran.output(), format!("{lines} 50000 7654321\n"));
    }
}

#[test]
fn a_picture_of_a_maze_marks_the_simulated_walker_and_pointers() {
    for ((map, walk), steps) in mazes().zip((0_u64..).step_by(5)) {
        let mut rotors = Rotors::new(&map);
        (0..steps).for_each(|_| rotors.step(&map));
        let dot = run(&format!("draw maze --after {steps} --start {}", map.start), map.text());
        let dot = dot.output();
        let marked = |mark| {
            let lines = dot.lines().filter(move |line| line.contains(mark));
            lines.map(|line| line.split_once('[').unwrap().0.trim())
        };
        assert!(marked("peripheries=2").eq([walk.after(steps).to_string()]));
        let pointers = (1..).zip(&map.lists).zip(&rotors.pointers);
        let pointers = pointers.map(|((room, exits), &exit)| format!("{room} -> {}", exits[exit]));
        assert!(marked("penwidth=3").eq(pointers));
    }
}

#[test]
fn a_picture_of_portals_has_the_slots_on_its_arrows() {
    let dot = run("draw portals", sample("portals-1").0).output();
    assert!(dot.contains(r#"5 -> 1 [label="5"]"#) && dot.contains(r#"5 -> 5 [label="0-4, 6-7"]"#));
    assert_eq!(dot.matches("->").count(), 8);
}

#[test]
fn a_picture_of_too_large_a_map_is_refused() {
    let shell = Shell::default();
    let draw = |rooms| shell.run(&format!("farwalk gen maze --size {rooms} | farwalk draw maze"));
    draw(1001).output();
    assert!(draw(1002).message().starts_with("<stdin>: this map has 2002 exits, and a picture"));
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_renders_every_picture_without_a_warning() {
    for arguments in ["portals portals-1.in", "maze maze-1.in", "maze maze-1.in --after 6"] {
        let svg = Shell::default().run(&format!("farwalk draw {arguments} | dot -Tsvg")).output();
        assert_eq!(svg.matches(r#"class="node""#).count(), 5);
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn the_largest_pictures_get_a_layout_that_copes() {
    for (kind, size) in [("portals", 2000), ("maze", 1001)] {
        let shell = Shell::default();
        let draw = format!("farwalk gen {kind} --size {size} | farwalk draw {kind}");
        assert!(shell.run(&draw).output().contains("layout=sfdp"));
        assert!(shell.run(&format!("{draw} | timeout 100 dot -Tsvg")).output().contains("</svg>"));
    }
}

#[test]
fn bash_completes_the_value_of_every_path_option_as_a_path() {
    let shell = Shell::default();
    shell.run("mkdir 'my cases'").output();
    let options = ["pack -o", "pack --output", "maze --expect", "stress -o", "store --device"];
    for words in options {
        // With the option `filenames`, bash adds a slash to a folder, and quotes what needs it.
        let ran = shell.run(&format!(
            r#"source <(farwalk completions bash)
               compopt() {{ echo "$@"; }}
               COMP_WORDS=(farwalk {words} my) COMP_CWORD=3
               _farwalk farwalk my "${{COMP_WORDS[2]}}"
               printf '%s\n' "${{COMPREPLY[@]}}""#
        ));
        assert_eq!(ran.output(), "-o filenames\nmy cases\n", "{words}");
    }
}
