//! A large maze's text, scanned on several cores a chunk at a time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use farwalk_core::text::Prescan;

use super::input::Parser;
use super::source::{BUFFER_LEN, Source};
use super::turns::Turns;
use super::{cores, memory};
use crate::failure::Outcome;

/// Pushes text until the map is complete or faulty. It reads ahead and puts back what was too much,
/// so the source must be one that never waits.
pub fn push_map(source: &mut Source, parser: &mut Parser) -> Outcome {
    let (reading, has_ended) = (Mutex::new((&mut *source, 0, Ok(()))), AtomicBool::new(false));
    let read = |buffer: &mut [u8]| {
        let (source, turns, outcome) = &mut *cores::lock(&reading);
        if has_ended.load(Relaxed) {
            return None;
        }
        let len = source.bytes.read(buffer).unwrap_or_else(|error| {
            *outcome = Err(source.name.unreadable(error));
            0
        });
        *turns += 1;
        Some((*turns - 1, len))
    };
    let pushing = Turns::new((parser, Vec::new()));
    cores::on_each(&|| {
        // Without memory for this, the map is left to the other cores, or to the caller.
        let Ok(mut buffer) = memory::filled(0, BUFFER_LEN) else { return };
        let Ok(mut scratch) = memory::filled(0, BUFFER_LEN * 2 / 3) else { return };
        while let Some((turn, len)) = read(&mut buffer) {
            let prescan = Prescan::new(&buffer[..len], &mut scratch);
            pushing.take(turn, |(parser, beyond)| {
                // The parser keeps its error, and gives it again to whoever goes on.
                let taken = parser.push_prescanned(&prescan).unwrap_or(0);
                beyond.extend_from_slice(&buffer[taken..len]);
                has_ended.fetch_or(taken < len || len == 0, Relaxed);
            });
        }
    });
    let (source, _, outcome) = reading.into_inner().expect("no thread panics");
    source.put_back(pushing.into_inner().1);
    outcome
}
