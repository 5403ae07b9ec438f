//! The `check` command.

use std::path::{Path, PathBuf};

use affect_core::{KeyPath, Problems, Vocabulary};
use appraisal::{Profile, ProfileSpec};
use behavior_tree::{Tree, TreeSpec};
use clap::Args;
use serde_json::json;

use super::built_in::Everywhere;
use super::duel::shelf;
use super::events::Events;
use super::failure::{Ending, Failure};
use super::output::{self, Output};
use super::saves;
use super::scenario::{self, Changes, Scenario};
use super::shows::{Script, Staging};
use super::sort::{Sort, is_whole_checkpoint, read, sort_of};
use super::tracing::Stored;
use crate::load::map::moving_ai;
use crate::load::source::{Limit, Source, tidy};
use crate::load::splice::Content;
use crate::load::{self, BrainSpec, Diagnostic, Diagnostics, MapSettings};
use crate::report::counted;
use crate::worlds::duel::{FightingTree, Side};
use crate::{Brain, NetworkSettings};

#[derive(Debug, Args)]
pub(super) struct Check {
    /// Any of our files; a scenario's own files are checked with it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take trees for fighters in a duel with these rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl Check {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let mut ending = Ending::Success;
        for written in &self.files {
            let path = scenario::locate(written).unwrap_or_else(|_| written.clone());
            let sort = sort_of(&path).map(|sort| match sort {
                Sort::Tree if self.rules.is_some() || is_fighter(&path) => Sort::Fighter,
                _ => sort,
            });
            let noun = sort.as_ref().ok().map(|&sort| sort.noun());
            let (errors, warnings) = match sort.and_then(|sort| self.check(&path, sort)) {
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
                ending = Ending::Faulty;
            }
        }
        Ok(ending)
    }

    /// The warnings, or else the errors.
    fn check(&self, path: &Path, sort: Sort) -> Result<Diagnostics, Diagnostics> {
        let (bytes, vocabulary) = (|| read(path), Vocabulary::default());
        let sound = match sort {
            Sort::Scenario => return scenario(path),
            Sort::Profile => return profile(path, &bytes()?),
            Sort::Tree | Sort::Dilemma | Sort::Brains => return brain(path, &bytes()?),
            Sort::Fighter => return self.fighter(path, &bytes()?),
            Sort::Network => {
                return super::net::load(path, &bytes()?).and_then(|_| brain(path, &read(path)?));
            }
            Sort::Map => {
                return load::map(path, &bytes()?, &Everywhere, &MapSettings::default())
                    .map(|level| level.warnings);
            }
            Sort::Duel(sort) => return sort.check(path, &bytes()?),
            Sort::Battle(sort) => return sort.check(path),
            Sort::Routing => load::routing(path, &bytes()?, &Everywhere, &vocabulary).map(drop),
            Sort::Queries => {
                moving_ai::trials(&Source::decode(path, &bytes()?, Limit::Map)?).map(drop)
            }
            Sort::Events => events(path),
            Sort::Save => save(path),
            Sort::Trace => trace(path).map_err(Into::into),
            Sort::Checkpoint if is_whole_checkpoint(&bytes()?) => Ok(()),
            Sort::Checkpoint => Err(Diagnostic::new(
                path,
                None,
                "this checkpoint is damaged; delete it, and `train` starts afresh",
            )
            .into()),
            Sort::Report if bytes()?.trim_ascii_end().ends_with(b"</html>") => Ok(()),
            Sort::Report => Err(Diagnostic::new(path, None, "this report is cut short").into()),
            // We only write these, so all that can be asked is that they are whole.
            Sort::Results | Sort::Schema => shelf::from_json::<serde::de::IgnoredAny>(
                &Source::decode(path, &bytes()?, Limit::Map)?,
            )
            .map(drop)
            .map_err(Into::into),
        };
        sound.map(|()| Diagnostics::default())
    }

    fn fighter(&self, path: &Path, bytes: &[u8]) -> Result<Diagnostics, Diagnostics> {
        let rules = shelf::rules(self.rules.as_deref())?.value;
        // It may be meant for either corner.
        let compile = |spec: TreeSpec| {
            let bound = |side| FightingTree::compile(&spec, rules.combatant(side));
            bound(Side::Opponent).or_else(|_| bound(Side::Challenger))
        };
        load::spec(path, bytes, &Everywhere, Content::Tree, compile)?;
        brain(path, bytes)
    }
}

/// Whether most leaves of a tree are the moves and conditions of the built-in duel, and one is an attack or a defence.
fn is_fighter(path: &Path) -> bool {
    let (Ok(bytes), Ok(rules)) = (read(path), shelf::rules(None)) else {
        return false;
    };
    let combatant = rules.value.combatant(Side::Opponent);
    let compile = |spec: TreeSpec| {
        let tree = Tree::compile(&spec, &Vocabulary::default())?;
        let misfits = FightingTree::compile(&spec, combatant)
            .map_or_else(|faults| faults.iter().len(), |_| 0);
        let mut blows = combatant.move_names().filter(|&name| name != "rest");
        let fights = blows.any(|name| tree.leaves().iter().any(|leaf| leaf.name() == name));
        Ok(fights && 2 * misfits <= tree.leaves().len())
    };
    load::spec(path, &bytes, &Everywhere, Content::Tree, compile)
        .is_ok_and(|(is_fighter, _)| is_fighter)
}

fn scenario(path: &Path) -> Result<Diagnostics, Diagnostics> {
    let Scenario {
        mut warnings,
        unused,
        ..
    } = Scenario::load(path, Changes::default())?;
    // Files from elsewhere, and the thesis's profiles, are meant to hold more than one scenario uses.
    let folder = tidy(path.parent().unwrap_or(path));
    let is_own = |file: &Path| {
        tidy(file)
            .strip_prefix(&folder)
            .is_ok_and(|within| !within.starts_with("..") && !within.has_root())
            && file
                .extension()
                .is_none_or(|extension| !extension.eq_ignore_ascii_case("xml"))
    };
    unused
        .iter()
        .filter(|found| is_own(found.file()))
        .for_each(|found| warnings.add(found.clone()));
    Ok(warnings.tidied())
}

fn profile(path: &Path, bytes: &[u8]) -> Result<Diagnostics, Diagnostics> {
    let compile = |spec: ProfileSpec| {
        Profile::compile(&spec, &Vocabulary::default()).map(|_| spec.warnings())
    };
    let (warnings, document) = load::spec(path, bytes, &Everywhere, Content::Profile, compile)?;
    Ok(document.located(&warnings))
}

fn brain(path: &Path, bytes: &[u8]) -> Result<Diagnostics, Diagnostics> {
    let (root, vocabulary) = (KeyPath::root(), Vocabulary::default());
    let compile = |spec: BrainSpec| {
        let (mut problems, mut warnings) = (Problems::new(), Problems::new());
        if let Brain::Dilemma(dilemma) = spec.compile(
            NetworkSettings::default(),
            &vocabulary,
            &root,
            &mut problems,
        ) {
            warnings = dilemma.warnings();
        }
        spec.lint(&vocabulary, &root, &mut warnings);
        problems.finish(warnings)
    };
    let (warnings, document) = load::spec(path, bytes, &Everywhere, Content::Brain, compile)?;
    Ok(document.located(&warnings))
}

fn save(path: &Path) -> Result<(), Diagnostics> {
    let (recipe, saved) = saves::open(path)?;
    let script = Script::load(recipe.scenario(), recipe.changes())?;
    script.stage(Staging {
        seed: recipe.seed,
        saved: Some(saved),
        ticks: None,
        length: None,
    })?;
    Ok(())
}

fn trace(path: &Path) -> Result<(), Diagnostic> {
    let mut trace = Stored::open(path)?;
    while trace.next_line()?.is_some() {}
    Ok(())
}

fn events(path: &Path) -> Result<(), Diagnostics> {
    let mut faults = Diagnostics::default();
    Events::open(path)?
        .filter(Result::is_err)
        .take(Diagnostics::ENOUGH)
        .for_each(|faulty| drop(faults.check(faulty)));
    faults.finish(Some(()))
}
