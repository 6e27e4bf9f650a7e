//! Periods that do not divide each other.

use farwalk_core::Kind;
use farwalk_tests::program::{Shell, run};
use farwalk_tests::{Map, random, sample};

use super::questions::with_any_periods;

const TWO_THREE_FIVE: &str = "3 2\n2 3 5\n2 3\n3 1 1\n1 2 2 3 1\n1 0 7\n2 4 1000000000000000000\n";
const COMMANDS: [&str; 4] =
    ["portals", "info portals", "draw portals", "pack portals -o /dev/null"];

#[test]
fn every_command_but_check_takes_them_up_to_the_limit() {
    assert_eq!(run("portals", TWO_THREE_FIVE).output(), "2\n1\n");
    assert_eq!(run("check portals", TWO_THREE_FIVE).status, Some(1));
    for command in COMMANDS {
        run(&format!("{command} --max-slots 38"), TWO_THREE_FIVE).output();
        let refused = run(&format!("{command} --max-slots 37"), TWO_THREE_FIVE);
        assert_eq!(
            refused.message(),
            "<stdin>:2: periods 2, 3 and 5 do not divide each other, and widening them needs 38 slots, \
             but --max-slots allows 37"
        );
    }
}

#[test]
fn too_many_slots_are_refused_before_the_targets_come() {
    let ran = Shell::default()
        .run("ulimit -v 16384; { echo 4 1; echo 251 257 263 269; yes 1; } 2>&- | farwalk portals");
    assert_eq!(
        ran.message(),
        "<stdin>:2: periods 257, 263, 269 and 1 more do not divide each other, and widening them \
         needs over 268435456 slots, but no map may have more than 268435456, whatever --max-slots says"
    );
}

#[test]
fn a_few_cities_of_odd_periods_add_little_to_a_large_map() {
    let (text, mut slots) = (run("gen portals --queries 0", "").output(), Vec::new());
    let mut map = Map::parse(Kind::Portals, &text);
    for period in [3, 5, 7, 11] {
        map.lists.push(vec![1; period]);
        let facts = run("info portals", map.text()).output();
        slots.extend(
            facts.lines().find_map(|it| it.strip_prefix("widened_slots: ")?.parse::<u32>().ok()),
        );
    }
    assert!(slots.len() == 4 && slots[2] < 120_000 && slots[3] < 250_000, "{slots:?}");
}

#[test]
fn the_limit_is_not_for_periods_that_divide_each_other() {
    let (text, _) = sample("portals-1");
    for command in COMMANDS {
        assert_eq!(
            run(&format!("{command} --max-slots 1"), &text).output(),
            run(command, &text).output()
        );
    }
}

#[test]
fn facts_pictures_and_messages_show_the_map_as_given() {
    let facts = run("info portals", TWO_THREE_FIVE).output();
    assert!(facts.contains("\nslots: 10\nlongest_period: 5\nwidened_slots: 38\n"), "{facts}");
    let ran = run("portals", TWO_THREE_FIVE.replace("3 1 1", "3 1 4"));
    assert_eq!(ran.message(), "<stdin>:4: city 2 leads to city 4, but there are only 3 cities");

    for mut rng in random::seeds(0..20) {
        let map = with_any_periods(&mut rng);
        let dot = run("draw portals", map.text()).output();
        for (city, targets) in (1..).zip(&map.lists) {
            assert!(dot.contains(&format!(r#"[label="{city}\nperiod {}"]"#, targets.len())));
        }
    }
    // Widened, this map would be too large to draw.
    let text = format!("2 0\n97 89\n{}\n{}\n", "2 ".repeat(97), "1 ".repeat(89));
    assert!(run("draw portals", text).output().contains(r#"1 -> 2 [label="0-96"]"#));
}
