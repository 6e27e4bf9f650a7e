//! How a device writes a reply.

use super::facts::{Greeting, MapInfo, Status};
use super::refusal::Refusal;
use crate::ground::Error;
use crate::ground::Space;
use crate::image::ImageError;
use crate::wire::limits::VERSION;

// Below 128, postcard writes a number the same whatever its type. So all fields are written alike.
const _: () = assert!(VERSION < 128);

/// Writes a [`Reply`](super::Reply) straight into its buffer, where the protocol's limits see to it
/// that it fits.
pub(in crate::wire) struct ReplyWriter<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

impl<'a> ReplyWriter<'a> {
    /// Writes the header. One of the replies below must follow.
    pub(in crate::wire) fn new(tag: u32, buffer: &'a mut [u8]) -> Self {
        let (mut this, is_reply) = (Self { buffer, len: 0 }, true);
        this.put(&[VERSION.into(), is_reply.into(), tag]);
        this
    }

    pub(in crate::wire) fn len(&self) -> usize {
        self.len
    }

    pub(in crate::wire) fn greeting(&mut self, greeting: &Greeting) {
        self.put(&[0, greeting.version.into(), greeting.frame_limit])
            .wide(greeting.arena_bytes)
            .optional(&greeting.map, Self::map)
            .optional(&greeting.image_error, Self::image_error);
    }

    pub(in crate::wire) fn accepted(&mut self, received: u32) {
        self.put(&[1, received]);
    }

    pub(in crate::wire) fn built(&mut self, map: &MapInfo) {
        self.put(&[2]).map(map);
    }

    pub(in crate::wire) fn answers(&mut self, answers: &[u32]) {
        self.put(&[3, answers.len() as u32]).put(answers);
    }

    pub(in crate::wire) fn refused(&mut self, refusal: &Refusal) {
        self.put(&[4]).refusal(refusal);
    }

    pub(in crate::wire) fn status(&mut self, status: &Status) {
        self.put(&[5, status.image_version])
            .optional(&status.space, Self::space)
            .optional(&status.image, Self::map)
            .put(&[status.is_flash_unreadable.into(), status.is_load_unfinished.into()]);
    }

    /// Seven bits a byte, lowest first. postcard's own loop keeps a panic when optimised for size.
    #[inline(never)] // One copy, not one for each field.
    fn wide(&mut self, mut number: u64) -> &mut Self {
        const MORE_FOLLOW: u8 = 0x80;
        while let Some(byte) = self.buffer.get_mut(self.len) {
            *byte = number as u8 & !MORE_FOLLOW;
            (number, self.len) = (number >> 7, self.len + 1);
            if number == 0 {
                break;
            }
            *byte |= MORE_FOLLOW;
        }
        debug_assert_eq!(number, 0, "a reply outgrew its buffer");
        self
    }

    #[inline(never)] // As above.
    fn put(&mut self, numbers: &[u32]) -> &mut Self {
        numbers.iter().fold(self, |fields, &number| fields.wide(number.into()))
    }

    fn optional<T>(
        &mut self,
        value: &Option<T>,
        write: impl for<'f> FnOnce(&'f mut Self, &T) -> &'f mut Self,
    ) -> &mut Self {
        self.put(&[value.is_some().into()]);
        if let Some(value) = value { write(self, value) } else { self }
    }

    fn space(&mut self, space: &Space) -> &mut Self {
        self.put(&[space.total_bytes, space.free_bytes, space.sector_bytes])
    }

    fn map(&mut self, map: &MapInfo) -> &mut Self {
        self.put(&[map.kind as u32, map.places, map.links, map.id])
    }

    fn refusal(&mut self, refusal: &Refusal) -> &mut Self {
        match *refusal {
            Refusal::Version { supported } => self.put(&[0, supported.into()]),
            Refusal::Malformed => self.put(&[1]),
            Refusal::NoSuchLoad => self.put(&[2]),
            Refusal::OutOfOrder { received } => self.put(&[3, received]),
            Refusal::NoSuchMap => self.put(&[4]),
            Refusal::Engine(ref error) => self.put(&[5]).error(error),
            Refusal::CannotStore => self.put(&[6]),
            Refusal::ImageTooLarge { needed_bytes, total_bytes } => {
                self.put(&[7, needed_bytes, total_bytes])
            }
            Refusal::WouldOverwrite { needed_bytes, free_bytes } => {
                self.put(&[8, needed_bytes, free_bytes])
            }
            Refusal::Image(ref error) => self.put(&[9]).image_error(error),
            Refusal::Flash => self.put(&[10]),
            Refusal::Busy => self.put(&[11]),
        }
    }

    fn error(&mut self, error: &Error) -> &mut Self {
        match *error {
            Error::ArenaTooSmall { needed_bytes, available_bytes, at_least } => {
                self.put(&[0]).wide(needed_bytes).wide(available_bytes).put(&[at_least.into()])
            }
            Error::PlaceCount { kind, places } => self.put(&[2, kind as u32]).wide(places),
            Error::TooManyLinks { kind, place } => self.put(&[3, kind as u32, place]),
            Error::NoLinks { kind, place } => self.put(&[4, kind as u32, place]),
            Error::NoSuchTarget { kind, from, to, places } => {
                self.put(&[5, kind as u32, from]).wide(to).put(&[places])
            }
            Error::NoSuchStart { kind, place, places } => {
                self.put(&[6, kind as u32]).wide(place).put(&[places])
            }
            Error::PeriodsClash { city, period, earlier_city, earlier_period } => {
                self.put(&[7, city, period, earlier_city, earlier_period])
            }
            Error::Unbalanced { room, ways_in, exits } => self.put(&[8, room, ways_in, exits]),
            Error::Unreachable { room, start } => self.put(&[9, room, start]),
            Error::Miscount { part, expected, given } => {
                self.put(&[10, part as u32]).wide(expected).wide(given)
            }
            Error::WrongKind { held } => self.put(&[11, held as u32]),
            // A device has no heap, pushes only while it receives, and neither widens nor tallies.
            Error::OutOfMemory { .. }
            | Error::NotReceiving
            | Error::TooWide { .. }
            | Error::NoSuchPlace { .. }
            | Error::NoTally => self,
        }
    }

    fn image_error(&mut self, error: &ImageError) -> &mut Self {
        match *error {
            ImageError::Erased => self.put(&[0]),
            ImageError::WrongLabel => self.put(&[1]),
            ImageError::NewerVersion { found, supported } => self.put(&[2, found, supported]),
            ImageError::Cut { needed_bytes, available_bytes } => {
                self.put(&[3]).wide(needed_bytes).wide(available_bytes)
            }
            ImageError::Misaligned => self.put(&[4]),
            ImageError::BadHeader => self.put(&[5]),
            ImageError::Damaged { stored, computed } => self.put(&[6, stored, computed]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::limits::MAX_REPLY_LEN;
    use crate::wire::message::Reply;

    /// The derived reader makes replies of every shape from all short strings of small choices,
    /// followed by fields that all differ.
    #[test]
    fn every_reply_is_written_as_the_derived_code_reads_it() {
        let mut replies = 0;
        for code in 0..6 * 16 * 16 * 81_u32 {
            let choices = [code / 81 / 256, code / 81 / 16 % 16, code / 81 % 16];
            let flags = [code % 3, code / 3 % 3, code / 9 % 3, code / 27 % 3];
            let others = [1, 1, 1, 0, 21, 22, 1, 0, 25, 26, 27, 28, 29, 30, 31, 32];
            let mut body = heapless::Vec::<u8, 23>::new();
            body.extend(choices.into_iter().chain(flags).chain(others).map(|field| field as u8));
            let Ok((reply, rest)) = postcard::take_from_bytes::<Reply>(&body) else { continue };
            if matches!(choices, [4, 5, 1 | 12..=15]) {
                continue;
            }
            let mut buffer = [0; MAX_REPLY_LEN];
            let mut writer = ReplyWriter::new(9, &mut buffer);
            match reply {
                Reply::Greeting(greeting) => writer.greeting(&greeting),
                Reply::Accepted { received } => writer.accepted(received),
                Reply::Built(map) => writer.built(&map),
                Reply::Answers(answers) => writer.answers(&answers),
                Reply::Refused(refusal) => writer.refused(&refusal),
                Reply::Status(status) => writer.status(&status),
            }
            let len = writer.len();
            assert_eq!(buffer[..len].split_at(3), (&[1, 1, 9][..], &body[..23 - rest.len()]));
            replies += 1;
        }
        assert!(replies > 50_000, "{replies}");
    }
}
