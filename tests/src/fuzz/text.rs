use farwalk_core::text::{MapParser, Prescan, QueryParser, TextError};
use farwalk_core::{Kind, contest};

use crate::{Case, solve};

/// Every chunking agrees, a message is one printable line, and what the validator accepts gets
/// the simulator's answers.
pub fn text(bytes: &[u8]) {
    for kind in [Kind::Portals, Kind::Maze] {
        let (output, message) = solve(kind, bytes, 4096);
        for chunk_len in [1, 97] {
            assert_eq!(solve(kind, bytes, chunk_len), (output.clone(), message.clone()));
        }
        assert!(!message.iter().any(|message| message.contains(char::is_control)));
        if contest::check(kind, bytes.iter().copied(), &mut [0; 4096]) == Ok(None) {
            let case = Case::parse(kind, str::from_utf8(bytes).unwrap());
            assert_eq!((output, message), (case.output(), None));
        }

        // In a small arena, with every option, and with bare queries behind the map.
        let (mut arena, mut scratch) = ([u32::MAX; 200], [0; 80]);
        let parser = MapParser::new(kind, &mut arena).start_at(2).any_periods(99).one_way(99);
        let mut parser = parser.any_layout().for_answers_only();
        let push = |chunk| parser.push_prescanned(&Prescan::new(chunk, &mut scratch));
        if let Ok(taken) = bytes.chunks(150).map(push).sum::<Result<usize, _>>()
            && let Ok((index, _)) = parser.finish()
        {
            let _ = QueryParser::bare(kind, index.places()).push(&bytes[taken..], |queries| {
                index.answer(queries, &mut vec![0; queries.len()]).unwrap();
                Ok::<(), TextError>(())
            });
        }
    }
}
