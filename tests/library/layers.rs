//! The core's imports run one way: down the layers, and in no circle among files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use farwalk_tests::path;

/// From the bottom up. A folder may use only those in the rows before its own.
const LAYERS: [&[&str]; 6] = [
    &["base"],
    &["maze", "portals"],
    &["map"],
    &["image", "text"],
    &["store"],
    &["contest", "wire"],
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|entry| if entry.is_dir() { sources(&entry) } else { vec![entry] }).collect()
}

/// The module that a file holds, as a path from `src`.
fn module_of(file: &Path) -> PathBuf {
    let module = file.strip_prefix(path("core/src")).unwrap().with_extension("");
    if module.ends_with("mod") { module.parent().unwrap().into() } else { module }
}

/// The paths in some code that begin with `crate::` or `super::`, with one for each item in braces.
fn paths(code: &str) -> Vec<String> {
    let starts = [" crate::", " super::"].into_iter().flat_map(|start| code.match_indices(start));
    let expand = |(at, _): (usize, &str)| {
        let rest = &code[at + 1..];
        let len = rest.find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        let (path, rest) = rest.split_at(len.unwrap());
        let items = rest.strip_prefix('{').map_or("", |items| items.split('}').next().unwrap());
        items.split(',').map(|item| format!("{path}{}", item.trim())).collect::<Vec<_>>()
    };
    starts.flat_map(expand).collect()
}

/// The modules that a file's code names or declares.
fn imports(file: &Path, modules: &[PathBuf]) -> Vec<PathBuf> {
    let (text, own) = (fs::read_to_string(file).unwrap(), module_of(file));
    let lines = text.split("#[cfg(test)]\nmod ").next().unwrap().lines();
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let resolve = |path: String| {
        let mut module = own.clone();
        for segment in path.split("::") {
            match segment {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ if modules.contains(&module.join(segment)) => module.push(segment),
                _ => break,
            }
        }
        module
    };
    let declared = modules.iter().filter(|module| module.parent() == Some(&own)).cloned();
    // `pub(in …)` says who may use an item, and is no import.
    paths(&code.replace("(in crate::", "").replace(",}", "}"))
        .into_iter()
        .map(resolve)
        .chain(declared)
        .collect()
}

fn graph() -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut files = sources(&path("core/src"));
    files.retain(|file| file.extension() == Some("rs".as_ref()) && !file.ends_with("src/lib.rs"));
    let modules: Vec<PathBuf> = files.iter().map(|file| module_of(file)).collect();
    files.iter().map(|file| (module_of(file), imports(file, &modules))).collect()
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let folder =
        |module: &Path| module.iter().next().unwrap_or_default().to_str().unwrap().to_owned();
    let row = |module: &Path| LAYERS.iter().position(|row| row.contains(&folder(module).as_str()));
    for (module, imports) in graph() {
        for import in imports.iter().filter(|import| folder(import) != folder(&module)) {
            assert!(
                row(import).is_some() && row(import) < row(&module),
                "{module:?} uses {import:?}"
            );
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut graph = graph();
    assert!(graph.values().flatten().count() > 200);
    while let Some(leaf) =
        graph.iter().find(|(_, imports)| !imports.iter().any(|import| graph.contains_key(import)))
    {
        graph.remove(&leaf.0.clone());
    }
    assert!(graph.is_empty(), "these are in a circle, or use one: {:?}", graph.keys());
}
