//! A large maze's text, scanned on several cores a chunk at a time.

use std::io::{self, Read};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use farwalk_core::text::{MapParser, Prescan};

use crate::solve::cores;
use crate::solve::memory::Pages;
use crate::solve::turns::Turns;

const CHUNK_LEN: usize = 64 << 10;
/// A text that is shorter than this many chunks is not worth a thread.
const CHUNKS_ALONE: u64 = 4;

/// Pushes `text` until the map is complete or faulty, and gives the bytes that were read beyond
/// that. It reads ahead, so the text must be one that never blocks.
pub fn push_map(text: impl Read + Send, parser: &mut MapParser<'_, Pages>) -> io::Result<Vec<u8>> {
    let feed = Feed {
        source: Mutex::new(Source { text, chunks: 0, failure: None }),
        sink: Turns::new(Sink { parser, beyond: Vec::new() }),
        has_ended: AtomicBool::new(false),
    };
    feed.push_chunks(CHUNKS_ALONE);
    if !feed.has_ended.load(Relaxed) {
        cores::on_each(&|| feed.push_chunks(u64::MAX));
    }
    let failure = cores::lock(&feed.source).failure.take();
    failure.map_or(Ok(feed.sink.into_inner().beyond), Err)
}

struct Feed<'p, 'a, R> {
    source: Mutex<Source<R>>,
    sink: Turns<Sink<'p, 'a>>,
    has_ended: AtomicBool,
}

struct Source<R> {
    text: R,
    chunks: u64,
    failure: Option<io::Error>,
}

struct Sink<'p, 'a> {
    parser: &'p mut MapParser<'a, Pages>,
    beyond: Vec<u8>,
}

impl<R: Read> Feed<'_, '_, R> {
    fn push_chunks(&self, most: u64) {
        let (mut buffer, mut numbers) = (vec![0; CHUNK_LEN], vec![0; CHUNK_LEN / 2]);
        for _ in 0..most {
            let Some((turn, chunk)) = self.read(&mut buffer) else { return };
            let prescan = Prescan::new(chunk, &mut numbers);
            self.sink.take(turn, |Sink { parser, beyond }| {
                // The parser keeps its error, and gives it again to whoever goes on.
                let taken = parser.push_prescanned(&prescan).unwrap_or(0);
                if taken < chunk.len() {
                    beyond.extend_from_slice(&chunk[taken..]);
                    self.has_ended.store(true, Relaxed);
                }
            });
        }
    }

    /// The next chunk and its turn, unless no more is wanted or to be had.
    fn read<'b>(&self, buffer: &'b mut [u8]) -> Option<(u64, &'b [u8])> {
        let mut source = cores::lock(&self.source);
        while !self.has_ended.load(Relaxed) {
            match source.text.read(buffer) {
                Ok(0) => {}
                Ok(len) => {
                    source.chunks += 1;
                    return Some((source.chunks - 1, &buffer[..len]));
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => source.failure = Some(error),
            }
            self.has_ended.store(true, Relaxed);
        }
        None
    }
}
