//! A server that works in steps.

use std::cell::Cell;
use std::rc::Rc;
use std::task::Poll;

use farwalk_core::wire::{AnyMap, Client, Images, Loads, MAX_REPLY_LEN, Server, Service};
use farwalk_core::{IfFull, Store};
use farwalk_tests::line::{Loopback, Nrf51, Packed, ask_every_question, frame};
use farwalk_tests::random;
use fastrand::Rng;

use super::handled;

/// A client of a server that takes each request in steps, and calls `after_step` after each.
fn stepping(
    service: Service<'static, impl Loads + 'static, impl Images + 'static>,
    budget: u32,
    mut after_step: impl FnMut() + 'static,
) -> Client<Loopback> {
    let mut server = Server::new(service);
    let line = Loopback::calling(move |bytes| {
        assert!(bytes.iter().any(|&byte| server.push(byte)));
        loop {
            let progress = server.step(budget);
            after_step();
            // A client that repeats itself meanwhile does no harm.
            assert!(frame(&[1, 0, 7, 0]).into_iter().all(|byte| server.push(byte)));
            if progress.is_done() {
                return server.respond().to_vec();
            }
        }
    });
    Client::new(line, 9600, 0)
}

#[test]
fn every_budget_gives_the_same_replies_and_a_small_one_takes_many_steps() {
    for mut rng in random::seeds(0..40) {
        let case = random::case(&mut rng, 300, 30);
        let run = |budget| {
            let steps = Rc::new(Cell::new(0));
            let counted = steps.clone();
            let service = Service::new(vec![u32::MAX; 4096].leak());
            let mut client = stepping(service, budget, move || counted.update(|steps| steps + 1));
            assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
            (client.into_link().transcript, steps.get())
        };
        let (whole, steps) = run(u32::MAX);
        assert!(steps <= whole.len() + 3);
        for budget in [0, 1, 7, 100] {
            let (transcript, steps) = run(budget);
            assert_eq!(transcript, whole);
            assert!(steps as u32 * budget.max(1) >= case.map.links());
        }
    }
}

#[test]
fn a_tally_is_made_in_steps_too() {
    for (mut rng, budget) in random::seeds(0..40).zip([0, 7, 100].into_iter().cycle()) {
        let (image, steps) = (Packed::random(&mut rng, 8000), Rc::new(Cell::new(0)));
        let (mut service, counted) = (Service::image_only(), steps.clone());
        service.serve_image(image.in_memory());
        service.offer_questions(Some(vec![u32::MAX; 16_384].leak()));
        let mut client = stepping(service, budget, move || counted.update(|steps| steps + 1));
        let map = client.greet().unwrap().map.unwrap();
        steps.set(0);
        client.watch(&map, [1]).unwrap();
        assert!(steps.get() * budget.max(1) >= map.links);
        ask_every_question(&mut client, &map, &image.case, &mut rng).unwrap();
    }
}

#[test]
fn a_step_of_a_store_erases_one_sector_or_reads_a_little() {
    let (chip, mut rng) = (Nrf51::new(32_768, 0), Rng::with_seed(0));
    for _ in 0..4 {
        let store = Store::new(chip.clone(), 0..32_768).unwrap();
        let (watched, mut before) = (chip.clone(), chip.cells().clone());
        let mut client = stepping(Service::image_only().with_store(store, AnyMap), 10, move || {
            let now = watched.cells();
            let (reads, writes) = (now.reads - before.reads, now.writes - before.writes);
            let erases = now.erases - before.erases;
            // Each write is read back.
            assert!(matches!((reads, writes, erases), (0, 0, 1) | (..=4, 0, 0) | (..=7, 1..=7, 0)));
            before = now.clone();
        });
        let image = Packed::random(&mut rng, 16_000);
        assert_eq!(client.store(image.bytes, IfFull::Refuse).unwrap().id, image.id);
    }
}

#[test]
fn an_image_in_memory_is_served_only_once_its_last_step_is_taken() {
    for mut rng in random::seeds(0..10) {
        let image = Packed::random(&mut rng, 8000);
        let mut service = Service::image_only();
        service.begin_image(image.in_memory());
        for _ in 0..10 {
            assert!(service.step(1).is_pending() && service.map().is_none());
        }
        let (hello, mut reply) = ([1, 0, 7, 0], [0; MAX_REPLY_LEN]);
        assert_eq!(service.handle(&hello, &mut reply, 1), Poll::Pending);
        image.assert_served_by(&mut stepping(service, 3, || ()));
    }
}

#[test]
fn a_build_can_be_dropped_for_another_load() {
    let (mut arena, mut reply) = ([0; 100], [0; MAX_REPLY_LEN]);
    let mut service = Service::new(&mut arena);
    let (load, piece) = ([1, 0, 1, 1, 9, 1, 2, 2, 1], [1, 0, 2, 2, 9, 0, 4, 1, 2, 1, 1]);
    let mut built = Vec::new();
    for steps in (0..100).rev() {
        handled(&mut service, &load);
        handled(&mut service, &piece);
        for _ in 0..steps {
            if let Poll::Ready(reply) = service.handle(&[1, 0, 3, 3, 9], &mut reply, 1) {
                built.push(reply.unwrap().to_vec());
                break;
            }
            assert!(service.map().is_none() && service.with_index(|_| ()).is_err());
        }
    }
    built.push(handled(&mut service, &[1, 0, 3, 3, 9]));
    assert!((2..99).contains(&built.len()) && built[0].starts_with(&[1, 1, 3, 2]));
    assert!(built.iter().all(|reply| *reply == built[0]));
}
