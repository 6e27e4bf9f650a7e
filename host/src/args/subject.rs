//! The arguments `[KIND] [FILE]` of the commands that take a map's text or an image.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use farwalk_core::Kind;

use super::map::Map;

#[derive(Args)]
pub struct Subject {
    /// portals or maze, for a text. An image needs none
    #[arg(value_name = "KIND", value_hint = ValueHint::FilePath)]
    word: Option<PathBuf>,
    /// The kind of map, if the command or its first argument gives one.
    #[arg(skip)]
    pub kind: Option<Kind>,
    #[command(flatten)]
    pub map: Map,
}

impl Subject {
    /// Decides whether the first argument is KIND or FILE, since either may come alone.
    /// `default_kind` is the kind of map that the command assumes if no KIND is given.
    pub(super) fn resolve(&mut self, default_kind: Option<Kind>) -> Result<(), &'static str> {
        self.kind = default_kind;
        let Some(word) = self.word.take() else { return Ok(()) };
        let is_alone = self.map.text.file.is_none();
        // A command that needs no KIND prefers a file that happens to be called `maze`.
        let is_file = is_alone && default_kind.is_some() && word.exists();
        match word.to_str() {
            Some("portals") if !is_file => self.kind = Some(Kind::Portals),
            Some("maze") if !is_file => self.kind = Some(Kind::Maze),
            Some("image") if !is_file => self.kind = None,
            _ if is_alone => self.map.text.file = Some(word),
            _ => return Err("KIND is portals, maze or image"),
        }
        Ok(())
    }
}
