//! The manual's examples. Those in Rust are doctests, and the protocol's are library tests.

mod arrivals;

use std::fs;

use farwalk_tests::path;
use farwalk_tests::program::Shell;

const PAGES: &[&str] = &[
    "README.md",
    "core/README.md",
    "core/ALGORITHMS.md",
    "core/ARCHITECTURE.md",
    "core/IMAGE.md",
    "core/PROTOCOL.md",
    "core/STORE.md",
    "core/c/README.md",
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

/// A shell in a folder that has the recipes' scripts.
fn with_recipes() -> Shell {
    let shell = Shell::default();
    for script in ["picture.py", "rotor.py", "twins.awk"] {
        shell.write(script, read(&format!("host/recipes/{script}")));
    }
    shell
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
fn so_do_the_recipes() {
    let shell = with_recipes();
    assert_examples_run("host/RECIPES.md", &shell);

    shell.write("shown.png", fs::read(path("host/pictures/grid.png")).unwrap());
    assert_eq!(run_python(&shell, "same_picture.py"), "True\n");
}

#[test]
#[ignore = "needs networkx"]
fn the_networkx_recipe_walks_every_class_of_graph_and_names_nodes_in_its_errors() {
    assert_eq!(
        Vec::from_iter(run_python(&with_recipes(), "step_by_step.py").lines()),
        [
            "54 walks agree",
            "node 'c' is not in the graph",
            "node 'room 1' has no exits",
            "node (0, 1) has no way back to node 'a'",
            "balancing this maze needs over 4 exits, which is all that max_slots allows",
        ],
    );
}

/// Runs one of the scripts beside this file, and gives its output.
fn run_python(shell: &Shell, script: &str) -> String {
    shell.write("check.py", read(&format!("tests/program/manual/{script}")));
    shell.run(&format!("{PYTHON}; python3 check.py")).output()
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
