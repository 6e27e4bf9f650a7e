//! Serves from an async task. `serve` is what to copy: it needs neither `std` nor a heap.

use embassy_futures::select::select;
use embassy_futures::{block_on, yield_now};
use embedded_io_async::{Read, Write};
use farwalk_core::wire::{Server, Service};

/// At most 20,000 instructions a step.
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
                    yield_now().await;
                }
                tx.write_all(server.respond()).await?;
                tx.flush().await?;
            }
        }
    }
    Ok(())
}

/// Stands for the firmware's other tasks.
async fn count(turns: &mut u32) {
    loop {
        *turns += 1;
        yield_now().await;
    }
}

/// Three frames, which load a maze of five rooms and build it.
const REQUESTS: &[u8] = b"\
    \x00\x02\x01\x0c\x02\x01\x01\x01\x05\x08\x01\xc1\xf4\x78\x91\x00\x00\x02\x01\x04\x03\x02\
    \x01\x13\x0d\x01\x02\x03\x03\x01\x04\x01\x02\x02\x05\x02\x01\x04\xde\xa4\x80\x26\x00\x00\
    \x02\x01\x08\x04\x03\x01\x24\x15\x61\xa0\x00";

fn main() {
    let (mut arena, mut replies, mut turns) = ([0; 256], Vec::new(), 0);
    let mut server = Server::new(Service::new(&mut arena));
    block_on(select(serve(&mut server, REQUESTS, &mut replies), count(&mut turns)));
    assert!(turns > 0, "the other task ran during the build");

    // The firmware can use the map too.
    assert_eq!(server.service_mut().with_index(|maze| maze.room_after(6)), Ok(Ok(3)));
    println!("{} bytes of replies, and {turns} turns for the other task", replies.len());
}
