//! How the world bears on each kind of character's stress, compiled.

use std::time::Duration;

use affect_character::Archetype;
use affect_core::{KeyPath, Problems, Tag, seconds};
use affect_runtime::ById;

use super::condition::Condition;
use super::ids::ConditionId;
use super::outcome::Outcome;
use super::privacy::Asker;
use super::scope::{Scope, declared};
use super::spec::{CharacterSpec, ConditionRef};

/// How the world bears on one kind of character's stress.
#[derive(Clone, Debug, Default)]
pub(crate) struct StressSettings {
    /// The time before an action starts, at best.
    pub(crate) reaction: Duration,
    pub(crate) cornered: Option<Condition>,
    pub(crate) rests: Option<Condition>,
    pub(crate) loads: Vec<(Tag, f32, Condition)>,
    /// How long the task takes, and when it is due.
    pub(crate) deadlines: Vec<([Duration; 2], Condition)>,
    pub(crate) instincts: Vec<(Tag, Outcome)>,
}

impl StressSettings {
    pub(crate) fn has_instincts(&self) -> bool {
        !self.instincts.is_empty()
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let timed = self
            .loads
            .iter()
            .map(|(.., during)| during)
            .chain(self.deadlines.iter().map(|(_, during)| during));
        self.cornered.iter().chain(&self.rests).chain(timed)
    }

    /// Also checks the parties that the `archetype`'s dilemmas name.
    pub(crate) fn compile(
        spec: &CharacterSpec,
        archetype: Option<&Archetype>,
        scope: &Scope,
        named: &ById<ConditionId, Condition>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let condition = |spec: Option<&ConditionRef>, path: KeyPath, problems: &mut Problems| {
            let condition = Condition::optional(spec, scope, &path, problems);
            condition.vet(Asker::Own, named, &path, problems);
            condition
        };
        let stress = spec.profile.stress.as_ref();
        let used = [
            ("cornered", spec.cornered.is_some()),
            ("rests", spec.rests.is_some()),
            ("loads", !spec.loads.as_slice().is_empty()),
            ("deadline", !spec.deadline.as_slice().is_empty()),
            ("instincts", !spec.instincts.is_empty()),
        ];
        for (key, _) in used
            .into_iter()
            .filter(|&(_, is_used)| is_used && stress.is_none())
        {
            problems.add(
                &path.key(key),
                format_args!("`{key}` needs a `stress` table in the profile"),
            );
        }
        let mut settings = Self {
            reaction: problems
                .check(&path.key("reaction"), seconds(spec.reaction))
                .unwrap_or_default(),
            cornered: spec
                .cornered
                .as_ref()
                .map(|spec| condition(Some(spec), path.key("cornered"), problems)),
            rests: spec
                .rests
                .as_ref()
                .map(|spec| condition(Some(spec), path.key("rests"), problems)),
            ..Self::default()
        };
        for (load, path) in spec.loads.located(&path.key("loads")) {
            let known = stress.map(|stress| stress.reservoirs.names());
            settings.loads.push((
                declared(
                    &load.reservoir,
                    "reservoir",
                    known,
                    &path.key("reservoir"),
                    problems,
                ),
                problems.within(&path.key("load"), load.load.unwrap_or(1.0), 0.0..=1e9),
                condition(load.during.as_ref(), path.key("while"), problems),
            ));
        }
        for (deadline, path) in spec.deadline.located(&path.key("deadline")) {
            let times = [("takes", deadline.takes), ("at", deadline.at)].map(|(key, time)| {
                problems
                    .check(&path.key(key), seconds(time))
                    .unwrap_or_default()
            });
            settings.deadlines.push((
                times,
                condition(deadline.during.as_ref(), path.key("while"), problems),
            ));
        }
        for (stressor, instinct, path) in spec.instincts.checked(&path.key("instincts"), problems) {
            if instinct.outcome().event.is_some() {
                problems.add(&path.key("event"), "an instinct is too quick for an `event`; let the brain follow it with an action");
            }
            let stressor = declared(
                stressor,
                "stressor",
                stress.map(|stress| stress.stressors.names()),
                &path,
                problems,
            );
            settings.instincts.push((
                stressor,
                Outcome::compile(instinct.outcome(), scope, &path, problems),
            ));
        }
        for (dilemma, within) in archetype.into_iter().flat_map(Archetype::dilemmas) {
            for party in dilemma.parties() {
                scope.someone(
                    &party.name,
                    &path.key("brain").join(within).join(&party.path),
                    problems,
                );
            }
        }
        settings
    }
}
