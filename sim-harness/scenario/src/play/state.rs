//! The picture of the world that every character decides from.

use std::borrow::Cow;
use std::time::Duration;

use affect_character::Outlook;
use affect_core::{ActorId, Intensity, Mood};
use affect_runtime::{Aim, ById, EntityId, Id, KindId, Marker, SpatialIndex, ZoneId};
use affect_trace::{Fact, Log};
use appraisal::Actor;
use pathfind::{Blend, Cell, Grid, Ground, Sightings};
use rand::rngs::Xoshiro256PlusPlus;
use smallvec::SmallVec;

use super::agent::Agent;
use crate::definition::ids::{ActionId, StatId, TeamId};
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;
use crate::definition::scope::Target;

/// A character or thing, as far as others can tell.
#[derive(Clone, Debug)]
pub struct Entity {
    pub kind: KindId,
    pub(crate) actor: Actor,
    pub cell: Cell,
    pub is_present: bool,
    /// Its position among the profile's moods.
    pub(crate) mood: usize,
    pub stats: ById<StatId, f64>,
    pub(crate) doing: SmallVec<[ActionId; 2]>,
    pub(crate) did: ById<ActionId, u32>,
    pub(crate) attacker: Option<EntityId>,
    /// With whom it pools what it sees of those that it watches.
    pub(crate) team: Option<TeamId>,
}

impl Entity {
    /// Keeps `value` within the stat's bounds, and says whether that calls for its `when_empty`.
    pub(crate) fn set_stat(
        &mut self,
        id: StatId,
        value: f64,
        scene: &Scene,
        agent: Option<&mut Agent>,
    ) -> bool {
        let stat = &scene.stats[id];
        // Rounded, so that ten tenths make exactly one.
        let value = ((value * 1e9).round() / 1e9).clamp(stat.min, stat.max);
        let old = std::mem::replace(&mut self.stats[id], value);
        if let (Some(emotion), Some(agent)) = (stat.feels, agent) {
            agent.character.mind_mut().feelings_mut().hold_for(
                scene.scope.stats[id].tag(),
                emotion,
                Intensity::clamped(value as f32),
            );
        }
        stat.when_empty.is_some() && old > stat.min && value <= stat.min
    }

    pub(crate) fn show_mood(&mut self, who: EntityId, agent: &Agent, now: Duration, log: &mut Log) {
        let felt = agent.character.felt(now);
        let to = felt.mood().index();
        let from = std::mem::replace(&mut self.mood, to);
        if from != to {
            log.note(who, || Fact::Turned {
                from,
                to,
                pad: Some(felt.pad()),
            });
        }
    }

    fn marker(&self, entity: EntityId) -> Marker {
        Marker {
            entity,
            kind: self.kind,
            cell: self.cell,
        }
    }
}

#[derive(Debug)]
pub struct WorldState<'s> {
    pub scene: &'s Scene,
    pub grid: Cow<'s, Grid>,
    pub entities: ById<EntityId, Entity>,
    pub(crate) sightings: ById<TeamId, Sightings>,
    /// When this tick began.
    pub now: Duration,
    index: SpatialIndex,
    /// How many of each kind are present.
    census: ById<KindId, usize>,
}

impl<'s> WorldState<'s> {
    pub(crate) fn new(
        scene: &'s Scene,
        entities: ById<EntityId, Entity>,
        sightings: ById<TeamId, Sightings>,
    ) -> Self {
        let index = SpatialIndex::new(&scene.grid, entities.len());
        let present = |kind: &Kind| {
            kind.entities()
                .filter(|&id| entities[id].is_present)
                .count()
        };
        let census = scene.kinds.iter().map(|(_, kind)| present(kind)).collect();
        let mut state = Self {
            scene,
            grid: Cow::Borrowed(&scene.grid),
            entities,
            sightings,
            now: Duration::ZERO,
            index,
            census,
        };
        state.reindex();
        state
    }

    /// Blocks or opens a zone. A cell that is then as the map has it gets its own ground back.
    pub(crate) fn set_gate(&mut self, zone: ZoneId, is_solid: bool) {
        let other = if is_solid {
            Ground::SOLID
        } else {
            Ground::OPEN
        };
        for cell in self.scene.zones[zone].area.cells() {
            let original = self.scene.grid.ground(cell);
            let ground = if original.is_solid() == is_solid {
                original
            } else {
                other
            };
            // A zone lies on the grid, so this cannot fail.
            let _ = self.grid.to_mut().set(cell, ground);
        }
    }

    /// Call after entities have moved.
    pub(crate) fn reindex(&mut self) {
        let present = self.entities.iter().filter(|(_, entity)| entity.is_present);
        self.index
            .sort(present.map(|(id, entity)| entity.marker(id)));
    }

    /// Moves one present entity.
    pub(crate) fn put(&mut self, who: EntityId, to: Cell) {
        self.index.remove(self.entities[who].marker(who));
        self.entities[who].cell = to;
        self.index.add(self.entities[who].marker(who));
        if self.index.is_untidy() {
            self.reindex();
        }
    }

    /// Takes a present entity out of the scene.
    pub(crate) fn remove(&mut self, who: EntityId) {
        self.index.remove(self.entities[who].marker(who));
        self.entities[who].is_present = false;
        self.census[self.entities[who].kind] -= 1;
    }

    pub fn kind(&self, entity: EntityId) -> &'s Kind {
        &self.scene.kinds[self.entities[entity].kind]
    }

    /// A thing has none.
    pub fn mood(&self, entity: EntityId) -> Option<&'s Mood> {
        self.kind(entity).moods().get(self.entities[entity].mood)
    }

    pub(crate) fn entity_of(&self, actor: ActorId) -> Option<EntityId> {
        usize::try_from(actor.0)
            .ok()
            .filter(|&position| position < self.entities.len())
            .map(EntityId::at)
    }

    pub fn name(&self, entity: EntityId) -> String {
        self.kind(entity).name_of(entity)
    }

    pub(crate) fn aim_name(&self, aim: Aim) -> String {
        match aim {
            Aim::Entity(entity) => self.name(entity),
            Aim::Zone(zone) => self.scene.scope.zones[zone].to_string(),
            Aim::Cell(cell) => cell.to_string(),
        }
    }

    /// `text` with its placeholders filled. A name is not searched for further ones.
    pub fn phrase(&self, text: &str, source: Option<EntityId>, target: Option<Aim>) -> String {
        let source = source.map_or_else(|| "someone".to_owned(), |source| self.name(source));
        let target = target.map_or_else(|| "nobody".to_owned(), |target| self.aim_name(target));
        let parts = text
            .split("{self}")
            .map(|part| part.replace("{target}", &target));
        parts.collect::<Vec<_>>().join(&source)
    }

    pub(crate) fn range(&self, a: Cell, b: Cell) -> f32 {
        self.grid.topology().range(a, b)
    }

    /// Whether `b` is within `range` of `a` with nothing in between.
    pub(crate) fn in_view(&self, a: Cell, b: Cell, range: f32) -> bool {
        self.range(a, b) <= range && self.grid.sees(a, b)
    }

    /// Whether `onlooker` is a character that has `cell` in sight.
    pub(crate) fn is_seen_by(&self, cell: Cell, onlooker: &Marker) -> bool {
        let kind = &self.scene.kinds[onlooker.kind];
        kind.archetype.is_some() && self.in_view(onlooker.cell, cell, kind.sight)
    }

    /// The present entities within `range` of `centre`, walls or not, in no order.
    pub(crate) fn near(&self, centre: Cell, range: f32) -> impl Iterator<Item = &Marker> {
        let (reach, topology) = (
            range.min(Grid::MAX_SIDE as f32) as i32,
            self.grid.topology(),
        );
        let boxed = self.index.around(centre, reach);
        boxed.filter(move |near| topology.range(centre, near.cell) <= range)
    }

    /// The nearest to `centre` of the present entities within `range` that `accept` takes, and of those the first declared.
    pub(crate) fn nearest(
        &self,
        centre: Cell,
        range: f32,
        accept: impl Fn(&Marker) -> bool,
    ) -> Option<EntityId> {
        let (mut best, mut searched) = (None, -1.0);
        // In a crowd someone is usually close by.
        let mut reach = if self.entities.len() > 16 { 3.0 } else { range };
        while best.is_none() && searched < range {
            reach = reach.min(range);
            self.near(centre, reach).for_each(|near| {
                let rank = (self.range(centre, near.cell), near.entity);
                if rank.0 > searched && best.is_none_or(|best| rank < best) && accept(near) {
                    best = Some(rank);
                }
            });
            (searched, reach) = (reach, reach * 2.5);
        }
        best.map(|(_, entity)| entity)
    }

    /// The nearest of a kind other than `me`, however far away.
    pub(crate) fn nearest_of(&self, kind: KindId, me: EntityId) -> Option<EntityId> {
        let (here, count) = (self.entities[me].cell, self.census[kind]);
        // About as many entities stand nearer than it as there are for each of its kind.
        if count.saturating_mul(count) > self.entities.len().max(16) {
            let anywhere = 2.0 * Grid::MAX_SIDE as f32;
            return self.nearest(here, anywhere, |near| {
                near.kind == kind && near.entity != me
            });
        }
        let range = |&entity: &EntityId| self.range(here, self.entities[entity].cell);
        let others = self
            .members(Target::Kind(kind))
            .filter(|&other| other != me);
        others.min_by(|a, b| range(a).total_cmp(&range(b)))
    }

    /// Whether a name, a group or `anyone` stands for those of this kind.
    pub(crate) fn includes(&self, target: Target, kind: KindId) -> bool {
        match target {
            Target::Kind(named) => kind == named,
            Target::Group(group) => self.scene.kinds[kind]
                .groups
                .iter()
                .any(|name| name.tag() == group),
            Target::Anyone => self.scene.kinds[kind].archetype.is_some(),
            _ => false,
        }
    }

    /// Whether `entity` is present, and one of those that `target` stands for.
    pub(crate) fn is_present(&self, entity: EntityId, target: Target) -> bool {
        self.entities[entity].is_present && self.includes(target, self.entities[entity].kind)
    }

    /// Its present members, wherever they are.
    pub(crate) fn members(&self, target: Target) -> impl Iterator<Item = EntityId> {
        self.kinds_in(target)
            .flat_map(|kind| self.scene.kinds[kind].entities())
            .filter(|&entity| self.entities[entity].is_present)
    }

    /// How many of its members are present.
    pub(crate) fn count(&self, target: Target) -> usize {
        self.kinds_in(target).map(|kind| self.census[kind]).sum()
    }

    fn kinds_in(&self, target: Target) -> impl Iterator<Item = KindId> {
        let kinds = self.scene.kinds.ids();
        kinds.filter(move |&kind| self.census[kind] > 0 && self.includes(target, kind))
    }

    /// What each cell costs to `entity`, whose `outlook` this is.
    pub fn costs<'a>(&'a self, entity: EntityId, outlook: &'a Outlook<'a>) -> Blend<'a> {
        let own = outlook.costs(&self.grid).with_shared(&self.scene.layers);
        match self.entities[entity].team {
            Some(team) => own.with_sightings(&self.sightings[team]),
            None => own,
        }
    }
}

/// What is left over between ticks, besides the state and the agents.
#[derive(Clone, Debug)]
pub(crate) struct SharedState {
    pub(crate) rng: Xoshiro256PlusPlus,
    pub(crate) events: u64,
    /// Stats that have run out and whose outcome is still to come, each with its owner and the cause.
    pub(crate) emptied: Vec<(StatId, EntityId, Option<EntityId>)>,
    /// Zones in the order in which they were last blocked or opened, and whether they are solid.
    pub(crate) gates: Vec<(ZoneId, bool)>,
}
