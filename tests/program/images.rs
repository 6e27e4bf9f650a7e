//! `farwalk pack`, `farwalk query` and `farwalk info image`.

mod as_maps;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use farwalk_core::Kind;
use farwalk_tests::program::{Shell, farwalk};
use farwalk_tests::{image_of, path, random};

pub fn with_image() -> Shell {
    let shell = Shell::default();
    shell.run("farwalk pack maze maze-1.in -o image").output();
    shell
}

#[test]
fn a_packed_image_is_that_of_the_core_and_gives_the_simulated_answers() {
    let shell = Shell::default();
    for mut rng in random::seeds(0..40) {
        let map = random::map(&mut rng, 300);
        let case = random::queries(&mut rng, map, 100);
        shell.write("text", case.text());
        shell.write("queries", case.bare_queries());
        let options = match case.map.kind {
            Kind::Portals => "portals".to_owned(),
            Kind::Maze => format!("maze --start {}", case.map.start),
        };
        shell.run(&format!("farwalk pack {options} text -o image")).output();
        assert_eq!(
            shell.read("image"),
            bytemuck::cast_slice::<_, u8>(&image_of(case.map.index().index()))
        );
        for query in ["image queries", "image <queries", "- queries <image", "<(cat image) queries"]
        {
            assert_eq!(shell.run(&format!("farwalk query {query}")).output(), case.output());
        }
    }
}

#[test]
fn query_answers_each_line_as_it_comes() {
    let mut query = farwalk("query");
    query.arg(path("tests/golden/maze-v1.image")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = query.spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, answer) in [("4\n", "4"), ("6\r\n", "3"), ("\n# none\n1\n", "2")] {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_number_with_separators_never_becomes_three_answers() {
    let ran = with_image().run("printf '4\\n1,000,000\\n' | farwalk query image");
    assert!(ran.message().starts_with("<stdin>:2: this line has 3 numbers, but needs 1"));
    assert_eq!(ran.stdout, "4\n");
}

#[test]
fn a_faulty_image_is_named_for_what_it_is() {
    let shell = with_image();
    let image = shell.read("image");
    let flipped = [&image[..50], &[!image[50]], &image[51..]].concat();
    for (bytes, message) in [
        (&flipped[..], "the image is damaged: "),
        (&image[..60], "the image is cut short: "),
        (b"", "the image is cut short: "),
        (b"5 6\n", "this is not a farwalk image"),
    ] {
        shell.write("faulty", bytes);
        for command in ["echo 1 | farwalk query faulty", "farwalk info image faulty"] {
            let ran = shell.run(command);
            assert!(ran.message().starts_with(&format!("faulty: {message}")), "{ran:?}");
            assert_eq!(ran.stdout, "");
        }
    }
}

#[test]
fn info_on_an_image_adds_to_the_facts_of_its_map() {
    let shell = with_image();
    let (of_map, image) = (shell.run("farwalk info maze maze-1.in").output(), shell.read("image"));
    let (len, checksum) = (image.len(), crc32fast::hash(&image[16..]));
    assert_eq!(
        shell.run("farwalk info image image").output(),
        format!("{of_map}start: 1\nimage_bytes: {len}\nformat_version: 1\nid: {checksum:08x}\n"),
    );
}

#[test]
fn query_outlives_its_image_being_cut_or_replaced() {
    let ran = with_image().run(
        "coproc farwalk query image
         for change in : 'truncate -s 9 image' 'cp maze-1.out image' 'rm image'; do
             echo 6 >&${COPROC[1]}; head -n 1 <&${COPROC[0]}; $change
         done",
    );
    assert_eq!(ran.output(), "3\n".repeat(4));
}
