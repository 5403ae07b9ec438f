//! Stress in play: what strains a character, and the instincts that it sets off.

use affect_character::Character;
use affect_core::{Name, Tag};
use affect_runtime::{Aim, EntityId, Turn};
use smallvec::SmallVec;

use super::activity::Participants;
use super::resolve::Words;
use super::state::Play;
use super::view::View;
use super::viewpoint::Viewpoint;
use crate::definition::condition::Condition;

/// Tells a character how things stand with its loads, rest, deadline and way out.
pub(crate) fn strain(character: &mut Character, turn: &mut Turn<'_>, view: &View<'_>) {
    let Some(stress) = character.archetype().profile().temperament().stress() else {
        return;
    };
    let (settings, outlook) = (&view.kind(turn.me).stress, character.outlook(view.now()));
    let holds = |condition: &Condition| {
        Viewpoint::own(view, turn.me, &outlook, &turn.state.perception).holds(condition)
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
    let mut strain = character.strain(view.now());
    strain.set_resting(is_resting);
    loads
        .into_iter()
        .for_each(|(reservoir, load)| strain.set_load(reservoir, load));
    match deadline {
        Some(&([takes, due], _)) => strain.set_deadline(takes, due),
        None => strain.clear_deadline(),
    }
    turn.check_stress(character);
}

impl Play<'_> {
    /// Lets a character's mood and stress show, and its instinct act at once on a new stimulus.
    pub(crate) fn show(&mut self, who: EntityId) -> Option<()> {
        let instincts = &self.scene.kinds[self.state.population.roster.entities[who].kind]
            .stress
            .instincts;
        let instinct = |stressor| {
            instincts
                .iter()
                .find(|(known, _)| *known == stressor)
                .map(|(_, outcome)| outcome)
        };
        let has_words = |stressor| instinct(stressor).is_some_and(|outcome| outcome.text.is_some());
        let startle = self.state.population.show(who, self.log, &has_words)?;
        let cause = startle
            .source
            .and_then(|source| self.state.population.roster.find(source));
        let parties = Participants {
            source: Some(who),
            target: cause.map(Aim::Entity),
        };
        self.apply(instinct(startle.stressor)?, parties, Words::default());
        Some(())
    }

    /// The same for all whom the population has left to be shown.
    pub(crate) fn show_all(&mut self) {
        while let Some(who) = self.state.population.next_unshown() {
            self.show(who);
        }
    }
}
