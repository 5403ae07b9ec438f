//! Loading a scenario, from the disk or from memory.

use std::collections::HashMap;
use std::ffi::c_char;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::{fs, ptr};

use sim_harness::load::{self, Resolver};
use sim_harness::runtime::Scenario;

use crate::pointers::{answer, array, fill_text, read, text};
use crate::status::{AffectStatus, Result, guard};

/// A scenario that has been loaded and checked. Threads may share it, and it may be freed while it is played.
#[derive(Debug)]
pub struct AffectScenario(pub(crate) Scenario);

/// A file that the game has read itself.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AffectFile {
    /// Such as "heist/guard.toml".
    pub path: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// How many bytes they are.
    pub length: usize,
}

/// Loads the scenario at `path` from the disk, with the files that it names. On a failure `*scenario` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_scenario_load(
    path: *const c_char,
    scenario: *mut *mut AffectScenario,
) -> AffectStatus {
    guard(|| unsafe {
        let scenario = answer(scenario, "scenario")?.write(ptr::null_mut());
        *scenario = load(text(path, "path")?, &|path: &Path| fs::read(path))?;
        Ok(())
    })
}

/// The same from `files` alone, for a game whose assets are packed. `path` is that of one of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_scenario_load_files(
    path: *const c_char,
    files: *const AffectFile,
    count: usize,
    scenario: *mut *mut AffectScenario,
) -> AffectStatus {
    guard(|| unsafe {
        let scenario = answer(scenario, "scenario")?.write(ptr::null_mut());
        let mut by_path = HashMap::new();
        for file in array(files, count, "files")? {
            let path = without_dots(text(file.path, "files.path")?.as_ref());
            by_path.insert(path, array(file.bytes, file.length, "files.bytes")?);
        }
        let find = |path: &Path| match by_path.get(&without_dots(path)) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => Err(io::Error::new(ErrorKind::NotFound, "not among the files")),
        };
        *scenario = load(text(path, "path")?, &find)?;
        Ok(())
    })
}

/// Its `seed`, which `sim-harness run` plays it with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_scenario_seed(
    scenario: *const AffectScenario,
    seed: *mut u64,
) -> AffectStatus {
    guard(|| unsafe {
        answer(seed, "seed")?.write(read(scenario, "scenario")?.0.seed());
        Ok(())
    })
}

/// Its likely mistakes, one to a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_scenario_warnings(
    scenario: *const AffectScenario,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> AffectStatus {
    guard(|| unsafe {
        let warnings = read(scenario, "scenario")?.0.warnings();
        fill_text(warnings.to_string(), buffer, capacity, length)
    })
}

/// Frees a scenario. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn affect_scenario_free(scenario: *mut AffectScenario) {
    if !scenario.is_null() {
        drop(unsafe { Box::from_raw(scenario) });
    }
}

fn load(path: &str, files: &dyn Resolver) -> Result<*mut AffectScenario> {
    let bytes = (files.read(path.as_ref()))
        .map_err(|error| AffectStatus::BadFile.because(format!("{path}: {error}")))?;
    let scenario = load::scenario(path.as_ref(), &bytes, files)
        .map_err(|faults| AffectStatus::BadFile.because(faults))?;
    Ok(Box::into_raw(Box::new(AffectScenario(scenario))))
}

/// So that `heist/../people/guard.toml` finds `people/guard.toml`, as on a disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
