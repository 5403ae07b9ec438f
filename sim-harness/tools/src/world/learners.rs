//! Loading learners: the presets that they may name or extend, and the settings that they give in vain.

use std::io;
use std::path::Path;

use affect_core::{Name, Problems};
use affect_games::stream;
use affect_load::{Content, Diagnostics, Node, Resolver};
use learn_werewolf::{Algorithm, LearnerSpec, Preset, Recombination, Space, Trainer};

use super::mention::{Loaded, Mention};
use super::training::TrainOptions;
use crate::io::built_in::Everywhere;
use crate::io::failure::Failure;
use crate::io::files;
use crate::io::output::{self, Output};

/// Another resolver, and in every folder a file for each preset that has no namesake there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WithPresets<R>(pub(crate) R);

impl<R: Resolver> Resolver for WithPresets<R> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.0
            .read(path)
            .or_else(|error| match Preset::named(&name) {
                Some(preset) => Ok(serde_json::to_vec(&preset.spec())?),
                None if name.contains('.') => Err(error),
                None => {
                    let advice = Problems::of_unknown("file or preset", &name, presets());
                    Err(io::Error::new(error.kind(), advice))
                }
            })
    }
}

/// The settings that the learner's own file gives and its algorithm never reads. What it inherits is no fault of its own.
pub(crate) fn ignored_settings(spec: &LearnerSpec, written: &Node) -> Diagnostics {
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

pub(crate) fn warn_of_custom(name: &Name, spec: &LearnerSpec, experiment: &Node) {
    if let Some(written) = experiment
        .get("custom")
        .and_then(|custom| custom.get(name.as_str()))
    {
        output::warn(&ignored_settings(spec, written));
    }
}

pub(crate) fn presets() -> impl Iterator<Item = &'static str> + Clone {
    Preset::ALL.iter().map(|preset| preset.name())
}

/// A preset or a file of settings, which can train for so few `episodes`. Other `known` names serve as advice.
pub(crate) fn learner<'k>(
    mention: Mention<'_>,
    known: impl Iterator<Item = &'k str>,
    space: &Space,
    episodes: u64,
) -> Result<Loaded<LearnerSpec>, Failure> {
    if let Some(preset) = Preset::named(mention.written) {
        let spec = trainable(preset.spec(), space, episodes)
            .map_err(|problems| mention.fault(format_args!("`{}`: {problems}", preset.name())))?;
        return Ok(named_learner(preset.name().into(), spec));
    }
    let (path, bytes) = mention.file("learner", known.chain(presets().map(|name| name as &str)))?;
    let (learner, warnings) = learner_in(&path, &bytes, space, episodes)?;
    output::warn(&warnings);
    Ok(learner)
}

/// The learner that `--learner` names for a battle or a scenario, or else its `own`. A preset's learning rate anneals.
pub(crate) fn for_scenario(
    options: &TrainOptions,
    own: &LearnerSpec,
    space: &Space,
    episodes: u64,
    output: &mut Output,
) -> Result<Loaded<LearnerSpec>, Failure> {
    let Some(written) = &options.learner else {
        return Ok(named_learner("own".into(), own.clone()));
    };
    let mut learner = learner(Mention::argument(written), [].into_iter(), space, episodes)?;
    let adapted = Preset::named(written).map(Preset::annealed_spec);
    if let Some(adapted) = adapted.filter(|adapted| *adapted != learner.value) {
        output.say(format_args!(
            "The learning rate of `{0}` anneals here; a file with `extends = \"{0}\"` keeps the thesis's constant one.",
            learner.name
        ))?;
        // Its `content` stays, so that checkpoints of release 1 still open.
        learner.value = adapted;
    }
    Ok(learner)
}

/// The learner in a file, and its warnings.
pub(crate) fn learner_in(
    path: &Path,
    bytes: &[u8],
    space: &Space,
    episodes: u64,
) -> Result<(Loaded<LearnerSpec>, Diagnostics), Diagnostics> {
    let compile = |spec| trainable(spec, space, episodes);
    let (spec, document) = affect_load::spec(
        path,
        bytes,
        &WithPresets(Everywhere),
        Content::Settings,
        compile,
    )?;
    let warnings = ignored_settings(&spec, &document);
    Ok((named_learner(files::stem(path), spec), warnings))
}

pub(crate) fn named_learner(name: Name, spec: LearnerSpec) -> Loaded<LearnerSpec> {
    Loaded {
        name,
        content: format!("{spec:?}"),
        value: spec,
    }
}

pub(crate) fn trainable(
    spec: LearnerSpec,
    space: &Space,
    episodes: u64,
) -> Result<LearnerSpec, Problems> {
    let trial = Trainer::new(&spec, space, episodes, &mut stream(0, "check"));
    trial.map(|_| spec).map_err(Problems::from)
}
