//! `farwalk store`, and what is said of a device that holds no map.

use std::io::Read;

use farwalk_core::wire::{Client, Service};
use farwalk_tests::line::{Loopback, Nrf51, Packed, frame};
use farwalk_tests::program::Shell;
use farwalk_tests::random;
use fastrand::Rng;

use super::{on, port, port_to, terminal};

fn port_with_store(len: usize) -> String {
    port_to(usize::MAX, move || Nrf51::new(len, 0).boot().into_link())
}

/// A device whose reply to a request is `instead` of its own, where that gives one.
fn altered(mut line: Loopback, instead: fn(u8) -> Option<&'static [u8]>) -> Loopback {
    Loopback::calling(move |bytes| {
        let request = cobs::decode_vec(&bytes[1..]).unwrap();
        let body = 3 + request[2..].iter().position(|&byte| byte < 0x80).unwrap();
        match instead(request[body]) {
            Some(reply) => frame(&[&[1, 1], &request[2..body], reply].concat()),
            None => (line.server)(bytes),
        }
    })
}

/// The first release knows six requests, and takes the others for malformed.
fn as_first_released(line: Loopback) -> Loopback {
    altered(line, |request| (request > 5).then_some(&[4, 1]))
}

#[test]
fn a_stored_image_of_either_format_is_served() {
    let (port, shell) = (port_with_store(16_384), Shell::default());
    assert!(on(&port, "query", "").message().contains("send it an image with `farwalk store`"));
    for mut rng in random::seeds(0..8) {
        let image = Packed::random(&mut rng, 8000);
        shell.write("image", &image.bytes);
        assert_eq!(shell.run(&format!("farwalk store image --device {port}")).output(), "");
        assert_eq!(on(&port, "query", &image.case.bare_queries()).output(), image.case.output());
    }
}

#[test]
fn an_image_that_does_not_fit_beside_the_old_one_needs_overwrite() {
    let (port, shell) = (port_with_store(1024), Shell::default());
    let store = |arguments| shell.run(&format!("farwalk store {arguments} --device {port}"));
    shell
        .run("farwalk pack maze maze-1.in -o maze; farwalk pack portals portals-1.in -o portals")
        .output();
    shell.write("large", Packed::random(&mut Rng::with_seed(0), 5000).bytes);
    shell.write("cut", &shell.read("portals")[..99]);

    store("portals").output();
    assert_eq!(
        store("maze").message(),
        format!(
            "{port}: the image has 104 bytes, but only 0 are free beside the device's present \
             image; --overwrite erases that first, so a power cut may leave no image"
        ),
    );
    assert!(store("large --overwrite").message().contains("but the device can store only 1024; "));
    assert!(store("cut --overwrite").message().starts_with("cut: the image is cut short"));
    assert_eq!(on(&port, "query", "2 4 3\n").output(), "2\n");
    store("maze --overwrite").output();
    assert_eq!(on(&port, "query", "6\n").output(), "3\n");
}

#[test]
fn firmware_that_cannot_store_an_image_says_so() {
    let shell = Shell::default();
    shell.write("image", Packed::of(random::case(&mut Rng::with_seed(0), 9, 0), true).bytes);
    let store = |port| shell.run(&format!("farwalk store image --device {port}"));
    let released = port_to(usize::MAX, || as_first_released(Loopback::new(99)));
    for port in [port(99, usize::MAX), released] {
        let right = format!("{port}: this firmware cannot store images");
        assert_eq!(store(port).message(), right);
    }
    let status = |_| Some(&[5, 1, 1, 99, 99, 1, 0, 0, 0][..]);
    let only_format_1 = port_to(usize::MAX, move || altered(Loopback::new(0), status));
    assert!(store(only_format_1).message().contains("the device reads only up to 1; pack it"));
}

#[test]
fn a_terminal_shows_the_progress_of_a_store() {
    let (port, (mut screen, terminal)) = (port_with_store(4096), terminal());
    let store = format!("farwalk store maze --device {port} 2>{terminal}");
    Shell::default().run(&format!("farwalk pack maze maze-1.in -o maze; {store}")).output();
    let mut shown = Vec::new();
    screen.read_to_end(&mut shown).expect_err("a terminal ends by hanging up");
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains("storing   [###############               ]  50%"), "{shown:?}");
    assert!(shown.ends_with("verifying [##############################] 100%\r\x1b[K"));
}

#[test]
fn after_an_abandoned_load_the_message_says_so_and_what_helps() {
    let abandoned = |has_image: bool| {
        let image = Packed::random(&mut Rng::with_seed(0), 500);
        let mut service = Service::new(vec![0; 999].leak());
        service.serve_image(if has_image { image.in_memory() } else { &[0; 64] });
        let mut client = Client::new(Loopback::to(service), 9600, 0);
        // Only the start of the load arrives.
        client.link_mut().unplug_at = Some(1);
        client.load(image.case.map.sizes(), [1]).unwrap_err();
        client.into_link()
    };
    for (port, helps) in [
        (port_to(usize::MAX, move || abandoned(true)), "; reset it to serve its image again"),
        (port_to(usize::MAX, move || abandoned(false)), "; load a map"),
        (port_to(usize::MAX, move || as_first_released(abandoned(true))), ", and a reset brings"),
    ] {
        let ran = on(&port, "query", "1\n");
        assert!(ran.message().contains(&format!("a load was begun and not finished{helps}")));
    }
}
