//! Learners as written: the presets that they may extend, and the settings that they give in vain.

use std::io;
use std::path::Path;

use affect_core::{KeyPath, Name, Problems};
use learn_werewolf::{Algorithm, LearnerSpec, Preset, Recombination};

use super::shelf::presets;
use crate::cli::output;
use crate::load::document::Node;
use crate::load::splice::{Content, Splicer};
use crate::load::{Diagnostics, Resolver};

/// Another resolver, and in every folder a file for each preset that has no namesake there.
#[derive(Clone, Copy, Debug)]
pub(in crate::cli) struct WithPresets<R>(pub(in crate::cli) R);

impl<R: Resolver> Resolver for WithPresets<R> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.0
            .read(path)
            .or_else(|error| match Preset::named(&name) {
                Some(preset) => Ok(serde_json::to_vec(&preset.spec())?),
                None if name.contains('.') => Err(error),
                None => {
                    let mut advice = Problems::new();
                    advice.unknown(&KeyPath::root(), "file or preset", &name, presets());
                    Err(io::Error::new(error.kind(), advice))
                }
            })
    }
}

/// The settings that the learner's own file gives and its algorithm never reads. What it inherits is no fault of its own.
pub(in crate::cli) fn ignored_settings(spec: &LearnerSpec, written: &Node) -> Diagnostics {
    let climbs = matches!(spec.algorithm, Algorithm::Phc | Algorithm::WolfPhc);
    let is_de = spec
        .evolution
        .is_some_and(|evolution| evolution.recombination == Recombination::De);
    let (own, bred) = (Some(written), written.get("evolution"));
    let settings = [
        (
            own,
            "policy_step",
            climbs,
            r#"`algorithm = "phc"` or `"wolf_phc"`"#,
        ),
        (
            own,
            "losing_step",
            spec.algorithm == Algorithm::WolfPhc,
            r#"`algorithm = "wolf_phc"`"#,
        ),
        (
            bred,
            "difference_weight",
            is_de,
            r#"`recombination = "de"`"#,
        ),
        (bred, "crossover", is_de, r#"`recombination = "de"`"#),
        (bred, "selection", !is_de, r#"`recombination = "umda"`"#),
    ];
    let mut warnings = Diagnostics::default();
    for (table, key, is_read, reader) in settings {
        let setting = table.and_then(|table| table.get(key));
        if let Some(setting) =
            setting.filter(|setting| !is_read && setting.origin.file == written.origin.file)
        {
            warnings.add(setting.origin.fault(format_args!(
                "`{key}` does nothing here; remove it, or say {reader}"
            )));
        }
    }
    warnings.tidied()
}

/// Lets the learners under an `experiment`'s `custom` extend files and presets.
pub(in crate::cli) fn extend_custom(experiment: Option<&mut Node>, splicer: &mut Splicer<'_>) {
    if let Some(custom) = experiment.and_then(|experiment| experiment.get_mut("custom")) {
        let names: Vec<String> = custom
            .entries()
            .iter()
            .map(|(name, _)| name.clone())
            .collect();
        names
            .iter()
            .for_each(|name| splicer.splice(custom, name, Content::Settings));
    }
}

pub(in crate::cli) fn warn_of_custom(name: &Name, spec: &LearnerSpec, experiment: &Node) {
    if let Some(written) = experiment
        .get("custom")
        .and_then(|custom| custom.get(name.as_str()))
    {
        output::warn(&ignored_settings(spec, written));
    }
}
