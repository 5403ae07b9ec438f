//! Outcomes taking effect.

use std::sync::Arc;

use affect_core::ActorId;
use affect_runtime::{Aim, Announcement, Cue, EntityId, Id};
use affect_trace::{Fact, Telling};
use behavior_tree::Status;

use super::activity::{Participants, PendingOutcome};
use super::checker::ConditionChecker;
use super::effects::Cause;
use super::failure::{FailureReason, ended};
use super::state::Play;
use super::viewpoint::Viewpoint;
use crate::definition::outcome::{Evidence, Outcome};
use crate::definition::spec::{Role, Verb};
use crate::definition::target::Target;

/// How the story tells of an outcome. By default it does so in the outcome's own words.
#[derive(Clone, Copy, Default)]
pub(crate) struct Words<'a> {
    /// In place of the outcome's own.
    text: Option<&'a Arc<str>>,
    /// The source says them aloud.
    is_spoken: bool,
    /// The sentence for what led to this outcome, if this has none.
    cause: Option<&'a Arc<str>>,
}

impl Play<'_> {
    pub(crate) fn id(&self, who: EntityId) -> ActorId {
        self.state.population.roster.id(who)
    }

    pub(crate) fn is_present(&self, who: EntityId) -> bool {
        self.state.population.roster.entities[who].is_present()
    }

    /// Lets an action that has begun or ended take effect.
    pub(crate) fn finish(&mut self, deed: PendingOutcome) {
        let (scene, who, id) = (self.scene, self.id(deed.who), deed.action);
        let (action, parties) = (
            &scene.actions[id],
            Participants {
                source: Some(deed.who),
                target: deed.aim,
            },
        );
        if deed.status == Status::Running {
            return self.resolve_if_there(&action.onset, parties);
        }
        let hindrance = match self.is_all_there(parties) {
            true => action
                .during
                .as_ref()
                .filter(|during| {
                    // It may ask about the moods of others.
                    self.state.population.deliver_all();
                    !self.seeing(parties, |viewpoint| viewpoint.holds(during))
                })
                .map(|_| FailureReason::Needs),
            false => Some(FailureReason::NoTarget),
        };
        if deed.leaf.is_none() {
            let has_succeeded = hindrance.is_none() && deed.status == Status::Success;
            self.state
                .population
                .cues
                .push(Cue::Obeyed { who, has_succeeded });
        }
        if let Some(reason) = hindrance {
            // Someone else got there first.
            let tasks = self.state.activities[deed.who].tasks.iter_mut();
            tasks
                .filter(|task| task.leaf == deed.leaf)
                .for_each(|task| task.result = Some(Status::Failure));
            reason.note(who, id, scene, self.log);
            return self.log.note(who, || ended(id, Status::Failure, scene));
        }
        self.log.note(who, || ended(id, deed.status, scene));
        if deed.status == Status::Failure {
            let is_hosted = self.state.hosted.works(action, &scene.scope.actions[id]);
            if is_hosted {
                FailureReason::Game
            } else {
                FailureReason::Chance
            }
            .note(who, id, scene, self.log);
            return self.resolve(&action.miss, parties, Words::default());
        }
        self.state.attributes[deed.who].count(id);
        let words = Words {
            text: deed.text.as_ref(),
            is_spoken: action.verb == Verb::Say,
            cause: None,
        };
        self.resolve(&action.success, parties, words);
    }

    /// Lets `outcome` happen, and then whatever comes of the stats that it empties.
    fn resolve(&mut self, outcome: &Outcome, parties: Participants, words: Words<'_>) {
        let waiting = self.state.emptied.len();
        let sentence = self.apply(outcome, parties, words);
        self.resolve_emptied(waiting, sentence.as_ref());
    }

    /// The same, unless one of the `parties` has left.
    pub(crate) fn resolve_if_there(&mut self, outcome: &Outcome, parties: Participants) {
        if self.is_all_there(parties) {
            self.resolve(outcome, parties, Words::default());
        }
    }

    fn is_all_there(&self, parties: Participants) -> bool {
        parties
            .source
            .into_iter()
            .chain(parties.playing(Role::Target))
            .all(|who| self.is_present(who))
    }

    /// Stats that these outcomes empty in turn wait for the next tick, so no chain of them is endless.
    pub(crate) fn resolve_emptied(&mut self, first: usize, sentence: Option<&Arc<str>>) {
        let due = first..self.state.emptied.len();
        for position in due.clone() {
            let (stat, owner, cause) = self.state.emptied[position];
            if let (Some(outcome), true) =
                (&self.scene.stats[stat].when_empty, self.is_present(owner))
            {
                self.apply(
                    outcome,
                    Participants::on(owner, cause),
                    Words {
                        cause: sentence,
                        ..Words::default()
                    },
                );
            }
        }
        self.state.emptied.drain(due);
    }

    /// Returns the sentence that tells of it, if anyone is listening.
    pub(crate) fn apply(
        &mut self,
        outcome: &Outcome,
        parties: Participants,
        words: Words<'_>,
    ) -> Option<Arc<str>> {
        let text = words.text.or(outcome.text.as_ref());
        let sentence = text.and_then(|text| self.tell(text, parties, words.is_spoken));
        let concerned = outcome
            .concerns
            .and_then(|target| self.identify(target, parties));
        for effect in &outcome.effects {
            let cause = Cause {
                path: &outcome.path,
                needs: outcome.needs.as_deref(),
                sentence: sentence.as_ref(),
                earlier: words.cause,
            };
            self.affect(effect, parties, cause);
        }
        if let Some(kind) = outcome.event {
            let evidence = outcome.evidence.and_then(|evidence| match evidence {
                Evidence::Target => parties.playing(Role::Target),
                Evidence::Spawned(kind) => {
                    let view = self.state.view(self.scene);
                    let own = parties.source.map(|source| view.place(source));
                    self.spawn(
                        kind,
                        parties
                            .target
                            .map(|aim| view.place_of(aim, own.unwrap_or_default()))
                            .or(own)?,
                    )
                }
            });
            self.announce(&Announcement {
                concerned,
                evidence,
                strength: outcome.strength,
                is_covert: outcome.is_covert,
                ..Announcement::between(
                    kind.position(),
                    parties.source,
                    parties.playing(Role::Target),
                )
            });
        }
        sentence
    }

    /// Does `work` with the viewpoint of the source, as things now stand.
    pub(crate) fn seeing<T>(
        &mut self,
        parties: Participants,
        work: impl FnOnce(Viewpoint<'_>) -> T,
    ) -> T {
        parties
            .source
            .into_iter()
            .for_each(|source| self.state.population.deliver(source));
        // Counts stand as they are, or each deed would go through the whole town.
        let checker = ConditionChecker {
            view: self.state.view(self.scene),
            population: &self.state.population,
        };
        match parties.source {
            Some(source) => checker.seeing(source, |own| {
                work(Viewpoint {
                    aim: parties.target,
                    ..own
                })
            }),
            None => work(Viewpoint {
                aim: parties.target,
                ..Viewpoint::of(&checker.view, None)
            }),
        }
    }

    /// Whom `target` means in an outcome. A tie is its target's if that has it, and else its source's.
    pub(crate) fn identify(&mut self, target: Target, parties: Participants) -> Option<EntityId> {
        let owner = parties.playing(Role::Target).filter(|&owner| matches!(target, Target::Tied(tie) if self.state.attributes[owner].tied(tie).next().is_some()));
        let parties = Participants {
            source: owner.or(parties.source),
            ..parties
        };
        self.seeing(parties, |viewpoint| viewpoint.find(target)?.entity())
    }

    /// Lets the parties, and all who see or hear it, perceive an event.
    pub(crate) fn announce(&mut self, event: &Announcement<'_>) {
        let view = self.state.view(self.scene);
        if let Some((source, target)) = event
            .source
            .zip(event.target)
            .filter(|(source, target)| source != target && !event.is_covert)
        {
            let is_seen = || {
                event.witnesses.is_some()
                    || view
                        .roster
                        .sees(&view.roster.marker(target), view.place(source))
            };
            if view.kind(target).senses.is_none() || is_seen() {
                self.state.attributes[target].attacker = Some(source);
            }
        }
        self.state.population.announce(event, self.log);
        self.show_all();
    }

    /// Notes a sentence of the story, and returns it as a narrator has it.
    pub(crate) fn tell(
        &mut self,
        template: &Arc<str>,
        Participants { source, target }: Participants,
        is_spoken: bool,
    ) -> Option<Arc<str>> {
        if let Some(speaker) = source.filter(|_| is_spoken) {
            let text = match template.contains('{') {
                true => self
                    .state
                    .view(self.scene)
                    .phrase(template, source, target)
                    .into(),
                false => template.clone(),
            };
            self.state.population.cues.push(Cue::Said {
                who: self.id(speaker),
                text,
            });
        }
        let view = self.state.view(self.scene);
        let telling = self.log.is_listening().then(|| Telling {
            text: view.phrase(template, source, target),
            template: Some(template.clone()),
            target: target
                .and_then(Aim::entity)
                .map(|target| view.roster.id(target)),
            is_spoken,
        })?;
        let sentence = telling.sentence(|| Some(view.roster.name(source?)));
        self.log
            .note_of(source.map(|source| view.roster.id(source)), || {
                Fact::Told(telling)
            });
        Some(sentence.into())
    }
}
