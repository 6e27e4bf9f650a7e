//! Tells what a refused text is instead, from its first bytes.

use super::source::IMAGE_LABEL;

const MAZE_HEADER: &str = "A maze begins with its numbers of rooms and queries, and then lists \
                           each room's exits, so convert graph files first";

/// What to say in place of the parser's complaint about the first word.
pub fn describe(head: &[u8]) -> Option<String> {
    if head.starts_with(IMAGE_LABEL) {
        return Some("this is an image, not text; `farwalk query IMAGE` answers from one".into());
    }
    let text = String::from_utf8_lossy(head);
    let first_word = lines(&text).next()?.split([' ', '\t', '{', '>']).next()?;
    let format = match first_word.to_ascii_lowercase().as_str() {
        "graph" if text.contains('{') => "DOT",
        "graph" if text.contains('[') => "GML",
        "digraph" | "strict" if text.contains('{') => "DOT",
        "<?xml" | "<graphml" => "GraphML or other XML",
        _ => return None,
    };
    Some(format!("this looks like a {format} file. {MAZE_HEADER}"))
}

/// What to add to the complaint about a maze whose lines all hold two ends and the same extras.
pub fn describe_edge_list(head: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(head);
    let (whole_lines, _) = text.rsplit_once(['\n', '\r'])?;
    // networkx writes an edge's attributes in braces.
    let widths: Vec<usize> = lines(whole_lines)
        .filter_map(|line| line.split(['{', '#']).next())
        .map(|line| line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).count())
        .collect();
    let is_edge_list = [2, 3].iter().any(|edge| widths.iter().all(|width| width == edge));
    (widths.len() >= 2 && is_edge_list)
        .then(|| format!("this looks like an edge list. {MAZE_HEADER}"))
}

/// The lines that are neither empty nor comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| ["#", "%", "//", "/*"].iter().any(|mark| line.starts_with(mark));
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
    lines.filter(move |line| !line.is_empty() && !is_comment(line))
}
