//! Asking conditions from outside a character's turn: for the timeline, endings and expectations.

use std::sync::atomic::{AtomicUsize, Ordering};

use affect_runtime::{CHUNK, Class, EntityId, Id, Population};

use super::view::View;
use super::viewpoint::Viewpoint;
use crate::definition::condition::Condition;
use crate::definition::script::Question;

#[derive(Clone, Copy)]
pub(crate) struct ConditionChecker<'a> {
    pub(crate) view: View<'a>,
    pub(crate) population: &'a Population,
}

impl ConditionChecker<'_> {
    /// Does `work` with the viewpoint of `me`, which is its own if it is a character.
    pub(crate) fn seeing<T>(&self, me: EntityId, work: impl FnOnce(Viewpoint<'_>) -> T) -> T {
        match &self.population.agents[me] {
            Some(agent) => work(Viewpoint::own(
                &self.view,
                me,
                &agent.character.outlook(self.view.now()),
                &agent.state.perception,
            )),
            None => work(Viewpoint::of(&self.view, Some(me))),
        }
    }

    /// Says of each whom it is given whether `condition` holds. The scene as a whole is `None`.
    pub(crate) fn asking<'s>(
        &'s self,
        condition: &'s Condition,
    ) -> impl Fn(Option<EntityId>) -> bool + Sync + 's {
        // Most questions are about what shows, and a mind is dear to fetch.
        let is_private = condition.is_private(&self.view.scene.conditions);
        move |me| match me.filter(|_| is_private) {
            Some(me) => self.seeing(me, |viewpoint| viewpoint.holds(condition)),
            None => Viewpoint::of(&self.view, me).holds(condition),
        }
    }

    pub(crate) fn holds(&self, condition: &Condition, me: Option<EntityId>) -> bool {
        self.asking(condition)(me)
    }

    /// Whether so many are of `class` that threads should go through all slots for them.
    pub(crate) fn is_crowd(&self, class: Class) -> bool {
        self.view.roster.count(class) > (8 * CHUNK).max(self.view.roster.entities.len() / 8)
    }

    /// Those of `class` who are present in the chunk at `position`.
    pub(crate) fn members_in(
        &self,
        position: usize,
        class: Class,
    ) -> impl Iterator<Item = EntityId> {
        let roster = self.view.roster;
        let slots =
            (position * CHUNK..roster.entities.len().min((position + 1) * CHUNK)).map(EntityId::at);
        slots.filter(move |&who| {
            roster.entities[who].is_present() && roster.includes(class, roster.entities[who].kind)
        })
    }

    /// As [`first`](Self::first), but under a focus or a budget a character is asked only after a turn of its own.
    pub(crate) fn first_in_turn(
        &self,
        question: &Question,
        answer: bool,
    ) -> Option<Option<EntityId>> {
        let roster = self.view.roster;
        let has_minds = |&class: &Class| {
            self.view
                .scene
                .kinds
                .iter()
                .all(|(_, kind)| kind.archetype.is_some() || !kind.is_in(class))
        };
        let Some((due, class)) = self
            .population
            .scheduled()
            .and_then(|due| Some((due, question.who.filter(has_minds)?)))
        else {
            return self.first(question, answer);
        };
        let holds = self.asking(&question.condition);
        let is_asked = |&who: &EntityId| {
            self.view.is_present(who) && roster.includes(class, roster.entities[who].kind)
        };
        due.iter()
            .copied()
            .filter(is_asked)
            .map(Some)
            .find(|&me| holds(me) == answer)
    }

    /// The first of those whom `question` is asked of to give this `answer`.
    pub(crate) fn first(&self, question: &Question, answer: bool) -> Option<Option<EntityId>> {
        let holds = self.asking(&question.condition);
        let gives_it = |me| holds(me) == answer;
        let Some(class) = question.who else {
            return gives_it(None).then_some(None);
        };
        if !self.is_crowd(class) {
            return self
                .view
                .roster
                .members(class)
                .map(Some)
                .find(|&me| gives_it(me));
        }
        let (first, slots) = (
            AtomicUsize::new(usize::MAX),
            self.view.roster.entities.len(),
        );
        self.population
            .workers
            .for_each(0..slots.div_ceil(CHUNK), |position, _| {
                if position * CHUNK < first.load(Ordering::Relaxed)
                    && let Some(found) = self
                        .members_in(position, class)
                        .find(|&me| gives_it(Some(me)))
                {
                    first.fetch_min(found.position(), Ordering::Relaxed);
                }
            });
        let first = first.into_inner();
        (first < slots).then(|| Some(EntityId::at(first)))
    }
}
