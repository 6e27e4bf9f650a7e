//! `farwalk pack`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use farwalk_core::{Image, Kind};

use crate::args::Map;
use crate::failure::{Name, Outcome};
use crate::input::{self, Input};
use crate::memory::Pages;
use crate::output;

pub fn run(kind: Kind, map: &Map, path: &Path) -> Outcome {
    let mut arena = Pages::default();
    let (_, index) = Input::with_map(kind, map, &mut arena)?;
    let (header, body) = Image::pack(index);
    let write =
        |to: &mut dyn Write| to.write_all(header.as_ref()).and_then(|()| to.write_all(body));
    if input::file_path(Some(path)).is_none() {
        return output::print(|output| write(output));
    }

    // Through a link, replace the file and keep the link.
    let (name, target) = (Name::new(path), path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let source =
        input::file_path(map.text.file.as_deref()).and_then(|text| text.canonicalize().ok());
    if source.as_ref() == Some(&target) {
        return Err(name.failure("this is the map's own text; name another file for the image"));
    }
    replace(&target, write).map_err(|error| name.failure(format_args!("cannot write it: {error}")))
}

/// Writes beside `path` and then renames, so that nobody ever sees half an image.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must stay what it is.
        return write(&mut File::options().write(true).open(path)?);
    }
    // Created like any file, where a temporary one would be private to its owner.
    let folder = path.parent().unwrap_or(path);
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    write(new.as_file_mut())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}
