//! How to make a saved run's world again.

use std::path::Path;

use affect_load::{Diagnostic, Resolver, Setting};
use affect_scenario::Changes;
use serde::{Deserialize, Serialize};

use super::sources::{self, RecordingResolver, Sources};
use crate::io::built_in::{self, Everywhere};
use crate::io::failure::Failure;
use crate::io::output;

/// How to make a run's world again.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Recipe {
    scenario: String,
    pub(crate) seed: u64,
    settings: Vec<Setting>,
    map: Option<String>,
    files: Sources,
}

impl Recipe {
    /// `resolver` is what the scenario was loaded through.
    pub(crate) fn new(
        scenario: &Path,
        seed: u64,
        settings: &[Setting],
        map: Option<&Path>,
        resolver: RecordingResolver,
    ) -> Self {
        Self {
            scenario: sources::key(scenario),
            seed,
            settings: settings.to_vec(),
            map: map.map(sources::key),
            files: resolver.into_sources(),
        }
    }

    pub(crate) fn scenario(&self) -> &Path {
        Path::new(&self.scenario)
    }

    pub(crate) fn changes(&self) -> Changes<'_> {
        Changes {
            settings: &self.settings,
            map: self.map.as_deref().map(Path::new),
            files: &self.files,
        }
    }

    /// The command that made the save may be repeated to resume it, but it cannot be changed.
    pub(crate) fn check(
        &self,
        save: &Path,
        scenario: Option<&Path>,
        seed: Option<u64>,
        given: Changes<'_>,
    ) -> Result<(), Failure> {
        let refuse = |message: String| Err(Diagnostic::new(save, None, message).into());
        if let Some(other) = scenario.filter(|&given| !self.is_same(self.scenario(), given)) {
            let [own, other] = [self.scenario(), other].map(built_in::short_name);
            return refuse(format!(
                "this is a save of `{own}`, not of `{other}`; leave the scenario out, since a save holds its own"
            ));
        }
        let is_same_map = |given| {
            self.changes()
                .map
                .is_some_and(|own| self.is_same(own, given))
        };
        let differences = [
            ("`--seed`", seed.is_some_and(|seed| seed != self.seed)),
            (
                "`--map`",
                given.map.is_some_and(|given| !is_same_map(given)),
            ),
            (
                "`--set` or `--characters`",
                given
                    .settings
                    .iter()
                    .any(|setting| !self.settings.contains(setting)),
            ),
        ];
        if let Some((flag, _)) = differences.into_iter().find(|&(_, differs)| differs) {
            return refuse(format!(
                "it was saved with another {flag}; leave that out, since a save holds its own"
            ));
        }
        for path in self.files.edited() {
            output::complain(
                "warning",
                format_args!(
                    "{path} has changed since the save, which goes on with the copy that it holds"
                ),
            );
        }
        Ok(())
    }

    /// It is the same file, though perhaps edited, or the same text, though perhaps moved.
    fn is_same(&self, own: &Path, given: &Path) -> bool {
        let whereabouts = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        whereabouts(own) == whereabouts(given)
            || Everywhere
                .read(given)
                .is_ok_and(|bytes| self.files.get(own) == Some(&bytes))
    }
}
