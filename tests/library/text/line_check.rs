//! Lines whose counts are off.

use farwalk_core::Kind;
use farwalk_core::text::LineCheck;
use farwalk_tests::random;

use super::variants;

fn line_check(kind: Kind, text: &[u8], chunk_len: usize) -> LineCheck<Vec<u32>> {
    let mut check = LineCheck::new(kind, Vec::new());
    text.chunks(chunk_len).for_each(|chunk| check.push(chunk).unwrap());
    check.finish();
    check
}

#[test]
fn a_line_check_finds_the_line_with_a_number_too_many_in_every_form() {
    for mut rng in random::seeds(0..200) {
        let case = random::case(&mut rng, 200, 30);
        let mut lines: Vec<String> = case.text().lines().map(str::to_owned).collect();
        for text in variants(&case.text()).into_iter().skip(1) {
            let check = line_check(case.map.kind, text.as_bytes(), rng.usize(1..999));
            assert!(check.map_agrees() && check.is_one_record_a_line(true), "{text:?}");
            assert_eq!(check.first_off(), None);
        }

        let typo = rng.usize(..lines.len());
        lines[typo] += " 1";
        let text = lines.join(rng.choice(["\n\n", "\r\r", "\r\n# 1\n"]).unwrap());
        for chunk_len in [1, rng.usize(2..999), usize::MAX] {
            let check = line_check(case.map.kind, text.as_bytes(), chunk_len);
            let off = check.first_off().unwrap();
            assert_eq!((off.line, off.found), (2 * typo as u64 + 1, off.expected + 1));
            assert_eq!(check.map_agrees(), typo >= lines.len() - 30);
            assert_eq!(check.is_one_record_a_line(true), typo > 0);
        }
    }
}

#[test]
fn a_line_check_reads_first_numbers_of_any_length() {
    for zeros in 0..140 {
        let text = format!("40 0\n{}", format!("{}2 1 1\n", "0".repeat(zeros)).repeat(40));
        assert!(line_check(Kind::Maze, text.as_bytes(), usize::MAX).map_agrees());
    }
}
