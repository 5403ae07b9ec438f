//! A scenario as written. `docs/scenarios.md` explains every key.

use std::collections::BTreeMap;

use affect_character::{BrainSpec, NetworkSettings};
use affect_core::{Format, Name, NameOr, OneOrMany, Table};
use affect_load::{GroundSpec, MapSettings, TileSpec};
use appraisal::{EventSpec, ProfileSpec};
use behavior_tree::CustomNodes;
use pathfind::{RoutingSpec, Topology};
use serde::Deserialize;

use super::forms::{AmountSpec, CellsSpec, TargetSpec};

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ScenarioSpec {
    /// The version of the file format.
    #[serde(rename = "format")]
    _format: Format<1>,
    /// Shown at the head of the story.
    pub title: Option<String>,
    /// A few lines under the title.
    pub about: Option<String>,
    /// Seconds of game time in a tick. The default is 0.5.
    pub tick: Option<f64>,
    /// Each character takes its turn in one of so many ticks, which spreads the work in a game. The default is 1.
    pub(crate) stagger: Option<u32>,
    /// How many ticks to run. The default is 100.
    pub ticks: Option<u64>,
    /// The source of all chance. The default is 1.
    pub seed: Option<u64>,
    /// Whether events raise emotions. The default is true.
    pub appraisal: Option<bool>,
    /// The character whose part `play` takes.
    pub player: Option<Name>,
    /// How many characters there are in all. The map and the counts are then those of one block, which is repeated.
    pub population: Option<u64>,
    /// Route searches in a tick, for each character. The default is 0.125, and there are always 64.
    pub(crate) searches: Option<f64>,
    /// The character whom the story follows. All others are only counted.
    pub spotlight: Option<Name>,
    /// Emotions beyond the built-in ones.
    pub emotions: Vec<Name>,
    /// Where it happens.
    pub map: MapSpec,
    /// Named sets of cells.
    pub zones: Table<ZoneSpec>,
    /// Values over the map, which routes can weigh under `shared`.
    pub layers: Table<LayerSpec>,
    /// Numbers that every character and thing has.
    pub stats: Table<StatSpec>,
    /// Those who feel and decide.
    pub characters: Table<CharacterSpec>,
    /// What can be seen, targeted and moved, but neither feels nor decides.
    pub things: Table<ThingSpec>,
    /// What brains can ask.
    pub conditions: Table<ConditionRef>,
    /// What brains can do.
    pub(crate) actions: Table<ActionSpec>,
    /// What onlookers make of outcomes.
    pub events: Table<OneOrMany<EventSpec>>,
    /// What happens at set times.
    pub(crate) timeline: Vec<CueSpec>,
    /// What stops the run.
    pub endings: Vec<EndingSpec>,
    /// What must hold, which makes the scenario a test.
    pub expect: Vec<ExpectSpec>,
    /// The game's own, which the loader sets.
    #[serde(skip)]
    pub(crate) custom_nodes: CustomNodes,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct MapSpec {
    /// The map as text: `#` is a wall, `.` is open, and letters and digits are open marks.
    pub rows: Option<OneOrMany<String>>,
    /// A Moving AI, Tiled, LDtk or text map, in place of `rows`.
    pub file: Option<String>,
    /// Further symbols.
    pub legend: BTreeMap<String, GroundSpec>,
    /// Which cells are next to each other. The default is eight.
    pub neighbours: Option<Topology>,
    /// For Tiled and LDtk, the layers on which everything blocks.
    solid_layers: Option<OneOrMany<Name>>,
    /// For Tiled and LDtk, the tiles that block on any layer.
    solid_tiles: Option<Vec<TileSpec>>,
    /// For LDtk, which level to take. The default is the first.
    level: Option<Name>,
    /// Set by a world that takes only smaller maps.
    #[serde(skip)]
    pub longest_side: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ZoneSpec {
    /// Its cells.
    pub area: Option<CellsSpec>,
    /// What befalls each character inside it, again and again.
    pub(crate) emits: Option<EmitSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LayerSpec {
    /// It is 0 at this zone or thing, and 1 from a walk of `reach` on.
    pub distance: Option<Name>,
    /// Zones or things with their appeal; above 0 attracts.
    pub objects: Option<Table<f32>>,
    /// How much of the map sees each cell, within this range.
    pub(crate) visibility: Option<f32>,
    /// How far `distance` or `objects` carries.
    pub reach: Option<f32>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StatSpec {
    /// The value for those who give none. The default is 0.
    pub start: Option<f64>,
    /// The least that it can be.
    pub min: Option<f64>,
    /// The most that it can be.
    pub max: Option<f64>,
    /// Steady change, for characters.
    pub(crate) per_second: f64,
    /// An emotion that is held at this stat's value.
    pub feels: Option<Name>,
    /// What happens when it falls to `min`; `target` is its owner.
    pub(crate) when_empty: Option<OutcomeSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CharacterSpec {
    /// What it values and how it feels: a file, or the profile itself.
    pub profile: ProfileSpec,
    /// How it decides: a tree, a network, a dilemma or a table from mood to those, as a file or in place.
    pub brain: Option<BrainSpec>,
    /// How it runs a network.
    pub network: NetworkSettings,
    /// The groups that it is in.
    pub groups: Vec<Name>,
    /// Its starting values.
    pub stats: Table<f64>,
    /// The cells that it may start on. Each gets an open one at random.
    pub start: Option<CellsSpec>,
    /// How many there are. The default is 1.
    pub count: Option<u32>,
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
    /// Its starting values.
    pub stats: Table<f64>,
    /// The cells that it may start on. Each gets an open one at random.
    pub start: Option<CellsSpec>,
    /// How many there are. The default is 1.
    pub count: Option<u32>,
    /// What befalls each character in sight of it, again and again.
    pub(crate) emits: Option<EmitSpec>,
}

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
    /// The game time.
    pub clock: Option<ClockUnit>,
    /// Holds if all of these do.
    pub all: Option<Vec<ConditionRef>>,
    /// Holds if one of these does.
    pub any: Option<Vec<ConditionRef>>,
    /// Holds if this does not.
    pub not: Option<ConditionRef>,
    /// Asks about this target instead.
    pub of: Option<Name>,
    /// A distance for `sees`, `seen_by` or `at`.
    pub within: Option<f32>,
    /// The number must be above this.
    pub above: Option<f64>,
    /// The number must be below this.
    pub below: Option<f64>,
    /// The number must be this or more.
    pub at_least: Option<f64>,
    /// The number must be this or less.
    pub at_most: Option<f64>,
    /// True by degrees, from not at all at the first number to wholly at the second.
    pub(crate) ramp: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ClockUnit {
    Seconds,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
pub(crate) enum Mover {
    #[serde(rename = "self")]
    Own,
}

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
    /// How near to come, or how far to flee or wander.
    range: Option<f32>,
    /// What must hold at the start.
    needs: Option<ConditionRef>,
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
    /// The game time, in seconds.
    at: f64,
    /// Seconds after which it repeats.
    every: Option<f64>,
    /// When it stops repeating.
    until: Option<f64>,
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

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct EndingSpec {
    /// What reports call it.
    pub name: Option<Name>,
    /// Whom `when` is asked of.
    pub who: Option<Name>,
    /// What ends the run.
    pub when: Option<ConditionRef>,
    /// The last line of the story.
    pub text: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ExpectSpec {
    /// Whom the condition is asked of.
    pub who: Option<Name>,
    /// Holds of one of them, at some tick.
    pub sometime: Option<ConditionRef>,
    /// Holds of all of them, at every tick.
    pub always: Option<ConditionRef>,
    /// Holds of none of them, at any tick.
    pub never: Option<ConditionRef>,
    /// Holds of one of them, at the last tick.
    pub finally: Option<ConditionRef>,
    /// Seconds before which it is not watched.
    pub from: Option<f64>,
    /// Seconds at which it falls due.
    pub by: Option<f64>,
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

impl MapSpec {
    pub fn settings(&self) -> MapSettings {
        let mut settings = MapSettings::default();
        settings.neighbours = self.neighbours;
        settings.legend = self.legend.clone();
        settings.solid_layers = self
            .solid_layers
            .as_ref()
            .map(|layers| layers.as_slice().to_vec());
        settings.solid_tiles = self.solid_tiles.clone();
        settings.level = self.level.clone();
        settings.longest_side = self.longest_side;
        settings
    }
}
