//! How a device reads a request.

use heapless::Vec;
use serde::Deserialize;

use super::envelope::{Header, Request};
use super::facts::Load;
use crate::ground::Kind;
use crate::portals::Trip;
use crate::wire::limits::MAX_BYTES;

impl Header {
    /// Splits off the header, if the bytes begin with one.
    pub(in crate::wire) fn read(message: &[u8]) -> Option<(Self, &[u8])> {
        let mut fields = Fields { rest: Some(message) };
        let header = Self { version: fields.next(), is_reply: fields.next(), tag: fields.next() };
        Some((header, fields.rest?))
    }
}

impl<'a> Request<'a> {
    /// The request that fills `body` exactly.
    #[inline(never)] // Its copies of a request leave the stack before the request is acted on.
    pub(in crate::wire) fn read(body: &'a [u8]) -> Option<Self> {
        let fields = &mut Fields { rest: Some(body) };
        let mut request = match fields.next::<u32>() {
            0 => Self::Hello,
            1 => Self::Load { load: fields.next(), sizes: fields.sizes()? },
            2 => Self::Piece { load: fields.next(), offset: fields.next(), numbers: Vec::new() },
            3 => Self::Build { load: fields.next() },
            4 => Self::Trips { map: fields.next(), trips: Vec::new() },
            5 => Self::Steps { map: fields.next(), steps: Vec::new() },
            6 => Self::Store { store: fields.next(), len: fields.next(), overwrite: fields.next() },
            7 => {
                Self::Bytes { store: fields.next(), offset: fields.next(), bytes: fields.bytes()? }
            }
            8 => Self::Commit { store: fields.next() },
            9 => Self::Status,
            _ => return None,
        };
        // A list is the last field, and is filled where it lies.
        match &mut request {
            Self::Piece { numbers, .. } => fields.list(numbers, Fields::next)?,
            Self::Trips { trips, .. } => fields.list(trips, Fields::trip)?,
            Self::Steps { steps, .. } => fields.list(steps, Fields::next)?,
            _ => {}
        }
        fields.rest?.is_empty().then_some(request)
    }
}

/// The fields of a message. A faulty one and all behind it read as 0, so one check at the end
/// does for all of them.
struct Fields<'a> {
    /// `None` after a fault.
    rest: Option<&'a [u8]>,
}

impl<'a> Fields<'a> {
    #[inline(never)] // One copy for each type, not for each field.
    fn next<T: Deserialize<'a> + Default>(&mut self) -> T {
        let taken = self.rest.and_then(|bytes| postcard::take_from_bytes(bytes).ok());
        let (field, rest) = taken.unzip();
        self.rest = rest;
        field.unwrap_or_default()
    }

    fn sizes(&mut self) -> Option<Load> {
        let kind = match self.next::<u32>() {
            0 => Kind::Portals,
            1 => Kind::Maze,
            _ => return None,
        };
        Some(Load { kind, places: self.next(), links: self.next(), start: self.next() })
    }

    fn trip(&mut self) -> Trip {
        Trip { city: self.next(), day: self.next(), moves: self.next() }
    }

    fn list<T, const MOST: usize>(
        &mut self,
        items: &mut Vec<T, MOST>,
        item: fn(&mut Self) -> T,
    ) -> Option<()> {
        for _ in 0..self.next::<u32>() {
            items.push(item(self)).ok()?;
        }
        Some(())
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let len = self.next::<u32>() as usize;
        self.rest.as_mut()?.split_off(..len).filter(|_| len <= MAX_BYTES)
    }
}
