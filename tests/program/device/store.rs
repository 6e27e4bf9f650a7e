//! `farwalk store`.

use std::io::Read;

use farwalk_core::embedded_storage::nor_flash::NorFlash;
use farwalk_core::wire::{AnyMap, Service};
use farwalk_core::{Dynamic, IfFull, Index, Store};
use farwalk_tests::line::{Loopback, Nrf51, Packed, Quirk, frame, unframe};
use farwalk_tests::program::Shell;
use farwalk_tests::random;
use fastrand::Rng;

use super::{on, port, port_to, terminal};

fn port_with_store(len: usize) -> String {
    port_to(usize::MAX, move || Nrf51::new(len, 0).boot().into_link())
}

#[test]
fn a_stored_image_of_either_format_is_served() {
    let (port, shell) = (port_with_store(16_384), Shell::default());
    assert!(on(&port, "query", "").message().contains("send it an image with `farwalk store`"));
    for mut rng in random::seeds(0..8) {
        let image = Packed::random(&mut rng, 8000);
        shell.write("image", &image.bytes);
        let id = shell.run(&format!("farwalk store image --device {port}")).output();
        assert_eq!(id, format!("id: {:08x}\n", image.id));
        assert!(on(&port, "info", "").output().contains(&format!("\nimage_{id}")));
        assert!(shell.run("farwalk info image image").output().contains(&format!("\n{id}")));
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
    assert!(store("large --overwrite").message().contains("but the device can store only 992"));
    assert!(store("cut --overwrite").message().starts_with("cut: the image is cut short"));
    assert_eq!(on(&port, "query", "2 4 3\n").output(), "2\n");
    store("maze --overwrite").output();
    assert_eq!(on(&port, "query", "6\n").output(), "3\n");
}

#[test]
fn the_image_that_a_full_device_already_holds_is_said_to_be_in_place() {
    let (port, shell) = (port_with_store(1024), Shell::default());
    let store = || shell.run(&format!("farwalk store maze --device {port}"));
    shell.run("farwalk pack maze maze-1.in -o maze").output();
    let id = store().output();
    let again = store();
    assert_eq!((again.status, again.stdout), (Some(0), id));
    assert_eq!(again.stderr, format!("farwalk: {port}: this image is already in place\n"));
    assert_eq!(on(&port, "query", "6\n").output(), "3\n");
}

#[test]
fn and_so_is_a_loaded_map_that_stands_in_front_of_it() {
    let port = port_to(usize::MAX, || {
        let store = Store::new(Nrf51::new(1024, 0xff), 0..1024).unwrap();
        Loopback::to(Service::new(vec![0; 256].leak()).with_store(store, AnyMap))
    });
    let store = format!("farwalk store maze --device {port} >/dev/null");
    let ran = Shell::default().run(&format!(
        "farwalk pack maze maze-1.in -o maze && {store} &&
         farwalk portals portals-1.in --device {port} >/dev/null && {store}"
    ));
    assert_eq!(ran.status, Some(0));
    assert!(
        ran.stderr.ends_with("but a loaded map stands in front of it until a reset\n"),
        "{ran:?}"
    );
}

#[test]
fn compact_is_advised_only_where_it_makes_the_image_fit() {
    let (port, shell) = (port_with_store(1024), Shell::default());
    let store = |rooms: u32, format: &str| {
        let pack = format!("farwalk gen maze --size {rooms} | farwalk pack maze {format} -o image");
        shell.run(&format!("{pack} && farwalk store image --device {port}"))
    };
    assert!(store(5000, "").message().ends_with("can store only 992"));
    assert!(store(5000, "--compact").message().ends_with("can store only 992"));
    let refused = store(120, "");
    store(120, "--compact").output();
    let advice = format!("; `farwalk pack --compact` makes it {} bytes", shell.read("image").len());
    assert!(refused.message().ends_with(&advice), "{refused:?}");
}

#[test]
fn flash_that_cannot_be_read_while_blank_is_said_to_need_overwrite_once() {
    let port = port_to(usize::MAX, || {
        let mut chip = Nrf51::new(4096, 0xff);
        chip.erase(0, 4096).unwrap();
        chip.cells().quirk = Quirk::ErasedIsUnreadable;
        chip.boot().into_link()
    });
    let shell = Shell::default();
    let store = |arguments| shell.run(&format!("farwalk store {arguments} --device {port}"));
    shell
        .run("farwalk pack maze maze-1.in -o maze; farwalk pack portals portals-1.in -o portals")
        .output();

    assert!(on(&port, "query", "").message().contains("with `farwalk store --overwrite`"));
    for _ in 0..3 {
        let refused = store("maze");
        assert!(refused.message().contains("try again, or give --overwrite once"), "{refused:?}");
    }
    store("maze --overwrite").output();
    assert_eq!(on(&port, "query", "6\n").output(), "3\n");
    store("portals").output();
    assert_eq!(on(&port, "query", "2 4 3\n").output(), "2\n");
}

#[test]
fn firmware_that_cannot_store_an_image_says_so() {
    let shell = Shell::default();
    shell.write("image", Packed::of(random::case(&mut Rng::with_seed(0), 9, 0), true).bytes);
    let store = |port| shell.run(&format!("farwalk store image --device {port}"));
    assert!(store(port(99, usize::MAX)).message().ends_with(": this firmware cannot store images"));
    let only_format_1 = port_to(usize::MAX, || {
        Loopback::calling(|status| {
            let request = unframe(status);
            let tag = &request[2..request.len() - 1];
            frame(&[&[1, 1], tag, &[5, 1, 1, 99, 99, 1, 0, 0, 0]].concat())
        })
    });
    assert!(store(only_format_1).message().contains("the device reads only up to 1; pack it"));
}

#[test]
fn a_port_that_vanishes_in_a_store_gets_the_id_to_look_for() {
    let port = port_to(3, || Nrf51::new(4096, 0).boot().into_link());
    let store = format!("farwalk pack maze maze-1.in -o maze; farwalk store maze --device {port}");
    let ran = Shell::default().run(&store);
    assert!(ran.message().ends_with("will say whether image fe12b7a0 is in place"), "{ran:?}");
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
fn after_a_refusal_or_a_reset_it_says_which_image_is_in_place() {
    let [old, new] = [0, 1].map(|seed| Packed::random(&mut Rng::with_seed(seed), 1000));
    let (shell, old_id, commit) = (Shell::default(), old.id, 4 + new.bytes.len().div_ceil(224));
    shell.write("new", &new.bytes);
    // The device is reset once it has acted on this request, before it replies.
    let message = |accepts: bool, reset_at: usize| {
        let old = old.bytes.clone();
        let port = port_to(usize::MAX, move || {
            let chip = Nrf51::new(8192, 0);
            chip.boot().store(old, IfFull::Refuse).unwrap();
            let store = Store::new(chip.clone(), 0..8192).unwrap();
            let check = move |_: &Index<'_, Dynamic<'_>>| accepts;
            let mut line = Loopback::to(Service::image_only().with_store(store, check));
            let mut requests = 0;
            Loopback::calling(move |bytes| {
                let reply = (line.server)(bytes);
                requests += usize::from(!reply.is_empty());
                if requests != reset_at || reply.is_empty() {
                    return reply;
                }
                line = chip.boot().into_link();
                Vec::new()
            })
        });
        shell.run(&format!("farwalk store new --device {port}")).message().to_owned()
    };
    let old_stays = format!("the old image {old_id:08x} is in place");
    assert!(message(false, 0).ends_with(&format!("does not accept this image; {old_stays}")));
    assert!(message(true, commit - 1).ends_with(&format!("try again; {old_stays}")));
    assert!(message(true, commit).ends_with(&format!("the new image {:08x} is in place", new.id)));
}
