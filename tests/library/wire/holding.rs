//! What firmware can see of a service, and do with the map that it holds.

use std::cell::RefCell;
use std::rc::Rc;

use farwalk_core::ImageError;
use farwalk_core::Store;
use farwalk_core::wire::{Client, IfFull, Server, Service};
use farwalk_tests::line::{Loopback, Nrf51, Packed, replies};
use farwalk_tests::random;
use fastrand::Rng;

#[test]
fn firmware_is_told_of_each_new_map_and_can_use_it() {
    let server = Rc::new(RefCell::new(Server::new(Service::new(vec![0; 4096].leak()))));
    let shared = server.clone();
    let line = Loopback::calling(move |bytes| replies(&mut shared.borrow_mut(), bytes));
    let mut client = Client::new(line, 9600, 0);
    let has_changed = || server.borrow_mut().service_mut().take_change();
    assert!(!has_changed());

    for mut rng in random::seeds(0..20) {
        let (case, is_compact) = (random::case(&mut rng, 200, 30), rng.bool());
        let image = Packed::of(random::case(&mut rng, 300, 30), is_compact);
        server.borrow_mut().service_mut().serve_image(image.in_memory());
        assert!(has_changed() && !has_changed());
        {
            let mut server = server.borrow_mut();
            let service = server.service_mut();
            assert_eq!(service.image().unwrap().id(), image.id);
            assert_eq!(service.index().is_none(), is_compact);
            let answers = image.case.ask(|queries, answers| service.answer(queries, answers));
            assert_eq!(answers.unwrap(), image.case.simulated());
        }
        image.assert_served_by(&mut client);
        assert!(!has_changed());

        client.load(case.map.sizes(), []).unwrap_err();
        let status = client.status().unwrap().unwrap();
        assert!(status.is_load_unfinished && status.image.unwrap().id == image.id);
        assert!(has_changed() && server.borrow().service().index().is_none());

        let map = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        assert!(has_changed());
        let server = server.borrow();
        assert_eq!(case.answers_of(server.service().index().unwrap()), case.simulated());
        assert!(server.service().map() == Some(map) && server.service().image().is_none());
        assert!(format!("{server:?}").len() < 400, "`Debug` shows no buffer");
    }
}

#[test]
fn firmware_sees_why_an_image_is_not_served_and_the_one_before_it_stays() {
    let image = Packed::random(&mut Rng::with_seed(0), 1000);
    let mut damaged = image.clone();
    *damaged.bytes.last_mut().unwrap() ^= 1;
    let mut service = Service::image_only();
    service.serve_image(&[0xff; 64]);
    assert_eq!((service.image_error(), service.map()), (Some(ImageError::Erased), None));
    service.serve_image(image.in_memory());
    assert_eq!(service.image_error(), None);
    service.serve_image(damaged.in_memory());
    assert!(matches!(service.image_error(), Some(ImageError::Damaged { .. })));

    let mut client = Client::new(Loopback::to(service), 9600, 0);
    let error = image.case.ask_device(&mut client).unwrap_err().to_string();
    assert!(error.ends_with("bytes of arena, but there are only 0"), "{error}");
    image.assert_served_by(&mut client);
}

#[test]
fn firmware_can_use_the_index_in_its_store() {
    let (chip, image) = (Nrf51::new(4096, 0), Packed::random(&mut Rng::with_seed(1), 4000));
    chip.boot().store(image.bytes.clone(), IfFull::Refuse).unwrap();
    let mut service = Service::image_only().with_store(Store::new(chip, 0..4096).unwrap());
    while service.step(100).is_pending() {}
    assert!(service.take_change());
    assert_eq!(service.map().unwrap().id, image.id);
}
