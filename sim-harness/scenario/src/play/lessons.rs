//! Telling a training how those fared who will not think again.

use affect_runtime::EntityId;

use super::state::Play;

impl Play<'_> {
    /// The blow that kills, or the bite that ends the scene, comes after its character's last thought.
    pub(crate) fn close_accounts(&mut self) {
        let (state, scene) = (&*self.state, self.scene);
        let Some(lesson) = &state.hosted.lesson else {
            return;
        };
        let (roster, checker) = (&state.population.roster, state.checker(scene));
        let is_last_tick = state.ending.is_some() || state.population.ticks() == state.length;
        let credit = |who: EntityId| {
            let (_, _, leaves) = scene.kinds[roster.entities[who].kind]
                .archetype
                .as_ref()?
                .learned()?;
            checker.seeing(who, |viewpoint| {
                lesson.credit(viewpoint.outlook?, |leaf| {
                    viewpoint.leaf_number(&leaves[leaf])
                });
                Some(())
            })
        };
        for id in lesson.pupils() {
            let who = roster.find(id);
            let was_removed = who.is_none_or(|who| !roster.entities[who].is_present());
            if was_removed || is_last_tick {
                who.and_then(credit);
            }
            if was_removed || state.ending.is_some() {
                lesson.dismiss(id, was_removed);
            }
        }
    }
}
