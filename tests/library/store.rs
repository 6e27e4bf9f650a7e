//! Storing images in flash: the layout, what fits, what is refused, and what a reset finds.

mod calls;
mod combined_faults;
mod faults;
mod manual;
mod power_cuts;

use std::ops::Range;

use farwalk_core::embedded_storage::nor_flash::NorFlash;
use farwalk_core::{FlashError, FlashImage, IfFull, ImageError, Kind, Side, Store};
use farwalk_tests::line::{Chip, Nrf51};
use farwalk_tests::{Case, Map, compact_image_of, image_of, path, random};
use fastrand::Rng;
use itertools::Itertools;

/// An image, with queries to tell it by.
#[derive(Clone)]
struct Sample {
    bytes: Vec<u8>,
    id: u32,
    case: Case,
    answers: Vec<u32>,
}

impl Sample {
    fn of(map: Map, is_compact: bool) -> Self {
        let built = map.index();
        let words = if is_compact { compact_image_of } else { image_of }(built.index());
        let case = random::queries(&mut Rng::with_seed(0), map, 2);
        let bytes = bytemuck::cast_slice(&words).to_vec();
        Self { bytes, id: u32::from_le(words[3]), answers: case.simulated(), case }
    }

    /// Of either kind and format, and from a quarter of `most_bytes` up to that.
    fn random(rng: &mut Rng, most_bytes: usize) -> Self {
        loop {
            let sample = Self::of(random::map(rng, most_bytes as u32 / 12), rng.bool());
            if (most_bytes / 4..=most_bytes).contains(&sample.bytes.len()) {
                return sample;
            }
        }
    }

    /// A ring, whose plain image has 56 bytes and 4 for each room.
    fn ring(rooms: u32) -> Self {
        Self::of(Map::maze((1..=rooms).map(|room| vec![room % rooms + 1]).collect()), false)
    }

    /// The images that the golden flashes hold.
    fn golden() -> [Self; 2] {
        [(Kind::Maze, "maze-1"), (Kind::Portals, "portals-2")]
            .map(|(kind, name)| Self::of(Map::parse(kind, &farwalk_tests::sample(name).0), false))
    }

    #[track_caller]
    fn assert_served_by<const BUFFER: usize>(&self, store: &mut Store<impl NorFlash, BUFFER>) {
        assert_eq!(served(store), Some(self.id));
        assert_eq!(store.with_index(|index| self.case.answers_of(index)), Ok(self.answers.clone()));
    }
}

/// The id of the image, once any search has ended.
fn served<const BUFFER: usize>(store: &mut Store<impl NorFlash, BUFFER>) -> Option<u32> {
    while store.step(100).is_pending() {}
    store.found().ok().map(|found| found.id)
}

/// All of an update but its commit.
fn upload<const BUFFER: usize>(
    store: &mut Store<impl NorFlash, BUFFER>,
    bytes: &[u8],
    if_full: IfFull,
) -> Result<(), FlashError> {
    served(store);
    store.begin(bytes.len() as u32, if_full)?;
    for (offset, packet) in (0..).step_by(50).zip(bytes.chunks(50)) {
        while store.write(offset, packet)?.is_pending() {}
    }
    while store.verify(100)?.is_pending() {}
    Ok(())
}

fn update<const BUFFER: usize>(
    store: &mut Store<impl NorFlash, BUFFER>,
    bytes: &[u8],
    if_full: IfFull,
) -> Result<(), FlashError> {
    upload(store, bytes, if_full)?;
    while store.commit()?.is_pending() {}
    Ok(())
}

fn golden(name: &str) -> Vec<u8> {
    std::fs::read(path(&format!("tests/golden/{name}"))).unwrap()
}

type Small = Chip<1, 4, 64>;

/// Flashes with each way to lead to an image, and that image. The last two are of layout 1.
fn starts() -> [(Small, Sample); 5] {
    let ([maze, portals], chips) = (Sample::golden(), [(); 5].map(|()| Small::new(640, 0)));
    let [front, back, programmed, trailer, both] = chips;
    for (chip, sample) in [(&front, &maze), (&back, &maze), (&back, &portals)] {
        update(&mut chip.store(), &sample.bytes, IfFull::Refuse).unwrap();
    }
    for chip in [&trailer, &both] {
        chip.program(0, &golden("store-v1.flash"));
    }
    for chip in [&programmed, &both] {
        chip.program(0, &maze.bytes);
    }
    [(front, &maze), (back, &portals), (programmed, &maze), (trailer, &portals), (both, &maze)]
        .map(|(chip, sample)| (chip, sample.clone()))
}

#[test]
fn the_layout_in_flash_is_the_golden_one() {
    let [(front, _), (back, _), ..] = starts();
    assert_eq!(front.cells().bytes, golden("store-v2-front.flash"));
    assert_eq!(back.cells().bytes, golden("store-v2-back.flash"));
}

#[test]
fn each_golden_flash_boots_at_any_address_and_takes_stores() {
    let [maze, portals] = Sample::golden();
    for (name, sample, side, start) in [
        ("store-v1.flash", &portals, Side::Back, 192),
        ("store-v2-front.flash", &maze, Side::Front, 32),
        ("store-v2-back.flash", &portals, Side::Back, 192),
    ] {
        // A flash that is only read may have any geometry.
        let chip = Chip::<16, 16, 16>::new(1024, 0);
        chip.program(128, &golden(name));
        let mut image = FlashImage::open(chip, 128..768).unwrap();
        let found = image.found().unwrap();
        assert_eq!((found.id, found.side, found.start), (sample.id, side, 128 + start));
        assert_eq!((found.len as usize, found.fallback), (sample.bytes.len(), None));
        assert_eq!(image.with_index(|index| index.id()), Ok(sample.id));
        assert_eq!(format!("{image:?}"), format!("FlashImage(Ok({found:?}))"));

        let chip = Small::new(768, 0);
        chip.program(128, &golden(name));
        let boot = || Store::new(chip.clone(), 128..768).unwrap();
        sample.assert_served_by(&mut boot());
        for new in [1, 2, 3].map(Sample::ring) {
            update(&mut boot(), &new.bytes, IfFull::Refuse).unwrap();
            let mut store = boot();
            new.assert_served_by(&mut store);
            // With its record, it takes two sectors.
            assert_eq!(store.space().free_bytes, 640 - 128 - 32);
        }
    }
}

/// Each file has seven copies of a region for each of five updates, as version 0.1.0 left it: after
/// the first erase, after 70 bytes, after all bytes, and after each of four calls of `commit`.
fn assert_every_released_stage_boots<const WRITE: usize>() {
    let [maze, portals] = Sample::golden();
    let (in_front, at_back) = (Some((&maze, Side::Front)), Some((&portals, Side::Back)));
    let overwritten = Some((&portals, Side::Front));
    let beside = |old, new| [old, old, old, old, new, new, new];
    let expected = [
        [None, None, None, in_front, in_front, in_front, in_front],
        beside(in_front, at_back),
        beside(at_back, in_front),
        beside(in_front, at_back),
        [at_back, None, None, overwritten, overwritten, overwritten, overwritten],
    ];
    let file = golden(&format!("store-v2-stages-{WRITE}.flash"));
    for (region, expected) in file.chunks(640).zip_eq(expected.concat()) {
        let chip = Chip::<1, WRITE, 64>::new(640, 0);
        chip.program(0, region);
        let mut store = chip.store();
        assert_eq!(served(&mut store), expected.map(|(sample, _)| sample.id));
        if let Some((sample, side)) = expected {
            sample.assert_served_by(&mut store);
            assert_eq!(store.found().map(|found| (found.side, found.fallback)), Ok((side, None)));
        }
        for new in [1, 2].map(Sample::ring) {
            update(&mut chip.store(), &new.bytes, IfFull::Refuse).unwrap();
            new.assert_served_by(&mut chip.store());
        }
    }
}

#[test]
fn flash_that_the_first_release_left_at_any_stage_boots_and_takes_stores() {
    assert_every_released_stage_boots::<4>();
    assert_every_released_stage_boots::<8>();
}

#[test]
fn no_write_crosses_a_page_at_any_unit_or_buffer() {
    fn assert_none<const WRITE: usize, const ERASE: usize, const BUFFER: usize>(
        region: Range<u32>,
    ) {
        let chip = Chip::<1, WRITE, ERASE>::new(8192, 0);
        let boot = || {
            let (write, sector) = (WRITE as u32, ERASE as u32);
            Store::<_, BUFFER>::with_geometry(chip.clone(), region.clone(), write, sector).unwrap()
        };
        for new in [400, 401].map(Sample::ring) {
            update(&mut boot(), &new.bytes, IfFull::Refuse).unwrap();
            new.assert_served_by(&mut boot());
        }
        assert_eq!(chip.cells().page_crossings, 0, "unit {WRITE}, buffer {BUFFER}");
    }
    assert_none::<1, 1024, 32>(0..8192);
    assert_none::<2, 1024, 50>(0..8192);
    assert_none::<4, 1024, 512>(0..8192);
    assert_none::<8, 1024, 32>(0..8192);
    assert_none::<16, 1024, 48>(0..8192);
    assert_none::<32, 1024, 32>(0..8192);
    assert_none::<64, 1024, 192>(0..8192);
    assert_none::<256, 1024, 512>(0..8192);
    // Here both claims lie across the end of a page.
    assert_none::<4, 4, 32>(248..7944);
}

#[test]
fn a_store_keeps_to_its_region_and_takes_only_whole_sectors() {
    let chip = Nrf51::new(8192, 7);
    for region in [1..1024, 0..1025, 1024..9216, 1024..1024] {
        assert_eq!(Store::new(chip.clone(), region).err(), Some(FlashError::Geometry));
    }
    let is_taken = |len, write, sector| {
        Store::<_, 32>::with_geometry(chip.clone(), 0..len, write, sector).is_ok()
    };
    for (write, sector) in [(0, 1024), (4, 0), (12, 1024), (64, 1024)] {
        assert!(!is_taken(8192, write, sector), "{write} {sector}");
    }
    assert!(is_taken(128, 32, 32) && !is_taken(96, 32, 32), "a record leaves no space");

    let boot = || Store::new(chip.clone(), 2048..6144).unwrap();
    for mut rng in random::seeds(0..10) {
        let sample = Sample::random(&mut rng, 4064);
        update(&mut boot(), &sample.bytes, IfFull::Overwrite).unwrap();
        sample.assert_served_by(&mut boot());
    }
    let bytes = &chip.cells().bytes;
    assert!(bytes[..2048].iter().chain(&bytes[6144..]).all(|&byte| byte == 7));
}

#[test]
fn what_does_not_fit_is_refused_before_anything_is_erased() {
    let chip = Nrf51::new(4096, 0);
    let mut store = chip.store();
    // With its record, the first fills a sector at the front. The others reach into a second.
    for (rooms, free_bytes) in [(234, 3040), (235, 2016), (236, 2016)] {
        let old = Sample::ring(rooms);
        update(&mut store, &old.bytes, IfFull::Refuse).unwrap();
        let space = store.space();
        let sizes = (space.total_bytes, space.free_bytes, space.sector_bytes);
        assert_eq!(sizes, (4064, free_bytes, 1024));

        let (changes, needed_bytes) = (chip.cells().changes(), free_bytes + 1);
        assert_eq!(
            store.begin(needed_bytes, IfFull::Refuse),
            Err(FlashError::WouldOverwrite { needed_bytes, free_bytes }),
        );
        assert_eq!(
            store.begin(4065, IfFull::Overwrite),
            Err(FlashError::TooLarge { needed_bytes: 4065, total_bytes: 4064 }),
        );
        assert_eq!(chip.cells().changes(), changes);

        // The most that fits does no harm to the old image, though it turns out to be none itself.
        for if_full in [IfFull::Refuse, IfFull::Overwrite] {
            let outcome = update(&mut store, &vec![1; free_bytes as usize], if_full);
            assert_eq!(outcome, Err(ImageError::WrongLabel.into()));
            old.assert_served_by(&mut store);
            old.assert_served_by(&mut chip.store());
        }
    }
    let largest = Sample::ring(1002);
    assert_eq!(largest.bytes.len(), 4064);
    upload(&mut store, &largest.bytes, IfFull::Overwrite).unwrap();
    assert_eq!((served(&mut store), served(&mut chip.store())), (None, None));
    while store.commit().unwrap().is_pending() {}
    largest.assert_served_by(&mut chip.store());
    assert_eq!(store.space().free_bytes, 0);
}

#[test]
fn a_damaged_or_cut_image_is_refused_and_the_old_one_stays() {
    let chip = Nrf51::new(4096, 0xff);
    for mut rng in random::seeds(0..20) {
        let [old, new] = [(); 2].map(|()| Sample::random(&mut rng, 900));
        let mut store = chip.store();
        update(&mut store, &old.bytes, IfFull::Refuse).unwrap();
        let mut damaged = new.bytes.clone();
        damaged[rng.usize(..new.bytes.len())] ^= 1 << rng.u8(..8);
        for bytes in [&damaged, &new.bytes[..rng.usize(1..new.bytes.len())], &[]] {
            let outcome = update(&mut store, bytes, IfFull::Refuse);
            assert!(matches!(outcome, Err(FlashError::Image(_))), "{outcome:?}");
            assert_eq!(store.commit().map(drop), outcome);
            old.assert_served_by(&mut store);
            old.assert_served_by(&mut chip.store());
        }
    }
}

#[test]
fn an_image_programmed_at_the_front_boots_whatever_was_stored_before() {
    let ([_, portals], chip) = (Sample::golden(), Chip::<1, 4, 4>::new(396, 0));
    assert_eq!(FlashImage::open(chip.clone(), 0..396).err(), Some(ImageError::Erased.into()));
    chip.program(0, &portals.bytes);
    portals.assert_served_by(&mut chip.store());

    let (chip, mut rng) = (Nrf51::new(4096, 0), Rng::with_seed(2));
    for stores in [1, 2, 3, 1] {
        let [programmed, stored] = [(); 2].map(|()| Sample::random(&mut rng, 900));
        chip.program(0, &programmed.bytes);
        programmed.assert_served_by(&mut chip.store());
        for _ in 0..stores {
            update(&mut chip.store(), &stored.bytes, IfFull::Refuse).unwrap();
            stored.assert_served_by(&mut chip.store());
        }
    }
}

#[test]
fn a_store_on_a_large_chip_erases_only_what_it_needs() {
    let (chip, sample) = (Chip::<1, 1, 4096>::new(1 << 20, 0), Sample::ring(2500));
    assert_eq!(sample.bytes.len().div_ceil(4096), 3);
    for _ in 0..3 {
        chip.cells().writes = 0;
        chip.cells().erases = 0;
        update(&mut chip.store(), &sample.bytes, IfFull::Refuse).unwrap();
        // A claim and two marks, and the other side's claim.
        assert_eq!(chip.cells().writes, sample.bytes.len().div_ceil(32) + 3);
        assert_eq!(chip.cells().erases, 3 + 1);
        sample.assert_served_by(&mut chip.store());
    }
}

#[test]
fn a_handle_never_answers_from_a_place_that_its_image_has_left() {
    for (chip, old) in starts() {
        let mut handle = FlashImage::open(chip.clone(), 0..640).unwrap();
        let (mut store, small) = (chip.store(), Sample::ring(1));
        upload(&mut store, &small.bytes, IfFull::Refuse).unwrap();
        assert_eq!(handle.with_index(|index| old.case.answers_of(index)), Ok(old.answers));
        while store.commit().unwrap().is_pending() {}

        // The same image again changes sides, and keeps its id. Then another comes to its place.
        let mut second = FlashImage::open(chip.clone(), 0..640).unwrap();
        for new in [small, Sample::ring(2)] {
            update(&mut store, &new.bytes, IfFull::Refuse).unwrap();
            assert_eq!(handle.with_index(|_| ()), Err(FlashError::Gone));
            assert_eq!(second.with_index(|_| ()), Err(FlashError::Gone));
            assert_eq!([handle.found(), second.found()], [Err(FlashError::Gone); 2]);
            new.assert_served_by(&mut store);
        }
    }
}

#[test]
fn a_store_whose_image_other_code_has_replaced_searches_again_before_it_erases() {
    let [replacement, next] = [1, 2].map(Sample::ring);
    for (chip, old) in starts() {
        for is_noticed_by_a_query in [false, true] {
            let chip = chip.copy();
            let mut store = chip.store();
            old.assert_served_by(&mut store);
            update(&mut chip.store(), &replacement.bytes, IfFull::Refuse).unwrap();
            if is_noticed_by_a_query {
                assert_eq!(store.with_index(|_| ()), Err(FlashError::Gone));
                assert_eq!(store.found(), Err(FlashError::Gone));
            }
            assert_eq!(upload(&mut store, &next.bytes, IfFull::Refuse), Err(FlashError::Gone));
            upload(&mut store, &next.bytes, IfFull::Refuse).unwrap();
            replacement.assert_served_by(&mut store);
            replacement.assert_served_by(&mut chip.store());
        }
    }
}
