//! Storing images over the serial line, in the micro:bit's flash and on the emcraft-sf2's chip.

use std::io;
use std::time::Duration;

use farwalk_core::wire::{Client, Link};
use farwalk_core::{IfFull, Kind};
use farwalk_tests::line::Packed;
use farwalk_tests::program::Shell;
use farwalk_tests::qemu::{Board, EMCRAFT, Hasty, MICROBIT, MPS2, Qemu};
use farwalk_tests::random;

use super::servers::pack_with_queries;

#[test]
#[ignore = "needs QEMU"]
fn a_stored_image_is_served_at_once_and_after_a_reset() {
    for board in [MICROBIT, EMCRAFT] {
        let shell = Shell::default();
        let (mut qemu, port) = board.build("server").boot(None);
        // The first goes to the front of the flash, and the second to its back.
        for (kind, format) in [(Kind::Maze, "--compact"), (Kind::Portals, "")] {
            let on_the_host = pack_with_queries(&shell, kind, "--size 3000", format);
            let query = format!("farwalk query --device {port} queries");
            let stored = shell.run(&format!("farwalk store image --device {port} >id && {query}"));
            assert_eq!(stored.output(), on_the_host);
            qemu.monitor("system_reset");
            assert_eq!(shell.run(&query).output(), on_the_host);
        }
    }
}

#[test]
#[ignore = "needs QEMU"]
fn a_board_without_writable_flash_says_so() {
    let (_qemu, port) = MPS2.build("server").boot(None);
    let script =
        format!("farwalk pack maze maze-1.in -o image; farwalk store image --device {port}");
    assert!(Shell::default().run(&script).message().contains("this firmware cannot store images"));
}

#[test]
#[ignore = "needs QEMU"]
fn a_power_cut_leaves_the_old_image_or_the_new() {
    for (board, mut rng) in [MICROBIT, EMCRAFT].into_iter().zip(random::seeds(0..2)) {
        let mut bench = Bench::boot(board, Shell::default());
        // Two rounds, since images go to the back and to the front in turn.
        let [mut old, second, third] = [(); 3].map(|()| Packed::random(&mut rng, 6000));
        assert!(bench.store(&old, usize::MAX));
        for new in [second, third] {
            let requests = 3 + new.bytes.len().div_ceil(PIECE_LEN);
            for cut_at in [3, requests / 2, requests] {
                assert!(!bench.store(&new, cut_at));
                bench = bench.after_power_cut();
                let is_new = bench.client().greet().unwrap().map.unwrap().id == new.id;
                assert!(!is_new || cut_at == requests);
                if is_new { &new } else { &old }.assert_served_by(&mut bench.client());
            }
            if bench.client().greet().unwrap().map.unwrap().id != new.id {
                assert!(bench.store(&new, usize::MAX));
            }
            new.assert_served_by(&mut bench.client());
            old = new;
        }
    }
}

/// The bytes of an image in one request. The three other requests ask, begin and commit.
const PIECE_LEN: usize = 224;

/// A board whose power can be cut.
struct Bench {
    board: Board,
    qemu: Qemu,
    link: Hasty,
    nonce: u32,
    shell: Shell,
}

impl Bench {
    fn boot(board: Board, shell: Shell) -> Self {
        let (qemu, client) = match board {
            EMCRAFT => board.build("server").connect_with_chip(&shell.path("chip")),
            _ => board.build("server").connect(None),
        };
        Self { board, qemu, link: client.into_link(), nonce: 0, shell }
    }

    fn client(&mut self) -> Client<&mut Hasty> {
        self.nonce += 1 << 8;
        Client::new(&mut self.link, 300, self.nonce)
    }

    /// QEMU keeps a micro:bit's flash only as long as it runs, so there a reset stands in.
    fn after_power_cut(mut self) -> Self {
        if self.board == EMCRAFT {
            self.qemu.switch_off();
            return Self::boot(self.board, self.shell);
        }
        self.qemu.monitor("system_reset");
        self
    }

    /// Says whether the store ended before the line did, as that request left.
    fn store(&mut self, image: &Packed, last_request: usize) -> bool {
        let line = Ending { link: &mut self.link, requests_left: last_request };
        let mut client = Client::new(line, 300, image.id.wrapping_add(last_request as u32) << 8);
        client.store(image.bytes.iter().copied(), IfFull::Refuse).is_ok()
    }
}

/// A line that ends while the device is at work on a request.
struct Ending<'a> {
    link: &'a mut Hasty,
    requests_left: usize,
}

impl embedded_io::ErrorType for Ending<'_> {
    type Error = io::Error;
}

impl embedded_io::Read for Ending<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.requests_left == 0 {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        self.link.read(buffer)
    }
}

impl embedded_io::Write for Ending<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.link.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.link.flush()
    }
}

impl Link for Ending<'_> {
    fn start_timer(&mut self, timeout: Duration) {
        self.requests_left = self.requests_left.saturating_sub(1);
        self.link.start_timer(timeout);
    }
}
