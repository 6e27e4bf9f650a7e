//! Scans a large map's text on several cores, a chunk at a time.
//!
//! Each core reads the next chunk, scans its numbers while the others scan theirs, and then waits
//! for its turn to push them to the parser. So the parser gets the chunks in their order.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use farwalk_core::text::{MapParser, Prescan};

use super::cores;
use super::memory::{self, Pages};
use super::source::{BUFFER_LEN, Source};
use super::turns::Turns;
use crate::failure::Outcome;

/// How many words a [`Prescan`] needs for a whole buffer.
const SCRATCH_LEN: usize = BUFFER_LEN * 2 / 3;

/// Pushes text until the map is complete or faulty. This reads past the map's end, and then puts
/// those bytes back, so `source` must be a file, whose reads never wait for a writer.
pub fn push_map(source: &mut Source, parser: &mut MapParser<'_, Pages>) -> Outcome {
    let reader = Mutex::new(ChunkReader { source, next_turn: 0, outcome: Ok(()) });
    let pusher = Turns::new(ChunkPusher { parser, left_over: Vec::new() });
    let has_ended = AtomicBool::new(false);
    cores::on_each(&|| {
        // A core that gets no memory leaves the map to the other cores, or to the caller.
        let Ok(mut buffer) = memory::filled(0, BUFFER_LEN) else { return };
        let Ok(mut scratch) = memory::filled(0, SCRATCH_LEN) else { return };
        while !has_ended.load(Relaxed) {
            let (turn, chunk) = cores::lock(&reader).read(&mut buffer);
            let prescan = Prescan::new(chunk, &mut scratch);
            let wants_more = pusher.take(turn, |pusher| pusher.push(chunk, &prescan));
            has_ended.fetch_or(!wants_more, Relaxed);
        }
    });
    let ChunkReader { source, outcome, .. } = reader.into_inner().expect("no thread panics");
    source.put_back(pusher.into_inner().left_over);
    outcome
}

/// The source, which the cores read one after another.
struct ChunkReader<'a> {
    source: &'a mut Source,
    next_turn: u64,
    /// The failure of a read, if any has failed.
    outcome: Outcome,
}

impl ChunkReader<'_> {
    /// The next chunk, and its turn. The chunk is empty at the end, and if the read fails.
    fn read<'b>(&mut self, buffer: &'b mut [u8]) -> (u64, &'b [u8]) {
        let len = self.source.bytes.read(buffer).unwrap_or_else(|error| {
            self.outcome = Err(self.source.name.unreadable(error));
            0
        });
        let turn = self.next_turn;
        self.next_turn += 1;
        (turn, &buffer[..len])
    }
}

/// The parser, which the cores use in their chunks' order.
struct ChunkPusher<'a, 'arena> {
    parser: &'a mut MapParser<'arena, Pages>,
    /// The bytes that were read, but that the parser did not take.
    left_over: Vec<u8>,
}

impl ChunkPusher<'_, '_> {
    /// Pushes a chunk, and says whether the map may go on in the next.
    fn push(&mut self, chunk: &[u8], prescan: &Prescan<'_>) -> bool {
        // The parser keeps an error, and returns it again at the caller's next push.
        let taken = self.parser.push_prescanned(prescan).unwrap_or(0);
        self.left_over.extend_from_slice(&chunk[taken..]);
        !chunk.is_empty() && taken == chunk.len()
    }
}
