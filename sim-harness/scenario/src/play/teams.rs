//! Teams noting where they see those whom they watch.

use affect_runtime::{CHUNK, Id, threads};
use pathfind::Sightings;
use rayon::prelude::*;

use super::viewpoint::Viewpoint;
use super::world::GridWorld;
use crate::definition::ids::TeamId;

impl GridWorld<'_> {
    pub(crate) fn record_sightings(&mut self) {
        let mut all = std::mem::replace(&mut self.state.sightings, std::iter::empty().collect());
        if all.len() > CHUNK && threads() > 1 {
            let each = all.as_mut_slice().par_iter_mut().enumerate();
            each.for_each(|(team, sightings)| self.watch(TeamId::at(team), sightings));
        } else {
            all.iter_mut()
                .for_each(|(team, sightings)| self.watch(team, sightings));
        }
        self.state.sightings = all;
    }

    /// A team goes by the settings of its first member who heeds sightings.
    fn watch(&self, team: TeamId, sightings: &mut Sightings) {
        let (state, members) = (&self.state, &self.teams[team]);
        let mut routings = members
            .iter()
            .filter_map(|&member| Some(state.kind(member).archetype.as_ref()?.routing()));
        let Some(routing) = routings.find(|routing| routing.heeds_sightings()) else {
            return;
        };
        let sighted = &mut self.scratch.threads.own().sighted;
        for &me in members.iter().filter(|&&me| state.entities[me].is_present) {
            let (Some(watched), Some(agent)) = (state.kind(me).watches, &self.agents[me]) else {
                continue;
            };
            let outlook = agent.character.outlook(state.now);
            let view = Viewpoint {
                state,
                me: Some(me),
                outlook: Some(&outlook),
                aim: None,
            };
            sighted.extend(
                view.seen(me, watched, None)
                    .map(|other| (other.entity, other.cell)),
            );
        }
        sighted.sort_unstable();
        sighted.dedup();
        let cells = sighted.drain(..).map(|(_, cell)| cell);
        sightings.record(routing, &state.grid, cells, state.now);
    }
}
