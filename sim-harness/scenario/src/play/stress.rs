//! Stress in play: what strains a character, and how that shows.

use affect_core::{Name, Tag};
use affect_runtime::{Aim, EntityId};
use affect_trace::Fact;
use affect_trace::line::Coping;
use smallvec::SmallVec;

use super::agent::{Agent, Participants, StressState};
use super::resolve::{OutcomeResolver, Words};
use super::state::WorldState;
use super::viewpoint::Viewpoint;
use crate::definition::condition::Condition;

impl Agent {
    /// Tells a character how things stand with its loads, rest, deadline and way out.
    /// Says whether it now has a mood or bearing that does not show yet.
    pub(crate) fn strain(&mut self, who: EntityId, state: &WorldState<'_>) -> Option<bool> {
        let character = &mut self.character;
        let stress = character.archetype().profile().temperament().stress()?;
        let (settings, outlook) = (&state.kind(who).stress, character.outlook(state.now));
        let holds = |condition: &Condition| {
            Viewpoint {
                state,
                me: Some(who),
                outlook: Some(&outlook),
                aim: None,
            }
            .holds(condition)
        };
        let [is_cornered, is_resting] = [&settings.cornered, &settings.rests]
            .map(|condition| condition.as_ref().is_some_and(holds));
        let deadline = settings.deadlines.iter().find(|(_, during)| holds(during));
        let load_on = |reservoir: Tag| {
            let present = settings
                .loads
                .iter()
                .filter(|(on, _, during)| *on == reservoir && holds(during));
            (reservoir, present.map(|(_, load, _)| load).sum())
        };
        let loads: SmallVec<[(Tag, f32); 8]> =
            stress.reservoirs().map(Name::tag).map(load_on).collect();

        character.set_cornered(is_cornered);
        let mut strain = character.strain(state.now);
        strain.set_resting(is_resting);
        loads
            .into_iter()
            .for_each(|(reservoir, load)| strain.set_load(reservoir, load));
        match deadline {
            Some(&([takes, due], _)) => strain.set_deadline(takes, due),
            None => strain.clear_deadline(),
        }
        let outlook = character.outlook(state.now);
        Some(
            outlook.felt().mood().index() != state.entities[who].mood
                || StressState::of(&outlook) != self.activity.stress,
        )
    }
}

impl OutcomeResolver<'_, '_> {
    /// Lets a character's response and coping show, and its instinct act at once on a new stimulus.
    pub(crate) fn show_stress(&mut self, who: EntityId) -> Option<()> {
        let (scene, now, agent) = (self.state.scene, self.state.now, self.agents[who].as_mut()?);
        let outlook = agent.has_stress().then(|| agent.character.outlook(now))?;
        let stress = StressState::of(&outlook);
        let StressState {
            response, stimulus, ..
        } = stress;
        let before = std::mem::replace(&mut agent.activity.stress, stress);
        let startle =
            stimulus.filter(|stimulus| stimulus.at() == now && before.stimulus != Some(*stimulus));
        let instincts = &scene.kinds[self.state.entities[who].kind].stress.instincts;
        let instinct = instincts
            .iter()
            .find(|(stressor, _)| startle.is_some_and(|startle| startle.stressor == *stressor));
        if before.mode != stress.mode && self.log.is_listening() {
            let coping = Box::new(Coping::of(&outlook, before.mode)?);
            self.log.note(who, || Fact::Coped(coping));
        }
        if before.response != response || startle.is_some() {
            let has_words = instinct.is_some_and(|(_, outcome)| outcome.text.is_some());
            self.log.note(who, || Fact::Responded {
                response,
                stimulus,
                has_words,
            });
        }
        let cause = startle?
            .source
            .and_then(|source| self.state.entity_of(source));
        self.apply(
            &instinct?.1,
            Participants {
                source: Some(who),
                target: cause.map(Aim::Entity),
            },
            Words::default(),
        );
        Some(())
    }
}
