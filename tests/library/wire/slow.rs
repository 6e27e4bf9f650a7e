//! Slow lines and slow devices, which lose nothing but queue what they have not got to.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::time::Duration;

use farwalk_core::IfFull;
use farwalk_core::wire::{Client, ClientError, Link};
use farwalk_tests::line::{Loopback, Nrf51, Packed, ask_every_question};
use farwalk_tests::{Map, random};
use fastrand::Rng;
use itertools::Itertools;

/// Time is only pretended.
struct Slow {
    line: Loopback,
    /// The time that a frame takes, from its bytes and those of its reply.
    cost: Box<dyn FnMut(usize) -> Duration>,
    now: Duration,
    deadline: Duration,
    /// Each with the time when it has arrived.
    replies: VecDeque<(Duration, Vec<u8>)>,
}

impl Slow {
    fn new(line: Loopback, cost: impl FnMut(usize) -> Duration + 'static) -> Self {
        let (now, deadline, replies) = Default::default();
        Self { line, cost: Box::new(cost), now, deadline, replies }
    }

    #[track_caller]
    fn assert_few_resends(&self) {
        let sent = &self.line.transcript;
        let requests = sent.iter().map(|(request, _)| request).dedup().count();
        assert!(requests > 100 && sent.len() - requests <= requests / 5 + 10, "{}", sent.len());
    }
}

impl embedded_io::ErrorType for Slow {
    type Error = io::Error;
}

impl embedded_io::Read for Slow {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some((at, reply)) = self.replies.front_mut().filter(|(at, _)| *at <= self.deadline)
        else {
            self.now = self.deadline;
            return Err(ErrorKind::TimedOut.into());
        };
        (self.now, buffer[0]) = (self.now.max(*at), reply.remove(0));
        if reply.is_empty() {
            self.replies.pop_front();
        }
        Ok(1)
    }
}

impl embedded_io::Write for Slow {
    fn write(&mut self, frame: &[u8]) -> io::Result<usize> {
        let reply = (self.line.server)(frame);
        let free_at = self.replies.back().map_or(self.now, |&(at, _)| self.now.max(at));
        self.replies.push_back((free_at + (self.cost)(frame.len() + reply.len()), reply.clone()));
        self.line.transcript.push((frame.to_vec(), reply));
        Ok(frame.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Link for Slow {
    fn start_timer(&mut self, timeout: Duration) {
        self.deadline = self.now + timeout;
    }
}

#[test]
fn a_line_far_slower_than_its_baud_rate_gives_slow_answers() {
    for bytes_a_second in [240, 60, 20] {
        let rng = &mut Rng::with_seed(0);
        let map = random::tree(rng, 1000);
        let case = random::queries(rng, map, 300);
        let cost = move |len| Duration::from_secs(len as u64) / bytes_a_second;
        let mut client = Client::new(Slow::new(Loopback::new(16_384), cost), 115_200, 0);
        client.status().unwrap();
        assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
        let map = client.greet().unwrap().map.unwrap();
        ask_every_question(&mut client, &map, &case, rng).unwrap();
        client.into_link().assert_few_resends();
    }
}

#[test]
fn a_large_image_on_a_slow_chip_is_stored_verified_and_served() {
    let map = Map::maze((1..=1_000_000).map(|room| vec![room % 1_000_000 + 1]).collect());
    let image = Packed::of(random::queries(&mut Rng::with_seed(0), map, 5), false);
    let chip = Nrf51::new(4 << 20, 0);
    // A read of up to 64 bytes takes as long as on a bus of 250 kHz.
    let boot = || {
        let (counted, mut reads) = (chip.clone(), chip.cells().reads);
        let cost = move |_| {
            let before = std::mem::replace(&mut reads, counted.cells().reads);
            Duration::from_millis(2) * (reads - before) as u32
        };
        Client::new(Slow::new(chip.boot().into_link(), cost), 115_200, 0)
    };
    boot().store(image.bytes.clone(), IfFull::Refuse).unwrap();
    let mut client = boot();
    client.status().unwrap();
    image.assert_served_by(&mut client);
    let line = client.into_link();
    assert!(line.now > Duration::from_secs(100));
    line.assert_few_resends();
}

#[test]
fn a_silent_port_is_soon_given_up_and_a_device_that_falls_silent_later() {
    for (replies, seconds) in [(0, 5..8), (1, 25..35)] {
        let mut in_time = 0..replies;
        let cost = move |_| Duration::from_secs(in_time.next().map_or(9999, |_| 0));
        let mut client = Client::new(Slow::new(Loopback::new(0), cost), 115_200, 0);
        assert!((0..replies).all(|_| client.greet().is_ok()));
        assert!(matches!(client.greet(), Err(ClientError::Silent)));
        assert!(seconds.contains(&client.into_link().now.as_secs()));
    }
}
