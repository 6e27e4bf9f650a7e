//! What is said of what a device holds: `farwalk info --device`, and why it has no map.

use farwalk_core::wire::{AnyMap, Client, Service};
use farwalk_core::{IfFull, Store};
use farwalk_tests::line::{Loopback, Nrf51, Packed};
use farwalk_tests::program::Shell;
use farwalk_tests::sample;
use fastrand::Rng;

use super::{on, port_to};

#[test]
fn info_says_what_a_device_holds_and_can_do() {
    let port = port_to(usize::MAX, || {
        let store = Store::new(Nrf51::new(4096, 0xff), 0..4096).unwrap();
        let mut service = Service::new(vec![0; 256].leak()).with_store(store, AnyMap);
        service.offer_questions(None);
        Loopback::to(service)
    });
    let info = || on(&port, "info", "").output();
    assert!(info().starts_with("map: none\nimage_fault: there is no image, only erased memory\n"));
    let store = format!("farwalk pack maze maze-1.in -o maze; farwalk store maze --device {port}");
    Shell::default().run(&store).output();
    assert!(info().starts_with("map: image\nmap_kind: maze\nmap_rooms: 5\n"));
    on(&port, "portals", &sample("portals-2").0).output();
    let right = "map: loaded
        map_kind: portals
        map_cities: 5
        map_slots: 14
        map_id: 2870e347
        image_kind: maze
        image_rooms: 5
        image_exits: 8
        image_id: fe12b7a0
        newest_format: 2
        arena_bytes: 1024
        stores: yes
        store_bytes: 4064
        free_bytes: 3040
        questions: place trail visits until fate
        tally_bytes: 668";
    assert_eq!(Vec::from_iter(info().lines()), Vec::from_iter(right.lines().map(str::trim)));

    let bare = port_to(usize::MAX, || Loopback::to(Service::image_only()));
    let json: serde_json::Value = on(&bare, "info --json", "").output().parse().unwrap();
    let right = serde_json::json!({
        "map": "none", "newest_format": 2, "arena_bytes": 0, "stores": "no", "questions": "place trail",
    });
    assert_eq!(json, right);
}

#[test]
fn after_an_abandoned_load_the_image_answers_or_the_message_says_what_happened() {
    let image = || Packed::random(&mut Rng::with_seed(0), 500);
    let abandoned = move |has_image: bool| {
        let mut service = Service::new(vec![0; 999].leak());
        service.serve_image(if has_image { image().in_memory() } else { &[0; 64] });
        let mut line = Loopback::to(service);
        // Only the start of the load arrives.
        line.unplug_at = Some(1);
        Client::new(&mut line, 9600, 0).load(image().case.map.sizes(), [1]).unwrap_err();
        line
    };
    let [with, without] = [true, false].map(|has| port_to(usize::MAX, move || abandoned(has)));
    assert_eq!(on(&with, "query", &image().case.bare_queries()).output(), image().case.output());
    assert!(on(&without, "query", "1\n").message().contains("a load was begun and not finished"));
}

#[test]
fn a_fall_back_to_the_older_image_is_reported() {
    let [old, new] = [0, 1].map(|seed| Packed::random(&mut Rng::with_seed(seed), 1000));
    let (queries, answers) = (old.case.bare_queries(), old.case.output());
    let port = port_to(usize::MAX, move || {
        let chip = Nrf51::new(8192, 0);
        chip.boot().store(old.bytes.clone(), IfFull::Refuse).unwrap();
        // A cut as soon as a boot finds the new image leaves both whole. Then a bit of that flips.
        let mut store = chip.store();
        while store.step(100).is_pending() {}
        store.begin(new.bytes.len() as u32, IfFull::Refuse).unwrap();
        while store.write(0, &new.bytes).unwrap().is_pending() {}
        while store.verify(100).unwrap().is_pending() {}
        while chip.boot().greet().unwrap().map.unwrap().id != new.id {
            assert!(store.commit().unwrap().is_pending());
        }
        let at = chip.cells().bytes.windows(new.bytes.len()).position(|bytes| bytes == new.bytes);
        chip.cells().bytes[at.unwrap() + 50] ^= 1;
        chip.boot().into_link()
    });
    let fault = "it has fallen back to an older image, because the image is damaged";
    assert!(on(&port, "info", "").output().contains(&format!("\nimage_fault: {fault}")));
    let ran = on(&port, "query", &queries);
    assert!(ran.stdout == answers && ran.stderr.contains(&format!("warning: {fault}")), "{ran:?}");
}
