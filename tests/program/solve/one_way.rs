//! `--one-way`.

use farwalk_tests::program::{Shell, run};
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, random};
use itertools::Itertools;

/// Room 1 has two ways in, and one exit.
const UNEVEN: &str = "3 2\n1 2\n2 1 3\n1 1\n3\n1000000000000000000\n";
const COMMANDS: [&str; 5] =
    ["maze", "info maze", "draw maze", "snapshot --after 9", "pack maze -o /dev/null"];

#[test]
fn every_command_but_check_takes_it_on_request_and_up_to_the_limit() {
    assert_eq!(run("maze --one-way", UNEVEN).output(), "1\n1\n");
    assert_eq!(run("check maze --one-way", UNEVEN).status, Some(2));
    for command in COMMANDS {
        assert_eq!(
            run(command, UNEVEN).message(),
            "<stdin>:4: room 1 is unbalanced: it has 2 ways in but 1 exit; if that is meant, \
             --one-way walks it"
        );
        run(&format!("{command} --one-way --max-slots 5"), UNEVEN).output();
        assert_eq!(
            run(&format!("{command} --one-way --max-slots 4"), UNEVEN).message(),
            "<stdin>:4: balancing this maze needs over 4 exits, which is all that --max-slots allows; \
             the exits needed can multiply with each room, so a higher limit gains only a few \
             rooms, and a random maze with three exits a room is out of reach from about 20 rooms"
        );
        assert_eq!(
            run(&format!("{command} --one-way"), "3 0\n1 2\n2 1 3\n1 3\n").message(),
            "<stdin>:4: room 3 has no way back to room 1"
        );
    }
}

#[test]
fn a_cycle_that_doubles_with_each_room_is_refused_in_little_memory() {
    let shell = Shell::default();
    shell.write("text", Map::maze((1..=999).map(|room| vec![1, room % 999 + 1]).collect()).text());
    let ran = shell.run("ulimit -v 16384; farwalk maze text --one-way");
    assert!(ran.message().contains("needs over 16777216 exits"));
}

#[test]
fn facts_tables_and_pictures_show_the_maze_as_given() {
    let facts = run("info maze --one-way", UNEVEN).output();
    assert!(facts.contains("\nexits: 4\nwidened_exits: 5\n"), "{facts}");
    assert!(run("draw maze --one-way", UNEVEN).output().contains(r#"1 -> 2 [label="1", "#));

    for mut rng in random::seeds(0..30) {
        let (map, steps) = (random::one_way(&mut rng), rng.u64(..300));
        let visits = Walk::of_maze(&map).visits(map.places(), steps);
        let end = Walk::of_maze(&map).after(steps);
        let rows = (1..).zip(&map.lists).flat_map(|(room, list)| {
            let left =
                visits[room as usize] + u64::from(room == map.start) - u64::from(room == end);
            // The first move out of a room takes its second exit.
            let taken =
                move |exit| (1..=left).filter(|turn| turn % list.len() as u64 == exit).count();
            (0..)
                .zip(list)
                .map(move |(exit, to)| format!("{room}\t{}\t{to}\t{}", exit + 1, taken(exit)))
        });
        let command =
            format!("snapshot maze --one-way --start {} --after {steps} --exits", map.start);
        assert_eq!(
            run(&command, map.text()).output().lines().skip(1).collect_vec(),
            rows.collect_vec()
        );
    }
}
