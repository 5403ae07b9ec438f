//! Characters and things that a scenario adds and removes in play.

use affect_core::{ActorId, Place};
use affect_runtime::{Cue, EntityId, KindId};

use super::state::Play;
use crate::definition::tiling::MOST_ENTITIES;

/// The first of the ids that a scenario gives. It is far from a game's own, and exact in JavaScript.
const FIRST_ID: u64 = 1 << 51;

impl Play<'_> {
    /// `None` at the limit.
    pub(crate) fn spawn(&mut self, kind: KindId, place: Place) -> Option<EntityId> {
        let state = &mut *self.state;
        let id = ActorId(FIRST_ID + state.spawned);
        state.spawned += 1;
        state
            .population
            .check_vacancy(id)
            .ok()
            .filter(|()| state.population.roster.entities.len() < 2 * MOST_ENTITIES)?;
        let who = state.spawn(self.scene, id, kind, place);
        state.tie_newcomer(self.scene, who);
        state.population.cues.push(Cue::Spawned {
            who: id,
            kind: self.scene.kinds[kind].name.clone(),
            place,
        });
        self.log.arrive(id);
        Some(who)
    }

    /// What it has spawned it despawns too, or a scene that keeps spawning would grow without end.
    pub(crate) fn note_removal(&mut self, who: ActorId) {
        let is_own = (FIRST_ID..FIRST_ID + self.state.spawned).contains(&who.0);
        self.state.removed.extend(is_own.then_some(who));
        self.state.population.cues.push(if is_own {
            Cue::Despawned { who }
        } else {
            Cue::Left { who }
        });
    }

    /// They stay until the next tick, so that the story can name them.
    pub(crate) fn despawn_removed(&mut self) {
        while let Some(id) = self.state.removed.pop() {
            // The game may have been quicker.
            let _ = self.state.despawn(id);
        }
    }
}
