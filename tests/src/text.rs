//! Solves a text in both of the core's ways.

use farwalk_core::Kind;
use farwalk_core::text::{Reader, Solver, TextError, write_answers};

/// The answers to a text that comes in chunks of this length, and the message if it is faulty.
pub fn solve(kind: Kind, text: &[u8], chunk_len: usize) -> (String, Option<String>) {
    let (mut read, mut pushed) = (Vec::new(), Vec::new());
    let message = by_reading(kind, text, chunk_len, &mut read);
    let error = by_pushing(kind, text, chunk_len, &mut pushed).err();
    assert!(read == pushed, "a reader and a solver give different answers");
    assert_eq!(message, error.map(|error| error.to_string()));
    (String::from_utf8(read).unwrap(), message)
}

fn by_reading(kind: Kind, text: &[u8], chunk_len: usize, output: &mut Vec<u8>) -> Option<String> {
    let mut buffer = vec![0; chunk_len];
    let mut reader = Reader::new(text, &mut buffer);
    match reader.solve(kind, &mut Vec::new(), output) {
        Ok(()) => reader.expect_end().err().map(|error| error.to_string()),
        Err(error) => Some(error.to_string()),
    }
}

fn by_pushing(
    kind: Kind,
    text: &[u8],
    chunk_len: usize,
    output: &mut Vec<u8>,
) -> Result<(), TextError> {
    let mut arena = Vec::new();
    let mut solver = Solver::new(kind, &mut arena);
    let mut deliver = |answers: &[u32]| {
        write_answers(answers, &mut *output).unwrap();
        Ok::<(), TextError>(())
    };
    for mut chunk in text.chunks(chunk_len) {
        while !chunk.is_empty() {
            chunk = &chunk[solver.push(chunk, &mut deliver)?..];
        }
    }
    solver.finish(deliver)
}
