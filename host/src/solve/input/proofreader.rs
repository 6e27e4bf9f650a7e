//! Reads a text on its way to the parser, to name the typos that the parser cannot see.

use std::collections::VecDeque;
use std::io::{self, Read};

use farwalk_core::Kind;
use farwalk_core::text::{LineCheck, OffLine};

/// Nobody types more than this, so longer texts are spared the check.
const TYPED_RECORDS: u64 = 20_000;
const TYPED_BYTES: u64 = 1 << 20;

/// This much of a text tells what else it may be.
const HEAD_LEN: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The count of queries shows any number that is missing or extra.
    MapAndQueries,
    /// Nothing else would show one, so the lines are checked at any size. Once they all agree, the
    /// text seems to end, and nobody waits for the rest.
    MapAlone,
}

pub struct Proofreader {
    text: Box<dyn Read + Send>,
    /// Bare queries have none.
    lines: Option<(LineCheck<Vec<u32>>, Purpose)>,
    head: Vec<u8>,
    len: u64,
    /// These have been checked, and are to be read again.
    put_back: VecDeque<u8>,
}

impl Proofreader {
    pub fn new(text: Box<dyn Read + Send>, map: Option<(Kind, Purpose)>) -> Self {
        let lines = map.map(|(kind, purpose)| (LineCheck::new(kind, Vec::new()), purpose));
        Self { text, lines, head: Vec::new(), len: 0, put_back: VecDeque::new() }
    }

    /// Has the latest bytes read again.
    pub fn put_back(&mut self, bytes: Vec<u8>) {
        self.put_back = bytes.into();
    }

    /// The first bytes.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn map_agrees(&self) -> bool {
        self.lines.as_ref().is_some_and(|(check, _)| check.map_agrees())
    }

    pub fn first_off(&self) -> Option<OffLine> {
        self.lines.as_ref()?.0.first_off()
    }

    /// The first line that is off, if that is plainly a typo. It takes the text to end here.
    pub fn typo(&mut self, has_queries: bool) -> Option<OffLine> {
        let check = self.check()?;
        check.finish();
        check.first_off().filter(|_| check.is_one_record_a_line(has_queries))
    }

    /// The check, for as long as it is worth its time.
    fn check(&mut self) -> Option<&mut LineCheck<Vec<u32>>> {
        let (check, purpose) = self.lines.as_mut()?;
        let may_be_typed = self.len <= TYPED_BYTES
            && check.announced_records().is_none_or(|records| records <= TYPED_RECORDS);
        (may_be_typed || *purpose == Purpose::MapAlone).then_some(check)
    }
}

impl Read for Proofreader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.put_back.is_empty() {
            return self.put_back.read(buffer);
        } else if matches!(self.lines, Some((_, Purpose::MapAlone))) && self.map_agrees() {
            return Ok(0);
        }
        let len = self.text.read(buffer)?;
        // The end of the text ends its last line.
        let bytes = if len == 0 { b"\n" } else { &buffer[..len] };
        // The first piece is short, so that a large input's header ends the check early.
        let (first, rest) = bytes.split_at(bytes.len().min(HEAD_LEN - self.head.len()));
        self.head.extend_from_slice(first);
        for piece in [first, rest] {
            self.check().map_or(Ok(()), |check| check.push(piece)).map_err(io::Error::other)?;
        }
        self.len += len as u64;
        Ok(len)
    }
}
