//! Dealing out homes, partners and friends.

use affect_core::ActorId;
use affect_runtime::{Class, EntityId, Id};
use behavior_tree::Value;
use hashbrown::HashSet;
use pathfind::Cell;
use rand::RngExt;

use super::state::State;
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;
use crate::definition::ties::{Pool, Tie};

impl State {
    /// Among those who are there from the start, within each block of the map.
    pub(crate) fn deal_ties(&mut self, scene: &Scene) {
        for (_, kind) in scene.kinds.iter() {
            for tie in &kind.ties {
                for block in 0..kind.members.len().div_ceil(kind.in_a_block.max(1)) {
                    let holders = self.shuffled(in_block(kind, block).collect());
                    match tie.among {
                        Pool::Members(class) => {
                            self.deal_members(scene, tie, class, block, &holders)
                        }
                        Pool::Cells(zone) => {
                            let (area, mut taken) = (&scene.zones[zone].area, HashSet::new());
                            self.deal(tie, &holders, |state, _| {
                                let mut pick = |taken: &HashSet<Cell>| {
                                    area.pick_in(block, &mut state.population.rng, |cell| {
                                        scene.grid.is_open(cell) && !taken.contains(&cell)
                                    })
                                };
                                let cell = pick(&taken).or_else(|| {
                                    taken.clear();
                                    pick(&taken)
                                })?;
                                taken.insert(cell);
                                Some(cell.place(scene.grid.area()).into())
                            });
                        }
                    }
                }
            }
            for who in kind.members.clone().map(EntityId::at) {
                if let Some(home) = kind
                    .starts_at
                    .and_then(|tie| self.attributes[who].tied(tie).find_map(Value::as_place))
                {
                    self.population.put(who, home);
                }
            }
        }
    }

    /// One who is spawned later gets a cell of its block, or the nearest member. A mutual tie would need another who is free.
    pub(crate) fn tie_newcomer(&mut self, scene: &Scene, who: EntityId) {
        let (ties, here) = (
            self.view(scene).kind(who).ties.clone(),
            self.population.roster.entities[who].place,
        );
        for tie in ties.iter().filter(|tie| !tie.is_mutual) {
            self.deal(tie, &[who], |state, _| {
                let (roster, rng, own) = (
                    &state.population.roster,
                    &mut state.population.rng,
                    &state.attributes[who],
                );
                let is_new = |other| {
                    other != who
                        && own
                            .tied(tie.name)
                            .all(|known| known.as_actor() != Some(roster.id(other)))
                };
                Some(match tie.among {
                    Pool::Cells(zone) => scene.zones[zone]
                        .area
                        .pick(Cell::at(here), rng, |cell| state.grid.is_open(cell))?
                        .place(scene.grid.area())
                        .into(),
                    Pool::Members(class) => roster
                        .id(roster
                            .nearest(class, here, f32::INFINITY, |other| is_new(other.entity))?)
                        .into(),
                })
            });
        }
    }

    fn deal_members(
        &mut self,
        scene: &Scene,
        tie: &Tie,
        class: Class,
        block: usize,
        holders: &[EntityId],
    ) {
        let kinds = scene.kinds.iter().filter(|(_, kind)| kind.is_in(class));
        let pool = self.shuffled(kinds.flat_map(|(_, kind)| in_block(kind, block)).collect());
        let mut next = 0;
        self.deal(tie, holders, |state, who| {
            let id = |other: EntityId| state.population.roster.id(other);
            let is_free = |other: EntityId| {
                let has_room =
                    !tie.is_mutual || state.attributes[other].tied(tie.name).count() < tie.count;
                other != who
                    && has_room
                    && state.attributes[who]
                        .tied(tie.name)
                        .all(|known| known.as_actor() != Some(id(other)))
            };
            // In turn, so that all are dealt before any is dealt twice. One who has no room never has again.
            let end = if tie.is_mutual {
                pool.len()
            } else {
                next + pool.len()
            };
            let found = (next..end).find(|&turn| is_free(pool[turn % pool.len()]));
            let is_full =
                |turn: &usize| state.attributes[pool[*turn]].tied(tie.name).count() >= tie.count;
            next = if tie.is_mutual {
                next + (next..end).take_while(is_full).count()
            } else {
                found? + 1
            };
            Some(id(pool[found? % pool.len()]).into())
        });
    }

    /// Gives each of `holders` what it shares with another, or else what `draw` gives, until it has enough.
    fn deal(
        &mut self,
        tie: &Tie,
        holders: &[EntityId],
        mut draw: impl FnMut(&mut Self, EntityId) -> Option<Value>,
    ) {
        for &who in holders {
            let partners = tie
                .shared_with
                .into_iter()
                .flat_map(|with| self.attributes[who].tied(with));
            let partners =
                partners.filter_map(|partner| self.population.roster.find(partner.as_actor()?));
            let shared = Vec::from_iter(
                partners
                    .flat_map(|partner| self.attributes[partner].tied(tie.name))
                    .take(tie.count)
                    .cloned(),
            );
            let mut shared = shared.into_iter();
            while self.attributes[who].tied(tie.name).count() < tie.count
                && let Some(value) = shared.next().or_else(|| draw(self, who))
            {
                let other = value
                    .as_actor()
                    .and_then(|other| self.population.roster.find(other));
                self.tie(who, tie, value);
                if let Some(other) = other.filter(|_| tie.is_mutual) {
                    self.tie(other, tie, self.population.roster.id(who).into());
                }
            }
        }
    }

    fn tie(&mut self, who: EntityId, tie: &Tie, value: Value) {
        let other = value.as_actor();
        self.attributes[who].ties.push((tie.name, value));
        if let (Some(agent), Some(other)) = (&mut self.population.agents[who], other) {
            let (mind, all): (_, Vec<ActorId>) = (
                agent.character.mind_mut(),
                self.attributes[who]
                    .tied(tie.name)
                    .filter_map(Value::as_actor)
                    .collect(),
            );
            mind.set_tie(tie.name, &all);
            tie.relation
                .into_iter()
                .for_each(|relation| mind.set_relation(other, relation));
        }
    }

    fn shuffled(&mut self, mut all: Vec<EntityId>) -> Vec<EntityId> {
        // Drawn as `u32`, because `usize` differs between platforms.
        for last in (1..all.len()).rev() {
            all.swap(
                last,
                self.population.rng.random_range(0..=last as u32) as usize,
            );
        }
        all
    }
}

fn in_block(kind: &Kind, block: usize) -> impl Iterator<Item = EntityId> + use<> {
    kind.members
        .clone()
        .skip(block * kind.in_a_block)
        .take(kind.in_a_block)
        .map(EntityId::at)
}
