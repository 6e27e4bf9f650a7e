//! What firmware can see of a service, and do with the map that it holds.

use std::cell::RefCell;
use std::rc::Rc;

use farwalk_core::wire::{AnyMap, Client, Images, Loads, Refusal, Server, Service};
use farwalk_core::{IfFull, ImageError, Store};
use farwalk_tests::line::{Loopback, Nrf51, Packed, replies};
use farwalk_tests::{Case, random};
use fastrand::Rng;

/// A server that a test can reach, and a client of it.
fn shared<L: Loads + 'static, I: Images + 'static>(
    service: Service<'static, L, I>,
) -> (Rc<RefCell<Server<'static, L, I>>>, Client<Loopback>) {
    let server = Rc::new(RefCell::new(Server::new(service)));
    let behind_line = server.clone();
    let line = Loopback::calling(move |bytes| replies(&mut behind_line.borrow_mut(), bytes));
    (server, Client::new(line, 9600, 0))
}

/// Firmware is told once of a new map, and is lent that of `case`.
#[track_caller]
fn assert_changed_to(server: &RefCell<Server<'_, impl Loads, impl Images>>, case: &Case) {
    let mut server = server.borrow_mut();
    while server.step(100).is_pending() {}
    let service = server.service_mut();
    assert!(service.take_change() && !service.take_change());
    assert_eq!(service.with_index(|&index| case.answers_of(index)), Ok(case.simulated()));
}

#[test]
fn firmware_is_lent_each_new_map_and_a_load_that_breaks_off_leaves_the_image() {
    let (server, mut client) = shared(Service::new(vec![0; 4096].leak()));
    assert!(!server.borrow_mut().service_mut().take_change());
    for mut rng in random::seeds(0..20) {
        let (case, image) = (random::case(&mut rng, 200, 30), Packed::random(&mut rng, 4000));
        server.borrow_mut().service_mut().serve_image(image.in_memory());
        assert_changed_to(&server, &image.case);
        let stored = client.status().unwrap().image.unwrap();

        let loaded = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        assert_changed_to(&server, &case);
        assert_eq!(server.borrow().service().map(), Some(loaded));
        let answers = image.case.ask(|queries, answers| client.answer(&stored, queries, answers));
        assert_eq!(answers.unwrap(), image.case.simulated());

        client.load(case.map.sizes(), []).unwrap_err();
        assert!(client.status().unwrap().is_load_unfinished);
        assert_changed_to(&server, &image.case);
        image.assert_served_by(&mut client);

        client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        assert!(format!("{:?}", server.borrow()).len() < 400, "`Debug` shows no buffer");
    }
}

#[test]
fn firmware_sees_why_an_image_is_not_served_and_the_one_before_it_stays() {
    let image = Packed::random(&mut Rng::with_seed(0), 1000);
    let mut damaged = image.clone();
    *damaged.bytes.last_mut().unwrap() ^= 1;
    let mut service = Service::image_only();
    assert_eq!(service.with_index(|_| ()), Err(Refusal::NoSuchMap));
    service.serve_image(&[0xff; 64]);
    assert_eq!(service.with_index(|_| ()), Err(Refusal::Image(ImageError::Erased)));
    service.begin_image(image.in_memory());
    assert_eq!(service.with_index(|_| ()), Err(Refusal::Busy));
    service.serve_image(image.in_memory());
    assert_eq!((service.with_index(|index| index.id()), service.fault()), (Ok(image.id), None));
    service.serve_image(damaged.in_memory());
    assert!(matches!(service.fault(), Some(Refusal::Image(ImageError::Damaged { .. }))));

    let mut client = Client::new(Loopback::to(service), 9600, 0);
    let error = image.case.ask_device(&mut client).unwrap_err().to_string();
    assert!(error.ends_with("bytes of arena, but there are only 0"), "{error}");
    image.assert_served_by(&mut client);
}

#[test]
fn an_image_takes_the_place_of_a_loaded_map_whether_a_client_stores_it_or_the_firmware() {
    let store = Store::new(Nrf51::new(8192, 0), 0..8192).unwrap();
    let (server, mut client) = shared(Service::new(vec![0; 1000].leak()).with_store(store, AnyMap));
    for mut rng in random::seeds(0..10) {
        let [by_wire, by_radio] = [(); 2].map(|()| Packed::random(&mut rng, 3000));
        let case = random::case(&mut rng, 50, 20);
        // The second time, it is the image that is there already.
        for _ in 0..2 {
            case.ask_device(&mut client).unwrap();
            assert_changed_to(&server, &case);
            client.store(by_wire.bytes.clone(), IfFull::Refuse).unwrap();
            assert_changed_to(&server, &by_wire.case);
        }
        case.ask_device(&mut client).unwrap();
        {
            let mut server = server.borrow_mut();
            let store = server.service_mut().store_mut();
            store.begin(by_radio.bytes.len() as u32, IfFull::Refuse).unwrap();
            while store.write(0, &by_radio.bytes).unwrap().is_pending() {}
            while store.verify(100).unwrap().is_pending() {}
            while store.commit().unwrap().is_pending() {}
        }
        assert_changed_to(&server, &by_radio.case);
        by_radio.assert_served_by(&mut client);
    }
}
