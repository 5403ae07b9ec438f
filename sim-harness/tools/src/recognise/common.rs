//! The kinds of file that belong to no world, and how each is checked.

use affect_character::{BRAIN_FORMS, Brain, BrainScope, BrainSpec, NetworkSettings};
use affect_core::{KeyPath, Problems, Vocabulary};
use affect_load::{Content, Diagnostic, Diagnostics, Limit, lint_brain};
use affect_maps::{MapSettings, moving_ai};
use appraisal::{Profile, ProfileSpec};
use behavior_net::{Network, NetworkSpec};

use crate::io::built_in::Everywhere;
use crate::io::events::Events;
use crate::io::saves;
use crate::io::trace_reader::TraceReader;
use crate::world::checkpoint;
use crate::world::file_kind::{Candidate, FileKind, Findings, sound};
use crate::world::kind::RunOptions;
use crate::worlds;

pub(crate) const PROFILE: FileKind = FileKind::new("a profile", profile)
    .taken_by("appraise")
    .with_keys(PROFILE_KEYS)
    .with_schema("profile", "ProfileSpec");
pub(crate) const BRAINS: FileKind =
    FileKind::new("a table of brains", brain).with_schema("brains", "BrainTable");
pub(crate) const ROUTING: FileKind = FileKind::new("a routing", routing)
    .with_keys(ROUTING_KEYS)
    .with_schema("routes", "RoutingSpec");
pub(crate) const EVENTS: FileKind =
    FileKind::new("events", events).with_schema("event", "EventLine");
pub(crate) const MAP: FileKind = FileKind::new("a map", map).taken_by("path");
pub(crate) const QUERIES: FileKind = FileKind::new("queries", |file| {
    sound(moving_ai::trials(&file.source(Limit::Map)?))
});
pub(crate) const TRACE: FileKind = FileKind::new("a trace", trace).taken_by("explain");
pub(crate) const REPORT: FileKind = FileKind::new("a report", report);
pub(crate) const SAVE: FileKind = FileKind::new("a save", save).taken_by("run --resume");
pub(crate) const CHECKPOINT: FileKind = FileKind::new("a checkpoint", checkpoint);
pub(crate) const RESULTS: FileKind = FileKind::new("the results of an experiment", whole_json);
pub(crate) const SCHEMA: FileKind = FileKind::new("a JSON Schema", whole_json);

const PROFILE_KEYS: &[&str] = &[
    "preset",
    "groups",
    "personality",
    "consequences",
    "actions",
    "objects",
    "kinds",
    "relations",
    "moods",
    "mood",
    "signals",
    "appraisal",
    "goals",
    "standards",
    "preferences",
    "models",
    "rules",
    "backstory",
    "habituation",
    "bonding",
    "memory",
    "stress",
    "response",
    "coping",
];
const ROUTING_KEYS: &[&str] = &[
    "floor",
    "excess",
    "emotion_maps",
    "visited",
    "memories",
    "probability",
    "exposure",
    "sightings",
    "gait",
    "shared",
];

/// One for each kind of brain.
pub(crate) fn brains() -> impl Iterator<Item = FileKind> {
    BRAIN_FORMS.iter().map(|form| {
        let kind = match form.name {
            "tree" => FileKind::new(form.phrase, brain).taken_by("tree"),
            "network" => FileKind::new(form.phrase, network).taken_by("net"),
            _ => FileKind::new(form.phrase, brain),
        };
        kind.with_keys(form.keys).with_schema(form.name, form.spec)
    })
}

/// The kind of brain of this `name`.
pub(crate) fn brain_called(name: &str) -> FileKind {
    brains().find(|kind| kind.noun() == name).unwrap_or(BRAINS)
}

fn profile(file: Candidate<'_>) -> Findings {
    let compile = |spec: ProfileSpec| {
        Profile::compile(&spec, &Vocabulary::default()).map(|_| spec.warnings())
    };
    let (warnings, document) = file.spec(Content::Profile, compile)?;
    Ok(document.located(&warnings))
}

fn brain(file: Candidate<'_>) -> Findings {
    let (root, vocabulary) = (KeyPath::root(), Vocabulary::default());
    let compile = |spec: BrainSpec| {
        let (mut problems, mut warnings) = (Problems::new(), Problems::new());
        let scope = BrainScope {
            settings: NetworkSettings::default(),
            vocabulary: &vocabulary,
            nodes: &Default::default(),
            brains: &Default::default(),
        };
        if let Brain::Dilemma(dilemma) = spec.compile(scope, &root, &mut problems) {
            warnings = dilemma.warnings();
        }
        lint_brain(&spec, None, &vocabulary, &root, &mut warnings);
        problems.finish(warnings)
    };
    let (warnings, document) = file.spec(Content::Brain, compile)?;
    Ok(document.located(&warnings))
}

fn save(file: Candidate<'_>) -> Findings {
    let (recipe, saved) = saves::open(file.path)?;
    let (world, main) = worlds::open(recipe.scenario(), recipe.changes())?;
    let options = RunOptions {
        seed: recipe.seed,
        saved: Some(saved),
        ..RunOptions::default()
    };
    sound(world.load(main)?.start(options))
}

fn trace(file: Candidate<'_>) -> Findings {
    let mut trace = TraceReader::open(file.path)?;
    while trace.next_line()?.is_some() {}
    Ok(Diagnostics::default())
}

fn events(file: Candidate<'_>) -> Findings {
    let mut faults = Diagnostics::default();
    Events::open(file.path)?
        .filter(Result::is_err)
        .take(Diagnostics::ENOUGH)
        .for_each(|faulty| drop(faults.check(faulty)));
    sound(faults.finish(Some(())))
}

/// Its keys may all be misspelt, and then it would be taken for a table of moods.
fn network(file: Candidate<'_>) -> Findings {
    let compile = |spec: NetworkSpec| Network::compile(&spec, &Vocabulary::default());
    file.spec(Content::Settings, compile)?;
    brain(file)
}

fn routing(file: Candidate<'_>) -> Findings {
    sound(affect_load::routing(
        file.path,
        &file.bytes()?,
        &Everywhere,
        &Vocabulary::default(),
    ))
}

fn map(file: Candidate<'_>) -> Findings {
    Ok(affect_maps::map(
        file.path,
        &file.bytes()?,
        &Everywhere,
        &MapSettings::default(),
    )?
    .warnings)
}

fn report(file: Candidate<'_>) -> Findings {
    let is_whole = file.bytes()?.trim_ascii_end().ends_with(b"</html>");
    sound(
        is_whole
            .then_some(())
            .ok_or_else(|| Diagnostic::new(file.path, None, "this report is cut short")),
    )
}

fn checkpoint(file: Candidate<'_>) -> Findings {
    let advice = "this checkpoint is damaged; delete it, and `train` starts afresh";
    sound(checkpoint::body(&file.bytes()?).ok_or_else(|| Diagnostic::new(file.path, None, advice)))
}

/// We only write these, so all that can be asked is that they are whole.
fn whole_json(file: Candidate<'_>) -> Findings {
    sound(file.source(Limit::Map)?.json::<serde::de::IgnoredAny>())
}
