//! The proof that the core cannot panic: the example `no_panic` links, and leaves nothing out.

use std::fs;
use std::path::Path;

use farwalk_tests::path;
use farwalk_tests::qemu::MPS2;

#[test]
#[ignore = "needs the Cortex-M targets"]
fn no_public_function_links_a_panic() {
    let proof = MPS2.build("no_panic --config profile.release.opt-level=2");
    // Had the optimiser dropped the calls, it would prove nothing.
    assert!(proof.flash_bytes() > 4 * MPS2.build("server").flash_bytes());
}

#[test]
fn the_proof_calls_every_public_function() {
    let proof = without_generics(&code_in(&path("firmware-example/examples/no_panic")));
    let calls: Vec<&str> = proof.split(|c: char| !is_in_name(c) && c != ':').collect();
    let is_called = |function: &str| {
        calls.iter().any(|&call| call == function || call.ends_with(&format!("::{function}")))
    };
    let functions = public_functions(&without_generics(&code_in(&path("core/src"))));
    for known in ["Maze::room_after", "Reader::solve", "write_answers", "Error::fmt"] {
        assert!(functions.iter().any(|function| function == known), "{known} was not found");
    }
    let missing: Vec<_> = (functions.iter()).filter(|function| !is_called(function)).collect();
    assert!(missing.is_empty(), "add to firmware-example/examples/no_panic: {missing:#?}");
}

/// Each as `Type::function`, with `fmt` for `Display`. The core is formatted, and says `pub` only
/// of what users can reach.
fn public_functions(code: &str) -> Vec<String> {
    let is_public = |name| {
        let begins = |kind| code.split(&format!("\npub {kind} {name}")).skip(1).collect::<Vec<_>>();
        [begins("struct"), begins("enum")].concat().iter().any(|rest| !rest.starts_with(is_in_name))
    };
    let (mut functions, mut owner) = (Vec::new(), "");
    for line in code.lines() {
        let words: Vec<&str> = line.split(|c| !is_in_name(c)).filter(|w| !w.is_empty()).collect();
        match words[..] {
            ["impl", .., "Display", "for", name] if is_public(name) => {
                functions.push(format!("{name}::fmt"));
            }
            ["impl", name, ..] if line.starts_with("impl") => owner = name,
            ["pub", "fn", name, ..] | ["pub", "const", "fn", name, ..] => {
                let is_free = line.starts_with("pub");
                functions.push(if is_free { name.into() } else { format!("{owner}::{name}") });
            }
            _ => {}
        }
    }
    functions
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// All the Rust in a folder, without its comments.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code_in(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// Drops what is in angle brackets, line by line, so `Reader::<Port>::new` becomes `Reader::new`.
fn without_generics(code: &str) -> String {
    let mut depth = 0_u32;
    let mut is_outside = |c| {
        let before = depth;
        match c {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            '\n' => depth = 0,
            _ => {}
        }
        c == '\n' || before + depth == 0
    };
    code.replace("::<", "<").replace("->", "").chars().filter(|&c| is_outside(c)).collect()
}
