//! The `check` command.

use std::path::PathBuf;

use affect_load::Diagnostics;
use affect_trace::prose::counted;
use clap::Args;
use serde_json::json;

use crate::io::built_in::{self, locate};
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, Output};
use crate::world::file_kind::{Candidate, Findings};
use crate::worlds::grid::SCENARIO;
use crate::{recognise, worlds};

#[derive(Debug, Args)]
pub(crate) struct Check {
    /// Any of our files; a scenario's own files are checked with it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take trees for fighters in a duel with these rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl Check {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let mut ending = Exit::Success;
        for written in &self.files {
            let path = locate(written).unwrap_or_else(|_| written.clone());
            let (noun, findings) = check(Candidate {
                path: &path,
                rules: self.rules.as_deref(),
            });
            let (errors, warnings) = match findings {
                Ok(warnings) => (Diagnostics::default(), warnings),
                Err(errors) => (errors, Diagnostics::default()),
            };
            output.flush()?;
            for (severity, found) in [("error", &errors), ("warning", &warnings)] {
                for fault in found.iter().take(Diagnostics::ENOUGH) {
                    output::complain(severity, fault);
                    output.emit(|| json!({ "kind": "fault", "severity": severity, "file": fault.file().to_string_lossy(), "line": fault.line(), "message": fault.message() }))?;
                }
            }
            let [errors, warnings] = [errors, warnings].map(|found| found.iter().len());
            let verdict = match (errors, warnings) {
                (0, 0) => "ok".to_owned(),
                (0, _) => format!("ok, with {}", counted(warnings, "warning")),
                _ => counted(errors, "error"),
            };
            output.say(format_args!(
                "{}: {verdict}{}",
                written.display(),
                noun.map(|noun| format!(" ({noun})")).unwrap_or_default()
            ))?;
            output.emit(|| json!({ "kind": "verdict", "checked": written.to_string_lossy(), "as": noun, "errors": errors, "warnings": warnings }))?;
            if errors > 0 {
                ending = Exit::Faulty;
            }
        }
        Ok(ending)
    }
}

/// What the file is taken for, and what is wrong with it.
fn check(file: Candidate<'_>) -> (Option<&'static str>, Findings) {
    let kind = match recognise::kind_of(file.path) {
        Ok(kind) => kind,
        Err(faults) => return (None, Err(faults)),
    };
    let findings = || match kind == SCENARIO {
        true => worlds::open(file.path, built_in::changes(&[], None))
            .and_then(|(world, _)| (world.files()[0].check)(file)),
        false => (kind.check)(file),
    };
    match worlds::ALL.iter().find_map(|world| world.adopt(kind, file)) {
        Some(own) => (Some(own.noun()), (own.check)(file).and_then(|_| findings())),
        None => (Some(kind.noun()), findings()),
    }
}
