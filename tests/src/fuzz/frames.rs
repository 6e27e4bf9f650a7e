use farwalk_core::Store;
use farwalk_core::wire::{AnyMap, Client, MAX_REQUEST_LEN, Server, Service};

use crate::line::{Chip, Loopback, frame, replies, unframe};

/// After any bytes, and any messages with right checksums, a server still replies, has kept to the
/// rules of its flash, and has the image that a reset would find. Each message comes behind its
/// length.
pub fn frames(bytes: &[u8]) {
    let chip = Chip::<1, 4, 64>::new(640, 0);
    let store = Store::new(chip.clone(), 0..640).unwrap();
    let mut arena = [u32::MAX; 300];
    let mut server = Server::new(Service::new(&mut arena).with_store(store, AnyMap));
    server.service_mut().offer_questions(None);
    replies(&mut server, bytes);
    let mut rest = bytes;
    while let Some(&len) = rest.split_off_first() {
        let message = rest.split_off(..rest.len().min(len.into())).unwrap();
        assert!(is_at_most_one_frame(&replies(&mut server, &[0])));
        let reply = replies(&mut server, &frame(message));
        assert!(is_at_most_one_frame(&reply));
        // Whatever went wrong has words on the wire.
        let is_request = matches!(message, [_, 0, ..0x80, ..]) && message.len() <= MAX_REQUEST_LEN;
        assert!(!is_request || !reply.is_empty(), "{message:02x?}");
    }
    replies(&mut server, &[0]);
    // A Status request, and a client to read its reply.
    let reply = replies(&mut server, &frame(&[1, 0, 9, 9]));
    let mut client = Client::new(Loopback::calling(move |_| reply.clone()), 9600, 8);
    assert_eq!(client.status().unwrap().image, chip.boot().greet().unwrap().map);
}

fn is_at_most_one_frame(bytes: &[u8]) -> bool {
    bytes.is_empty() || frame(&unframe(bytes)) == bytes
}
