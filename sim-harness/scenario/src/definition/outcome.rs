//! What comes of an action, a cue or an emitter, compiled.

use std::sync::Arc;

use affect_core::{Intensity, KeyPath, NameOr, Problems};
use affect_runtime::KindId;
use affect_trace::prose::quoted;

use super::effect::{Effect, effect};
use super::ids::EventKindId;
use super::scope::Scope;
use super::spec::ConditionRef;
use super::spec::{OutcomeKeys, Role};
use super::target::Target;

#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) effects: Vec<Effect>,
    pub(crate) event: Option<EventKindId>,
    pub(crate) strength: Intensity,
    /// Its target, and whoever does not see the source, does not learn who did it.
    pub(crate) is_covert: bool,
    /// Whom the event befalls in place of the target.
    pub(crate) concerns: Option<Target>,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) text: Option<Arc<str>>,
    /// Where the scenario has it.
    pub(crate) path: KeyPath,
    /// In words, the condition that it happens by.
    pub(crate) needs: Option<String>,
}

/// What shows an event to those who come later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    Target,
    Spawned(KindId),
}

impl Outcome {
    pub(crate) fn needing(self, needs: Option<&ConditionRef>) -> Self {
        let words = |needs: &ConditionRef| match needs {
            NameOr::Name(name) => format!("{} held", quoted(name)),
            NameOr::Table(spec) => spec
                .sees
                .as_ref()
                .map_or("its `needs` held".to_owned(), |seen| {
                    format!("it saw {}", seen.0)
                }),
        };
        Self {
            needs: needs.map(words),
            ..self
        }
    }

    pub(crate) fn compile(
        keys: OutcomeKeys<'_>,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let effects = keys.effects.iter().enumerate();
        let effects = effects
            .filter_map(|(index, spec)| {
                effect(spec, scope, &path.key("effects").index(index), problems)
            })
            .collect();
        for (key, _) in [("concerns", keys.concerns), ("evidence", keys.evidence)]
            .into_iter()
            .filter(|(_, name)| name.is_some() && keys.event.is_none())
        {
            problems.add(&path.key(key), format_args!("`{key}` goes with an `event`"));
        }
        Self {
            effects,
            concerns: keys
                .concerns
                .and_then(|name| scope.someone(name, &path.key("concerns"), problems)),
            evidence: keys.evidence.and_then(|name| match name == "target" {
                true => Some(Evidence::Target),
                false => scope
                    .kinds
                    .resolve(name, &path.key("evidence"), problems)
                    .map(Evidence::Spawned),
            }),
            path: path.clone(),
            needs: None,
            is_covert: keys.covert,
            event: keys
                .event
                .and_then(|event| scope.events.resolve(event, &path.key("event"), problems)),
            strength: problems
                .check(
                    &path.key("strength"),
                    Intensity::new(keys.strength.unwrap_or(1.0)),
                )
                .unwrap_or_default(),
            text: keys
                .text
                .map(|text| phrase(text, &path.key("text"), problems)),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.effects.is_empty() && self.event.is_none() && self.text.is_none()
    }

    /// Whether an effect befalls the one who plays `role`.
    pub(crate) fn touches(&self, role: Role) -> bool {
        self.effects.iter().any(|effect| effect.touches(role))
            || role == Role::Target && self.evidence == Some(Evidence::Target)
    }
}

/// A line of the story, once its `{placeholders}` are checked.
pub(crate) fn phrase(text: &str, path: &KeyPath, problems: &mut Problems) -> Arc<str> {
    const PLACEHOLDERS: [&str; 2] = ["self", "target"];
    for (inside, _) in text
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
    {
        if !PLACEHOLDERS.contains(&inside) {
            problems.unknown(path, "placeholder", inside, PLACEHOLDERS);
        }
    }
    text.into()
}
