//! Text whose numbers are read before its turn.

use core::fmt;

use super::batch::BATCH;
use super::scanner::Scanner;

/// A chunk of a map's text with its numbers read ahead, so that several cores can each scan one.
///
/// The scan guesses that the chunk begins in no comment, and that only white space separates its
/// numbers. [`MapParser::push_prescanned`](super::MapParser::push_prescanned) checks that, and
/// otherwise reads the chunk itself. So a wrong guess costs only time.
///
/// ```
/// use farwalk_core::text::{MapParser, Prescan};
///
/// let mut arena = [0; 40];
/// let mut parser = MapParser::new(farwalk_core::Kind::Maze, &mut arena);
/// for chunk in b"4 0\n1 2\n1 3\n1 4\n1 1\n".chunks(7) {
///     parser.push_prescanned(&Prescan::new(chunk, &mut [0; 4]))?;
/// }
/// assert_eq!(parser.finish()?.0.places(), 4);
/// # Ok::<(), farwalk_core::text::TextError>(())
/// ```
pub struct Prescan<'a> {
    /// The chunk in three parts. The first may be the end of a word that began before it.
    pub(super) head: &'a [u8],
    pub(super) body: &'a [u8],
    pub(super) tail: &'a [u8],
    /// Those of the body, and the scanner as that left it.
    pub(super) numbers: &'a [u64],
    pub(super) scanner: Scanner,
}

impl<'a> Prescan<'a> {
    /// Reads as much of `chunk` as `numbers` has space for. Half of its length is enough.
    pub fn new(chunk: &'a [u8], numbers: &'a mut [u64]) -> Self {
        let head_len = chunk.iter().position(|byte| matches!(byte, b' ' | b'\n'));
        let split = head_len.and_then(|len| chunk.split_at_checked(len + 1));
        let (head, after_head) = split.unwrap_or((chunk, &[]));

        let (mut scanner, mut tail, mut count) = (Scanner::after_a_blank(), after_head, 0);
        while !tail.is_empty() && count < numbers.len() {
            let free = numbers.get_mut(count..).and_then(|free| free.chunks_mut(BATCH).next());
            let scanned = scanner.scan(&mut tail, free.unwrap_or_default());
            if scanned.word.is_some() {
                // That is for the parser to take or to explain.
                (scanner, tail, count) = (Scanner::after_a_blank(), after_head, 0);
                break;
            }
            count += scanned.count;
        }
        let body = after_head.get(..after_head.len() - tail.len()).unwrap_or_default();
        Self { head, body, tail, numbers: numbers.get(..count).unwrap_or_default(), scanner }
    }
}

impl fmt::Debug for Prescan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prescan").field("numbers", &self.numbers.len()).finish_non_exhaustive()
    }
}
