//! Images in flash, as a service sees them.

use core::task::Poll;

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};

use super::images::{ImageSource, Images, Work};
use super::message::{MapInfo, Refusal};
use crate::ground::{IfFull, Progress, Space};
use crate::map::Queries;
use crate::store::{FlashError, FlashImage, Found, Store};

/// A [`Store`], and the number that a client gave its update.
pub struct Storing<F, const BUFFER: usize = 32> {
    pub(super) store: Store<F, BUFFER>,
    pub(super) number: Option<u32>,
}

impl<F, const BUFFER: usize> core::fmt::Debug for Storing<F, BUFFER> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Storing").finish_non_exhaustive()
    }
}

impl From<FlashError> for Refusal {
    fn from(error: FlashError) -> Self {
        match error {
            FlashError::Image(error) => Self::Image(error),
            FlashError::TooLarge { needed_bytes, total_bytes } => {
                Self::ImageTooLarge { needed_bytes, total_bytes }
            }
            FlashError::WouldOverwrite { needed_bytes, free_bytes } => {
                Self::WouldOverwrite { needed_bytes, free_bytes }
            }
            FlashError::OutOfOrder { received } => Self::OutOfOrder { received },
            FlashError::PastEnd => Self::Malformed,
            _ => Self::Flash,
        }
    }
}

fn work(progress: Progress) -> Work {
    if progress.is_done() { Work::Idle } else { Work::Pending }
}

fn map_of(Found { kind, places, links, id, .. }: Found) -> MapInfo {
    MapInfo { kind, places, links, id }
}

impl<F: ReadNorFlash> Images for FlashImage<F> {}

impl<F: ReadNorFlash> ImageSource for FlashImage<F> {
    fn step(&mut self, budget: u32) -> Work {
        work(self.step(budget))
    }

    fn map(&self) -> Option<MapInfo> {
        self.found().ok().map(map_of)
    }

    fn fault(&self) -> Option<Refusal> {
        self.found().err().map(Refusal::from)
    }

    fn answer(&mut self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Refusal> {
        Ok(self.with_index(|index| index.answer(queries, answers))??)
    }
}

impl<F: NorFlash, const BUFFER: usize> Storing<F, BUFFER> {
    fn numbered(&mut self, number: u32) -> Result<&mut Store<F, BUFFER>, Refusal> {
        (self.number == Some(number)).then_some(&mut self.store).ok_or(Refusal::NoSuchLoad)
    }
}

impl<F: NorFlash, const BUFFER: usize> Images for Storing<F, BUFFER> {}

impl<F: NorFlash, const BUFFER: usize> ImageSource for Storing<F, BUFFER> {
    fn step(&mut self, budget: u32) -> Work {
        work(self.store.step(budget))
    }

    fn map(&self) -> Option<MapInfo> {
        self.store.found().ok().map(map_of)
    }

    fn fault(&self) -> Option<Refusal> {
        self.store.found().err().map(Refusal::from)
    }

    fn answer(&mut self, queries: Queries<'_>, answers: &mut [u32]) -> Result<(), Refusal> {
        Ok(self.store.with_index(|index| index.answer(queries, answers))??)
    }

    fn space(&self) -> Option<Space> {
        Some(self.store.space())
    }

    fn begin_store(&mut self, number: u32, len: u32, overwrite: bool) -> Result<(), Refusal> {
        if len == 0 {
            return Err(Refusal::Malformed);
        }
        self.store.begin(len, if overwrite { IfFull::Overwrite } else { IfFull::Refuse })?;
        self.number = Some(number);
        Ok(())
    }

    fn take_bytes(&mut self, number: u32, offset: u32, bytes: &[u8]) -> Poll<Result<u32, Refusal>> {
        match self.numbered(number)?.write(offset, bytes)? {
            Progress::Pending => Poll::Pending,
            Progress::Done => Poll::Ready(Ok(offset + bytes.len() as u32)),
        }
    }

    fn commit(&mut self, number: u32, budget: u32) -> Poll<Result<(), Refusal>> {
        let store = self.numbered(number)?;
        if store.verify(budget)?.is_done() && store.commit()?.is_done() {
            return Poll::Ready(Ok(()));
        }
        Poll::Pending
    }
}
