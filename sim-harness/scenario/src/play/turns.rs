//! What each character does by itself in its turn: time passes for it, and it decides and moves.

use std::iter::repeat;
use std::time::Duration;

use affect_runtime::{CHUNK, Id};

use super::body::GridBody;
use super::state::{Play, State};
use super::stress::strain;
use super::teams;
use super::view::View;
use super::viewpoint::Viewpoint;

impl Play<'_> {
    pub(crate) fn pass_time(&mut self) {
        let (
            scene,
            State {
                population,
                attributes,
                chunks,
                ..
            },
        ) = (self.scene, &mut *self.state);
        let are_stats_felt = scene.stats.iter().any(|(_, stat)| stat.feels.is_some());
        let parts = chunks
            .iter_mut()
            .zip(attributes.as_mut_slice().chunks_mut(CHUNK));
        population.pass_time(self.log, parts, |thinker, turn, (chunk, attributes)| {
            let (kind, attributes) = (
                &scene.kinds[turn.roster.entities[turn.me].kind],
                &mut attributes[turn.me.position() % CHUNK],
            );
            for (id, stat) in scene.stats.iter().filter(|(_, stat)| stat.is_live()) {
                let value =
                    attributes.stats(kind)[id] + stat.per_second * turn.new_time().as_secs_f64();
                if attributes.set_stat(id, value, kind, scene, Some(thinker.character)) {
                    chunk.emptied.push((id, turn.me, None));
                }
                if stat.runs_out() && value > stat.min {
                    // Stats are rounded, so a little early.
                    let seconds = (value - stat.min - 1e-8).max(0.0) / -stat.per_second;
                    let now = turn.roster.clock.now;
                    turn.wake_by(|| now + Duration::from_secs_f64(seconds.min(1e9)));
                }
            }
            are_stats_felt
        });
        for &position in self.state.population.busy_chunks() {
            self.state
                .emptied
                .append(&mut self.state.chunks[position].emptied);
        }
        self.update_stress();
        self.resolve_emptied(0, None);
    }

    /// What strains a character depends on others, and its instincts may act on them.
    fn update_stress(&mut self) {
        let (
            scene,
            State {
                population,
                grid,
                attributes,
                teams,
                counts,
                ..
            },
        ) = (self.scene, &mut *self.state);
        if scene.kinds.iter().any(|(_, kind)| kind.has_stress()) {
            counts.forget();
            population.take_turns(self.log, repeat(()), |thinker, turn, ()| {
                strain(
                    thinker.character,
                    turn,
                    &View {
                        scene,
                        roster: turn.roster,
                        grid,
                        attributes,
                        teams,
                        counts,
                    },
                );
            });
            self.show_all();
        }
    }

    pub(crate) fn decide(&mut self) {
        let (
            scene,
            State {
                population,
                grid,
                attributes,
                activities,
                teams,
                counts,
                chunks,
                hosted,
                ..
            },
        ) = (self.scene, &mut *self.state);
        let parts = chunks
            .iter_mut()
            .zip(activities.as_mut_slice().chunks_mut(CHUNK));
        counts.forget();
        population.decide(self.log, parts, |thinker, turn, (chunk, activities)| {
            let view = View {
                scene,
                roster: turn.roster,
                grid,
                attributes,
                teams,
                counts,
            };
            let (me, kind, activity) = (
                turn.me,
                view.kind(turn.me),
                &mut activities[turn.me.position() % CHUNK],
            );
            if kind.watches.is_some()
                && kind.team.is_none()
                && thinker.character.archetype().routing().heeds_sightings()
            {
                let outlook = thinker.character.outlook(view.now());
                teams::watch(
                    Viewpoint::own(&view, me, &outlook, &turn.state.perception),
                    me,
                    &mut chunk.sighted,
                );
                teams::record(
                    activity.sightings.get_or_insert_default(),
                    &mut chunk.sighted,
                    thinker.character.archetype().routing(),
                    &view,
                );
            }
            GridBody::new(&view, turn, activity, hosted, &mut chunk.deeds).take_turn(thinker);
            if activity
                .tasks
                .iter()
                .map(|task| task.order.action)
                .ne(attributes[me].doing.iter().copied())
            {
                chunk.busied.push(me);
            }
        });
        for &position in population.busy_chunks() {
            for who in chunks[position].busied.drain(..) {
                attributes[who].doing.clear();
                attributes[who]
                    .doing
                    .extend(activities[who].tasks.iter().map(|task| task.order.action));
            }
        }
    }
}
