//! A battle's state as it is saved, and the checks that let one be believed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use affect_character::{Character, SavedCharacter};
use affect_runtime::{ById, Misfit, Stored, ensure};
use affect_scenario::Verdict;
use behavior_tree::{Blackboard, TreeState};
use hashbrown::HashSet;
use pathfind::Cell;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::choice::Intent;
use super::definition::BattleDefinition;
use super::dice::Dice;
use super::ids::{FactionId, FighterId, FlagId, PropId, TroopId};
use super::order::{Order, Spot};
use super::play::battle::Battle;
use super::play::context::Side;
use super::state::{
    BattleResult, Board, Detour, EventQueue, FactionState, Fate, Fighter, Flag, MindState, Reason,
    Scheduled, State, Surroundings, Task,
};
use super::tally::Tally;
use super::time::Steps;
use crate::choosing::Progress;

/// All that can change in a battle. Two of one plan with equal saves go on alike.

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedBattle {
    state: SavedState,
    characters: Vec<SavedCharacter>,
}

// The enums in these are saved as they are, by the names of their variants.
affect_runtime::stored! {
    struct SavedState for State {
        board => SavedBoard,
        #[serde(rename = "agenda")]
        queue => SavedQueue,
        #[serde(rename = "thoughts")]
        mind_states => Vec<[SavedMindState; 3]>,
        ticks: u64,
        length: u64,
        verdicts: Vec<Verdict>,
    }

    struct SavedBoard for Board {
        now: Steps,
        fighters => Vec<SavedFighter>,
        #[serde(rename = "camps")]
        factions => Vec<SavedFaction>,
        props: ById<PropId, Cell>,
        flags: ById<FlagId, Flag>,
        garrisons: Vec<i32>,
        held_since: Option<Steps>,
        #[serde(rename = "outcome")]
        result => Option<SavedResult>,
    }

    struct SavedQueue for EventQueue {
        #[serde(rename = "queue")]
        due: BinaryHeap<Reverse<(Steps, u32, Scheduled)>>,
        dice: Dice,
        events: u64,
        #[serde(rename = "happenings")]
        appraised: u64,
    }

    struct SavedFighter for Fighter {
        faction: FactionId,
        troop: TroopId,
        number: u32,
        lot: u32,
        fate: Fate,
        cell: Cell,
        health: u32,
        energy: u32,
        penalty: i32,
        last_taken: u32,
        last_dealt: u32,
        task: Task,
        due: Steps,
        intent: Intent,
        detour => SavedDetour,
        order: Option<Order>,
        is_commander: bool,
        flag: Option<FlagId>,
        foe: Option<FighterId>,
        foe_until: Steps,
        surroundings => SavedSurroundings,
        mood: usize,
        past_moods: SmallVec<[usize; 4]>,
        is_held: bool,
        tally: Tally,
        counted_from: Steps,
        last_blow: Steps,
        left_at: Option<Steps>,
    }

    struct SavedDetour for Detour {
        cells: Vec<Cell>,
        goal: Cell,
    }

    struct SavedSurroundings for Surroundings {
        allies: u32,
        enemies: u32,
        friend: Option<FighterId>,
        quarry: Option<FighterId>,
    }

    struct SavedFaction for FactionState {
        present: u32,
        kills: u32,
        flags: u32,
        commanders: Vec<FighterId>,
        successions: u32,
    }

    struct SavedResult for BattleResult {
        winner: Option<FactionId>,
        reason: Reason,
        at: Steps,
    }

    struct SavedMindState for MindState {
        set: Option<usize>,
        progress => SavedProgress,
    }

    struct SavedProgress for Progress {
        state: TreeState,
        blackboard: Blackboard,
    }
}

/// Far from overflowing, and from what any run reaches.
const LARGEST_COUNT: u64 = 1 << 30;

impl<'a> Battle<'a> {
    pub fn save(&self) -> SavedBattle {
        let characters = self
            .state
            .board
            .fighters
            .ids()
            .map(|who| self.character(who).save());
        SavedBattle {
            state: Stored::save(&self.state),
            characters: characters.collect(),
        }
    }

    /// This battle, which has not begun, as it was `saved`.
    pub fn restore(self, SavedBattle { state, characters }: SavedBattle) -> Result<Self, Misfit> {
        let state: State = state.restore();
        let (definition, board, fresh) = (self.definition, &state.board, &self.state.board);
        let sizes = |state: &State| {
            let Board {
                fighters,
                factions,
                props,
                flags,
                garrisons,
                ..
            } = &state.board;
            [
                fighters.len(),
                factions.len(),
                props.len(),
                flags.len(),
                garrisons.len(),
                state.mind_states.len(),
                state.verdicts.len(),
            ]
        };
        ensure(
            sizes(&state) == sizes(&self.state) && characters.len() == board.fighters.len(),
            "a list",
        )?;
        let is_timely = state.ticks <= state.length
            && board.now <= definition.tick.times(state.ticks)
            && (board.result.is_some()
                || board.now == definition.tick.times(state.ticks)
                    && state.ticks < state.length.max(1));
        let counts = [state.queue.events, state.queue.appraised];
        ensure(
            is_timely && counts.iter().all(|&count| count < LARGEST_COUNT << 20),
            "the clock",
        )?;
        for ((_, fighter), (_, fresh)) in board.fighters.iter().zip(fresh.fighters.iter()) {
            let is_same = (fighter.faction, fighter.troop) == (fresh.faction, fresh.troop);
            ensure(
                is_same && fighter_fits(fighter, definition, board),
                "a fighter",
            )?;
        }
        ensure(field_fits(definition, board), "the field")?;
        ensure(factions_fit(board), "a faction")?;
        let is_due = |&Reverse((at, _, event))| {
            (at >= board.now || board.result.is_some()) && event_fits(event, definition, board)
        };
        ensure(state.queue.due.iter().all(is_due), "the queue of events")?;

        let restore = |((who, fighter), saved): ((FighterId, &Fighter), _)| {
            let (character, _) =
                Character::restore(&definition.troops[fighter.troop].archetype, saved);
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
            definition,
            |faction| Side::planned(definition, faction),
            state,
            characters,
        ))
    }
}

fn fighter_fits(fighter: &Fighter, definition: &BattleDefinition, board: &Board) -> bool {
    let (troop, seen) = (&definition.troops[fighter.troop], fighter.surroundings);
    let order_fits = |order| match order {
        Order::FireAt(foe) | Order::AttackTo(foe) => board.fighters.has(foe),
        Order::AreaFire(spot) | Order::DefendPosition(spot) | Order::TakePosition(spot) => {
            match spot {
                Spot::Place(place) => definition.field.places.has(place),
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
    cells.all(|cell| definition.field.grid.contains(cell))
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
fn field_fits(definition: &BattleDefinition, board: &Board) -> bool {
    let (grid, mut taken) = (&definition.field.grid, HashSet::<Cell>::new());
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

fn factions_fit(board: &Board) -> bool {
    let mut present: ById<_, u32> = board.factions.ids().map(|_| 0).collect();
    board
        .fighters
        .iter()
        .for_each(|(_, fighter)| present[fighter.faction] += u32::from(fighter.is_present()));
    let winner = board.result.and_then(|result| result.winner);
    winner.is_none_or(|winner| board.factions.has(winner))
        && board.factions.iter().all(|(faction, faction_state)| {
            faction_state.present == present[faction]
                && faction_state
                    .commanders
                    .iter()
                    .all(|&who| board.fighters.has(who))
                && [
                    faction_state.kills,
                    faction_state.flags,
                    faction_state.successions,
                ]
                .into_iter()
                .all(|count| u64::from(count) < LARGEST_COUNT)
        })
}

fn event_fits(event: Scheduled, definition: &BattleDefinition, board: &Board) -> bool {
    match event {
        Scheduled::Move(who)
        | Scheduled::Act(who)
        | Scheduled::Look(who)
        | Scheduled::Onset(who) => board.fighters.has(who),
        Scheduled::Command(faction, order) => {
            definition.factions.has(faction) && definition.factions[faction].directives.has(order)
        }
        Scheduled::Appoint(faction) => definition.factions.has(faction),
        Scheduled::Reckoning => true,
    }
}
