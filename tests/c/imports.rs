//! The library's files import each other in no circle.

use std::collections::BTreeMap;
use std::fs;

use farwalk_tests::path;

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut graph = BTreeMap::new();
    for entry in fs::read_dir(path("core/c/src")).unwrap() {
        let file = entry.unwrap().path();
        let code = fs::read_to_string(&file).unwrap();
        let module_at = |rest: &str| rest.split([':', ';']).next().unwrap().to_owned();
        let imports: Vec<String> = code.split("use crate::").skip(1).map(module_at).collect();
        graph.insert(file.file_stem().unwrap().to_str().unwrap().to_owned(), imports);
    }
    assert!(graph.values().flatten().count() > 50);
    assert!(graph.values().flatten().all(|import| graph.contains_key(import)));

    // Each round drops the files that import none of those which are left.
    while !graph.is_empty() {
        let left = graph.clone();
        graph.retain(|_, imports| imports.iter().any(|import| left.contains_key(import)));
        assert!(graph.len() < left.len(), "these are in a circle, or use one: {:?}", graph.keys());
    }
}
