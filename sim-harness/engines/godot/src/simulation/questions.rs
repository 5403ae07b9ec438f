//! What a script can ask a simulation.

use godot::prelude::*;
use sim_harness::affect_core::{Emotion, Name};
use sim_harness::pathfind::{Cell, Grid};
use sim_harness::runtime::Member;

use super::AffectSimulation;
use crate::Fallible;
use crate::character::AffectCharacter;
use crate::units::{actor, number};

#[godot_api(secondary)]
impl AffectSimulation {
    /// The ids of those who are present of a kind or of a `@group`, or else of all who have not been despawned.
    #[func]
    fn members(&mut self, #[opt(default = "")] named: GString) -> PackedInt64Array {
        let id = |member: Member<'_>| number(member.id());
        self.ask(|game| match named.is_empty() {
            true => Ok(game.simulation.members().map(id).collect()),
            false => Ok(game.simulation.named(&named.to_string()).map(id).collect()),
        })
    }

    /// The node of `who`, or `null` if they have none.
    #[func]
    fn character(&mut self, who: i64) -> Option<Gd<AffectCharacter>> {
        self.ask(|game| Ok(game.links.get(&actor(who)?).map(|link| link.node.clone())))
    }

    /// Whether `who` is in the scene: spawned, and neither despawned nor taken out of it.
    #[func]
    fn is_present(&mut self, who: i64) -> bool {
        self.ask(|game| Ok(game.member(who).is_ok_and(Member::is_present)))
    }

    /// What sentences call them, such as `guard 2`.
    #[func]
    fn name_of(&mut self, who: i64) -> String {
        self.ask(|game| Ok(game.member(who)?.name()))
    }

    /// What the scenario declares them as.
    #[func]
    fn kind_of(&mut self, who: i64) -> String {
        self.ask(|game| Ok(game.member(who)?.kind().to_string()))
    }

    /// Where they are.
    #[func]
    fn place(&mut self, who: i64) -> Variant {
        self.ask(|game| Ok(game.units.write_place(game.member(who)?.place())))
    }

    /// Which way they look, as a vector of length 1.
    #[func]
    fn facing(&mut self, who: i64) -> Variant {
        self.ask(|game| {
            let [east, south] = game.member(who)?.facing().into();
            Ok(game.units.write(Vector3::new(east, 0.0, south)))
        })
    }

    /// The name of their mood. It is empty for a thing.
    #[func]
    fn mood(&mut self, who: i64) -> String {
        self.ask(|game| {
            Ok(game
                .member(who)?
                .mood()
                .map(Name::to_string)
                .unwrap_or_default())
        })
    }

    /// The level of one of their emotions, from 0 to 1.
    #[func]
    fn level(&mut self, who: i64, emotion: String) -> f32 {
        self.ask(|game| {
            let member = game.member(who)?;
            Ok(member.level(emotion_named(&emotion, [member])?).get())
        })
    }

    /// How much they like `other`, from -1 to 1.
    #[func]
    fn relation(&mut self, who: i64, other: i64) -> f32 {
        self.ask(|game| Ok(game.member(who)?.relation(actor(other)?)?.get()))
    }

    /// How aware of `other` they are, from 0 to 1.
    #[func]
    fn awareness(&mut self, who: i64, other: i64) -> f32 {
        self.ask(|game| Ok(game.member(who)?.awareness(actor(other)?).get()))
    }

    /// Whether a position is within their sight and their cone, with nothing in between.
    #[func]
    fn sees(&mut self, who: i64, at: Variant) -> bool {
        self.ask(|game| Ok(game.member(who)?.sees(game.units.read_place(&at)?)))
    }

    /// The actions that they are at.
    #[func]
    fn doing(&mut self, who: i64) -> PackedStringArray {
        self.ask(|game| {
            let actions = game.simulation.doing(actor(who)?)?;
            Ok(actions
                .map(|action| GString::from(action.as_str()))
                .collect())
        })
    }

    /// The value of one of the scenario's stats.
    #[func]
    fn stat(&mut self, who: i64, stat: String) -> f64 {
        self.ask(|game| Ok(game.simulation.stat(actor(who)?, &stat)?))
    }

    /// The positions that they would walk through on the scenario's map, by their own costs, as near to `to` as one can get.
    #[func]
    fn route(&mut self, who: i64, to: Variant) -> VarArray {
        self.ask(|game| {
            let route = game
                .simulation
                .route(actor(who)?, game.units.read_place(&to)?)?;
            Ok(route
                .into_iter()
                .map(|place| game.units.write_place(place))
                .collect())
        })
    }

    /// What a step at a position costs them, as a multiple of its length. It is higher where they dread to go.
    #[func]
    fn cost(&mut self, who: i64, at: Variant) -> f32 {
        self.ask(|game| {
            Ok(game
                .simulation
                .cost(actor(who)?, game.units.read_place(&at)?)?)
        })
    }

    /// Why they felt and acted as they did in the latest tick, in sentences. It needs `trace_seconds`.
    #[func]
    fn why(&mut self, who: i64) -> String {
        self.ask(|game| {
            let why = game.simulation.why(game.member(who)?.id());
            let why = why.ok_or("nothing is recorded of them yet; is `trace_seconds` above 0?")?;
            Ok(why.to_string())
        })
    }

    /// The cells of the map that nobody can walk through.
    #[func]
    fn solid_cells(&mut self) -> Array<Vector2i> {
        self.cells(|map, cell| map.ground(cell).is_solid())
    }

    /// The cells of the map that nobody can see through.
    #[func]
    fn opaque_cells(&mut self) -> Array<Vector2i> {
        self.cells(|map, cell| map.ground(cell).is_opaque())
    }

    /// The cells of one of the scenario's zones.
    #[func]
    fn zone_cells(&mut self, zone: String) -> Array<Vector2i> {
        self.ask(|game| Ok(game.simulation.zone(&zone)?.map(coordinates).collect()))
    }

    /// The map's width and height, in cells.
    #[func]
    fn map_size(&mut self) -> Vector2i {
        self.ask(|game| {
            let map = game.simulation.grid();
            Ok(Vector2i::new(
                map.width().try_into()?,
                map.height().try_into()?,
            ))
        })
    }

    /// Whether `sim-harness run` would stop here: at an ending, or after the scenario's ticks. Only an ending stops a game.
    #[func]
    fn is_over(&mut self) -> bool {
        self.ask(|game| Ok(game.simulation.is_over()))
    }

    /// The name of the ending that has stopped the game. It is empty until then.
    #[func]
    fn ending(&mut self) -> String {
        self.ask(|game| Ok(game.simulation.ending().unwrap_or_default()))
    }

    /// A hash of the whole state, as `sim-harness run` prints it.
    #[func]
    fn digest(&mut self) -> String {
        self.ask(|game| Ok(format!("{:032x}", game.simulation.digest())))
    }
}

impl AffectSimulation {
    fn cells(&mut self, is_wanted: fn(&Grid, Cell) -> bool) -> Array<Vector2i> {
        self.ask(|game| {
            let map = game.simulation.grid();
            Ok(map
                .cells()
                .filter(|&cell| is_wanted(map, cell))
                .map(coordinates)
                .collect())
        })
    }
}

fn coordinates(cell: Cell) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

/// Only profiles know which emotions there are, since they can declare their own.
pub(super) fn emotion_named<'a>(
    name: &str,
    among: impl IntoIterator<Item = Member<'a>>,
) -> Fallible<Emotion> {
    let mut characters = among.into_iter().filter_map(Member::character);
    let found = characters.find_map(|character| {
        let profile = character.archetype().profile();
        profile.temperament().vocabulary().find(name)
    });
    Ok(found.ok_or_else(|| format!("unknown emotion `{name}`"))?)
}
