//! Reads a scenario through Godot, which also finds the files that an exported game has packed.

use std::io;
use std::path::Path;

use godot::classes::FileAccess;
use godot::prelude::*;
use sim_harness::{load, runtime::Scenario};

use crate::Fallible;

pub(crate) fn scenario(file: &str) -> Fallible<Scenario> {
    // A `Path` would fold the two slashes of `res://`, so the loader sees only what follows them.
    let (root, path) = file.split_at(file.find("://").map_or(0, |at| at + 3));
    let read = |path: &Path| bytes(&format!("{root}{}", path.display()));
    let text =
        bytes(file).map_err(|error| format!("cannot read the scenario `{file}`: {error}"))?;
    let scenario = load::scenario(Path::new(path), &text, &read)?;
    for warning in scenario.warnings().iter() {
        godot_warn!("{warning}");
    }
    Ok(scenario)
}

fn bytes(file: &str) -> io::Result<Vec<u8>> {
    if !FileAccess::file_exists(file) {
        let hint =
            "there is no such file; an exported game has only those that its export filter names";
        return Err(io::Error::new(io::ErrorKind::NotFound, hint));
    }
    let bytes = FileAccess::get_file_as_bytes(file);
    match FileAccess::get_open_error() {
        godot::global::Error::OK => Ok(bytes.to_vec()),
        error => Err(io::Error::other(format!("{error:?}"))),
    }
}
