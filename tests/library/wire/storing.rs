//! Storing images over the line: what is refused, and what a fault leaves.

use farwalk_core::wire::{AnyMap, Client, Refusal, Service};
use farwalk_core::{Dynamic, FlashImage, IfFull, Index, Kind, Store};
use farwalk_tests::line::{Chip, Loopback, Nrf51, Packed, unframe};
use farwalk_tests::{Map, path, random};
use fastrand::Rng;

use super::refusal;

/// A client of a device that has an arena too.
fn boot_with_arena(chip: &Nrf51) -> Client<Loopback> {
    let store = Store::new(chip.clone(), 0..8192).unwrap();
    let service = Service::new(vec![0; 1000].leak()).with_store(store, AnyMap);
    Client::new(Loopback::to(service), 9600, 0)
}

#[test]
fn firmware_sees_a_verified_image_and_if_it_refuses_the_old_one_stays() {
    let (chip, mut old, mut refused) = (Nrf51::new(8192, 0), None::<Packed>, 0);
    for mut rng in random::seeds(0..40) {
        let new = Packed::random(&mut rng, 3000);
        let case = new.case.clone();
        let only_portals = move |index: &Index<'_, Dynamic<'_>>| {
            assert_eq!(case.answers_of(*index), case.simulated());
            index.kind() == Kind::Portals
        };
        let store = Store::new(chip.clone(), 0..8192).unwrap();
        let service = Service::image_only().with_store(store, only_portals);
        let mut client = Client::new(Loopback::to(service), 9600, 0);

        let mut damaged = new.bytes.clone();
        damaged[rng.usize(12..new.bytes.len())] ^= 1 << rng.u8(..8);
        assert!(matches!(refusal(client.store(damaged, IfFull::Refuse)), Refusal::Image(_)));
        let outcome = client.store(new.bytes.clone(), IfFull::Refuse);
        if new.case.map.kind == Kind::Portals {
            assert_eq!(outcome.unwrap().id, new.id);
            old = Some(new);
        } else {
            assert_eq!(refusal(outcome), Refusal::Unwanted);
            // A Commit that is repeated gets the same reply.
            let mut line = client.into_link();
            let (commit, reply) = line.transcript.pop().unwrap();
            assert!((line.server)(&commit) == reply && unframe(&reply).ends_with(&[4, 12]));
            (client, refused) = (Client::new(line, 9600, 1000), refused + 1);
        }
        for client in [&mut client, &mut chip.boot()] {
            match &old {
                Some(old) => old.assert_served_by(client),
                None => assert_eq!(client.greet().unwrap().map, None),
            }
        }
    }
    assert!((10..30).contains(&refused));
}

#[test]
fn what_does_not_fit_is_refused_before_anything_is_erased() {
    let (chip, old) = (Nrf51::new(4096, 0), Packed::random(&mut Rng::with_seed(1), 1000));
    let mut client = chip.boot();
    client.store(old.bytes.clone(), IfFull::Refuse).unwrap();
    let (space, changes) = (client.status().unwrap().space.unwrap(), chip.cells().changes());
    let (free_bytes, total_bytes) = (space.free_bytes, space.total_bytes);
    assert_eq!(
        refusal(client.store(vec![0; free_bytes as usize + 1], IfFull::Refuse)),
        Refusal::WouldOverwrite { needed_bytes: free_bytes + 1, free_bytes },
    );
    assert_eq!(
        refusal(client.store(vec![0; total_bytes as usize + 1], IfFull::Overwrite)),
        Refusal::ImageTooLarge { needed_bytes: total_bytes + 1, total_bytes },
    );
    assert_eq!(chip.cells().changes(), changes);
    old.assert_served_by(&mut client);
}

#[test]
fn a_flash_fault_in_a_store_leaves_a_loaded_map_and_the_image_that_a_reset_would_find() {
    let (chip, mut rng) = (Nrf51::new(8192, 0), Rng::with_seed(3));
    for _ in 0..2 {
        let [old, new] = [(); 2].map(|()| Packed::random(&mut rng, 1500));
        let case = random::case(&mut rng, 50, 20);
        chip.boot().store(old.bytes.clone(), IfFull::Refuse).unwrap();
        let whole = chip.copy();
        whole.boot().store(new.bytes.clone(), IfFull::Refuse).unwrap();

        for change in 0..whole.cells().changes() {
            let chip = chip.copy();
            let mut client = boot_with_arena(&chip);
            let loaded = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
            chip.cells().tear_at = Some(change);
            chip.cells().stays_off = false;
            assert_eq!(refusal(client.store(new.bytes.clone(), IfFull::Refuse)), Refusal::Flash);

            let image = client.status().unwrap().image.unwrap();
            assert_eq!(Some(image), chip.copy().boot().greet().unwrap().map);
            let right = if image.id == old.id { loaded.id } else { new.id };
            assert_eq!(client.greet().unwrap().map.unwrap().id, right);
        }
    }
}

#[test]
fn a_failed_read_is_a_refusal_and_never_an_answer() {
    let (chip, image) = (Nrf51::new(8192, 0), Packed::random(&mut Rng::with_seed(2), 1500));
    chip.boot().store(image.bytes.clone(), IfFull::Refuse).unwrap();
    let ask = |client: &mut Client<Loopback>| {
        let map = client.greet()?.map.ok_or(Refusal::Flash)?;
        let (case, watch) = (&image.case, client.watch(&map, [1])?);
        let visits = case.ask(|queries, visits| client.visits(&watch, queries, visits))?;
        Ok((visits, case.ask(|queries, places| client.answer(&map, queries, places))?))
    };
    let boot = |chip: &Nrf51| {
        let mut service = Service::image_only().with_flash(FlashImage::new(chip.clone(), 0..8192));
        service.offer_questions(Some(vec![0; 2000].leak()));
        let mut client = Client::new(Loopback::to(service), 9600, 0);
        client.status().unwrap();
        client
    };
    let mut client = boot(&chip);
    let before = chip.cells().reads;
    let right = ask(&mut client).unwrap();
    let reads = chip.cells().reads - before;
    for read in 0..reads {
        let next = chip.cells().reads;
        chip.cells().failing_read = Some(next + read);
        assert_eq!(refusal(ask(&mut client)), Refusal::Flash);
        assert_eq!(ask(&mut client).unwrap(), right);
    }
}

#[test]
fn a_flash_that_is_only_read_serves_what_the_release_stored() {
    let chip = Chip::<16, 16, 16>::new(1024, 0);
    chip.program(128, &std::fs::read(path("tests/golden/store-v1.flash")).unwrap());
    let service = Service::image_only().with_flash(FlashImage::new(chip, 128..768));
    let mut client = Client::new(Loopback::to(service), 9600, 0);
    assert_eq!(client.greet().unwrap().map.unwrap().id, 0x2870_e347);
    assert_eq!(refusal(client.store([0; 99], IfFull::Overwrite)), Refusal::CannotStore);
}

#[test]
fn a_device_that_verifies_a_large_image_gives_signs_of_life_to_a_status_request() {
    let map = Map::maze((1..=100_000).map(|room| vec![room % 100_000 + 1]).collect());
    let image = Packed::of(random::queries(&mut Rng::with_seed(6), map, 5), false);
    let chip = Nrf51::new(1 << 19, 0);
    chip.program(0, &image.bytes);

    let mut client = chip.boot();
    assert_eq!(client.status().unwrap().image.unwrap().id, image.id);
    let transcript = client.into_link().transcript;
    assert_eq!(transcript.len() - 1, image.bytes.len() / 32_768);
    assert!(unframe(&transcript[0].1).ends_with(&[4, 11]));

    // Any other request only ever gets the final word.
    image.assert_served_by(&mut chip.boot());
}
