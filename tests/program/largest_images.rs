//! The images of every shape at the contests' sizes: their bytes, their sizes, and what a query
//! to one reads from flash.

use std::fmt::Write;
use std::fs;

use farwalk_core::{AnyImage, FlashImage, Image, Kind, text::MapParser};
use farwalk_tests::program::run;
use farwalk_tests::rom::Rom;
use farwalk_tests::{Case, compact_image_of, image_of, path};

const QUERIES: usize = 5000;
/// The typical shape, and those that take the most bytes or reads.
const IN_THE_MANUAL: [&str; 4] = ["random", "wide", "worst", "caterpillar"];

/// The mean reads and bytes of a query, whose answers must be `right`.
fn reads_of_a_query(words: &[u32], case: &Case, right: &[u32]) -> [f64; 2] {
    let mut image =
        FlashImage::open(Rom::<1>::new(bytemuck::cast_slice(words)), 0..u32::MAX).unwrap();
    (image.flash_mut().reads, image.flash_mut().bytes_read) = (0, 0);
    assert!(image.with_index(|index| case.answers_of(index)).unwrap() == right);
    let rom = image.flash_mut();
    [rom.reads, rom.bytes_read].map(|total| total as f64 / QUERIES as f64)
}

#[test]
fn plain_images_keep_their_bytes_and_the_manual_has_the_sizes_and_reads_of_both_formats() {
    let mut table = String::new();
    for line in fs::read_to_string(path("tests/golden/image-v1-checksums.txt")).unwrap().lines() {
        let [kind, shape, checksum] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let text =
            run(&format!("gen {kind} --shape {shape} --uniform --queries {QUERIES}"), "").output();
        let kind = if kind == "maze" { Kind::Maze } else { Kind::Portals };
        let (case, mut arena) = (Case::parse(kind, &text), Vec::new());
        let mut parser = MapParser::new(kind, &mut arena);
        parser.push(text.as_bytes()).unwrap();
        let (index, _) = parser.finish().unwrap();
        let (plain, compact, right) =
            (image_of(index), compact_image_of(index), case.answers_of(index));
        let stored = Image::open(bytemuck::cast_slice(&plain)).unwrap().id();
        assert_eq!(format!("{stored:08x}"), checksum, "{line}");
        assert!(
            case.answers_of(AnyImage::open(bytemuck::cast_slice(&compact)).unwrap().index())
                == right
        );

        let size = if kind == Kind::Maze { index.places() } else { index.links() };
        let [plain_bytes, compact_bytes] =
            [&plain, &compact].map(|words| 4.0 * words.len() as f64 / f64::from(size));
        assert!(
            shape == "grid" || compact_bytes <= if kind == Kind::Maze { 11.5 } else { 13.5 },
            "{line}"
        );
        let [[reads, plain_read], [compact_reads, compact_read]] =
            [&plain, &compact].map(|words| reads_of_a_query(words, &case, &right));
        assert!(reads == compact_reads && (kind == Kind::Portals || reads <= 10.0), "{line}");
        if !IN_THE_MANUAL.contains(&shape) {
            continue;
        }
        let sizes = format!("{plain_bytes:.1} | {compact_bytes:.1}");
        writeln!(
            table,
            "| {kind} {shape} | {sizes} | {reads:.1} | {plain_read:.0} | {compact_read:.0} |"
        )
        .unwrap();
    }
    let manual = fs::read_to_string(path("tests/README.md")).unwrap();
    assert!(manual.contains(&table), "tests/README.md should have:\n{table}");
}
