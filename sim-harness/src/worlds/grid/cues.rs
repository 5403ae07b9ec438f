//! What happens by the clock: the timeline, and what zones and pieces give off.

use super::ids::PieceId;
use super::judge::Judge;
use super::log::Log;
use super::record::Aim;
use super::resolve::Cast;
use super::scope::Target;
use super::world::World;

impl World<'_> {
    pub(super) fn follow_script(&mut self, log: &mut Log) {
        self.play_timeline(log);
        self.emit_from_zones(log);
        self.emit_from_pieces(log);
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
            if source != Some(None) {
                let targets = Judge {
                    stage: &self.stage,
                    agents: &self.agents,
                }
                .answers(&cue.targets)
                .filter(|&(_, holds)| holds);
                self.scratch.casts.extend(targets.map(|(target, _)| Cast {
                    source: source.flatten(),
                    target: target.map(Aim::Piece),
                }));
                self.resolve_casts(&cue.outcome, log);
            }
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
            let reached = stage
                .members(Target::Anyone)
                .filter(|&who| is_reached(stage.pieces[who].cell));
            self.scratch.casts.extend(reached.map(|who| Cast {
                source: None,
                target: Some(Aim::Piece(who)),
            }));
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
            let stage = &self.stage;
            for thing in stage.members(Target::Kind(id)) {
                let cell = stage.pieces[thing].cell;
                let sees = |&who: &PieceId| {
                    who != thing
                        && stage.is_member(who, Target::Anyone)
                        && stage.in_view(stage.pieces[who].cell, cell, stage.kind(who).sight)
                };
                let reached = stage
                    .near(cell, emits.within.unwrap_or(scene.longest_sight))
                    .filter(sees);
                self.scratch.casts.extend(reached.map(|who| Cast {
                    source: Some(thing),
                    target: Some(Aim::Piece(who)),
                }));
            }
            self.resolve_casts(&emits.outcome, log);
        }
    }
}
