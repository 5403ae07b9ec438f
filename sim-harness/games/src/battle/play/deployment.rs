//! Setting a battle up: the fighters in their regions, and the first events.

use std::collections::BinaryHeap;
use std::time::Duration;

use affect_character::Character;
use affect_core::{ActorId, Tag};
use affect_runtime::{ById, Id};
use affect_scenario::Verdict;
use appraisal::{Actor, Whom};
use pathfind::Cell;
use rand::{Rng, SeedableRng};

use super::context::Play;
use crate::battle::choice::Intent;
use crate::battle::definition::BattleDefinition;
use crate::battle::dice::{self, Dice, Span};
use crate::battle::faction::Company;
use crate::battle::hex;
use crate::battle::ids::{FactionId, FighterId};
use crate::battle::state::{
    Board, EventQueue, FactionState, Fate, Fighter, Flag, Scheduled, State, Task,
};
use crate::battle::time::Steps;
use crate::battle::victory::Victory;

/// The state before anything has happened, and each fighter's feelings.
pub(crate) fn deploy(
    definition: &BattleDefinition,
    seed: u64,
) -> (State, ById<FighterId, Character>) {
    let mut dice = Dice::seed_from_u64(seed);
    let mut ground = Ground::new(definition);
    let (mut fighters, mut characters) = (Vec::new(), Vec::new());
    for (id, faction) in definition.factions.iter() {
        for company in &faction.army {
            let cells = ground.take(company, &mut dice);
            for (number, cell) in (u32::from(company.count > 1)..).zip(cells) {
                let character = character(definition, id, company, FighterId::at(fighters.len()));
                let mood = character.felt(Duration::ZERO).mood().index();
                fighters.push(Fighter {
                    number,
                    lot: dice.next_u32(),
                    ..recruit(definition, id, company, cell, mood)
                });
                characters.push(character);
            }
        }
    }
    let present = |id| {
        fighters
            .iter()
            .filter(|fighter| fighter.faction == id)
            .count() as u32
    };
    let state = State {
        mind_states: fighters.iter().map(|_| Default::default()).collect(),
        board: Board {
            now: Steps::ZERO,
            factions: definition
                .factions
                .ids()
                .map(|id| FactionState {
                    present: present(id),
                    ..FactionState::default()
                })
                .collect(),
            fighters: fighters.into_iter().collect(),
            props: definition
                .field
                .props
                .iter()
                .map(|(_, &(_, cell))| cell)
                .collect(),
            flags: definition
                .field
                .flags
                .iter()
                .map(|(_, &(_, cell))| Flag::Lying(cell))
                .collect(),
            garrisons: match &definition.victory {
                Victory::Holding { places, .. } => vec![0; places.len()],
                _ => Vec::new(),
            },
            held_since: None,
            result: None,
        },
        queue: EventQueue {
            due: BinaryHeap::new(),
            dice,
            events: 0,
            appraised: 0,
        },
        ticks: 0,
        length: definition.ticks,
        verdicts: vec![Verdict::Open; definition.expectations.len()],
    };
    (state, characters.into_iter().collect())
}

fn recruit(
    definition: &BattleDefinition,
    faction: FactionId,
    company: &Company,
    cell: Cell,
    mood: usize,
) -> Fighter {
    let troop = &definition.troops[company.troop];
    Fighter {
        faction,
        troop: company.troop,
        number: 0,
        lot: 0,
        fate: Fate::Present,
        cell,
        health: troop.health,
        energy: troop.energy,
        penalty: 0,
        last_taken: 0,
        last_dealt: 0,
        task: Task::Rest,
        due: Steps::ZERO,
        intent: Intent::Stay,
        detour: Default::default(),
        order: None,
        is_commander: false,
        flag: None,
        foe: None,
        foe_until: Steps::ZERO,
        surroundings: Default::default(),
        mood,
        past_moods: [mood].into_iter().collect(),
        is_held: false,
        tally: Default::default(),
        counted_from: Steps::ZERO,
        last_blow: Steps::ZERO,
        left_at: None,
    }
}

/// Profiles know him by his troop's name, and his faction is a group.
fn character(
    definition: &BattleDefinition,
    own: FactionId,
    company: &Company,
    id: FighterId,
) -> Character {
    let troop = &definition.troops[company.troop];
    let actor = Actor::new(ActorId(id.position() as u64))
        .named(&troop.name)
        .in_group(&definition.factions[own].name);
    let mut character = Character::new(&troop.archetype, actor);
    for (other, faction) in definition.factions.iter() {
        let relation = if other == own {
            troop.allies
        } else {
            troop.enemies
        };
        (character.mind_mut()).set_relation(Whom::Group(Tag::from(&faction.name)), relation);
    }
    character
}

/// The cells that are still free.
struct Ground<'a> {
    definition: &'a BattleDefinition,
    is_taken: Vec<bool>,
}

impl<'a> Ground<'a> {
    fn new(definition: &'a BattleDefinition) -> Self {
        let mut ground = Self {
            definition,
            is_taken: vec![false; definition.field.size()],
        };
        definition
            .field
            .props
            .iter()
            .for_each(|(_, &(_, cell))| ground.claim(cell));
        ground
    }

    /// Random cells of the region. Those for whom it has no room stand as near to it as they can.
    fn take(&mut self, company: &Company, dice: &mut Dice) -> Vec<Cell> {
        let (count, mut taken) = (company.count as usize, Vec::new());
        let mut free: Vec<Cell> = company
            .region
            .iter()
            .copied()
            .filter(|&cell| self.is_free(cell))
            .collect();
        while taken.len() < count && !free.is_empty() {
            taken.push(free.swap_remove(dice::below(free.len(), dice)));
        }
        taken.iter().for_each(|&cell| self.claim(cell));
        if let Some(&middle) = company
            .region
            .get(company.region.len() / 2)
            .filter(|_| taken.len() < count)
        {
            let grid = &self.definition.field.grid;
            let mut others: Vec<Cell> = grid.cells().filter(|&cell| self.is_free(cell)).collect();
            others.sort_by_cached_key(|&cell| {
                (
                    !grid.connected(cell, middle),
                    hex::distance(cell, middle),
                    dice.next_u32(),
                )
            });
            others.truncate(count - taken.len());
            others.iter().for_each(|&cell| self.claim(cell));
            taken.append(&mut others);
        }
        taken
    }

    fn is_free(&self, cell: Cell) -> bool {
        let field = &self.definition.field;
        field.grid.is_open(cell) && field.index(cell).is_some_and(|index| !self.is_taken[index])
    }

    fn claim(&mut self, cell: Cell) {
        if let Some(index) = self.definition.field.index(cell) {
            self.is_taken[index] = true;
        }
    }
}

impl Play<'_, '_> {
    /// Names the commanders and queues the first events, at the start of the first tick.
    pub(crate) fn open(&mut self) {
        for (id, faction) in self.definition.factions.iter() {
            (0..faction.commanders).for_each(|_| self.appoint(id));
            for (directive, planned) in faction.directives.iter() {
                self.schedule(planned.at, Scheduled::Command(id, directive));
            }
        }
        for who in self.board.fighters.ids() {
            let fighter = &self.board.fighters[who];
            let first_step = self.definition.troops[fighter.troop].step_time;
            match self.sides[fighter.faction]
                .imposed
                .map(|imposed| imposed.from)
            {
                Some([_, Steps::ZERO]) => self.impose_mood(who),
                Some([first, last]) => {
                    let onset = Span(first.0 as u32, last.0 as u32).roll(&mut self.queue.dice);
                    self.schedule(Steps(onset.into()), Scheduled::Onset(who));
                }
                None => {}
            }
            self.schedule(Steps::ZERO, Scheduled::Look(who));
            self.schedule(Steps::ZERO, Scheduled::Act(who));
            self.schedule(first_step, Scheduled::Move(who));
            self.garrison(who, 1);
            self.see_to_flags(who);
        }
        self.watch_key_places();
        if let Victory::Kills(time) = self.definition.victory {
            self.schedule(time, Scheduled::Reckoning);
        }
    }
}
