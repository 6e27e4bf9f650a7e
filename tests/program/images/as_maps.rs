//! Images of both formats, where a map's text would do.

use farwalk_core::Kind;
use farwalk_tests::program::Shell;
use farwalk_tests::random;

#[test]
fn an_image_gives_the_snapshots_and_pictures_of_its_text() {
    let shell = Shell::default();
    for mut rng in random::seeds(0..20) {
        let map = random::map(&mut rng, 40);
        shell.write("text", map.text());
        let (kind, start, after) = match map.kind {
            Kind::Portals => ("portals", String::new(), String::new()),
            Kind::Maze => {
                ("maze", format!("--start {}", map.start), format!("--after {}", rng.u8(..)))
            }
        };
        let output = |command: String| shell.run(&command).output();
        for format in ["", "--compact"] {
            output(format!("farwalk pack {kind} text {start} {format} -o image"));
            let picture = output(format!("farwalk draw {kind} text {start} {after}"));
            assert_eq!(output(format!("farwalk draw image image {after}")), picture);
            assert_eq!(output(format!("farwalk draw ./image {after}")), picture);
            for arguments in ["./image", "<image", &format!("{kind} image")] {
                let facts = output(format!("farwalk info {arguments}"));
                assert_eq!(facts, output("farwalk info image image".to_owned()));
            }
            assert_eq!(output(format!("cat image | farwalk draw {kind} {after}")), picture);
            for columns in ["", "--exits"].iter().filter(|_| map.kind == Kind::Maze) {
                assert_eq!(
                    output(format!("farwalk snapshot {after} {columns} <image")),
                    output(format!("farwalk snapshot maze text {start} {after} {columns}")),
                );
            }
        }
    }
}

#[test]
fn an_image_that_does_not_suit_the_command_is_refused() {
    let shell = super::with_image();
    shell.run("farwalk pack portals portals-1.in -o portals").output();
    for (arguments, message) in [
        ("snapshot portals --after 1", "portals: this is the image of a portal map, not of a maze"),
        (
            "draw image portals --after 1",
            "portals: this is the image of a portal map, not of a maze",
        ),
        ("draw portals image", "image: this is the image of a maze, not of a portal map"),
        (
            "draw image maze-1.in",
            "maze-1.in: this is not a farwalk image; if it is a text, put portals or maze before it",
        ),
        (
            "snapshot image --after 1 --start 2",
            "image: --start is only for the text of a maze; give it to `farwalk pack`",
        ),
    ] {
        assert_eq!(shell.run(&format!("farwalk {arguments}")).message(), message);
    }
}

#[test]
fn a_compact_image_is_smaller_and_has_the_same_facts_of_its_map() {
    let shell = Shell::default();
    for kind in ["portals", "maze"] {
        let facts = |format| {
            let pack =
                format!("farwalk gen {kind} --size 5000 | farwalk pack {kind} {format} -o image");
            let json = shell.run(&format!("{pack} && farwalk info image image --json")).output();
            let facts: serde_json::Value = serde_json::from_str(&json).unwrap();
            assert_eq!(facts["image_bytes"], shell.read("image").len());
            facts
        };
        let (plain, compact) = (facts(""), facts("--compact"));
        assert_eq!((&plain["format_version"], &compact["format_version"]), (&1.into(), &2.into()));
        assert!(compact["image_bytes"].as_u64() < plain["image_bytes"].as_u64());
        let differ = ["format_version", "image_bytes", "index_bytes", "id"];
        for (key, value) in plain.as_object().unwrap() {
            assert!(differ.contains(&key.as_str()) || compact[key] == *value, "{key}");
        }
    }
}

#[test]
fn a_forged_image_with_a_good_checksum_gives_nonsense_but_no_panic_or_hang() {
    let shell = Shell::default();
    for mut rng in random::seeds(0..30) {
        let map = random::map(&mut rng, 20);
        let case = random::queries(&mut rng, map, 20);
        shell.write("text", case.text());
        shell.write("bare", case.bare_queries());
        let format = rng.choice(["", "--compact"]).unwrap();
        shell.run(&format!("farwalk pack {} text {format} -o image", case.map.kind)).output();
        let mut image = shell.read("image");
        for _ in 0..rng.u8(1..9) {
            let at = rng.usize(44.min(image.len() - 1)..image.len());
            image[at] = rng.choice([0, 1, 255, rng.clone().u8(..)]).unwrap();
        }
        let checksum = crc32fast::hash(&image[16..]);
        image[12..16].copy_from_slice(&checksum.to_le_bytes());
        shell.write("image", image);
        let ran = shell.run(
            "for arguments in 'info image image' 'draw image image' 'snapshot image --after 99'{,' --exits'} \
                 'query image bare '{,--fate,--visits=1,--until=1,--trail=50}; do
                 timeout 60 farwalk $arguments >/dev/null || [ $? = 1 ] || exit 9
             done",
        );
        assert!(ran.status == Some(0) && !ran.stderr.contains("damaged"), "{ran:?}");
    }
}
