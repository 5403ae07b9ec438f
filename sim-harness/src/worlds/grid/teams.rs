//! Teams noting where they see those whom they watch.

use pathfind::Sightings;
use rayon::prelude::*;

use super::ids::{Id, TeamId};
use super::lanes;
use super::viewpoint::Viewpoint;
use super::world::World;

impl World<'_> {
    pub(super) fn keep_watch(&mut self) {
        let mut all = std::mem::replace(&mut self.stage.sightings, std::iter::empty().collect());
        if all.len() > lanes::WIDTH && lanes::threads() > 1 {
            let each = all.as_mut_slice().par_iter_mut().enumerate();
            each.for_each(|(team, sightings)| self.watch(TeamId::at(team), sightings));
        } else {
            all.iter_mut()
                .for_each(|(team, sightings)| self.watch(team, sightings));
        }
        self.stage.sightings = all;
    }

    /// A team goes by the settings of its first member who heeds sightings.
    fn watch(&self, team: TeamId, sightings: &mut Sightings) {
        let (stage, members) = (&self.stage, &self.teams[team]);
        let mut routings = members
            .iter()
            .filter_map(|&member| Some(stage.kind(member).archetype.as_ref()?.routing()));
        let Some(routing) = routings.find(|routing| routing.heeds_sightings()) else {
            return;
        };
        let sighted = &mut self.scratch.desks.own().sighted;
        for &me in members.iter().filter(|&&me| stage.pieces[me].is_present) {
            let (Some(watched), Some(agent)) = (stage.kind(me).watches, &self.agents[me]) else {
                continue;
            };
            let outlook = agent.character.outlook(stage.now);
            let view = Viewpoint {
                stage,
                me: Some(me),
                outlook: Some(&outlook),
                aim: None,
            };
            sighted.extend(
                view.seen(me, watched, None)
                    .map(|other| (other.piece, other.cell)),
            );
        }
        sighted.sort_unstable();
        sighted.dedup();
        let cells = sighted.drain(..).map(|(_, cell)| cell);
        sightings.record(routing, &stage.grid, cells, stage.now);
    }
}
