//! A battle's state as it is saved, and the checks that let one be believed.

use std::cmp::Reverse;

use hashbrown::HashSet;
use pathfind::Cell;
use serde::{Deserialize, Serialize};

use super::faction::{Order, Spot};
use super::ids::{ById, FighterId};
use super::plan::Plan;
use super::state::{Board, Event, Fighter, Flag, State, Task};
use super::world::{Battle, Side};
use crate::worlds::fit::{Misfit, ensure};
use crate::{Character, SavedCharacter};

/// All that can change in a battle. Two of one plan with equal saves go on alike.
///
/// Saves hold it under the names of its fields, and later releases must read them.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedBattle {
    state: State,
    characters: Vec<SavedCharacter>,
}

/// Far from overflowing, and from what any run reaches.
const LARGEST_COUNT: u64 = 1 << 30;

impl<'a> Battle<'a> {
    pub(crate) fn save(&self) -> SavedBattle {
        let characters = self
            .state
            .board
            .fighters
            .ids()
            .map(|who| self.character(who).save());
        SavedBattle {
            state: self.state.clone(),
            characters: characters.collect(),
        }
    }

    /// This battle, which has not begun, as it was `saved`.
    pub(crate) fn restore(
        self,
        SavedBattle { state, characters }: SavedBattle,
    ) -> Result<Self, Misfit> {
        let (plan, board, fresh) = (self.plan, &state.board, &self.state.board);
        let sizes = |state: &State| {
            let Board {
                fighters,
                camps,
                props,
                flags,
                garrisons,
                ..
            } = &state.board;
            [
                fighters.len(),
                camps.len(),
                props.len(),
                flags.len(),
                garrisons.len(),
                state.thoughts.len(),
                state.verdicts.len(),
            ]
        };
        ensure(
            sizes(&state) == sizes(&self.state) && characters.len() == board.fighters.len(),
            "a list",
        )?;
        let is_timely = state.ticks <= state.length
            && board.now <= plan.tick.times(state.ticks)
            && (board.outcome.is_some()
                || board.now == plan.tick.times(state.ticks) && state.ticks < state.length.max(1));
        let counts = [state.agenda.events, state.agenda.happenings];
        ensure(
            is_timely && counts.iter().all(|&count| count < LARGEST_COUNT << 20),
            "the clock",
        )?;
        for ((_, fighter), (_, fresh)) in board.fighters.iter().zip(fresh.fighters.iter()) {
            let is_same = (fighter.faction, fighter.troop) == (fresh.faction, fresh.troop);
            ensure(is_same && fighter_fits(fighter, plan, board), "a fighter")?;
        }
        ensure(field_fits(plan, board), "the field")?;
        ensure(camps_fit(board), "a faction")?;
        let is_due = |&Reverse((at, _, event))| {
            (at >= board.now || board.outcome.is_some()) && event_fits(event, plan, board)
        };
        ensure(state.agenda.queue.iter().all(is_due), "the queue of events")?;

        let restore = |((who, fighter), saved): ((FighterId, &Fighter), _)| {
            let (character, _) = Character::restore(&plan.troops[fighter.troop].archetype, saved);
            ensure(
                character.actor().id() == self.character(who).actor().id(),
                "a fighter's mind",
            )
            .map(|()| character)
        };
        let characters = board
            .fighters
            .iter()
            .zip(characters)
            .map(restore)
            .collect::<Result<_, _>>()?;
        Ok(Self::of(
            plan,
            |faction| Side::planned(plan, faction),
            state,
            characters,
        ))
    }
}

fn fighter_fits(fighter: &Fighter, plan: &Plan, board: &Board) -> bool {
    let (troop, seen) = (&plan.troops[fighter.troop], fighter.surroundings);
    let order_fits = |order| match order {
        Order::FireAt(foe) | Order::AttackTo(foe) => board.fighters.has(foe),
        Order::AreaFire(spot) | Order::DefendPosition(spot) | Order::TakePosition(spot) => {
            match spot {
                Spot::Place(place) => plan.field.places.has(place),
                Spot::Flag(flag) => board.flags.has(flag),
            }
        }
    };
    let mut cells = [fighter.cell, fighter.detour.goal]
        .into_iter()
        .chain(fighter.detour.cells.iter().copied());
    let counts = [
        fighter.penalty.unsigned_abs(),
        fighter.last_taken,
        fighter.last_dealt,
        seen.allies,
        seen.enemies,
    ];
    cells.all(|cell| plan.field.grid.contains(cell))
        && counts
            .into_iter()
            .all(|count| u64::from(count) < LARGEST_COUNT)
        && fighter.health <= troop.health
        && fighter.energy <= troop.energy
        && fighter
            .past_moods
            .iter()
            .chain([&fighter.mood])
            .all(|&mood| mood < troop.moods().len())
        && [fighter.foe, seen.friend, seen.quarry]
            .into_iter()
            .flatten()
            .all(|other| board.fighters.has(other))
        && fighter.flag.is_none_or(|flag| board.flags.has(flag))
        && fighter.order.is_none_or(order_fits)
        && !matches!(fighter.task, Task::Attack(attack) if !troop.attacks.has(attack))
}

/// All is on the map, and no two stand in one cell.
fn field_fits(plan: &Plan, board: &Board) -> bool {
    let (grid, mut taken) = (&plan.field.grid, HashSet::<Cell>::new());
    let present = board
        .fighters
        .iter()
        .filter(|(_, fighter)| fighter.is_present());
    let mut standing = present
        .map(|(_, fighter)| fighter.cell)
        .chain(board.props.iter().map(|(_, &cell)| cell));
    let flag_fits = |(id, flag): (_, &Flag)| match *flag {
        Flag::Lying(cell) => grid.contains(cell),
        Flag::Carried(who) => board.fighters.has(who) && board.fighters[who].flag == Some(id),
        Flag::Safe => true,
    };
    standing.all(|cell| grid.contains(cell) && taken.insert(cell))
        && board.flags.iter().all(flag_fits)
        && board
            .garrisons
            .iter()
            .all(|&count| count.unsigned_abs() as usize <= board.fighters.len())
}

fn camps_fit(board: &Board) -> bool {
    let mut present: ById<_, u32> = board.camps.ids().map(|_| 0).collect();
    board
        .fighters
        .iter()
        .for_each(|(_, fighter)| present[fighter.faction] += u32::from(fighter.is_present()));
    let winner = board.outcome.and_then(|outcome| outcome.winner);
    winner.is_none_or(|winner| board.camps.has(winner))
        && board.camps.iter().all(|(faction, camp)| {
            camp.present == present[faction]
                && camp.commanders.iter().all(|&who| board.fighters.has(who))
                && [camp.kills, camp.flags, camp.successions]
                    .into_iter()
                    .all(|count| u64::from(count) < LARGEST_COUNT)
        })
}

fn event_fits(event: Event, plan: &Plan, board: &Board) -> bool {
    match event {
        Event::Move(who) | Event::Act(who) | Event::Look(who) | Event::Onset(who) => {
            board.fighters.has(who)
        }
        Event::Command(faction, order) => {
            plan.factions.has(faction) && plan.factions[faction].directives.has(order)
        }
        Event::Appoint(faction) => plan.factions.has(faction),
        Event::Reckoning => true,
    }
}
