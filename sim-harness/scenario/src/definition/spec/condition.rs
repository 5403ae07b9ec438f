//! Conditions as written.

use affect_core::{Name, NameOr};
use serde::Deserialize;

use crate::definition::forms::{BoundSpec, TargetSpec};

/// A named condition, perhaps with `!` before it, or one written in place.
pub(crate) type ConditionRef = NameOr<Box<ConditionSpec>>;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ConditionSpec {
    /// How many of this target are in sight.
    pub sees: Option<TargetSpec>,
    /// How many of this target have it in sight.
    pub(crate) seen_by: Option<Name>,
    /// How aware it is of this target, from 0 to 1. That takes `senses`.
    pub(crate) aware_of: Option<Name>,
    /// How many of these things it has found gone from where they were. That takes `senses`.
    pub(crate) misses: Option<Name>,
    /// How many of this name or group are present.
    pub count: Option<Name>,
    /// How far away this target is.
    pub distance: Option<TargetSpec>,
    /// 1 inside this zone, or next to this character or thing.
    pub at: Option<TargetSpec>,
    /// The value of this stat.
    pub stat: Option<Name>,
    /// 1 in this mood, or in a more specific one.
    pub mood: Option<Name>,
    /// The level of this emotion.
    pub feels: Option<Name>,
    /// Its relation with this target, from −1 to 1.
    pub relation: Option<Name>,
    /// The mean of what its deeds have earned with the others of this name or `@group`, from −1 to 1.
    pub(crate) reputation: Option<Name>,
    /// How many memories it has with this tag, or of `"anything"`.
    pub(crate) remembers: Option<Name>,
    /// How much this goal weighs now.
    pub goal: Option<Name>,
    /// 1 in this response to a stressor.
    pub response: Option<Name>,
    /// 1 while it is responding to this stressor.
    pub stimulus: Option<Name>,
    /// 1 in this coping mode.
    pub coping: Option<Name>,
    /// 1 if there is a way to walk to this target.
    pub(crate) reaches: Option<TargetSpec>,
    /// 1 while it is at this action.
    pub doing: Option<Name>,
    /// How often it has finished this action.
    pub did: Option<Name>,
    /// How fast it is moving, in cells a second.
    pub(crate) speed: Option<Mover>,
    /// The game time in `seconds`, the `hour` since midnight, or the `day` from 1.
    pub clock: Option<ClockUnit>,
    /// Holds if all of these do.
    pub all: Option<Vec<ConditionRef>>,
    /// Holds if one of these does.
    pub any: Option<Vec<ConditionRef>>,
    /// Holds if this does not.
    pub not: Option<ConditionRef>,
    /// Asks about this target instead.
    pub of: Option<Name>,
    /// For `remembers`, the name or `@group` that must have had a part in it.
    pub(crate) about: Option<Name>,
    /// Only those of whom this holds count as its target.
    #[serde(rename = "where")]
    pub(crate) filter: Option<ConditionRef>,
    /// A distance for `sees`, `seen_by` or `at`.
    pub within: Option<f32>,
    /// The number must be above this: a number, or another measure.
    pub(crate) above: Option<BoundSpec>,
    /// The number must be below this: a number, or another measure.
    pub(crate) below: Option<BoundSpec>,
    /// The number must be this or more: a number, or another measure.
    pub(crate) at_least: Option<BoundSpec>,
    /// The number must be this or less: a number, or another measure.
    pub(crate) at_most: Option<BoundSpec>,
    /// True by degrees, from not at all at the first number to wholly at the second.
    pub(crate) ramp: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ClockUnit {
    Seconds,
    Hour,
    Day,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
pub(crate) enum Mover {
    #[serde(rename = "self")]
    Own,
}
