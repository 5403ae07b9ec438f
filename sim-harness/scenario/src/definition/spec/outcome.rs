//! Actions, emitters and timeline entries as written, with the outcomes that they share.

use affect_core::{Name, OneOrMany};
use serde::Deserialize;

use super::ConditionRef;
use crate::definition::forms::{AmountSpec, TargetSpec, TimeSpec};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verb {
    #[default]
    Wait,
    GoTo,
    Follow,
    Flee,
    Wander,
    Say,
}

/// The keys of an outcome, wherever they stand.
#[derive(Clone, Copy)]
pub(crate) struct OutcomeKeys<'a> {
    pub(crate) effects: &'a [EffectSpec],
    pub(crate) event: Option<&'a Name>,
    pub(crate) strength: Option<f32>,
    pub(crate) covert: bool,
    pub(crate) concerns: Option<&'a Name>,
    pub(crate) evidence: Option<&'a Name>,
    pub(crate) text: Option<&'a str>,
}

/// A spec with the keys of an outcome among its own. serde's `flatten` would lose their lines.
macro_rules! with_outcome {
    ($name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Debug, Default, Deserialize)]
        #[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$doc])* pub(crate) $field: $kind,)*
            /// Changes to the world.
            effects: OneOrMany<EffectSpec>,
            /// The kind of event that onlookers perceive.
            event: Option<Name>,
            /// A factor from 0 to 1 on the emotions that it raises.
            strength: Option<f32>,
            /// Whether the target, and whoever does not see the source, is left not knowing who did it.
            covert: bool,
            /// Whom the event befalls in place of the target. If absent, they feel it once they find out.
            concerns: Option<Name>,
            /// What shows the event to those who come later: `target`, or a thing to spawn there.
            evidence: Option<Name>,
            /// A line of the story, in which `{self}` and `{target}` become names.
            text: Option<String>,
        }

        impl $name {
            pub(crate) fn outcome(&self) -> OutcomeKeys<'_> {
                OutcomeKeys {
                    effects: self.effects.as_slice(),
                    event: self.event.as_ref(),
                    strength: self.strength,
                    covert: self.covert,
                    concerns: self.concerns.as_ref(),
                    evidence: self.evidence.as_ref(),
                    text: self.text.as_deref(),
                }
            }
        }
    };
}

with_outcome!(OutcomeSpec {});

with_outcome!(ActionSpec {
    /// What it does before the work begins. The default is to wait.
    verb: Verb,
    /// Who or where it is aimed at.
    target: Option<TargetSpec>,
    /// Only one of whom this holds can be the target.
    #[serde(rename = "where")]
    filter: Option<ConditionRef>,
    /// The target is the one with the most of this measure, and not the nearest.
    most: Option<ConditionRef>,
    /// The same for the least.
    least: Option<ConditionRef>,
    /// It switches to another target that is better by more than this. By default it never does.
    margin: Option<f64>,
    /// How near to come, or how far to flee or wander.
    range: Option<f32>,
    /// What must hold at the start.
    needs: Option<ConditionRef>,
    /// What must hold throughout, and at the moment when it takes effect.
    #[serde(rename = "while")]
    during: Option<ConditionRef>,
    /// Seconds of work.
    duration: Option<f64>,
    /// The odds of success. The default is 1.
    chance: Option<f32>,
    /// A factor on the character's speed.
    pace: Option<f32>,
    /// How the story tells that the character sets about it.
    intent: Option<String>,
    /// What a player is told when `needs` does not hold.
    refusal: Option<String>,
    /// What happens when it starts.
    onset: Option<OutcomeSpec>,
    /// What happens when it fails by chance.
    miss: Option<OutcomeSpec>,
});

with_outcome!(EmitSpec {
    /// Seconds between one time and the next. The default is 1.
    every: Option<f64>,
    /// How far it reaches.
    within: Option<f32>,
    /// It befalls only those of whom this holds.
    needs: Option<ConditionRef>,
});

with_outcome!(CueSpec {
    /// The game time: seconds, a date such as `"Day 2, 18:10"`, or `"18:10"` for every day.
    at: TimeSpec,
    /// Seconds after which it repeats.
    every: Option<f64>,
    /// When it stops repeating.
    until: Option<TimeSpec>,
    /// Who does it.
    source: Option<Name>,
    /// Whom it befalls, each in turn.
    target: Option<Name>,
    /// It befalls only those of whom this holds.
    needs: Option<ConditionRef>,
});

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EffectSpec {
    /// Changes this stat, by `add` or `set`.
    pub stat: Option<Name>,
    /// Changes this emotion, by `add`.
    pub feel: Option<Name>,
    /// Puts someone on a random cell of this zone.
    pub move_to: Option<Name>,
    /// Takes this one out of the scene.
    pub remove: Option<Role>,
    /// Makes this zone solid.
    pub block: Option<Name>,
    /// Makes this zone open.
    pub open: Option<Name>,
    /// Tells the target a memory of this kind, or of `"anything"`.
    pub tell: Option<Name>,
    /// It learns that the other did a remembered deed of this kind.
    pub(crate) blame: Option<Name>,
    /// It loses its memories of this kind, or of `"anything"`.
    pub forget: Option<Name>,
    /// Refills this reservoir.
    pub(crate) refill: Option<Name>,
    /// Lets this lasting stressor fade.
    pub(crate) relieve: Option<Name>,
    /// Sets its relation with the other, from −1 to 1.
    pub relation: Option<f32>,
    /// Adds to its relation with the other, as a deed would.
    pub add_relation: Option<f32>,
    /// Moves this stat from the other to it, as far as it is there.
    pub take: Option<Name>,
    /// The same, from it to the other.
    pub give: Option<Name>,
    /// The most that `take` or `give` moves, or two to draw between. The default is all.
    pub up_to: Option<AmountSpec>,
    /// Adds a character or thing of this name, where it stands.
    pub spawn: Option<Name>,
    /// The zone for `spawn`, in place of that.
    pub at: Option<Name>,
    /// Tells the target that the one named by `about` did this kind of event.
    pub lie: Option<Name>,
    /// Whom a `lie` blames.
    pub about: Option<Name>,
    /// It learns which of its memories of this kind, or of `"anything"`, come of lies.
    pub expose: Option<Name>,
    /// Ends the wait of the cooldown with this `name` in its trees.
    pub reset: Option<Name>,
    /// An amount to add, or two to draw between.
    pub add: Option<AmountSpec>,
    /// A new value, or two to draw between.
    pub set: Option<AmountSpec>,
    /// Whom it befalls. The default is `self`.
    pub on: Option<Role>,
}

/// A part in an outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    #[default]
    #[serde(rename = "self")]
    Source,
    Target,
}

impl Role {
    pub(crate) fn other(self) -> Self {
        if self == Self::Source {
            Self::Target
        } else {
            Self::Source
        }
    }
}

impl ActionSpec {
    /// The action that is nothing but its verb.
    pub(crate) fn bare(verb: Verb) -> Self {
        Self {
            verb,
            ..Self::default()
        }
    }
}
