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
fn assert_examples_run(page: &str) -> Shell {
    let (shell, text) = (Shell::default(), read(page));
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
    shell
}

#[test]
fn the_examples_print_what_the_manual_says() {
    for page in ["README.md", "core/ALGORITHMS.md", "core/IMAGE.md", "host/README.md"] {
        assert_examples_run(page);
    }
}

#[test]
#[ignore = "needs networkx, which it installs"]
fn so_do_the_recipes_and_the_one_for_networkx_walks_every_class_of_graph() {
    let need = path("firmware-example/need");
    let install =
        format!("{PYTHON}; python3 -c 'import networkx' || {need:?} networkx python3-networkx");
    let installed = Shell::default().run(&install);
    assert_eq!(installed.status, Some(0), "{}", installed.stderr);

    let shell = assert_examples_run("host/RECIPES.md");
    shell.write("check.py", STEP_BY_STEP);
    assert_eq!(shell.run(&format!("{PYTHON}; python3 check.py")).output(), "True\n".repeat(10));
}

const STEP_BY_STEP: &str = "
import networkx as nx, rotor
walk = [*'abacbbdab', ('e', 1), 'a']
classes = nx.Graph, nx.MultiGraph, nx.MultiDiGraph
graphs = [nx.path_graph(walk, kind) for kind in classes]
for graph in *graphs, nx.florentine_families_graph().to_directed(), nx.grid_2d_graph(4, 5):
    for leaves_first in False, True:
        places, turns = [list(graph)[2]], dict.fromkeys(graph, 0 if leaves_first else 1)
        for _ in range(299):
            exits = [to for _, to in graph.edges(places[-1])]
            turns[places[-1]] += 1
            places.append(exits[(turns[places[-1]] - 1) % len(exits)])
        print(rotor.ask(graph, places[0], list(range(300)), leaves_first) == places)
";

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
