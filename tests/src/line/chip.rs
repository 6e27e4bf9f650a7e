//! A NOR flash that holds its user to `embedded-storage`'s rules, loses power when told to, and has
//! the faults of real ones.

use std::cell::{RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;

use farwalk_core::Store;
use farwalk_core::embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use fastrand::Rng;

/// A handle to a chip. Its clones share the chip, so a test can look at what a store owns.
/// `BUFFER` is for the store on it.
#[derive(Clone)]
pub struct Chip<const READ: usize, const WRITE: usize, const ERASE: usize, const BUFFER: usize = 32>(
    Rc<RefCell<Cells>>,
);

/// The micro:bit's own flash.
pub type Nrf51 = Chip<1, 4, 1024>;

/// How a kind of flash differs from the plainest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    None,
    /// As with ECC: what a torn write or erase has touched may give read errors.
    TornIsUnreadable,
    /// As on an LPC55: so does whatever is erased.
    ErasedIsUnreadable,
    /// A torn write reads right at first, and erased after `Cells::fade`.
    TornWriteFades,
    /// So do the old contents of a sector whose erase was torn.
    AllTornFades,
}

#[derive(Clone)]
pub struct Cells {
    pub bytes: Vec<u8>,
    /// Erased in full, and not written since. Only such a byte may be written.
    is_blank: Vec<bool>,
    /// Touched by a torn change, and not erased since.
    is_torn: Vec<bool>,
    pub quirk: Quirk,
    /// An erase here does nothing, and reports no fault.
    pub protected: Range<usize>,
    /// Whether a write there still clears bits.
    pub protected_takes_writes: bool,
    pub reads: usize,
    pub writes: usize,
    pub erases: usize,
    /// The write or erase with this number, counted together from 0, is torn and fails.
    pub tear_at: Option<usize>,
    /// Whether everything fails after that, as after a power cut.
    pub stays_off: bool,
    /// The read with this number fails, and leaves noise in its buffer.
    pub failing_read: Option<usize>,
    /// How many reads fail in a row, from `failing_read` on.
    pub burst_len: usize,
    /// How many writes have crossed the end of a 256-byte page.
    pub page_crossings: usize,
    pub rng: Rng,
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize, const BUFFER: usize>
    Chip<READ, WRITE, ERASE, BUFFER>
{
    /// Nothing in it counts as erased, whatever `filler` is.
    pub fn new(len: usize, filler: u8) -> Self {
        Self::holding(Cells {
            bytes: vec![filler; len],
            is_blank: vec![false; len],
            is_torn: vec![false; len],
            quirk: Quirk::None,
            protected: 0..0,
            protected_takes_writes: false,
            reads: 0,
            writes: 0,
            erases: 0,
            tear_at: None,
            stays_off: true,
            failing_read: None,
            burst_len: 1,
            page_crossings: 0,
            rng: Rng::with_seed(0),
        })
    }

    fn holding(cells: Cells) -> Self {
        Self(Rc::new(RefCell::new(cells)))
    }

    pub fn cells(&self) -> RefMut<'_, Cells> {
        self.0.borrow_mut()
    }

    /// Another chip with the same contents, with the power on and its counts at 0.
    pub fn copy(&self) -> Self {
        let cells = self.cells().clone();
        Self::holding(Cells { reads: 0, writes: 0, erases: 0, tear_at: None, ..cells })
    }

    /// A store that has the whole chip, just after a reset.
    pub fn store(&self) -> Store<Self, BUFFER> {
        let region = 0..self.capacity() as u32;
        Store::with_geometry(self.clone(), region, WRITE as u32, ERASE as u32).unwrap()
    }

    /// Puts bytes in as a debug probe does: it erases only the sectors that they need.
    pub fn program(&self, offset: usize, bytes: &[u8]) {
        let mut cells = self.cells();
        let sectors = offset..(offset + bytes.len()).next_multiple_of(ERASE);
        cells.bytes[sectors.clone()].fill(0xff);
        cells.is_blank[sectors.clone()].fill(false);
        cells.is_torn[sectors].fill(false);
        cells.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
    }
}

impl Cells {
    pub fn changes(&self) -> usize {
        self.writes + self.erases
    }

    /// Lets time pass, for the quirks that need it.
    pub fn fade(&mut self) {
        if let Quirk::TornWriteFades | Quirk::AllTornFades = self.quirk {
            let torn = self.bytes.iter_mut().zip(&self.is_torn).filter(|(_, is_torn)| **is_torn);
            torn.for_each(|(byte, _)| *byte = 0xff);
        }
    }

    fn is_readable(&self, range: Range<usize>) -> bool {
        let is_torn = || self.is_torn[range.clone()].contains(&true);
        match self.quirk {
            Quirk::TornIsUnreadable => !is_torn(),
            Quirk::ErasedIsUnreadable => {
                !is_torn() && !self.is_blank[range.clone()].contains(&true)
            }
            _ => true,
        }
    }

    fn check_power(&self) -> Result<(), NorFlashErrorKind> {
        let is_off = self.stays_off && self.tear_at.is_some_and(|at| at < self.changes());
        if is_off { Err(NorFlashErrorKind::Other) } else { Ok(()) }
    }

    /// Makes the write, or with `None` the erase, that has just been counted.
    fn change(
        &mut self,
        range: Range<usize>,
        data: Option<&[u8]>,
    ) -> Result<(), NorFlashErrorKind> {
        let is_torn = self.tear_at == Some(self.changes() - 1);
        let erased = vec![0xff; range.len()];
        if self.protected.contains(&range.start) {
            let data = data.filter(|_| self.protected_takes_writes).unwrap_or(&erased);
            self.bytes[range].iter_mut().zip(data).for_each(|(byte, &bits)| *byte &= bits);
        } else {
            let is_blank = &mut self.is_blank[range.clone()];
            assert!(data.is_none() || !is_blank.contains(&false), "{range:?} is not erased");
            is_blank.fill(data.is_none() && !is_torn);
            self.is_torn[range.clone()].fill(is_torn);
            match (is_torn, self.quirk, data) {
                (false, ..) | (_, Quirk::TornWriteFades | Quirk::AllTornFades, Some(_)) => {
                    self.bytes[range].copy_from_slice(data.unwrap_or(&erased));
                }
                (_, Quirk::AllTornFades, None) => {}
                _ => self.tear(range, data.unwrap_or(&erased)),
            }
        }
        if is_torn { Err(NorFlashErrorKind::Other) } else { Ok(()) }
    }

    fn tear(&mut self, range: Range<usize>, wanted: &[u8]) {
        // A change that is cut very early or very late leaves sound cells.
        self.is_torn[range.clone()].fill(self.quirk != Quirk::TornWriteFades && self.rng.bool());
        let (bytes, rng) = (&mut self.bytes[range], &mut self.rng);
        let (manner, edge) = (rng.u8(..7), rng.usize(..bytes.len()));
        for (at, (byte, &wanted)) in bytes.iter_mut().zip(wanted).enumerate() {
            let changed_bits = match manner {
                0 => 0,
                1 => 0xff,
                2 => 0xff * u8::from(at < edge),
                3 => 0xff * u8::from(at >= edge),
                4 => 0xff * u8::from(at != edge),
                _ => rng.u8(..),
            };
            *byte = if manner == 6 {
                rng.u8(..)
            } else {
                *byte & !changed_bits | wanted & changed_bits
            };
        }
    }
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize, const BUFFER: usize> ErrorType
    for Chip<READ, WRITE, ERASE, BUFFER>
{
    type Error = NorFlashErrorKind;
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize, const BUFFER: usize> ReadNorFlash
    for Chip<READ, WRITE, ERASE, BUFFER>
{
    const READ_SIZE: usize = READ;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).expect("a read is aligned and within the chip");
        let mut cells = self.cells();
        cells.check_power()?;
        let is_in_burst = |first| (first..first + cells.burst_len).contains(&cells.reads);
        let fails = cells.failing_read.is_some_and(is_in_burst);
        cells.reads += 1;
        let range = offset as usize..offset as usize + bytes.len();
        if fails || !cells.is_readable(range.clone()) {
            cells.rng.fill(bytes);
            return Err(NorFlashErrorKind::Other);
        }
        bytes.copy_from_slice(&cells.bytes[range]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.cells().bytes.len()
    }
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize, const BUFFER: usize> NorFlash
    for Chip<READ, WRITE, ERASE, BUFFER>
{
    const WRITE_SIZE: usize = WRITE;
    const ERASE_SIZE: usize = ERASE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).expect("an erase is aligned and within the chip");
        let (mut cells, range) = (self.cells(), from as usize..to as usize);
        cells.check_power()?;
        cells.erases += 1;
        cells.change(range, None)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).expect("a write is aligned and within the chip");
        let (mut cells, range) = (self.cells(), offset as usize..offset as usize + bytes.len());
        cells.check_power()?;
        cells.writes += 1;
        cells.page_crossings += usize::from(range.start / 256 != (range.end - 1) / 256);
        cells.change(range, Some(bytes))
    }
}
