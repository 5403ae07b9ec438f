//! What happens by the clock: the timeline, and what zones and pieces give off.

use super::ids::PieceId;
use super::judge::Judge;
use super::log::Log;
use super::outcome::Outcome;
use super::record::Aim;
use super::resolve::Cast;
use super::scope::Target;
use super::world::World;

impl World<'_> {
    pub(super) fn follow_script(&mut self, log: &mut Log) {
        self.play_timeline(log);
        self.emit_from_zones(log);
        self.emit_from_pieces(log);
        self.resolver(log).deliver_all();
    }

    fn play_timeline(&mut self, log: &mut Log) {
        let (scene, now) = (self.stage.scene, self.stage.now);
        for cue in scene
            .timeline
            .iter()
            .filter(|cue| cue.schedule.is_due(now, scene.tick))
        {
            let source = cue
                .source
                .map(|kind| self.stage.members(Target::Kind(kind)).next());
            // A cue whose source has left does not happen.
            if source == Some(None) {
                continue;
            }
            self.resolver(log).deliver_all();
            let (source, question) = (source.flatten(), &cue.targets);
            let judge = Judge {
                stage: &self.stage,
                agents: &self.agents,
            };
            match question.who {
                Some(who) => self.scratch.lanes.work((), |lane, ()| {
                    let asked = lane
                        .pieces()
                        .filter(|&piece| judge.stage.is_present(piece, who));
                    let targets =
                        asked.filter(|&piece| judge.holds(&question.condition, Some(piece)));
                    lane.casts.extend(targets.map(|target| at(target, source)));
                }),
                None if judge.holds(&question.condition, None) => {
                    self.scratch.lanes.0[0].casts.push(Cast {
                        source,
                        target: None,
                    });
                }
                None => {}
            }
            self.resolve_casts(&cue.outcome, log);
        }
    }

    fn emit_from_zones(&mut self, log: &mut Log) {
        let (scene, now) = (self.stage.scene, self.stage.now);
        for (_, zone) in scene.zones.iter() {
            let Some(emits) = zone
                .emits
                .as_ref()
                .filter(|emits| emits.schedule.is_due(now, scene.tick))
            else {
                continue;
            };
            let stage = &self.stage;
            let is_reached = |cell| {
                zone.area.contains(cell)
                    || emits.within.is_some_and(|within| {
                        stage.in_view(cell, zone.area.nearest(cell, &stage.grid), within)
                    })
            };
            self.scratch.lanes.work((), |lane, ()| {
                let reached = lane.pieces().filter(|&who| {
                    stage.is_present(who, Target::Anyone) && is_reached(stage.pieces[who].cell)
                });
                lane.casts.extend(reached.map(|who| at(who, None)));
            });
            self.resolve_casts(&emits.outcome, log);
        }
    }

    fn emit_from_pieces(&mut self, log: &mut Log) {
        let (scene, now) = (self.stage.scene, self.stage.now);
        for (id, kind) in scene.kinds.iter() {
            let Some(emits) = kind
                .emits
                .as_ref()
                .filter(|emits| emits.schedule.is_due(now, scene.tick))
            else {
                continue;
            };
            let (stage, range) = (&self.stage, emits.within.unwrap_or(scene.longest_sight));
            self.scratch.lanes.work((), |lane, ()| {
                for thing in lane
                    .pieces()
                    .filter(|&piece| stage.is_present(piece, Target::Kind(id)))
                {
                    let (cell, first) = (stage.pieces[thing].cell, lane.casts.len());
                    let reached = stage
                        .near(cell, range)
                        .filter(|near| near.piece != thing && stage.is_seen_by(cell, near));
                    lane.casts
                        .extend(reached.map(|near| at(near.piece, Some(thing))));
                    lane.casts[first..]
                        .sort_unstable_by_key(|cast| cast.target.and_then(Aim::piece));
                }
            });
            self.resolve_casts(&emits.outcome, log);
        }
    }

    /// Lets `outcome` happen for each cast that the lanes hold.
    fn resolve_casts(&mut self, outcome: &Outcome, log: &mut Log) {
        let mut resolver = self.resolver(log);
        for lane in 0..resolver.lanes.0.len() {
            let mut casts = std::mem::take(&mut resolver.lanes.0[lane].casts);
            casts
                .drain(..)
                .for_each(|cast| resolver.resolve_if_there(outcome, cast));
            resolver.lanes.0[lane].casts = casts;
        }
    }
}

fn at(target: PieceId, source: Option<PieceId>) -> Cast {
    Cast {
        source,
        target: Some(Aim::Piece(target)),
    }
}
