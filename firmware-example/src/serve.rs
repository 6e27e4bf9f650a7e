//! The main loop of the servers.

use core::mem::MaybeUninit;

use farwalk_core::wire::{Images, Loads, Server, Service};

use crate::board::Uart;

/// Makes a service, keeps its server in `place`, and answers requests forever.
pub fn serve<'a, L: Loads, I: Images>(
    place: &mut MaybeUninit<Server<'a, L, I>>,
    service: impl FnOnce() -> Service<'a, L, I>,
    mut uart: Uart,
) -> ! {
    let server = make_in(place, || Server::new(service()));
    loop {
        // A UART error costs one frame, which the client sends again.
        let _ = server.serve(&mut uart);
    }
}

/// Makes a large value in `place`, such as a `static`.
///
/// The value may pass through the stack on its way there, and this function frees that stack.
#[inline(never)] // Inlined into `main`, which never returns, it would keep that stack forever.
pub fn make_in<T>(place: &mut MaybeUninit<T>, make: impl FnOnce() -> T) -> &mut T {
    place.write(make())
}
