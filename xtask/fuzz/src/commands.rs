//! Running the command line on files that are made up.

use std::fs;

use sim_harness::run_for_fuzzer;

use crate::{bundle, seeds};

/// Runs command `lines` on a bundle, for as long as they accept it. Other files that they name are samples.
pub(crate) fn commands(bytes: &[u8], name: &str, lines: &[&'static str]) -> bool {
    bundle::unpacked(bytes, name, || {
        lines.iter().all(|line| {
            for sample in line
                .split(' ')
                .filter(|&word| word.contains('.') && word != name)
            {
                let _ = fs::copy(
                    seeds::project("sim-harness/tests/samples").join(sample),
                    sample,
                );
            }
            run_for_fuzzer(line)
        })
    })
}

/// The file or the folder of files that each of the command `lines` leaves at `path`.
pub(crate) fn written_by(lines: &[&'static str], path: &str) -> Vec<Vec<u8>> {
    let written = lines.iter().flat_map(|line| {
        assert!(run_for_fuzzer(line), "`{line}` failed");
        let files = seeds::files(path.as_ref());
        let contents: Vec<_> = files.iter().flat_map(fs::read).collect();
        bundle::clear();
        contents
    });
    written.collect()
}

/// What the command `lines` leave at `path`, with each built-in scenario as the file `f`.
pub(crate) fn played(lines: &[&'static str], path: &str) -> Vec<Vec<u8>> {
    let files = seeds::files(&seeds::project("sim-harness/scenarios"));
    let scenarios = files.iter().filter(|file| file.ends_with("scenario.toml"));
    let written = scenarios.filter_map(|file| {
        let scenario = seeds::bundled(&fs::read_to_string(file).ok()?, file);
        bundle::unpacked(scenario.as_bytes(), "f", || {
            lines
                .iter()
                .all(|line| run_for_fuzzer(line))
                .then(|| fs::read(path).ok())?
        })
    });
    written.collect()
}
