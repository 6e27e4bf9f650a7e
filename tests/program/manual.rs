//! The manual's examples. Those in Rust are doctests, and the protocol's are library tests.

use std::fs;

use farwalk_tests::path;
use farwalk_tests::program::Shell;

const PAGES: [&str; 8] = [
    "README.md",
    "core/README.md",
    "core/ALGORITHMS.md",
    "core/IMAGE.md",
    "core/PROTOCOL.md",
    "host/README.md",
    "firmware-example/README.md",
    "tests/README.md",
];

fn read(page: &str) -> String {
    fs::read_to_string(path(page)).unwrap()
}

/// Runs a page's `console` blocks, in one folder. `$` begins a command, `>` goes on with it, and
/// the other lines are what it prints.
fn assert_examples_run(page: &str) {
    let (shell, text) = (Shell::default(), read(page));
    let blocks: Vec<&str> = text.split("```console\n").skip(1).collect();
    assert!(!blocks.is_empty(), "{page}");
    for block in blocks {
        let (mut script, mut printed) = ("exec 2>&1\n".to_owned(), String::new());
        for line in block.split("```").next().unwrap().split_inclusive('\n') {
            match line.strip_prefix("$ ").or(line.strip_prefix("> ")) {
                Some(command) => script += command,
                None => printed += line,
            }
        }
        assert_eq!(shell.run(&script).stdout, printed, "{page}:\n{script}");
    }
}

#[test]
fn the_examples_print_what_the_manual_says() {
    for page in ["README.md", "core/ALGORITHMS.md", "core/IMAGE.md", "host/README.md"] {
        assert_examples_run(page);
    }
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    for page in PAGES {
        for link in read(page).split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            assert!(path(page).with_file_name(file).exists(), "{page}: {file}");
        }
        assert!(page == "README.md" || read("README.md").contains(&format!("]({page})")));
    }
}
