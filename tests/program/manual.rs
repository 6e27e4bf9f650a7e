//! The manual's examples. Those in Rust are doctests, and the protocol's are library tests.

use std::fs;

use farwalk_tests::path;
use farwalk_tests::program::Shell;

const PAGES: &[&str] = &[
    "README.md",
    "core/README.md",
    "core/ALGORITHMS.md",
    "core/IMAGE.md",
    "core/PROTOCOL.md",
    "core/STORE.md",
    "core/c/README.md",
    "core/STORE.md",
    "host/README.md",
    "host/RECIPES.md",
    "firmware-example/README.md",
    "tests/README.md",
];

/// The system's Python is the one that sees the system's packages.
const PYTHON: &str = r#"python3() { /usr/bin/python3 "$@"; }"#;

fn read(page: &str) -> String {
    fs::read_to_string(path(page)).unwrap()
}

/// Runs a page's `console` blocks, in one folder. `$` begins a command, `>` goes on with it, and
/// the other lines are what it prints.
fn assert_examples_run(page: &str, shell: &Shell) {
    let text = read(page);
    let blocks: Vec<&str> = text.split("```console\n").skip(1).collect();
    assert!(!blocks.is_empty(), "{page}");
    for block in blocks {
        let (mut script, mut printed) = (format!("exec 2>&1\n{PYTHON}\n"), String::new());
        for line in block.split("```").next().unwrap().split_inclusive('\n') {
            match line
                .strip_prefix("$ ")
                .or(line.strip_prefix("> "))
                .or((line == ">\n").then_some("\n"))
            {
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
        assert_examples_run(page, &Shell::default());
    }
}

#[test]
#[ignore = "needs matplotlib and networkx"]
fn so_do_the_recipes_and_the_one_for_networkx_walks_every_class_of_graph() {
    let shell = Shell::default();
    for script in ["picture.py", "rotor.py"] {
        shell.write(script, read(&format!("host/recipes/{script}")));
    }
    assert_examples_run("host/RECIPES.md", &shell);

    shell.write("shown.png", fs::read(path("host/pictures/grid.png")).unwrap());
    let check = |script| {
        shell.write("check.py", read(&format!("tests/program/manual/{script}")));
        shell.run(&format!("{PYTHON}; python3 check.py")).output()
    };
    assert_eq!(check("same_picture.py"), "True\n");
    assert_eq!(check("step_by_step.py"), "True\n".repeat(10));
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    for &page in PAGES {
        for link in read(page).split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            assert!(path(page).with_file_name(file).exists(), "{page}: {file}");
        }
        assert!(page == "README.md" || read("README.md").contains(&format!("]({page})")));
    }
}
