//! Storing images in flash: what fits, what is refused, and what a reset finds.

use farwalk_core::embedded_storage::nor_flash::NorFlashErrorKind;
use farwalk_core::wire::{Client, ClientError, FlashRegion, IfFull, Refusal, Service, Store};
use farwalk_core::{ImageError, Kind};
use farwalk_tests::line::{Chip, Loopback, Nrf51, Packed};
use farwalk_tests::{Map, path, random};
use fastrand::Rng;

fn golden(name: &str) -> Vec<u8> {
    std::fs::read(path(&format!("tests/golden/{name}"))).unwrap()
}

fn refusal<T>(outcome: Result<T, ClientError<std::io::Error>>) -> Refusal {
    match outcome.err() {
        Some(ClientError::Refused(refusal)) => refusal,
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn the_layout_in_flash_is_the_golden_one() {
    let chip = Chip::<1, 4, 64>::new(640, 0);
    let mut client = chip.boot();
    client.store(golden("maze-v1.image"), IfFull::Refuse).unwrap();
    assert_eq!(chip.cells().bytes[..104], golden("maze-v1.image"));
    let portals = client.store(golden("portals-v1.image"), IfFull::Refuse).unwrap();
    assert_eq!(chip.cells().bytes, golden("store-v1.flash"));

    // A flash that can only be read finds it too, whatever its geometry.
    let chip = Chip::<16, 16, 16>::new(1024, 0);
    chip.program(128, &golden("store-v1.flash"));
    let service = Service::image_only().with_flash(FlashRegion::new(chip, 128..768));
    let mut client = Client::new(Loopback::to(service), 9600, 0);
    assert_eq!(client.greet().unwrap().map, Some(portals));
    assert_eq!(refusal(client.store([0; 99], IfFull::Overwrite)), Refusal::CannotStore);
}

#[test]
fn a_store_keeps_to_its_region_and_takes_only_whole_sectors() {
    let chip = Nrf51::new(8192, 7);
    for (region, error) in [
        (1..1024, NorFlashErrorKind::NotAligned),
        (1024..9216, NorFlashErrorKind::OutOfBounds),
        (1024..1024, NorFlashErrorKind::OutOfBounds),
    ] {
        assert_eq!(Store::new(chip.clone(), region).unwrap_err(), error);
    }
    let boot = || {
        let store = Store::new(chip.clone(), 2048..6144).unwrap();
        Client::new(Loopback::to(Service::image_only().with_store(store)), 9600, 0)
    };
    for mut rng in random::seeds(0..20) {
        let image = Packed::random(&mut rng, 4096);
        boot().store(image.bytes.clone(), IfFull::Overwrite).unwrap();
        image.assert_served_by(&mut boot());
    }
    let bytes = &chip.cells().bytes;
    assert!(bytes[..2048].iter().chain(&bytes[6144..]).all(|&byte| byte == 7));
}

#[test]
fn what_does_not_fit_is_refused_before_anything_is_erased() {
    let mut rng = Rng::with_seed(1);
    let chip = Nrf51::new(4096, 0);
    let mut client = chip.boot();
    // The first is at the front and leaves the trailer's 8 bytes less; the second is at the back.
    for free_bytes in [3064, 3072] {
        let old = Packed::random(&mut rng, 1000);
        client.store(old.bytes.clone(), IfFull::Refuse).unwrap();
        let space = client.status().unwrap().unwrap().space.unwrap();
        assert_eq!((space.total_bytes, space.free_bytes), (4096, free_bytes));

        let changes = chip.cells().changes();
        let needed_bytes = free_bytes + 1;
        assert_eq!(
            refusal(client.store(vec![0; needed_bytes as usize], IfFull::Refuse)),
            Refusal::WouldOverwrite { needed_bytes, free_bytes },
        );
        assert_eq!(
            refusal(client.store([0; 4097], IfFull::Overwrite)),
            Refusal::ImageTooLarge { needed_bytes: 4097, total_bytes: 4096 },
        );
        assert_eq!(chip.cells().changes(), changes);

        // The most that fits does no harm to the old image, though it turns out to be none itself.
        let outcome = client.store(vec![1; free_bytes as usize], IfFull::Overwrite);
        assert_eq!(refusal(outcome), Refusal::Image(ImageError::WrongLabel));
        old.assert_served_by(&mut client);
        old.assert_served_by(&mut chip.boot());
    }
}

#[test]
fn a_damaged_or_cut_image_is_refused_and_the_old_one_stays() {
    let chip = Nrf51::new(8192, 0xff);
    for mut rng in random::seeds(0..20) {
        let [old, new] = [(); 2].map(|()| Packed::random(&mut rng, 3000));
        let mut client = chip.boot();
        client.store(old.bytes.clone(), IfFull::Refuse).unwrap();
        let mut damaged = new.bytes.clone();
        damaged[rng.usize(12..new.bytes.len())] ^= 1 << rng.u8(..8);
        for bytes in [damaged, new.bytes[..rng.usize(1..new.bytes.len())].to_vec()] {
            assert!(matches!(refusal(client.store(bytes, IfFull::Refuse)), Refusal::Image(_)));
            old.assert_served_by(&mut client);
            old.assert_served_by(&mut chip.boot());
        }
    }
}

#[test]
fn an_image_programmed_at_the_front_boots_whatever_was_stored_before() {
    let (chip, mut rng) = (Chip::<1, 4, 4>::new(396, 0), Rng::with_seed(2));
    assert_eq!(chip.boot().greet().unwrap().image_error, Some(ImageError::Erased));
    chip.program(0, &golden("portals-v1.image"));
    assert_eq!(chip.boot().greet().unwrap().map.unwrap().kind, Kind::Portals);

    let chip = Nrf51::new(8192, 0);
    for _ in 0..5 {
        let [programmed, stored] = [(); 2].map(|()| Packed::random(&mut rng, 3000));
        chip.program(0, &programmed.bytes);
        programmed.assert_served_by(&mut chip.boot());
        chip.boot().store(stored.bytes.clone(), IfFull::Refuse).unwrap();
        stored.assert_served_by(&mut chip.boot());
    }
}

#[test]
fn a_stored_image_takes_the_place_of_a_loaded_map_and_the_reverse() {
    let (chip, mut rng) = (Nrf51::new(8192, 0), Rng::with_seed(3));
    let service = Service::new(vec![0; 1000].leak()).with_store(Store::new(chip, 0..8192).unwrap());
    let mut client = Client::new(Loopback::to(service), 9600, 0);
    for _ in 0..4 {
        let (case, image) = (random::case(&mut rng, 50, 20), Packed::random(&mut rng, 3000));
        assert_eq!(case.ask_device(&mut client).unwrap(), case.simulated());
        client.store(image.bytes.clone(), IfFull::Refuse).unwrap();
        image.assert_served_by(&mut client);
    }
}

#[test]
fn a_store_on_a_large_chip_erases_only_what_it_needs_and_gets_time_for_it() {
    let chip = Chip::<1, 1, 65_536>::new(16 << 20, 0);
    let mut rng = Rng::with_seed(4);
    let counts = || {
        let cells = chip.cells();
        (cells.writes, cells.erases)
    };
    for trailer_writes in [0, 1, 0] {
        let map = Map::maze((1..=40_000).map(|room| vec![room % 40_000 + 1]).collect());
        let image = Packed::of(random::queries(&mut rng, map, 50), false);
        assert_eq!(image.bytes.len().div_ceil(65_536), 3);

        let (mut client, before) = (chip.boot(), counts());
        client.store(image.bytes.clone(), IfFull::Refuse).unwrap();
        let after = counts();
        assert_eq!(after.0 - before.0, image.bytes.len().div_ceil(32) + trailer_writes);
        assert_eq!(after.1 - before.1, 3 + 1);
        // A piece that enters a sector, and the commit, may wait for two erases of 2.6 s.
        let timeouts = client.into_link().timeouts;
        assert_eq!(timeouts.iter().filter(|time| time.as_secs_f32() > 5.2).count(), 3 + 1);
        image.assert_served_by(&mut chip.boot());
    }
}

#[test]
fn a_failed_read_is_a_refusal_and_never_an_answer_or_an_older_image() {
    for mut rng in random::seeds(0..6) {
        let chip = Chip::<4, 4, 256>::new(4096, 0);
        let [stale, image, next] = [(); 3].map(|()| Packed::random(&mut rng, 1500));
        for _ in 0..2 {
            chip.boot().store(stale.bytes.clone(), IfFull::Refuse).unwrap();
        }
        chip.program(0, &image.bytes);
        let whole = chip.copy();
        image.assert_served_by(&mut whole.boot());

        let reads = whole.cells().reads;
        for read in 0..reads {
            let chip = chip.copy();
            chip.cells().failing_read = Some(read);
            let mut client = chip.boot();
            let Some(map) = client.greet().unwrap().map else {
                assert!(client.status().unwrap().unwrap().is_flash_unreadable);
                let outcome = client.store(next.bytes.clone(), IfFull::Refuse);
                assert_eq!((refusal(outcome), chip.cells().changes()), (Refusal::Flash, 0));
                client.store(next.bytes.clone(), IfFull::Overwrite).unwrap();
                next.assert_served_by(&mut client);
                continue;
            };
            let outcome = image.case.ask(|queries, answers| client.answer(&map, queries, answers));
            assert_eq!(refusal(outcome), Refusal::Flash);
            image.assert_served_by(&mut client);
        }
    }
}

#[test]
fn a_failed_read_of_the_new_image_leaves_the_old_one() {
    let (chip, mut rng) = (Nrf51::new(8192, 0), Rng::with_seed(5));
    for _ in 0..2 {
        let [old, new] = [(); 2].map(|()| Packed::random(&mut rng, 3000));
        let mut client = chip.boot();
        client.store(old.bytes.clone(), IfFull::Refuse).unwrap();
        let reads = chip.cells().reads;
        chip.cells().failing_read = Some(reads + 1);
        assert_eq!(refusal(client.store(new.bytes, IfFull::Refuse)), Refusal::Flash);
        old.assert_served_by(&mut client);
        old.assert_served_by(&mut chip.boot());
    }
}

#[test]
fn a_device_that_verifies_a_large_image_gives_signs_of_life_to_those_who_know_them() {
    let map = Map::maze((1..=100_000).map(|room| vec![room % 100_000 + 1]).collect());
    let image = Packed::of(random::queries(&mut Rng::with_seed(6), map, 5), false);
    let chip = Nrf51::new(1 << 19, 0);
    chip.program(0, &image.bytes);

    let mut client = chip.boot();
    assert_eq!(client.status().unwrap().unwrap().image.unwrap().id, image.id);
    let transcript = client.into_link().transcript;
    assert_eq!(transcript.len() - 1, image.bytes.len() / 32_768);
    let busy = cobs::decode_vec(&transcript[0].1[1..]).unwrap();
    assert!(busy[..busy.len() - 4].ends_with(&[4, 11]));

    // A client of the first release only ever gets the final word.
    image.assert_served_by(&mut chip.boot());
}
