//! Characters and things as written.

use affect_character::{BrainSpec, NetworkSettings};
use affect_core::{Name, NameOr, OneOrMany, Table};
use appraisal::ProfileSpec;
use pathfind::RoutingSpec;
use serde::Deserialize;

use super::{ConditionRef, EmitSpec, OutcomeSpec};
use crate::definition::forms::{AmountSpec, CellsSpec};

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CharacterSpec {
    /// What it values and how it feels: a file, or the profile itself.
    pub profile: ProfileSpec,
    /// How it decides: a tree, a network, a dilemma, a learned brain or a table from mood to those, as a file or in place.
    pub brain: Option<BrainSpec>,
    /// How it runs a network.
    pub network: NetworkSettings,
    /// The groups that it is in.
    pub groups: Vec<Name>,
    /// Its starting values. Each draws its own from a range such as `[8, 14]`.
    pub stats: Table<AmountSpec>,
    /// The cells that it may start on. Each gets an open one at random.
    pub start: Option<CellsSpec>,
    /// How many there are. The default is 1, or one for each of `names`.
    pub count: Option<u32>,
    /// What they are called. The seed decides who gets which.
    pub(crate) names: Vec<Name>,
    /// Places and others that are its own, such as a `home` or a `spouse`. Each is a target by that name.
    pub(crate) ties: Table<NameOr<TieSpec>>,
    /// How far it sees. The default is 10.
    pub sight: Option<f32>,
    /// A cone of sight, and awareness of others.
    pub(crate) senses: Option<SensesSpec>,
    /// Cells a second. The default is 2.
    pub(crate) speed: Option<f32>,
    /// How it weighs cells: a file, or the routing itself.
    pub routes: Option<RoutingSpec>,
    /// Seconds after which it plans its route again.
    pub(crate) replan: Option<f64>,
    /// Whose whereabouts it notes, for `exposure` and `probability`.
    pub(crate) watches: Option<Name>,
    /// Characters of one team pool what they note.
    pub(crate) team: Option<Name>,
    /// Whether it hurries and crouches where it is exposed.
    pub(crate) sneaks: bool,
    /// What befalls each character in sight of it, again and again.
    pub(crate) emits: Option<EmitSpec>,
    /// The actions that a player may have it take. The default is all.
    pub can: Option<Vec<Name>>,
    /// Seconds before an action starts, at best.
    pub(crate) reaction: f64,
    /// When it has no way out.
    pub cornered: Option<ConditionRef>,
    /// When it is resting.
    pub rests: Option<ConditionRef>,
    /// What drains its reservoirs.
    pub(crate) loads: OneOrMany<LoadSpec>,
    /// What puts it under time pressure.
    pub(crate) deadline: OneOrMany<DeadlineSpec>,
    /// For a stressor, what it does at once.
    pub(crate) instincts: Table<OutcomeSpec>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct TieSpec {
    /// The zone whose cells are dealt out, or the name or `@group` whose members are.
    pub(crate) among: Name,
    /// How many each gets. The default is 1.
    pub(crate) count: Option<u32>,
    /// Whether they have the same tie in return.
    #[serde(default)]
    pub(crate) mutual: bool,
    /// The relation that it starts with, from −1 to 1.
    pub(crate) relation: Option<f32>,
    /// An earlier tie. Those whom that joins get the same one of these.
    pub(crate) shared_with: Option<Name>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SensesSpec {
    /// Which way it looks at first: `north`, the default, `north_east`, `east` and so on. North is up.
    pub(crate) facing: Option<Name>,
    /// The whole angle of its cone, in degrees. The default is 360.
    pub(crate) field_of_view: Option<f32>,
    /// Seconds until it is fully aware of someone at the edge of its sight. The default is 2.
    pub(crate) notice: Option<f64>,
    /// Seconds until full awareness has faded. The default is 10.
    pub(crate) fade: Option<f64>,
    /// The names and groups that it keeps track of. The default is everyone and everything.
    pub(crate) heeds: OneOrMany<Name>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct LoadSpec {
    /// The reservoir that it drains.
    pub(crate) reservoir: Name,
    /// How heavy it is. The default is 1.
    pub load: Option<f32>,
    /// When it bears. The default is always.
    #[serde(rename = "while")]
    pub(crate) during: Option<ConditionRef>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct DeadlineSpec {
    /// The seconds that the task needs.
    pub takes: f64,
    /// The game time at which it is due.
    pub at: f64,
    /// When it presses. The default is always.
    #[serde(rename = "while")]
    pub(crate) during: Option<ConditionRef>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ThingSpec {
    /// The groups that it is in.
    pub groups: Vec<Name>,
    /// Its starting values. Each draws its own from a range such as `[8, 14]`.
    pub stats: Table<AmountSpec>,
    /// The cells that it may start on. Each gets an open one at random.
    pub start: Option<CellsSpec>,
    /// How many there are. The default is 1.
    pub count: Option<u32>,
    /// Others that are its own, such as an `owner`. Each is a target by that name.
    pub(crate) ties: Table<NameOr<TieSpec>>,
    /// What befalls each character in sight of it, again and again.
    pub(crate) emits: Option<EmitSpec>,
}

impl CharacterSpec {
    /// How many there are, if that is said.
    pub(crate) fn count(&self) -> Option<u32> {
        self.count
            .or(Some(self.names.len() as u32).filter(|&names| names > 0))
    }
}
