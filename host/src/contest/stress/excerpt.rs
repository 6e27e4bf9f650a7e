//! The beginning and the end of a solution's standard error, kept in constant memory.
//!
//! A sanitizer or Java names the cause of a crash first, and Python names it last.

use std::io::Read;

/// How many bytes are kept of each end, and how many lines of them are shown.
const KEPT_BYTES: usize = 4096;
const SHOWN_LINES: usize = 10;

#[derive(Default)]
pub struct Excerpt {
    bytes: Vec<u8>,
    /// Whether anything is missing after the first `KEPT_BYTES`.
    has_gap: bool,
}

impl Excerpt {
    pub fn read(mut stream: impl Read) -> Self {
        let mut excerpt = Self::default();
        // A read error counts as the end of the stream.
        while let Ok(1..) = stream.by_ref().take(KEPT_BYTES as u64).read_to_end(&mut excerpt.bytes)
        {
            let len = excerpt.bytes.len();
            if len > 2 * KEPT_BYTES {
                excerpt.bytes.drain(KEPT_BYTES..len - KEPT_BYTES);
                excerpt.has_gap = true;
            }
        }
        excerpt
    }

    /// The first and the last lines, with "..." for what is left out between them.
    pub fn lines(&self) -> Vec<String> {
        let all = lines_of(&self.bytes);
        if !self.has_gap && all.len() <= 2 * SHOWN_LINES {
            return all;
        }
        let (head, tail) = if self.has_gap {
            (lines_of(&self.bytes[..KEPT_BYTES]), lines_of(&self.bytes[KEPT_BYTES..]))
        } else {
            (all.clone(), all)
        };
        let first = &head[..head.len().min(SHOWN_LINES)];
        let last = &tail[tail.len().saturating_sub(SHOWN_LINES)..];
        [first, &["...".to_owned()], last].concat()
    }
}

fn lines_of(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes).lines().map(str::to_owned).collect()
}
