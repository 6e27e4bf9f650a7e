//! Sends a device a map or an image. Such a *transfer* is a request that begins it, numbered
//! pieces, and a request that ends it.

use serde::Serialize;

use super::error::ClientError;
use super::line::Link;
use super::pieces::pieces;
use super::session::Client;
use super::timeouts::{
    BUILD_MICROS_A_LINK, ERASE_MICROS_A_BYTE, NO_WORK_MICROS, VERIFY_MICROS_A_BYTE,
};
use crate::base::{Error, IfFull, Part};
use crate::wire::limits::{PIECE_BYTES, PIECE_NUMBERS};
use crate::wire::message::{Load, MapInfo, Refusal, Reply, Request};

#[expect(clippy::missing_errors_doc, reason = "each may give any `ClientError`")]
impl<L: Link> Client<L> {
    /// Sends a map and has the device build it. `numbers` are those of the map's text, between the
    /// header and the queries. A map that will not fit is refused before any number is sent.
    pub fn load(
        &mut self,
        sizes: Load,
        numbers: impl IntoIterator<Item = u32>,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        let load = self.line.transfer_number();
        let mut sent = 0_u32;
        self.send_part(&Request::Load { load, sizes }, sent, NO_WORK_MICROS)?;

        for numbers in pieces::<_, PIECE_NUMBERS>(numbers) {
            let offset = sent;
            sent = sent.saturating_add(numbers.len() as u32);
            self.send_part(&Request::Piece { load, offset, numbers }, sent, NO_WORK_MICROS)?;
        }

        let build_micros = BUILD_MICROS_A_LINK * u64::from(sizes.links);
        self.send_end(&Request::Build { load }, sent, build_micros)
    }

    /// Writes an image to the device's flash. The device verifies it, and serves it from then on,
    /// also after a reset. An image that will not fit is refused before anything is erased.
    ///
    /// After an error the device has its old image or the new one, or with [`IfFull::Overwrite`]
    /// perhaps none. [`status`](Self::status) says which.
    pub fn store(
        &mut self,
        image: impl IntoIterator<Item = u8, IntoIter: ExactSizeIterator>,
        if_full: IfFull,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        let sector_bytes = self.status()?.space.ok_or(Refusal::CannotStore)?.sector_bytes;
        // The first piece and the commit may each erase a sector at both ends of the flash.
        let erase_micros = 2 * ERASE_MICROS_A_BYTE * u64::from(sector_bytes);

        let image = image.into_iter();
        let store = self.line.transfer_number();
        let len = u32::try_from(image.len()).unwrap_or(u32::MAX);
        let overwrite = if_full == IfFull::Overwrite;
        let mut sent = 0_u32;
        self.send_part(&Request::Store { store, len, overwrite }, sent, NO_WORK_MICROS)?;

        for bytes in pieces::<_, PIECE_BYTES>(image) {
            let offset = sent;
            sent = sent.saturating_add(bytes.len() as u32);
            let next_sector = offset.checked_next_multiple_of(sector_bytes);
            let enters_sector = next_sector.is_some_and(|start| start < sent);
            let work_micros = if enters_sector { erase_micros } else { NO_WORK_MICROS };
            self.send_part(&Request::Bytes { store, offset, bytes: &bytes }, sent, work_micros)?;
        }

        let verify_micros = VERIFY_MICROS_A_BYTE * u64::from(len);
        self.send_end(&Request::Commit { store }, sent, verify_micros + erase_micros)
    }

    /// Sends a part of a load, a store or a watch. The device must then have `sent` items in all.
    pub(super) fn send_part(
        &mut self,
        request: &impl Serialize,
        sent: u32,
        work_micros: u64,
    ) -> Result<(), ClientError<L::Error>> {
        match self.line.exchange_until_done(request, work_micros) {
            Ok(Reply::Accepted { received }) if received == sent => Ok(()),
            Ok(_) => Err(ClientError::Unexpected),
            Err(error) => Err(explain_lost_pieces(error, sent)),
        }
    }

    /// Sends the end of a load or a store, which had `sent` items.
    fn send_end(
        &mut self,
        request: &Request<'_>,
        sent: u32,
        work_micros: u64,
    ) -> Result<MapInfo, ClientError<L::Error>> {
        match self.line.exchange(request, work_micros) {
            Ok(Reply::Built(map)) => Ok(map),
            Ok(_) => Err(ClientError::Unexpected),
            Err(error) => Err(explain_lost_pieces(error, sent)),
        }
    }
}

/// If the device has fewer items than were `sent`, a stale copy of the first request has made it
/// begin afresh. The map is not at fault then, so the error becomes [`Refusal::NoSuchLoad`].
fn explain_lost_pieces<E>(error: ClientError<E>, sent: u32) -> ClientError<E> {
    let ClientError::Refused(refusal) = error else { return error };
    let has_lost_pieces = match refusal {
        Refusal::OutOfOrder { .. } => true,
        Refusal::Engine(Error::Miscount { part: Part::Numbers, given, .. }) => given < sent.into(),
        _ => false,
    };
    if has_lost_pieces { Refusal::NoSuchLoad.into() } else { error }
}
