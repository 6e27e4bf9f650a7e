//! The real client and the real server, with everything going wrong between them.

use farwalk_core::wire::{Client, ClientError, Refusal};
use farwalk_tests::line::{Faulty, Loopback};
use farwalk_tests::random;

#[test]
fn fifty_thousand_faults_give_no_wrong_answer() {
    let (mut faults, mut answered, mut failed) = (0, 0, 0);
    for seed in 0..100 {
        // Client after client uses the same device, and gets the stale frames of those before.
        let mut line = Faulty::new(Loopback::new(4096), seed, 2 + seed as u32 % 4);
        for mut rng in random::seeds(100 * seed..100 * seed + 40) {
            let case = random::case(&mut rng, 200, 100);
            if line.answers_or_fails_clearly(&case, rng.u32(..)) {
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
