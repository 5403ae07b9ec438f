//! The command line, run as a user would run it.

mod ambush;
mod appraise;
mod battle;
mod causes;
mod crowd;
mod duel;
mod editors;
mod experiment;
mod feelings;
mod files;
mod forms;
mod games;
mod hunt;
mod levels;
mod limits;
mod minds;
mod mistakes;
mod net;
mod outputs;
mod path;
mod play;
mod routes;
mod saves;
mod snapshots;
mod stored;
mod stress;
mod sweep;
mod tactics;
mod tooling;
mod towns;
mod traces;
mod tree;
mod truth;
mod tune;
mod world;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to write files in and run commands from.
struct Folder(TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    /// Runs a command line whose arguments hold no spaces.
    fn run(&self, line: &str) -> Ran {
        self.run_with(&line.split_whitespace().collect::<Vec<_>>())
    }

    fn run_with(&self, arguments: &[&str]) -> Ran {
        let output = assert_cmd::cargo::cargo_bin_cmd!("sim-harness")
            .current_dir(self.0.path())
            .args(arguments)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran {
            code: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    fn kill_once_it_writes(&self, line: &str, name: &str) {
        let mut child = Command::new(assert_cmd::cargo::cargo_bin!("sim-harness"))
            .args(line.split(' '))
            .current_dir(self.0.path())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let patience = Instant::now() + Duration::from_secs(60);
        while !self.path(name).exists() && Instant::now() < patience {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }

    /// The JSON Lines of a command that must succeed.
    #[track_caller]
    fn json(&self, line: &str) -> Vec<Value> {
        self.run(&format!("{line} --json"))
            .ok()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    fn digest(&self, line: &str) -> String {
        self.json(line).last().unwrap()["digest"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

impl Ran {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// What a command that must refuse its input complains of.
    #[track_caller]
    fn refused(self) -> String {
        assert_eq!(self.code, 2, "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

/// The lines that have all the keys and values of `pattern`.
fn matching<'a>(lines: &'a [Value], pattern: &Value) -> Vec<&'a Value> {
    lines
        .iter()
        .filter(|line| {
            pattern
                .as_object()
                .unwrap()
                .iter()
                .all(|(key, value)| line[key] == *value)
        })
        .collect()
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
