//! The stage as one piece sees it: whom a target means, and how true a condition is.

use affect_core::EmotionView;
use pathfind::Cell;

use super::condition::{Condition, Measure};
use super::ids::PieceId;
use super::index::Marker;
use super::record::Aim;
use super::scope::Target;
use super::stage::Stage;
use crate::Outlook;

/// Diagonal neighbours are this close, and nobody else is.
pub(super) const NEXT_TO: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Viewpoint<'a> {
    pub(super) stage: &'a Stage<'a>,
    /// `None` for the scene as a whole.
    pub(super) me: Option<PieceId>,
    /// Only a character's own viewpoint has one.
    pub(super) outlook: Option<&'a Outlook<'a>>,
    /// What `target` means.
    pub(super) aim: Option<Aim>,
}

impl<'a> Viewpoint<'a> {
    pub(super) fn holds(self, condition: &Condition) -> bool {
        self.truth(condition) >= 0.5
    }

    /// From 0 to 1. Conjunction is a product, as in behavior networks.
    pub(super) fn truth(self, condition: &Condition) -> f32 {
        let unless_zero = |product: f32| (product > 0.0).then_some(product);
        match condition {
            Condition::Named(id) => self.truth(&self.stage.scene.conditions[*id]),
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
            Condition::Of(target, inner) => match self.find(*target).and_then(Aim::piece).or(self
                .me
                .filter(|&me| {
                    matches!(target, Target::Kind(_))
                        && self.stage.includes(*target, self.stage.pieces[me].kind)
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

    pub(super) fn find(self, target: Target) -> Option<Aim> {
        let Some(me) = self.me else {
            return self.stage.members(target).next().map(Aim::Piece);
        };
        let piece = match target {
            Target::Zone(zone) => return Some(Aim::Zone(zone)),
            Target::Aimed => return self.aim,
            Target::Me => Some(me),
            Target::Startler => self.startler(),
            Target::Attacker => self.stage.pieces[me]
                .attacker
                .filter(|&attacker| self.stage.pieces[attacker].is_present),
            Target::Kind(kind) => self
                .nearest_seen(me, target)
                .or_else(|| self.stage.nearest_of(kind, me)),
            Target::Foe | Target::Friend | Target::Anyone | Target::Group(_) => {
                self.nearest_seen(me, target)
            }
        };
        piece.map(Aim::Piece)
    }

    /// The cell of `aim` that is nearest to `from`.
    pub(super) fn cell_of(self, aim: Aim, from: Cell) -> Cell {
        match aim {
            Aim::Piece(piece) => self.stage.pieces[piece].cell,
            Aim::Zone(zone) => self.stage.scene.zones[zone]
                .area
                .nearest(from, &self.stage.grid),
            Aim::Cell(cell) => cell,
        }
    }

    /// The others in sight of `me` that `target` could mean.
    pub(super) fn seen(
        self,
        me: PieceId,
        target: Target,
        within: Option<f32>,
    ) -> impl Iterator<Item = &'a Marker> {
        let (stage, here) = (self.stage, self.stage.pieces[me].cell);
        let range = stage.kind(me).sight.min(within.unwrap_or(f32::INFINITY));
        let near = stage.near(here, range);
        near.filter(move |other| {
            self.matches(me, other, target) && stage.grid.sees(here, other.cell)
        })
    }

    fn nearest_seen(self, me: PieceId, target: Target) -> Option<PieceId> {
        let (stage, here) = (self.stage, self.stage.pieces[me].cell);
        stage.nearest(here, stage.kind(me).sight, |other| {
            self.matches(me, other, target) && stage.grid.sees(here, other.cell)
        })
    }

    fn matches(
        self,
        me: PieceId,
        &Marker {
            piece: other, kind, ..
        }: &Marker,
        target: Target,
    ) -> bool {
        let relation = || {
            let outlook = self
                .outlook
                .filter(|_| self.stage.includes(Target::Anyone, kind));
            outlook.map_or(0.0, |outlook| {
                outlook.relation(&self.stage.pieces[other].actor).get()
            })
        };
        other != me
            && match target {
                Target::Foe => relation() < 0.0,
                Target::Friend => relation() > 0.0,
                Target::Attacker => self.stage.pieces[me].attacker == Some(other),
                Target::Startler => self.startler() == Some(other),
                Target::Aimed => self.aim == Some(Aim::Piece(other)),
                _ => self.stage.includes(target, kind),
            }
    }

    fn startler(self) -> Option<PieceId> {
        let source = self.stage.piece_of(self.outlook?.stimulus()?.source?);
        source.filter(|&source| self.stage.pieces[source].is_present)
    }

    /// `None` where there is nothing to measure.
    fn measure(self, measure: &Measure) -> Option<f64> {
        let stage = self.stage;
        let me = match *measure {
            Measure::Clock => return Some(stage.now.as_secs_f64()),
            Measure::Count(target) => return Some(stage.count(target) as f64),
            _ => self.me?,
        };
        let piece = &stage.pieces[me];
        let distance = |aim| stage.range(piece.cell, self.cell_of(aim, piece.cell));
        Some(match *measure {
            Measure::Sees(Target::Zone(zone), within) => {
                let range = stage.kind(me).sight.min(within.unwrap_or(f32::INFINITY));
                stage
                    .in_view(piece.cell, self.cell_of(Aim::Zone(zone), piece.cell), range)
                    .into()
            }
            Measure::Sees(target, within) => self.seen(me, target, within).count() as f64,
            Measure::SeenBy(target, within) => {
                let near = stage.near(
                    piece.cell,
                    stage
                        .scene
                        .longest_sight
                        .min(within.unwrap_or(f32::INFINITY)),
                );
                near.filter(|other| {
                    self.matches(me, other, target) && stage.is_seen_by(piece.cell, other)
                })
                .count() as f64
            }
            Measure::Distance(target) => self
                .find(target)
                .map_or(f64::INFINITY, |aim| distance(aim).into()),
            Measure::At(Target::Zone(zone), None) => {
                stage.scene.zones[zone].area.contains(piece.cell).into()
            }
            Measure::At(target, within) => {
                let aim = self.find(target)?;
                (distance(aim)
                    <= within.unwrap_or(if aim.piece().is_some() { NEXT_TO } else { 0.0 }))
                .into()
            }
            Measure::Stat(stat) => piece.stats[stat],
            Measure::Mood(mood) => stage.mood(me)?.is_a(mood).into(),
            Measure::Feels(emotion) => as_written(self.outlook?.felt().level(emotion).get()),
            Measure::Relation(target) => as_written(
                self.outlook?
                    .relation(&stage.pieces[self.find(target)?.piece()?].actor)
                    .get(),
            ),
            Measure::Remembers(ref query) => {
                let outlook = self.outlook?;
                outlook
                    .profile()
                    .memories(outlook.mind(), stage.now)
                    .filter(|memory| query.matches(memory))
                    .count() as f64
            }
            Measure::Goal(goal) => as_written(
                self.outlook?
                    .profile()
                    .goal_weight(self.outlook?.mind(), goal, stage.now)?
                    .get(),
            ),
            Measure::Response(response) => (self.outlook?.response() == response).into(),
            Measure::Stimulus(stressor) => (self.outlook?.stimulus()?.stressor == stressor).into(),
            Measure::Coping(mode) => (self.outlook?.coping() == mode).into(),
            Measure::Reaches(target) => {
                let is_connected = |cell| stage.grid.connected(piece.cell, cell);
                match self.find(target)? {
                    Aim::Zone(zone) => is_connected(
                        stage.scene.zones[zone]
                            .area
                            .entrance(piece.cell, &stage.grid),
                    ),
                    aim => is_connected(self.cell_of(aim, piece.cell)),
                }
                .into()
            }
            Measure::Doing(action) => piece.doing.contains(&action).into(),
            Measure::Did(action) => piece.did[action].into(),
            Measure::Clock | Measure::Count(_) => return None,
        })
    }
}

/// Widens a level so that 0.6 is not above the bound 0.6.
fn as_written(level: f32) -> f64 {
    (f64::from(level) * 1e6).round() / 1e6
}
