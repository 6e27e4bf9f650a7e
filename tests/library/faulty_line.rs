//! The real client and the real server, with everything going wrong between them.

use std::io::{self, ErrorKind};
use std::time::Duration;

use farwalk_core::IfFull;
use farwalk_core::wire::{Client, ClientError, Link, Refusal};
use farwalk_tests::line::{Faulty, Loopback, Nrf51, Packed};
use farwalk_tests::random;

#[test]
fn fifty_thousand_faults_give_no_wrong_answer() {
    let (mut faults, mut answered, mut failed) = (0, 0, 0);
    for seed in 0..100 {
        // Client after client uses the same device, and gets the stale frames of those before.
        let mut line = Faulty::new(Loopback::new(4096), seed, 2 + seed as u32 % 4);
        for mut rng in random::seeds(100 * seed..100 * seed + 40) {
            let case = random::case(&mut rng, 200, 100);
            if line.answers_or_fails_clearly(&case, &mut rng) {
                answered += 1;
            } else {
                failed += 1;
            }
        }
        faults += line.faults;
    }
    assert!(faults >= 50_000 && answered > 5 * failed, "{faults} {answered} {failed}");
}

#[test]
fn a_store_on_a_faulty_line_ends_in_the_new_image_or_fails_clearly_with_the_old_or_the_new() {
    let (mut faults, mut stored, mut failed) = (0, 0, 0);
    for seed in 0..30 {
        let chip = Nrf51::new(8192, 0);
        let mut line = Faulty::new(chip.boot().into_link(), seed, 2 + seed as u32 % 4);
        let mut old = None;
        for mut rng in random::seeds(100 * seed..100 * seed + 30) {
            let new = Packed::random(&mut rng, 4000);
            let mut client = Client::new(&mut line, 115_200, rng.u32(..));
            let outcome = client.store(new.bytes.clone(), IfFull::Refuse);
            let after_reset = chip.copy().boot().greet().unwrap().map.map(|map| map.id);
            match outcome {
                Ok(map) => {
                    assert_eq!(map.id, new.id);
                    new.assert_served_by(&mut chip.copy().boot());
                    stored += 1;
                }
                // Twelve faults in a row, or the stale start of a store.
                Err(ClientError::Silent | ClientError::Refused(Refusal::NoSuchLoad)) => {
                    assert!([old, Some(new.id)].contains(&after_reset));
                    failed += 1;
                }
                Err(error) => panic!("{error}"),
            }
            old = after_reset;
        }
        faults += line.faults;
    }
    assert!(faults >= 5000 && stored > 5 * failed, "{faults} {stored} {failed}");
}

#[test]
fn a_reset_before_any_request_ends_in_a_clear_error() {
    for mut rng in random::seeds(0..30) {
        let case = random::case(&mut rng, 200, 50);
        let mut line = Loopback::new(4096);
        case.ask_device(&mut Client::new(&mut line, 115_200, 0)).unwrap();
        let pieces = (case.map.places() + case.map.links()).div_ceil(44) as usize;

        for request in 1..line.transcript.len() {
            let mut line = Loopback::new(4096);
            line.reset_at = Some(request);
            let right =
                if request <= pieces + 1 { Refusal::NoSuchLoad } else { Refusal::NoSuchMap };
            let outcome = case.ask_device(&mut Client::new(line, 115_200, 0));
            assert!(matches!(outcome, Err(ClientError::Refused(refusal)) if refusal == right));
        }
    }
}

#[test]
fn a_client_is_not_answered_from_the_map_of_a_later_one() {
    for mut rng in random::seeds(0..50) {
        let [first, second] = [(); 2].map(|()| random::case(&mut rng, 200, 5));
        let mut line = Loopback::new(4096);
        let map =
            Client::new(&mut line, 9600, 0).load(first.map.sizes(), first.map.lines().concat());
        second.ask_device(&mut Client::new(&mut line, 9600, 1000)).unwrap();
        let mut client = Client::new(&mut line, 9600, 2000);
        let outcome = first.ask(|queries, answers| client.answer(&map.unwrap(), queries, answers));
        assert!(matches!(outcome, Err(ClientError::Refused(Refusal::NoSuchMap))));
    }
}

#[test]
fn a_client_that_draws_the_same_numbers_again_gets_its_new_map() {
    let mut line = Loopback::new(4096);
    for mut rng in random::seeds(0..50) {
        let case = random::case(&mut rng, 20, 20);
        let mut client = Client::new(&mut line, 9600, 7);
        // The run before it broke off, with other lists of the same sizes.
        let numbers = case.map.lines().concat();
        let others = numbers.iter().map(|&number| number.min(1));
        let _ = client.load(case.map.sizes(), others.take(numbers.len() - rng.usize(..2)));
        let answers = case.ask_device(&mut Client::new(&mut line, 9600, 7));
        assert_eq!(answers.unwrap(), case.simulated());
    }
}

/// A line whose next few reads and writes fail.
struct Failing {
    line: Loopback,
    kind: ErrorKind,
    reads: u32,
    writes: u32,
}

fn fail_while(left: &mut u32, kind: ErrorKind) -> io::Result<()> {
    let Some(fewer) = left.checked_sub(1) else { return Ok(()) };
    *left = fewer;
    Err(kind.into())
}

impl embedded_io::ErrorType for Failing {
    type Error = io::Error;
}

impl embedded_io::Read for Failing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        fail_while(&mut self.reads, self.kind).and_then(|()| self.line.read(buffer))
    }
}

impl embedded_io::Write for Failing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        fail_while(&mut self.writes, self.kind).and_then(|()| self.line.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Link for Failing {
    fn start_timer(&mut self, _: Duration) {}
}

#[test]
fn noise_and_signals_are_ridden_out_but_a_dead_port_is_an_error() {
    for (kind, reads, writes, survives) in [
        (ErrorKind::Other, 100, 0, true),
        (ErrorKind::InvalidData, 1000, 0, true),
        (ErrorKind::Interrupted, 1000, 3, true),
        (ErrorKind::Other, 1000, 0, false),
        (ErrorKind::BrokenPipe, 1, 0, false),
        (ErrorKind::BrokenPipe, 0, 1, false),
    ] {
        let mut client =
            Client::new(Failing { line: Loopback::new(0), kind, reads, writes }, 9600, 0);
        let cause = client.greet().err().map(|error| match error {
            ClientError::Link(error) => error.kind(),
            _ => panic!("{error}"),
        });
        assert_eq!(cause, (!survives).then_some(kind));
        assert!(client.into_link().line.transcript.len() <= 1);
    }
}
