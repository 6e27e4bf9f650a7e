//! The fuzz targets' checks, on seeded damage to good inputs and on what fuzzing has found.

use farwalk_core::wire::Client;
use farwalk_tests::line::Loopback;
use farwalk_tests::{compact_image_of, fuzz, image_of, random};

#[test]
fn damaged_texts() {
    let pieces =
        "|0|1|9| |\n|\r|#|#N/A|,|;|-|x|\u{a0}|\u{feff}|\u{2028}|268435456|18446744073709551615";
    let mut pieces: Vec<&[u8]> = pieces.split('|').map(str::as_bytes).collect();
    pieces.extend([&[0xe2, 0x80][..], &[0xc2], &[0]]);
    for mut rng in random::seeds(0..30_000) {
        let count = rng.usize(..12);
        let mut text = random::case(&mut rng, 30, count).text().into_bytes();
        random::mutate(&mut rng, &mut text, &pieces);
        fuzz::text(&text);
    }
}

#[test]
fn damaged_requests_with_right_checksums() {
    let pieces: [&[u8]; 7] = [&[], &[0], &[1], &[2], &[5], &[0xff, 0xff, 0xff, 0x7f], &[0x80; 9]];
    for mut rng in random::seeds(0..10_000) {
        let case = random::case(&mut rng, 25, 9);
        let mut line = Loopback::new(300);
        let mut client = Client::new(&mut line, 9600, 0);
        let map = client.load(case.map.sizes(), case.map.lines().concat()).unwrap();
        case.ask(|queries, answers| client.answer(&map, queries, answers)).unwrap();

        let mut bytes = Vec::new();
        for (request, _) in &line.transcript {
            let mut message = cobs::decode_vec(&request[1..]).unwrap();
            message.truncate(message.len() - 4);
            if rng.u8(..3) == 0 {
                random::mutate(&mut rng, &mut message, &pieces);
            }
            bytes.extend([message.len() as u8].into_iter().chain(message));
        }
        fuzz::frames(&bytes);
    }
}

#[test]
fn damaged_images() {
    for mut rng in random::seeds(0..12_000) {
        let owned = random::map(&mut rng, 20).index();
        let mut words =
            if rng.bool() { image_of(owned.index()) } else { compact_image_of(owned.index()) };
        words.extend([0; 8]);
        for _ in 0..1 << rng.u32(..5) {
            let (place, other) = (rng.usize(4..words.len()), words[rng.usize(..words.len())]);
            words[place] = if rng.bool() { other } else { random::number(&mut rng) as u32 };
        }
        // The checksum picks what is asked.
        for _ in 0..30 {
            words[3] = rng.u32(..);
            fuzz::image(bytemuck::cast_slice(&words));
        }
    }
}
