use farwalk_core::Store;
use farwalk_core::wire::{Server, Service};

use crate::line::{Chip, frame, replies};

/// After any bytes, and any messages with right checksums, a server still greets, has kept to the
/// rules of its flash, and has the image that a reset would find. Each message comes behind its
/// length.
pub fn frames(bytes: &[u8]) {
    let mut arena = [u32::MAX; 300];
    let chip = Chip::<1, 4, 64>::new(640, 0);
    let store = Store::new(chip.clone(), 0..640).unwrap();
    let mut server = Server::new(Service::new(&mut arena).with_store(store));
    replies(&mut server, bytes);
    let mut rest = bytes;
    while let Some(&len) = rest.split_off_first() {
        let message = rest.split_off(..rest.len().min(len.into())).unwrap();
        assert!(is_at_most_one_frame(&replies(&mut server, &[0])));
        assert!(is_at_most_one_frame(&replies(&mut server, &frame(message))));
    }
    replies(&mut server, &[0]);
    let mut greeting = replies(&mut server, &frame(&[1, 0, 9, 0]));
    cobs::decode_in_place(&mut greeting[1..]).unwrap();
    assert_eq!(greeting[1..5], [1, 1, 9, 0]);
    assert_eq!(server.service().status().image, chip.boot().greet().unwrap().map);
}

fn is_at_most_one_frame(bytes: &[u8]) -> bool {
    let [0, coded @ .., 0] = bytes else { return bytes.is_empty() };
    let mut decoded = cobs::decode_vec(coded).unwrap();
    decoded.truncate(decoded.len() - 4);
    frame(&decoded) == bytes
}
