//! Images to store, with queries to tell them by.

use std::fmt::Debug;

use farwalk_core::AnyImage;
use farwalk_core::wire::{Client, Link};
use fastrand::Rng;

use crate::{Case, image_of, random};

/// The image of a case's map.
#[derive(Clone)]
pub struct Packed {
    pub case: Case,
    pub bytes: Vec<u8>,
    pub id: u32,
    answers: Vec<u32>,
}

impl Packed {
    pub fn of(case: Case, is_compact: bool) -> Self {
        let index = case.map.index();
        let bytes = if is_compact {
            AnyImage::pack_compact(index.index(), &mut Vec::new()).unwrap().to_vec()
        } else {
            bytemuck::cast_slice(&image_of(index.index())).to_vec()
        };
        let id = u32::from_le_bytes(bytes[12..16].try_into().unwrap());
        Self { answers: case.simulated(), case, bytes, id }
    }

    /// Of either kind and format, and from a quarter of `most_bytes` up to that.
    pub fn random(rng: &mut Rng, most_bytes: usize) -> Self {
        loop {
            let image = Self::of(random::case(rng, most_bytes as u32 / 8, 5), rng.bool());
            if (most_bytes / 4..=most_bytes).contains(&image.bytes.len()) {
                return image;
            }
        }
    }

    /// A copy that is aligned, and stays for good.
    pub fn in_memory(&self) -> &'static [u8] {
        let words = vec![0_u32; self.bytes.len().div_ceil(4)].leak();
        let copy = &mut bytemuck::cast_slice_mut(words)[..self.bytes.len()];
        copy.copy_from_slice(&self.bytes);
        copy
    }

    /// The device names this image in its greeting, and gives the simulator's answers.
    #[track_caller]
    pub fn assert_served_by(&self, client: &mut Client<impl Link<Error: Debug>>) {
        let map = client.greet().unwrap().map.expect("a map");
        assert_eq!(map.id, self.id);
        let answers = self.case.ask(|queries, answers| client.answer(&map, queries, answers));
        assert_eq!(answers.unwrap(), self.answers);
    }
}
