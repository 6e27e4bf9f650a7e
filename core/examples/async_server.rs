//! Serves from an async task. `serve` is what to copy: it needs neither `std` nor a heap.

use embedded_io_async::{Read, Write};
use farwalk_core::wire::{Server, Service};

/// About a millisecond of work at 16 MHz.
const BUDGET: u32 = 100;

/// Answers requests until `rx` ends. Other tasks run between the steps of a build.
async fn serve<E>(
    server: &mut Server<'_>,
    mut rx: impl Read<Error = E>,
    mut tx: impl Write<Error = E>,
) -> Result<(), E> {
    let mut buffer = [0; 32];
    while let len @ 1.. = rx.read(&mut buffer).await? {
        for &byte in &buffer[..len] {
            if server.push(byte) {
                while server.step(BUDGET).is_pending() {
                    embassy_futures::yield_now().await;
                }
                tx.write_all(server.respond()).await?;
                tx.flush().await?;
            }
        }
    }
    Ok(())
}

fn main() {
    let (mut arena, mut reply) = ([0; 256], Vec::new());
    let mut server = Server::new(Service::new(&mut arena));
    let hello: &[u8] = &[0, 2, 1, 2, 7, 5, 0xbe, 0x2e, 0xb9, 0xd6, 0];
    let Ok(()) = embassy_futures::block_on(serve(&mut server, hello, &mut reply));
    println!("{reply:02x?}");
    assert!(reply.starts_with(&[0, 4, 1, 1, 7]), "a reply in version 1, with the request's tag");
}
