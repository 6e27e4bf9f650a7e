//! Texts that must be refused, and what is said of each.

use farwalk_core::Kind;
use farwalk_core::text::{QueryParser, TextError};
use farwalk_tests::{random, solve};

/// Each case is a text, with `/` for a line feed, and then its message.
pub fn cases(table: &str) -> impl Iterator<Item = (String, &str)> {
    let cases = table.trim_ascii().lines().map(|line| line.split_once(" =>").unwrap());
    cases.map(|(text, message)| (text.trim_ascii().replace('/', "\n"), message.trim_ascii()))
}

fn assert_refused(kind: Kind, table: &str) {
    for (text, message) in cases(table) {
        for chunk_len in [1, 2, 4096] {
            assert_eq!(solve(kind, text.as_bytes(), chunk_len).1.as_deref(), Some(message));
        }
    }
}

#[test]
fn bad_mazes() {
    assert_refused(
        Kind::Maze,
        r#"
        # empty => line 1: expected the number of rooms, but the input ends
        Sample 1/2 1 => line 1: expected the number of rooms, found "Sample"; a text begins with a header, the map's number of places and then the number of queries, and only # comments and titles with no digit may come before that
        2/ => line 1: expected the number of queries, but the input ends
        0 1 => line 1: a map must have 1 to 268435456 rooms, not 0; a text begins with a header, the map's number of places and then the number of queries, and only # comments and titles with no digit may come before that
        /5000000000 1 => line 2: a map must have 1 to 268435456 rooms, not 5000000000; a text begins with a header, the map's number of places and then the number of queries, and only # comments and titles with no digit may come before that
        2 1/1 2/ => line 2: expected the number of exits of room 2, but the input ends
        2/1/1/2/2/1 => line 6: expected an exit of room 2, but the input ends
        2 1/1 2/2 1 => line 3: this line has 2 numbers, but needs 3: how many exits room 2 has, and where they lead; any_layout reads the numbers whatever their lines
        2 1/1 2 1/1 => line 2: this line has 3 numbers, but needs 2: how many exits room 1 has, and where they lead; any_layout reads the numbers whatever their lines
        2 1/1 2 x/ => line 2: expected the end of the line, found "x"
        2 1/1 2/0/ => line 3: room 2 has no exits
        2 1/1 3/1 1/ => line 2: room 1 leads to room 3, but there are only 2 rooms
        1 1/1 4294967297/ => line 2: room 1 leads to room 4294967297, but there is only 1 room
        2 1/1 2/1 0/ => line 3: room 2 leads to room 0, but rooms are numbered from 1
        2 1/1 2/268435456 1 => line 3: room 2 takes the map past the limit of 268435456 exits
        268435456 1/1 2/268435456 1 => line 3: room 2 takes the map past the limit of 268435456 exits
        2 1/1 2/1 2/5 => line 3: room 2 is unbalanced: it has 2 ways in but 1 exit; if that is meant, one_way walks it
        2 1/1 1/1 2/5 => line 3: room 2 is unreachable from room 1
        1 1/1 1/1e18 => line 3: expected a step count, found "1e18"; write it out in digits
        1 1/1 1/10^15/ => line 3: expected a step count, found "10^15"; write it out in digits
        1 3/1 1/1,000,000 => line 3: expected a step count, found "1,000,000"; write it without separators
        1,2/1,1/1;2 => line 3: expected a step count, found "1;2"; write it without separators
        1 1/1 1/0000000000000000000000000000000000100000x => line 3: expected a step count, found "0000100000x"
        1 1/1 1/-5 => line 3: expected a step count, found "-5"; numbers have no sign
        1 1/1 1/2.5 => line 3: expected a step count, found "2.5"; write a whole number, in digits alone
        1 1/1 1/18446744073709551616 => line 3: expected a step count, found "18446744073709551616"; the largest number is 18446744073709551615
        1 1/1 1/1234567890123456789012345678901234 => line 3: expected a step count, found "123456789012345678901234567890"...; the largest number is 18446744073709551615
        1 1/1 1/"fünf\" => line 3: expected a step count, found "\"fünf\\\""
        "1","1" => line 1: expected the number of rooms, found "\"1\""; write it without quotes
        1 3/1 1/7/8/ => line 4: the input ends after 2 of 3 queries
        1 1/1 1/7/8/ => line 4: expected the end of the input after 1 query, but the number 8 is left over
        1 0/1 1/end => line 3: expected the end of the input, found "end"
        "#,
    );
}

#[test]
fn utf_16_without_a_mark_is_named() {
    for text in [b"1\0 \x001\0\n\0", b"\x001\0 \x001\0\n"] {
        let message = solve(Kind::Maze, text, 9).1.unwrap();
        assert!(
            message.ends_with("; this is not text, or is UTF-16: save it as UTF-8"),
            "{message}"
        );
    }
}

#[test]
fn bad_portal_maps() {
    assert_refused(
        Kind::Portals,
        r#"
        0 0 => line 1: a map must have 1 to 268435456 cities, not 0; a text begins with a header, the map's number of places and then the number of queries, and only # comments and titles with no digit may come before that
        2/1/1 => line 3: expected the period of city 2, but the input ends
        2 1/1/2 => line 2: this line has 1 number, but needs 2: a period for each city; any_layout reads the numbers whatever their lines
        2 1/1 2/2 2/1 => line 3: this line has 2 numbers, but needs 1: the targets of city 1; any_layout reads the numbers whatever their lines
        2 1/1 0 => line 2: city 2 has period 0, but a period is at least 1
        3 1/4 1 6 => line 2: city 1 has period 4 and city 3 has period 6, but of any two periods the shorter must divide the longer, unless `any_periods` is asked for
        2 1/1 4294967297 => line 2: city 2 takes the map past the limit of 268435456 slots
        2 1/1 2/2/1 x => line 4: expected a target of city 2, found "x"
        2 1/1 2/2/1 9/ => line 4: city 2 leads to city 9, but there are only 2 cities
        1 2/1/1/1 0 0/2 0 0/ => line 5: the walk starts in city 2, but there is only 1 city
        1 1/1/1/4294967297 0 0 => line 4: the walk starts in city 4294967297, but there is only 1 city
        1 1 1 1/2/0/0/ => line 2: the walk starts in city 2, but there is only 1 city
        1 1/1/1/A 0 0 => line 4: expected a city, found "A"
        1 1/1/1/1 +1 0 => line 4: expected a day, found "+1"; numbers have no sign
        1 1/1/1/1 1 1_000 => line 4: expected a move count, found "1_000"; write it without separators
        1 2/1/1/1 1 1/1 1 => line 5: this line has 2 numbers, but needs 3: a city, a day and a move count; any_layout reads the numbers whatever their lines
        1 2 1 1/1 1 1/1 1 => line 3: expected a move count, but the input ends
        1 2/1/1/1 1 1/ => line 4: the input ends after 1 of 2 queries
        "#,
    );
}

#[test]
fn bad_bare_queries() {
    let of_a_maze = r#"
        5//1,000,000 => line 3: this line has 3 numbers, but needs 1: a step count, without separators
        1 000/ => line 1: this line has 2 numbers, but needs 1: a step count, without separators
        5/1e3 => line 2: expected a step count, found "1e3"; write it out in digits"#;
    let of_portals = "
        1 2/3 => line 1: this line has 2 numbers, but needs 3: a city, a day and a move count
        1 1,000 => line 1: expected the same separator between all three numbers; write each without one
        1 1;000 => line 1: expected the same separator between all three numbers; write each without one
        1,1;0 => line 1: expected the same separator between all three numbers; write each without one
        1 2 3/6 1 1 => line 2: the walk starts in city 6, but there are only 5 cities";
    for (kind, table) in [(Kind::Maze, of_a_maze), (Kind::Portals, of_portals)] {
        for (text, message) in cases(table) {
            let mut parser = QueryParser::bare(kind, 5);
            let pushed = parser.push(text.as_bytes(), |_| Ok::<(), TextError>(()));
            let error = parser.finish(|_| Ok::<(), TextError>(())).unwrap_err();
            assert_eq!(error.to_string(), message);
            assert!(pushed.err().is_none_or(|first| first == error));
        }
    }
}

#[test]
fn a_word_in_a_message_cannot_steer_a_terminal() {
    let (_, message) = solve(Kind::Maze, b"1 \x1b[2J\x07\xff\xe2\x80\xae", 9);
    let right = r#"line 1: expected the number of queries, found "\u{1b}[2J\u{7}\xff\u{202e}""#;
    assert!(message.unwrap().starts_with(right));
}

#[test]
fn a_fault_deep_in_an_input_gets_its_line_and_keeps_the_answers_before_it() {
    for mut rng in random::seeds(0..400) {
        let case = random::case(&mut rng, 300, 400);
        let mut lines: Vec<String> = case.text().lines().map(str::to_owned).collect();
        let (line, first_query) = (rng.usize(1..lines.len()), lines.len() - 400);
        let is_steps = line >= first_query && case.map.kind == Kind::Maze;
        lines[line].insert_str(0, if rng.bool() || is_steps { "?" } else { "0 " });
        let text = lines.join(rng.choice(["\n", "\r", "\r\n"]).unwrap());

        let (output, message) = solve(case.map.kind, text.as_bytes(), rng.usize(1..5000));
        assert!(message.unwrap().starts_with(&format!("line {}: ", line + 1)));
        assert!(output.lines().eq(case.output().lines().take(line.saturating_sub(first_query))));
    }
}
