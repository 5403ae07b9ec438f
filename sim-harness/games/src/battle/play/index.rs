//! Who and what stands where, so that no rule has to go through all fighters.
//!
//! It is made from the board, and no answer may depend on the order of its lists.

use affect_runtime::Id;
use pathfind::Cell;

use crate::battle::definition::BattleDefinition;
use crate::battle::field::Field;
use crate::battle::hex;
use crate::battle::ids::{FactionId, FighterId, PropId};
use crate::battle::state::Board;

/// The side of a block, in cells.
const BLOCK: i32 = 8;

#[derive(Debug)]
pub(crate) struct SpatialIndex<'a> {
    field: &'a Field,
    cells: Vec<Option<Occupant>>,
    /// For each faction, for each block of cells, its fighters there.
    blocks: Vec<Vec<Vec<(FighterId, Cell)>>>,
    columns: i32,
    rows: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occupant {
    Fighter(FighterId),
    Prop(PropId),
}

impl<'a> SpatialIndex<'a> {
    pub(crate) fn new(definition: &'a BattleDefinition, board: &Board) -> Self {
        let field = &definition.field;
        let [columns, rows] = [field.grid.width(), field.grid.height()]
            .map(|side| side.div_ceil(BLOCK as u32) as i32);
        let mut index = Self {
            field,
            cells: vec![None; field.size()],
            blocks: vec![vec![Vec::new(); (columns * rows) as usize]; definition.factions.len()],
            columns,
            rows,
        };
        for (who, fighter) in board
            .fighters
            .iter()
            .filter(|(_, fighter)| fighter.is_present())
        {
            index.enter(who, fighter.faction, fighter.cell);
        }
        board
            .props
            .iter()
            .for_each(|(prop, &cell)| index.set(cell, Some(Occupant::Prop(prop))));
        index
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

    pub(crate) fn enter(&mut self, who: FighterId, faction: FactionId, cell: Cell) {
        self.set(cell, Some(Occupant::Fighter(who)));
        self.block_mut(faction, cell).push((who, cell));
    }

    pub(crate) fn leave(&mut self, who: FighterId, faction: FactionId, cell: Cell) {
        self.set(cell, None);
        self.block_mut(faction, cell)
            .retain(|&(other, _)| other != who);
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

    /// Visits each fighter within `radius`, with his faction and distance.
    pub(crate) fn each_within(
        &self,
        centre: Cell,
        radius: u32,
        mut visit: impl FnMut(FighterId, FactionId, u32),
    ) {
        for (faction, blocks) in self.blocks.iter().enumerate() {
            self.scan(blocks, centre, radius, |who, distance| {
                visit(who, FactionId::at(faction), distance)
            });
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
        let reach = reach.min((self.columns + self.rows) as u32 * BLOCK as u32);
        let mut radius = reach.min(BLOCK as u32 / 2);
        loop {
            let mut best: Option<(u32, Rank, FighterId)> = None;
            for (_, blocks) in self
                .blocks
                .iter()
                .enumerate()
                .filter(|&(faction, _)| faction != own.position())
            {
                self.scan(blocks, centre, radius, |who, distance| {
                    let is_near = best.as_ref().is_none_or(|best| distance <= best.0);
                    let found = is_near
                        .then(|| rank(who))
                        .flatten()
                        .map(|rank| (distance, rank, who));
                    if found.is_some() && (best.is_none() || found < best) {
                        best = found;
                    }
                });
            }
            if best.is_some() || radius == reach {
                return best.map(|(distance, _, who)| (who, distance));
            }
            radius = reach.min(2 * radius);
        }
    }

    fn scan(
        &self,
        blocks: &[Vec<(FighterId, Cell)>],
        centre: Cell,
        radius: u32,
        mut visit: impl FnMut(FighterId, u32),
    ) {
        let span = |middle: i32, count: i32| {
            (middle - radius as i32).max(0) / BLOCK
                ..=((middle + radius as i32) / BLOCK).min(count - 1)
        };
        for row in span(centre.y, self.rows) {
            for column in span(centre.x, self.columns) {
                for &(who, cell) in &blocks[(row * self.columns + column) as usize] {
                    let distance = hex::distance(centre, cell);
                    if distance <= radius {
                        visit(who, distance);
                    }
                }
            }
        }
    }

    fn block_mut(&mut self, faction: FactionId, cell: Cell) -> &mut Vec<(FighterId, Cell)> {
        &mut self.blocks[faction.position()]
            [(cell.y / BLOCK * self.columns + cell.x / BLOCK) as usize]
    }
}
