//! The picture of the world that every character decides from.

use std::borrow::Cow;
use std::time::Duration;

use affect_core::{ActorId, Mood};
use appraisal::Actor;
use pathfind::{Blend, Cell, Grid, Sightings};
use serde::Serialize;
use smallvec::SmallVec;

use super::ids::{ActionId, ById, Id, KindId, PieceId, StatId, TeamId};
use super::kind::Kind;
use super::scene::Scene;
use super::scope::Target;
use crate::Outlook;

/// A character or thing, as far as others can tell.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Piece {
    pub(crate) kind: KindId,
    pub(super) actor: Actor,
    pub(crate) cell: Cell,
    pub(crate) is_present: bool,
    /// Its position among the profile's moods.
    pub(super) mood: usize,
    pub(crate) stats: ById<StatId, f64>,
    pub(super) doing: SmallVec<[ActionId; 2]>,
    pub(super) did: ById<ActionId, u32>,
    pub(super) attacker: Option<PieceId>,
    /// With whom it pools what it sees of those that it watches.
    pub(super) team: Option<TeamId>,
}

#[derive(Debug)]
pub(crate) struct Stage<'s> {
    pub(crate) scene: &'s Scene,
    pub(crate) grid: Cow<'s, Grid>,
    pub(crate) pieces: ById<PieceId, Piece>,
    pub(super) sightings: ById<TeamId, Sightings>,
    /// When this tick began.
    pub(crate) now: Duration,
    /// Every piece by band of rows and then by column, so that a neighbourhood is a few short runs.
    index: Vec<(i32, i32, PieceId)>,
}

const ROWS_IN_A_BAND: i32 = 8;

impl<'s> Stage<'s> {
    pub(super) fn new(
        scene: &'s Scene,
        pieces: ById<PieceId, Piece>,
        sightings: ById<TeamId, Sightings>,
    ) -> Self {
        let index = pieces.ids().map(|id| (0, 0, id)).collect();
        let mut stage = Self {
            scene,
            grid: Cow::Borrowed(&scene.grid),
            pieces,
            sightings,
            now: Duration::ZERO,
            index,
        };
        stage.reindex();
        stage
    }

    /// Call after pieces have moved.
    pub(super) fn reindex(&mut self) {
        for (band, column, id) in &mut self.index {
            let cell = self.pieces[*id].cell;
            (*band, *column) = (cell.y / ROWS_IN_A_BAND, cell.x);
        }
        self.index.sort_unstable();
    }

    pub(crate) fn kind(&self, piece: PieceId) -> &'s Kind {
        &self.scene.kinds[self.pieces[piece].kind]
    }

    /// A thing has none.
    pub(crate) fn mood(&self, piece: PieceId) -> Option<&'s Mood> {
        self.kind(piece).moods().get(self.pieces[piece].mood)
    }

    pub(crate) fn piece_of(&self, actor: ActorId) -> Option<PieceId> {
        usize::try_from(actor.0)
            .ok()
            .filter(|&position| position < self.pieces.len())
            .map(PieceId::at)
    }

    pub(super) fn range(&self, a: Cell, b: Cell) -> f32 {
        self.grid.topology().range(a, b)
    }

    /// Whether `b` is within `range` of `a` with nothing in between.
    pub(super) fn in_view(&self, a: Cell, b: Cell, range: f32) -> bool {
        self.range(a, b) <= range && self.grid.sees(a, b)
    }

    /// The present pieces within `range` of `centre`, walls or not.
    pub(super) fn near(&self, centre: Cell, range: f32) -> impl Iterator<Item = PieceId> {
        let reach = range.min(Grid::MAX_SIDE as f32 * 2.0) as i32;
        let last_row = (centre.y + reach).min(self.grid.height() as i32 - 1);
        let bands = (centre.y - reach).max(0) / ROWS_IN_A_BAND..=last_row / ROWS_IN_A_BAND;
        let boxed = bands.flat_map(move |band| {
            let first = self
                .index
                .partition_point(|&(b, x, _)| (b, x) < (band, centre.x - reach));
            self.index[first..]
                .iter()
                .take_while(move |&&(b, x, _)| b == band && x <= centre.x + reach)
        });
        boxed.map(|&(.., id)| id).filter(move |&id| {
            self.pieces[id].is_present && self.range(centre, self.pieces[id].cell) <= range
        })
    }

    /// Whether `piece` is one of those that a name, a group or `anyone` stands for.
    pub(super) fn is_member(&self, piece: PieceId, target: Target) -> bool {
        match target {
            Target::Kind(kind) => self.pieces[piece].kind == kind,
            Target::Group(group) => self.pieces[piece].actor.groups().contains(&group),
            Target::Anyone => self.kind(piece).archetype.is_some(),
            _ => false,
        }
    }

    /// Its present members, wherever they are.
    pub(super) fn members(&self, target: Target) -> impl Iterator<Item = PieceId> {
        // All of a kind are in the same groups.
        let kinds = self.scene.kinds.iter().filter(move |(_, kind)| {
            kind.pieces()
                .next()
                .is_some_and(|first| self.is_member(first, target))
        });
        kinds
            .flat_map(|(_, kind)| kind.pieces())
            .filter(|&piece| self.pieces[piece].is_present)
    }

    /// What each cell costs to `piece`, whose `outlook` this is.
    pub(crate) fn costs<'a>(&'a self, piece: PieceId, outlook: &'a Outlook<'a>) -> Blend<'a> {
        let own = outlook.costs(&self.grid).with_shared(&self.scene.layers);
        match self.pieces[piece].team {
            Some(team) => own.with_sightings(&self.sightings[team]),
            None => own,
        }
    }
}
