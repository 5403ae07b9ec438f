//! What comes of an action, a cue or an emitter, compiled.

use std::sync::Arc;

use affect_core::{Emotion, Intensity, KeyPath, Problems, Tag, Valence};
use affect_runtime::ZoneId;
use appraisal::Query;
use rand::{Rng, RngExt};

use super::forms::AmountSpec;
use super::ids::{EventKindId, StatId};
use super::scope::{self, Scope};
use super::spec::{EffectSpec, OutcomeKeys, Role};
use crate::keys::exactly_one;

#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) effects: Vec<Effect>,
    pub(crate) event: Option<EventKindId>,
    pub(crate) strength: Intensity,
    /// Its target, and whoever does not see the source, does not learn who did it.
    pub(crate) is_covert: bool,
    pub(crate) text: Option<Arc<str>>,
    /// Where the scenario has it.
    pub(crate) key: Arc<str>,
}

#[derive(Clone, Debug)]
pub(crate) enum Effect {
    Add(Role, StatId, Amount),
    Set(Role, StatId, Amount),
    Feel(Role, Emotion, Amount),
    MoveTo(Role, ZoneId),
    Remove(Role),
    Block(ZoneId),
    Open(ZoneId),
    Mind(Role, Influence),
}

#[derive(Clone, Debug)]
pub(crate) enum Influence {
    /// The other tells it a memory of this kind that is news to it.
    Hear(Query),
    /// It learns that the other did a deed of this kind.
    Blame(Query),
    Forget(Query),
    /// Its relation with the other.
    Relate(Valence),
    /// One of its reservoirs.
    Refill(Tag),
    /// A lasting stressor.
    Relieve(Tag),
}

/// A number, or a range to draw one from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Amount {
    pub(crate) fn draw(self, rng: &mut impl Rng) -> f64 {
        match self {
            Self { low, high } if low == high => low,
            Self { low, high } if low.fract() == 0.0 && high.fract() == 0.0 => {
                rng.random_range(low as i64..=high as i64) as f64
            }
            Self { low, high } => low + (high - low) * rng.random::<f64>(),
        }
    }
}

impl Outcome {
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
        Self {
            effects,
            key: path.to_string().into(),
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
        self.effects.iter().any(|effect| match *effect {
            Effect::Add(on, ..)
            | Effect::Set(on, ..)
            | Effect::Feel(on, ..)
            | Effect::MoveTo(on, _)
            | Effect::Remove(on) => on == role,
            Effect::Mind(
                on,
                Influence::Forget(_) | Influence::Refill(_) | Influence::Relieve(_),
            ) => on == role,
            Effect::Mind(..) => true,
            Effect::Block(_) | Effect::Open(_) => false,
        })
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

fn effect(
    spec: &EffectSpec,
    scope: &Scope,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Effect> {
    let keys = [
        ("stat", spec.stat.is_some()),
        ("feel", spec.feel.is_some()),
        ("move_to", spec.move_to.is_some()),
        ("remove", spec.remove.is_some()),
        ("block", spec.block.is_some()),
        ("open", spec.open.is_some()),
        ("tell", spec.tell.is_some()),
        ("blame", spec.blame.is_some()),
        ("forget", spec.forget.is_some()),
        ("refill", spec.refill.is_some()),
        ("relieve", spec.relieve.is_some()),
        ("relation", spec.relation.is_some()),
    ];
    exactly_one(&keys, "an effect", path, problems);
    let strays = [
        (
            "add",
            spec.add.is_some() && spec.stat.is_none() && spec.feel.is_none(),
            "`stat` or `feel`",
        ),
        ("set", spec.set.is_some() && spec.stat.is_none(), "`stat`"),
        (
            "on",
            spec.on.is_some()
                && (spec.remove.is_some()
                    || spec.block.is_some()
                    || spec.open.is_some()
                    || spec.tell.is_some()),
            "an effect that befalls someone",
        ),
    ];
    for (key, _, partners) in strays.into_iter().filter(|&(_, is_stray, _)| is_stray) {
        problems.add(&path.key(key), format_args!("`{key}` goes with {partners}"));
    }

    let on = spec.on.unwrap_or_default();
    if let Some(name) = &spec.stat {
        let stat = scope.stats.resolve(name, &path.key("stat"), problems);
        exactly_one(
            &[("add", spec.add.is_some()), ("set", spec.set.is_some())],
            "a change to a stat",
            path,
            problems,
        );
        return Some(match spec.add {
            Some(add) => Effect::Add(on, stat?, amount(add, &path.key("add"), problems)?),
            None => Effect::Set(on, stat?, amount(spec.set?, &path.key("set"), problems)?),
        });
    }
    if let Some(name) = &spec.feel {
        let emotion = scope.vocabulary.resolve(name, &path.key("feel"), problems);
        let add = problems.check(path, spec.add.ok_or("`feel` needs `add`, from -1 to 1"))?;
        problems.check(
            &path.key("add"),
            add.0
                .into_iter()
                .try_for_each(|end| Valence::new(end as f32).map(drop)),
        )?;
        return Some(Effect::Feel(on, emotion?, amount(add, path, problems)?));
    }
    if let Some(name) = &spec.refill {
        return Some(Effect::Mind(
            on,
            Influence::Refill(scope.stress.reservoir(name, &path.key("refill"), problems)),
        ));
    }
    if let Some(name) = &spec.relieve {
        return Some(Effect::Mind(
            on,
            Influence::Relieve(scope.stress.stressor(name, &path.key("relieve"), problems)),
        ));
    }
    let mut memories = |key: &str, kind: &Option<_>| {
        Some(scope.memories(kind.as_ref()?, &path.key(key), problems))
    };
    let on_mind = [
        memories("tell", &spec.tell)
            .map(|query| Effect::Mind(Role::Target, Influence::Hear(query))),
        memories("blame", &spec.blame).map(|query| Effect::Mind(on, Influence::Blame(query))),
        memories("forget", &spec.forget).map(|query| Effect::Mind(on, Influence::Forget(query))),
        spec.relation
            .and_then(|to| problems.check(&path.key("relation"), Valence::new(to)))
            .map(|to| Effect::Mind(on, Influence::Relate(to))),
    ];
    let mut zone = |key: &str, name: &Option<_>| {
        scope
            .zones
            .resolve(name.as_ref()?, &path.key(key), problems)
    };
    let on_zone = [
        zone("move_to", &spec.move_to).map(|zone| Effect::MoveTo(on, zone)),
        zone("block", &spec.block).map(Effect::Block),
        zone("open", &spec.open).map(Effect::Open),
    ];
    on_zone
        .into_iter()
        .chain(on_mind)
        .flatten()
        .next()
        .or(spec.remove.map(Effect::Remove))
}

fn amount(
    AmountSpec([a, b]): AmountSpec,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Amount> {
    problems
        .check(path, scope::amount(a).and(scope::amount(b)))
        .map(|_| Amount {
            low: a.min(b),
            high: a.max(b),
        })
}
