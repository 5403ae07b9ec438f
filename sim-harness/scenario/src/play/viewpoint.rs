//! The state as one entity sees it: whom a target means, and how true a condition is.

use affect_character::Outlook;
use affect_core::EmotionView;
use affect_runtime::{Aim, EntityId, Marker};
use pathfind::Cell;

use super::state::WorldState;
use crate::definition::condition::{Condition, Measure};
use crate::definition::scope::{NEXT_TO, Target};

#[derive(Clone, Copy)]
pub(crate) struct Viewpoint<'a> {
    pub(crate) state: &'a WorldState<'a>,
    /// `None` for the scene as a whole.
    pub(crate) me: Option<EntityId>,
    /// Only a character's own viewpoint has one.
    pub(crate) outlook: Option<&'a Outlook<'a>>,
    /// What `target` means.
    pub(crate) aim: Option<Aim>,
}

impl<'a> Viewpoint<'a> {
    pub(crate) fn holds(self, condition: &Condition) -> bool {
        self.truth(condition) >= 0.5
    }

    /// From 0 to 1. Conjunction is a product, as in behavior networks.
    pub(crate) fn truth(self, condition: &Condition) -> f32 {
        let unless_zero = |product: f32| (product > 0.0).then_some(product);
        match condition {
            Condition::Named(id) => self.truth(&self.state.scene.conditions[*id]),
            Condition::Not(inner) => 1.0 - self.truth(inner),
            Condition::All(parts) => parts
                .iter()
                .try_fold(1.0, |all, part| unless_zero(all * self.truth(part)))
                .unwrap_or(0.0),
            Condition::Any(parts) => {
                1.0 - parts
                    .iter()
                    .try_fold(1.0, |none, part| {
                        unless_zero(none * (1.0 - self.truth(part)))
                    })
                    .unwrap_or(0.0)
            }
            Condition::Of(target, inner) => match self.find(*target).and_then(Aim::entity).or(self
                .me
                .filter(|&me| {
                    matches!(target, Target::Kind(_))
                        && self.state.includes(*target, self.state.entities[me].kind)
                })) {
                Some(other) if Some(other) == self.me => self.truth(inner),
                Some(other) => Self {
                    me: Some(other),
                    outlook: None,
                    ..self
                }
                .truth(inner),
                None => 0.0,
            },
            Condition::Measured(measure, test) => test.truth(self.measure(measure).unwrap_or(0.0)),
        }
    }

    pub(crate) fn find(self, target: Target) -> Option<Aim> {
        let Some(me) = self.me else {
            return self.state.members(target).next().map(Aim::Entity);
        };
        let entity = match target {
            Target::Zone(zone) => return Some(Aim::Zone(zone)),
            Target::Aimed => return self.aim,
            Target::Me => Some(me),
            Target::Startler => self.startler(),
            Target::Attacker => self.state.entities[me]
                .attacker
                .filter(|&attacker| self.state.entities[attacker].is_present),
            Target::Kind(kind) => self
                .nearest_seen(me, target)
                .or_else(|| self.state.nearest_of(kind, me)),
            Target::Foe | Target::Friend | Target::Anyone | Target::Group(_) => {
                self.nearest_seen(me, target)
            }
        };
        entity.map(Aim::Entity)
    }

    /// The cell of `aim` that is nearest to `from`.
    pub(crate) fn cell_of(self, aim: Aim, from: Cell) -> Cell {
        match aim {
            Aim::Entity(entity) => self.state.entities[entity].cell,
            Aim::Zone(zone) => self.state.scene.zones[zone]
                .area
                .nearest(from, &self.state.grid),
            Aim::Cell(cell) => cell,
        }
    }

    /// The others in sight of `me` that `target` could mean.
    pub(crate) fn seen(
        self,
        me: EntityId,
        target: Target,
        within: Option<f32>,
    ) -> impl Iterator<Item = &'a Marker> {
        let (state, here) = (self.state, self.state.entities[me].cell);
        let range = state.kind(me).sight.min(within.unwrap_or(f32::INFINITY));
        let near = state.near(here, range);
        near.filter(move |other| {
            self.matches(me, other, target) && state.grid.sees(here, other.cell)
        })
    }

    fn nearest_seen(self, me: EntityId, target: Target) -> Option<EntityId> {
        let (state, here) = (self.state, self.state.entities[me].cell);
        state.nearest(here, state.kind(me).sight, |other| {
            self.matches(me, other, target) && state.grid.sees(here, other.cell)
        })
    }

    fn matches(
        self,
        me: EntityId,
        &Marker {
            entity: other,
            kind,
            ..
        }: &Marker,
        target: Target,
    ) -> bool {
        let relation = || {
            let outlook = self
                .outlook
                .filter(|_| self.state.includes(Target::Anyone, kind));
            outlook.map_or(0.0, |outlook| {
                outlook.standing(&self.state.entities[other].actor).get()
            })
        };
        other != me
            && match target {
                Target::Foe => relation() < 0.0,
                Target::Friend => relation() > 0.0,
                Target::Attacker => self.state.entities[me].attacker == Some(other),
                Target::Startler => self.startler() == Some(other),
                Target::Aimed => self.aim == Some(Aim::Entity(other)),
                _ => self.state.includes(target, kind),
            }
    }

    fn startler(self) -> Option<EntityId> {
        let source = self.state.entity_of(self.outlook?.stimulus()?.source?);
        source.filter(|&source| self.state.entities[source].is_present)
    }

    /// `None` where there is nothing to measure.
    fn measure(self, measure: &Measure) -> Option<f64> {
        let state = self.state;
        let me = match *measure {
            Measure::Clock => return Some(state.now.as_secs_f64()),
            Measure::Count(target) => return Some(state.count(target) as f64),
            _ => self.me?,
        };
        let entity = &state.entities[me];
        let distance = |aim| state.range(entity.cell, self.cell_of(aim, entity.cell));
        Some(match *measure {
            Measure::Sees(Target::Zone(zone), within) => {
                let range = state.kind(me).sight.min(within.unwrap_or(f32::INFINITY));
                state
                    .in_view(
                        entity.cell,
                        self.cell_of(Aim::Zone(zone), entity.cell),
                        range,
                    )
                    .into()
            }
            Measure::Sees(target, within) => self.seen(me, target, within).count() as f64,
            Measure::SeenBy(target, within) => {
                let near = state.near(
                    entity.cell,
                    state
                        .scene
                        .longest_sight
                        .min(within.unwrap_or(f32::INFINITY)),
                );
                near.filter(|other| {
                    self.matches(me, other, target) && state.is_seen_by(entity.cell, other)
                })
                .count() as f64
            }
            Measure::Distance(target) => self
                .find(target)
                .map_or(f64::INFINITY, |aim| distance(aim).into()),
            Measure::At(Target::Zone(zone), None) => {
                state.scene.zones[zone].area.contains(entity.cell).into()
            }
            Measure::At(target, within) => {
                let aim = self.find(target)?;
                (distance(aim)
                    <= within.unwrap_or(if aim.entity().is_some() { NEXT_TO } else { 0.0 }))
                .into()
            }
            Measure::Stat(stat) => entity.stats[stat],
            Measure::Mood(mood) => state.mood(me)?.is_a(mood).into(),
            Measure::Feels(emotion) => as_written(self.outlook?.felt().level(emotion).get()),
            Measure::Relation(target) => as_written(
                self.outlook?
                    .relation(&state.entities[self.find(target)?.entity()?].actor)
                    .get(),
            ),
            Measure::Remembers(ref query) => {
                let outlook = self.outlook?;
                outlook
                    .profile()
                    .memories(outlook.mind(), state.now)
                    .filter(|memory| query.matches(memory))
                    .count() as f64
            }
            Measure::Goal(goal) => as_written(
                self.outlook?
                    .profile()
                    .goal_weight(self.outlook?.mind(), goal, state.now)?
                    .get(),
            ),
            Measure::Response(response) => (self.outlook?.response() == response).into(),
            Measure::Stimulus(stressor) => (self.outlook?.stimulus()?.stressor == stressor).into(),
            Measure::Coping(mode) => (self.outlook?.coping() == mode).into(),
            Measure::Reaches(target) => {
                let is_connected = |cell| state.grid.connected(entity.cell, cell);
                match self.find(target)? {
                    Aim::Zone(zone) => is_connected(
                        state.scene.zones[zone]
                            .area
                            .entrance(entity.cell, &state.grid),
                    ),
                    aim => is_connected(self.cell_of(aim, entity.cell)),
                }
                .into()
            }
            Measure::Doing(action) => entity.doing.contains(&action).into(),
            Measure::Did(action) => entity.did[action].into(),
            Measure::Clock | Measure::Count(_) => return None,
        })
    }
}

/// Widens a level so that 0.6 is not above the bound 0.6.
fn as_written(level: f32) -> f64 {
    (f64::from(level) * 1e6).round() / 1e6
}
