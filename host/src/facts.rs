//! The named values that `farwalk info` prints, as lines or as JSON.

use std::fmt::Display;

use farwalk_core::Kind;

use crate::failure::Outcome;
use crate::solve::output;

/// Facts, in the order in which they were added.
#[derive(Default)]
pub struct Facts(Vec<(String, Value)>);

enum Value {
    Number(u64),
    Text(String),
}

impl Facts {
    pub fn number(&mut self, key: &str, number: impl Into<u64>) {
        self.0.push((key.to_owned(), Value::Number(number.into())));
    }

    /// `text` must be the program's own words, since JSON gets it with no escapes.
    pub fn text(&mut self, key: &str, text: impl Display) {
        self.0.push((key.to_owned(), Value::Text(text.to_string())));
    }

    /// Adds the id of a map or an image, as eight hexadecimal digits.
    pub fn id(&mut self, key: &str, id: u32) {
        self.text(key, format_args!("{id:08x}"));
    }

    /// Prints one fact a line, or one JSON object.
    pub fn print(&self, json: bool) -> Outcome {
        let entry = |(key, value): &(String, Value)| match value {
            Value::Number(number) if json => format!(r#""{key}": {number}"#),
            Value::Text(text) if json => format!(r#""{key}": "{text}""#),
            Value::Number(number) => format!("{key}: {number}"),
            Value::Text(text) => format!("{key}: {text}"),
        };
        let entries: Vec<_> = self.0.iter().map(entry).collect();
        let text = if json { format!("{{{}}}", entries.join(", ")) } else { entries.join("\n") };
        output::write((text + "\n").as_bytes())
    }
}

/// What a map of this kind calls its places.
pub fn places_noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Portals => "cities",
        Kind::Maze => "rooms",
    }
}

/// What a map of this kind calls its links.
pub fn links_noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Portals => "slots",
        Kind::Maze => "exits",
    }
}
