//! The changes that an outcome makes to the world, compiled.

use affect_character::Character;
use affect_core::{ActorId, Emotion, KeyPath, Name, Problems, Tag, Valence};
use affect_runtime::{KindId, ZoneId};
use appraisal::{Actor, Query};
use rand::{Rng, RngExt};

use super::forms::AmountSpec;
use super::ids::{EventKindId, StatId};
use super::scope::{self, Scope};
use super::spec::{EffectSpec, Role};
use super::target::Target;
use crate::keys::exactly_one;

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
    /// To this one from the other, as far as it is there.
    Take(Role, StatId, Option<Amount>),
    /// In a zone, or else where this one stands.
    Spawn(Role, KindId, Option<ZoneId>),
    /// That the one who is meant did an event of this kind.
    Lie(EventKindId, Target),
}

impl Effect {
    /// Whether it befalls the one who plays `role`, or needs them.
    pub(crate) fn touches(&self, role: Role) -> bool {
        use Influence::{Expose, Forget, Refill, Relieve, Reset};
        match *self {
            Self::Add(on, ..)
            | Self::Set(on, ..)
            | Self::Feel(on, ..)
            | Self::MoveTo(on, _)
            | Self::Remove(on)
            | Self::Spawn(on, _, None)
            | Self::Mind(on, Forget(_) | Expose(_) | Refill(_) | Relieve(_) | Reset(_)) => {
                on == role
            }
            Self::Mind(..) | Self::Take(..) | Self::Lie(..) => true,
            Self::Block(_) | Self::Open(_) | Self::Spawn(..) => false,
        }
    }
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
    AddToRelation(Valence),
    /// It learns which of these memories come of lies.
    Expose(Query),
    /// The cooldowns of this name.
    Reset(Tag),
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

pub(crate) fn effect(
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
        ("add_relation", spec.add_relation.is_some()),
        ("take", spec.take.is_some()),
        ("give", spec.give.is_some()),
        ("spawn", spec.spawn.is_some()),
        ("lie", spec.lie.is_some()),
        ("expose", spec.expose.is_some()),
        ("reset", spec.reset.is_some()),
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
            "up_to",
            spec.up_to.is_some() && spec.take.is_none() && spec.give.is_none(),
            "`take` or `give`",
        ),
        ("at", spec.at.is_some() && spec.spawn.is_none(), "`spawn`"),
        ("about", spec.about.is_some() && spec.lie.is_none(), "`lie`"),
        (
            "on",
            spec.on.is_some()
                && (spec.remove.is_some()
                    || spec.block.is_some()
                    || spec.open.is_some()
                    || spec.tell.is_some()
                    || spec.lie.is_some()),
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
    for (key, name, taker) in [("take", &spec.take, on), ("give", &spec.give, on.other())] {
        if let Some(name) = name {
            let most = spec
                .up_to
                .and_then(|most| amount(most, &path.key("up_to"), problems));
            most.iter().for_each(|most| {
                _ = problems.within(&path.key("up_to"), most.low, 0.0..=scope::AMOUNT_LIMIT)
            });
            return Some(Effect::Take(
                taker,
                scope.stats.resolve(name, &path.key(key), problems)?,
                most,
            ));
        }
    }
    if let Some(name) = &spec.spawn {
        let zone = spec
            .at
            .as_ref()
            .map(|zone| scope.zones.resolve(zone, &path.key("at"), problems));
        let kind = scope.kinds.resolve(name, &path.key("spawn"), problems)?;
        return Some(Effect::Spawn(
            on,
            kind,
            zone.map_or(Some(None), |zone| zone.map(Some))?,
        ));
    }
    if let Some(name) = &spec.lie {
        let event = scope.events.resolve(name, &path.key("lie"), problems);
        let about = problems.check(
            path,
            spec.about
                .as_ref()
                .ok_or("`lie` needs `about`, to say whom it blames"),
        )?;
        return Some(Effect::Lie(
            event?,
            scope.someone(about, &path.key("about"), problems)?,
        ));
    }
    if let Some(name) = &spec.reset {
        return Some(Effect::Mind(
            on,
            Influence::Reset(cooldown(name, scope, &path.key("reset"), problems)),
        ));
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
        memories("expose", &spec.expose).map(|query| Effect::Mind(on, Influence::Expose(query))),
        spec.add_relation
            .and_then(|by| problems.check(&path.key("add_relation"), Valence::new(by)))
            .map(|by| Effect::Mind(on, Influence::AddToRelation(by))),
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

fn cooldown(name: &Name, scope: &Scope, path: &KeyPath, problems: &mut Problems) -> Tag {
    let has_it = |archetype| Character::new(archetype, Actor::new(ActorId(0))).reset_cooldown(name);
    if scope.moods.is_some() && !scope.archetypes.iter().any(has_it) {
        problems.add(path, format_args!("no tree has a cooldown called `{name}`; write one as `{{ cooldown = 60, name = \"{name}\", do = … }}`"));
    }
    name.tag()
}

pub(crate) fn amount(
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
