//! Values, streams and calls about which the optimiser can assume nothing.

use core::hint::black_box;
use core::time::Duration;

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use embedded_storage::nor_flash::{self, NorFlash, NorFlashErrorKind, ReadNorFlash};
use farwalk_core::wire::Link;

/// Any value of its type.
pub fn any<T>() -> T {
    // SAFETY: none is needed, since this program never runs.
    unsafe { black_box(core::ptr::dangling::<T>()).read_volatile() }
}

/// Links each function, with any arguments.
macro_rules! cover {
    ($($function:expr),* $(,)?) => {{ $($crate::unknown::Call::call_with_any($function);)* }};
}

/// A function of up to five arguments, which can be called with unknown ones.
pub trait Call<Arguments> {
    fn call_with_any(self);
}

macro_rules! impl_call {
    ($($Argument:ident)*) => {
        impl<F: FnOnce($($Argument),*) -> R, R, $($Argument),*> Call<($($Argument,)*)> for F {
            #[inline(never)] // The linker's error then names the call that can panic.
            fn call_with_any(self) {
                // The condition keeps a call that never returns from hiding the next.
                if any() {
                    black_box(self($(any::<$Argument>()),*));
                }
            }
        }
    };
}

impl_call!();
impl_call!(A);
impl_call!(A B);
impl_call!(A B C);
impl_call!(A B C D);
impl_call!(A B C D E);

/// Takes the items of an iterator that a function returns.
pub fn drain(items: impl Iterator) {
    black_box(items.size_hint());
    items.for_each(|item| drop(black_box(item)));
}

/// A port that may fail, and may claim any length, even one beyond its buffer.
pub struct Port;

impl ErrorType for Port {
    type Error = ErrorKind;
}

impl Read for Port {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        black_box(buffer);
        any()
    }
}

impl Write for Port {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        black_box(bytes);
        any()
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        any()
    }
}

impl Link for Port {
    fn start_timer(&mut self, timeout: Duration) {
        black_box(timeout);
    }
}

/// Any number of any items.
pub fn items<T>() -> impl Iterator<Item = T> + Clone {
    core::iter::from_fn(any)
}

/// A callback that may do anything.
pub fn callback<A, R>(argument: A) -> R {
    black_box(argument);
    any()
}

/// An arena of any length.
pub type Words = &'static mut [u32];

/// A flash that may fail, hold anything and claim any capacity.
pub struct Chip<const READ_SIZE: usize = 4>;

impl<const READ_SIZE: usize> nor_flash::ErrorType for Chip<READ_SIZE> {
    type Error = NorFlashErrorKind;
}

impl<const READ_SIZE: usize> ReadNorFlash for Chip<READ_SIZE> {
    const READ_SIZE: usize = READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        callback((offset, bytes))
    }

    fn capacity(&self) -> usize {
        any()
    }
}

impl NorFlash for Chip {
    const WRITE_SIZE: usize = 8;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), NorFlashErrorKind> {
        callback((from, to))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), NorFlashErrorKind> {
        callback((offset, bytes))
    }
}
