//! The fighters as a population, and who or what stands on each cell.

use std::ops::ControlFlow;

use affect_character::Character;
use affect_core::Place;
use affect_runtime::{ById, Id, Kind, Population};
use hashbrown::HashMap;
use pathfind::Cell;

use crate::battle::definition::BattleDefinition;
use crate::battle::field::Field;
use crate::battle::hex;
use crate::battle::ids::{FactionId, FighterId, PropId};
use crate::battle::state::Board;

/// Places follow the board's. Each faction has a layer of the population's index to itself.
#[derive(Debug)]
pub(crate) struct Armies<'a> {
    pub(crate) population: Population,
    field: &'a Field,
    factions: usize,
    cells: Vec<Option<Occupant>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occupant {
    Fighter(FighterId),
    Prop(PropId),
}

impl<'a> Armies<'a> {
    pub(crate) fn new(
        definition: &'a BattleDefinition,
        board: &Board,
        characters: ById<FighterId, Character>,
    ) -> Self {
        let field = &definition.field;
        let mut armies = Self {
            // A battle throws its own dice.
            population: Population::new(field.grid.clone(), definition.events.clone(), 0),
            field,
            factions: definition.factions.len(),
            cells: vec![None; field.size()],
        };
        let mut kinds = HashMap::new();
        for ((who, fighter), character) in board.fighters.iter().zip(characters) {
            let (troop, place) = (
                &definition.troops[fighter.troop],
                armies.place(fighter.cell),
            );
            let kind = *kinds
                .entry((fighter.faction, fighter.troop))
                .or_insert_with(|| {
                    let kind =
                        Kind::character(&troop.archetype).as_declared(troop.sight as f32, 1, false);
                    let name = format!(
                        "{}:{}",
                        fighter.faction.position(),
                        fighter.troop.position()
                    );
                    armies
                        .population
                        .add_kind(name.into(), kind.in_layer(1 + fighter.faction.position()))
                });
            armies
                .population
                .enter(who.into(), kind, place, Some(character));
            if fighter.is_present() {
                armies.set(fighter.cell, Some(Occupant::Fighter(who)));
            } else {
                armies.population.withdraw(who.into());
            }
        }
        board
            .props
            .iter()
            .for_each(|(prop, &cell)| armies.set(cell, Some(Occupant::Prop(prop))));
        armies
    }

    pub(crate) fn character(&self, who: FighterId) -> &Character {
        let agent = self.population.agents[who.into()].as_ref();
        &agent.expect("every fighter has a character").character
    }

    pub(crate) fn character_mut(&mut self, who: FighterId) -> &mut Character {
        let agent = self.population.agents[who.into()].as_mut();
        &mut agent.expect("every fighter has a character").character
    }

    pub(crate) fn place(&self, cell: Cell) -> Place {
        cell.place(self.field.grid.area())
    }

    pub(crate) fn at(&self, cell: Cell) -> Option<Occupant> {
        self.cells[self.field.index(cell)?]
    }

    /// Open ground with nobody and nothing on it.
    pub(crate) fn is_free(&self, cell: Cell) -> bool {
        self.field.grid.is_open(cell) && self.at(cell).is_none()
    }

    pub(crate) fn set(&mut self, cell: Cell, occupant: Option<Occupant>) {
        if let Some(index) = self.field.index(cell) {
            self.cells[index] = occupant;
        }
    }

    pub(crate) fn step(&mut self, who: FighterId, from: Cell, to: Cell) {
        self.set(from, None);
        self.set(to, Some(Occupant::Fighter(who)));
        self.population.put(who.into(), self.place(to));
    }

    pub(crate) fn leave(&mut self, who: FighterId, cell: Cell) {
        self.set(cell, None);
        self.population.withdraw(who.into());
    }

    /// The fighters in the six cells round one.
    pub(crate) fn beside(&self, cell: Cell) -> impl Iterator<Item = FighterId> {
        hex::around(cell)
            .into_iter()
            .filter_map(|cell| match self.at(cell)? {
                Occupant::Fighter(who) => Some(who),
                Occupant::Prop(_) => None,
            })
    }

    /// Visits each fighter within `radius` but those of the faction that is `spared`, with his faction and distance.
    pub(crate) fn each_within(
        &self,
        centre: Cell,
        radius: u32,
        spared: Option<FactionId>,
        mut visit: impl FnMut(FighterId, FactionId, u32),
    ) {
        for faction in (0..self.factions)
            .map(FactionId::at)
            .filter(|&faction| Some(faction) != spared)
        {
            let layer = 1 + faction.position();
            let _ = self.population.roster.scan(
                layer..layer + 1,
                self.place(centre),
                radius as f32,
                |other, distance| {
                    visit(other.entity.into(), faction, distance as u32);
                    ControlFlow::Continue(())
                },
            );
        }
    }

    /// The enemy of `own` with the least `rank` among the nearest that have one, and how far he is.
    pub(crate) fn nearest_enemy<Rank: Ord>(
        &self,
        centre: Cell,
        own: FactionId,
        reach: u32,
        rank: impl Fn(FighterId) -> Option<Rank>,
    ) -> Option<(FighterId, u32)> {
        let reach = reach.min(self.field.grid.width() + self.field.grid.height());
        let mut radius = reach.min(4);
        loop {
            let mut best: Option<(u32, Rank, FighterId)> = None;
            self.each_within(centre, radius, Some(own), |who, _, distance| {
                let is_near = best.as_ref().is_none_or(|best| distance <= best.0);
                let found = is_near
                    .then(|| rank(who))
                    .flatten()
                    .map(|rank| (distance, rank, who));
                if found.is_some() && (best.is_none() || found < best) {
                    best = found;
                }
            });
            if best.is_some() || radius == reach {
                return best.map(|(distance, _, who)| (who, distance));
            }
            radius = reach.min(2 * radius);
        }
    }
}
