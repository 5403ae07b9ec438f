//! A scenario as written. `docs/scenarios.md` explains every key.

mod character;
mod condition;
mod outcome;

use std::collections::BTreeMap;

use affect_character::CustomBrains;
use affect_core::{Format, Name, OneOrMany, Table};
use affect_maps::{GroundSpec, MapSettings, TileSpec};
use appraisal::EventSpec;
use behavior_tree::CustomNodes;
use pathfind::Topology;
use serde::Deserialize;

pub(crate) use self::character::*;
pub(crate) use self::condition::*;
pub(crate) use self::outcome::*;
use super::forms::{CellsSpec, TimeSpec};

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
    /// How near the `spotlight` characters must be to take every turn, in cells. The default is `inf`.
    pub(crate) focus: Option<f32>,
    /// The most seconds between two turns of one who is out of `focus`. The default is 30.
    pub(crate) far_turn: Option<f64>,
    /// The most characters who take a turn in one tick. By default there is no limit.
    pub(crate) budget: Option<u32>,
    /// Days and hours.
    pub calendar: Option<CalendarSpec>,
    /// How the run is told. The default is `digest` with a calendar, and otherwise `full`.
    pub story: Option<StorySpec>,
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
    #[serde(skip)]
    pub(crate) custom_brains: CustomBrains,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CalendarSpec {
    /// Seconds of game time in a day. The default is 1440, so that a second is a minute.
    pub(crate) day: Option<f64>,
    /// The time of day at which the run begins. The default is `"06:00"`.
    pub(crate) starts: Option<String>,
    /// How many days to run, in place of `ticks`.
    pub(crate) days: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum StorySpec {
    /// What everyone does and feels.
    Full,
    /// The turning points, and at the end who likes whom.
    Digest,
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
    /// The seconds or the date before which it is not watched.
    pub(crate) from: Option<TimeSpec>,
    /// The seconds or the date at which it falls due.
    pub(crate) by: Option<TimeSpec>,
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
