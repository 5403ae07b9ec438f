//! The picture of the world that every character decides from.

use std::borrow::Cow;
use std::time::Duration;

use affect_core::{ActorId, Intensity, Mood};
use appraisal::Actor;
use pathfind::{Blend, Cell, Grid, Ground, Sightings};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::ids::{ActionId, ById, Id, KindId, PieceId, StatId, TeamId, ZoneId};
use super::index::{Index, Marker};
use super::kind::Kind;
use super::log::Log;
use super::record::Record;
use super::resolve::Agent;
use super::scene::Scene;
use super::scope::Target;
use crate::Outlook;

/// A character or thing, as far as others can tell.
#[derive(Clone, Debug, Serialize, Deserialize)]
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

impl Piece {
    /// Keeps `value` within the stat's bounds, and says whether that calls for its `when_empty`.
    pub(super) fn set_stat(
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

    pub(super) fn show_mood(&mut self, who: PieceId, agent: &Agent, now: Duration, log: &mut Log) {
        let to = agent.character.felt(now).mood().index();
        let from = std::mem::replace(&mut self.mood, to);
        if from != to {
            log.note(|| Record::Turned { who, from, to });
        }
    }

    fn marker(&self, piece: PieceId) -> Marker {
        Marker {
            piece,
            kind: self.kind,
            cell: self.cell,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Stage<'s> {
    pub(crate) scene: &'s Scene,
    pub(crate) grid: Cow<'s, Grid>,
    pub(crate) pieces: ById<PieceId, Piece>,
    pub(super) sightings: ById<TeamId, Sightings>,
    /// When this tick began.
    pub(crate) now: Duration,
    index: Index,
    /// How many of each kind are present.
    census: ById<KindId, usize>,
}

impl<'s> Stage<'s> {
    pub(super) fn new(
        scene: &'s Scene,
        pieces: ById<PieceId, Piece>,
        sightings: ById<TeamId, Sightings>,
    ) -> Self {
        let index = Index::new(&scene.grid, pieces.len());
        let present = |kind: &Kind| kind.pieces().filter(|&id| pieces[id].is_present).count();
        let census = scene.kinds.iter().map(|(_, kind)| present(kind)).collect();
        let mut stage = Self {
            scene,
            grid: Cow::Borrowed(&scene.grid),
            pieces,
            sightings,
            now: Duration::ZERO,
            index,
            census,
        };
        stage.reindex();
        stage
    }

    /// Blocks or opens a zone. A cell that is then as the map has it gets its own ground back.
    pub(super) fn set_gate(&mut self, zone: ZoneId, is_solid: bool) {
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

    /// Call after pieces have moved.
    pub(super) fn reindex(&mut self) {
        let present = self.pieces.iter().filter(|(_, piece)| piece.is_present);
        self.index.sort(present.map(|(id, piece)| piece.marker(id)));
    }

    /// Moves one present piece.
    pub(super) fn put(&mut self, who: PieceId, to: Cell) {
        self.index.remove(self.pieces[who].marker(who));
        self.pieces[who].cell = to;
        self.index.add(self.pieces[who].marker(who));
        if self.index.is_untidy() {
            self.reindex();
        }
    }

    /// Takes a present piece out of the scene.
    pub(super) fn remove(&mut self, who: PieceId) {
        self.index.remove(self.pieces[who].marker(who));
        self.pieces[who].is_present = false;
        self.census[self.pieces[who].kind] -= 1;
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

    /// Whether `onlooker` is a character that has `cell` in sight.
    pub(super) fn is_seen_by(&self, cell: Cell, onlooker: &Marker) -> bool {
        let kind = &self.scene.kinds[onlooker.kind];
        kind.archetype.is_some() && self.in_view(onlooker.cell, cell, kind.sight)
    }

    /// The present pieces within `range` of `centre`, walls or not, in no order.
    pub(super) fn near(&self, centre: Cell, range: f32) -> impl Iterator<Item = &Marker> {
        let (reach, topology) = (
            range.min(Grid::MAX_SIDE as f32) as i32,
            self.grid.topology(),
        );
        let boxed = self.index.around(centre, reach);
        boxed.filter(move |near| topology.range(centre, near.cell) <= range)
    }

    /// The nearest to `centre` of the present pieces within `range` that `accept` takes, and of those the first declared.
    pub(super) fn nearest(
        &self,
        centre: Cell,
        range: f32,
        accept: impl Fn(&Marker) -> bool,
    ) -> Option<PieceId> {
        let (mut best, mut searched) = (None, -1.0);
        // In a crowd someone is usually close by.
        let mut reach = if self.pieces.len() > 16 { 3.0 } else { range };
        while best.is_none() && searched < range {
            reach = reach.min(range);
            self.near(centre, reach).for_each(|near| {
                let rank = (self.range(centre, near.cell), near.piece);
                if rank.0 > searched && best.is_none_or(|best| rank < best) && accept(near) {
                    best = Some(rank);
                }
            });
            (searched, reach) = (reach, reach * 2.5);
        }
        best.map(|(_, piece)| piece)
    }

    /// The nearest of a kind other than `me`, however far away.
    pub(super) fn nearest_of(&self, kind: KindId, me: PieceId) -> Option<PieceId> {
        let (here, count) = (self.pieces[me].cell, self.census[kind]);
        // About as many pieces stand nearer than it as there are for each of its kind.
        if count.saturating_mul(count) > self.pieces.len().max(16) {
            let anywhere = 2.0 * Grid::MAX_SIDE as f32;
            return self.nearest(here, anywhere, |near| near.kind == kind && near.piece != me);
        }
        let range = |&piece: &PieceId| self.range(here, self.pieces[piece].cell);
        let others = self
            .members(Target::Kind(kind))
            .filter(|&other| other != me);
        others.min_by(|a, b| range(a).total_cmp(&range(b)))
    }

    /// Whether a name, a group or `anyone` stands for those of this kind.
    pub(super) fn includes(&self, target: Target, kind: KindId) -> bool {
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

    /// Whether `piece` is present, and one of those that `target` stands for.
    pub(super) fn is_present(&self, piece: PieceId, target: Target) -> bool {
        self.pieces[piece].is_present && self.includes(target, self.pieces[piece].kind)
    }

    /// Its present members, wherever they are.
    pub(super) fn members(&self, target: Target) -> impl Iterator<Item = PieceId> {
        self.kinds_in(target)
            .flat_map(|kind| self.scene.kinds[kind].pieces())
            .filter(|&piece| self.pieces[piece].is_present)
    }

    /// How many of its members are present.
    pub(super) fn count(&self, target: Target) -> usize {
        self.kinds_in(target).map(|kind| self.census[kind]).sum()
    }

    fn kinds_in(&self, target: Target) -> impl Iterator<Item = KindId> {
        let kinds = self.scene.kinds.ids();
        kinds.filter(move |&kind| self.census[kind] > 0 && self.includes(target, kind))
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
