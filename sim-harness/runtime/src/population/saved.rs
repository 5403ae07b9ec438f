//! A population's state as it is saved, the checks that let one be believed, and fitting it to edited kinds.

use std::sync::Arc;
use std::time::Duration;

use affect_core::{ActorId, Emotion, Format, Intensity, Name, Place, Tag};
use appraisal::{Actor, EventBuilder};
use hashbrown::HashSet;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::{Evidence, Population};
use crate::agent::SavedAgent;
use crate::command::{Command, SLOT_BITS};
use crate::error::{Error, Loss};
use crate::facing::Facing;
use crate::ids::{ById, EntityId, Id, KindId};
use crate::kind::Kind;
use crate::roster::{Entity, Presence, Roster};
use crate::space::OpenSpace;
use crate::stored::{LARGEST_COUNT, Misfit, ensure};

/// A [`Population`]'s state without its kinds, events and space, for any serde format, binary ones included.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedPopulation(PopulationState);

/// All that can change. Two populations with the same definitions and equal states go on alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PopulationState<Members = Vec<SavedMember>> {
    format: Format<1>,
    pub ticks: u64,
    pub now: Duration,
    #[serde(with = "crate::saved_rng")]
    pub rng: Xoshiro256PlusPlus,
    pub events: u64,
    commands: u64,
    kinds: ById<KindId, SavedKind>,
    names: Vec<(ActorId, Name)>,
    evidence: Vec<(ActorId, Evidence)>,
    /// Those that the game has not been given.
    halts: Vec<Command>,
    /// One for each slot.
    pub members: Members,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedKind {
    name: Name,
    spawned: u32,
    first_name: u32,
    /// By which to tell what an edit changed.
    groups: Vec<Name>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedMember {
    pub id: ActorId,
    pub kind: KindId,
    pub place: Place,
    facing: Facing,
    pub presence: Presence,
    pub mood: Option<Tag>,
    number: u32,
    shown: Option<(Emotion, f32)>,
    conditions: Vec<(Tag, Intensity)>,
    pub agent: Option<SavedAgent>,
}

impl PopulationState {
    pub fn check(&self) -> Result<(), Misfit> {
        let is_time = u64::try_from(self.now.as_nanos()).is_ok();
        ensure(
            is_time
                && self.ticks.max(self.events) < LARGEST_COUNT
                && self.commands < LARGEST_COUNT >> SLOT_BITS,
            "the clock",
        )?;
        ensure(self.members.len() <= 1 << SLOT_BITS, "a list")?;
        let mut ids = HashSet::new();
        for (position, member) in self.members.iter().enumerate() {
            let exists = matches!(member.presence, Presence::Present | Presence::Absent);
            let agent_fits = |agent: &SavedAgent| {
                let is_own = |command: &Command| {
                    (command.id().slot().position(), command.who()) == (position, member.id)
                };
                (exists && agent.character.id() == member.id)
                    && (agent.path.is_sound() && agent.perception.is_sound())
                    && agent.turns.is_none_or(|turns| turns.is_sound())
                    && agent.commands.iter().all(|issued| is_own(&issued.command))
            };
            let is_known = !exists || self.kinds.has(member.kind) && ids.insert(member.id);
            ensure(
                is_known
                    && member.shown.is_none_or(|(_, shown)| shown.is_finite())
                    && member.agent.as_ref().is_none_or(agent_fits),
                "a character",
            )?;
        }
        Ok(())
    }
}

impl Population {
    /// All that can change, but for the space, which is the game's to save. Cues that no step has given yet are not in it.
    pub fn save(&self) -> SavedPopulation {
        SavedPopulation(
            self.save_with(
                self.roster
                    .entities
                    .ids()
                    .map(|who| self.save_member(who))
                    .collect(),
            ),
        )
    }

    /// Goes on from `saved` exactly as if it had never been saved, and drops the present state without a halt.
    /// Define the kinds first. Where they have been edited since, what had no place in them is returned.
    ///
    /// The executor, the focus, the budget and the watched levels stay. A trace ends here, and can still be read.
    pub fn restore(&mut self, SavedPopulation(saved): SavedPopulation) -> Result<Vec<Loss>, Error> {
        saved.check()?;
        self.abandon();
        let kinds = self.roster.kinds.as_slice().iter();
        self.clear(
            kinds
                .map(|kind| (kind.name.clone(), kind.clone()))
                .collect(),
            self.events.clone(),
        );
        Ok(self.load(saved))
    }

    #[doc(hidden)]
    pub fn save_with<Members>(&self, members: Members) -> PopulationState<Members> {
        PopulationState {
            format: Format,
            ticks: self.ticks(),
            now: self.now(),
            rng: self.rng.clone(),
            events: self.event_count,
            commands: self.command_count,
            kinds: self
                .roster
                .kinds
                .iter()
                .map(|(_, kind)| SavedKind {
                    name: kind.name.clone(),
                    spawned: kind.spawned,
                    first_name: kind.first_name,
                    groups: kind.groups.clone(),
                })
                .collect(),
            names: self
                .roster
                .names
                .iter()
                .map(|(&id, name)| (id, name.clone()))
                .collect(),
            evidence: self.evidence.clone().into_iter().collect(),
            halts: self.halts.clone(),
            members,
        }
    }

    #[doc(hidden)]
    pub fn save_member(&self, who: EntityId) -> SavedMember {
        let entity = &self.roster.entities[who];
        let agent = self.agents[who].as_ref();
        SavedMember {
            id: entity.actor.id(),
            kind: if entity.exists() {
                entity.kind
            } else {
                KindId::at(0)
            },
            place: entity.place,
            facing: entity.facing,
            presence: entity.presence,
            mood: agent
                .and_then(|_| self.roster.mood(who))
                .map(|mood| mood.name().tag()),
            number: entity.number,
            shown: entity.shown,
            conditions: entity.conditions.clone(),
            agent: agent.map(|agent| agent.save()),
        }
    }

    /// The present course of the game is over: nothing more is told or traced of it.
    #[doc(hidden)]
    pub fn abandon(&mut self) {
        self.end_trace();
        self.cues.clear();
    }

    /// Cues and traces what has happened since the last tick, while the definitions that it speaks of still hold.
    #[doc(hidden)]
    pub fn catch_up(&mut self) {
        self.cue_feelings();
        if self.log.position() > 0 {
            self.record();
        }
    }

    /// Leaves nobody, and these definitions.
    #[doc(hidden)]
    pub fn clear(&mut self, kinds: Vec<(Name, Kind)>, events: Arc<EventBuilder>) {
        let space = std::mem::replace(&mut self.roster.space, Box::new(OpenSpace));
        self.roster = Roster::new(space, self.roster.clock);
        (self.agents, self.minds, self.events) = (ById::default(), 0, events);
        (self.chunks, self.despawned, self.vacant) = Default::default();
        (self.due, self.busy, self.addressed, self.with_news) = Default::default();
        self.schedule.clear();
        for (name, kind) in kinds {
            self.add_kind(name, Kind { spawned: 0, ..kind });
        }
    }

    /// Fills a population that is clear, from a state that has been checked.
    #[doc(hidden)]
    pub fn load(&mut self, saved: PopulationState) -> Vec<Loss> {
        (self.roster.clock.ticks, self.roster.clock.now, self.log.now) =
            (saved.ticks, saved.now, saved.now);
        (self.rng, self.event_count, self.command_count) =
            (saved.rng, saved.events, saved.commands);
        self.halts = saved.halts;
        for SavedKind {
            name,
            spawned,
            first_name,
            ..
        } in saved.kinds.as_slice()
        {
            if let Some(kind) = self.roster.find_kind(name.tag()) {
                (
                    self.roster.kinds[kind].spawned,
                    self.roster.kinds[kind].first_name,
                ) = (*spawned, *first_name);
            }
        }
        let mut losses = Vec::new();
        for (who, mut member) in (0..).map(EntityId::at).zip(saved.members) {
            let old = matches!(member.presence, Presence::Present | Presence::Absent)
                .then(|| &saved.kinds[member.kind]);
            let kind = old.and_then(|old| self.roster.find_kind(old.name.tag()));
            if let Some(SavedKind { name, .. }) = old.filter(|_| kind.is_none()) {
                losses.push(Loss::Actor(member.id, name.clone()));
                self.trace_departure(member.id);
                member.presence = Presence::Despawned;
            }
            match member.presence {
                Presence::Despawned => self.despawned.push(who),
                Presence::Vacant => drop(self.vacant.insert(who)),
                Presence::Present | Presence::Absent => {}
            }
            let groups = old.map_or(&[][..], |old| &old.groups);
            self.restore_member(
                who,
                kind.unwrap_or(KindId::at(0)),
                groups,
                member,
                &mut losses,
            );
        }
        let names = saved
            .names
            .into_iter()
            .filter(|&(id, _)| self.roster.find(id).is_some());
        self.roster.names = names.collect();
        let evidence = saved
            .evidence
            .into_iter()
            .filter(|&(id, _)| self.roster.find(id).is_some());
        self.evidence = evidence.collect();
        losses
    }

    /// `groups` are those that its kind had when it was saved.
    pub(super) fn restore_member(
        &mut self,
        who: EntityId,
        kind: KindId,
        groups: &[Name],
        saved: SavedMember,
        losses: &mut Vec<Loss>,
    ) {
        let SavedMember {
            id,
            place,
            facing,
            presence,
            mood,
            shown,
            number,
            conditions,
            agent,
            ..
        } = saved;
        let mut entity = Entity {
            actor: Actor::new(id),
            kind,
            place,
            facing,
            presence,
            mood: 0,
            shown: shown.filter(|_| !self.roster.contagious.is_empty()),
            number,
            conditions,
        };
        let definition = entity.exists().then(|| &self.roster.kinds[kind]);
        let archetype = definition.and_then(|definition| definition.archetype.as_ref());
        let (mut agent, dropped) = agent
            .and_then(|agent| agent.restore(archetype, &mut self.halts))
            .unzip();
        losses.extend(
            dropped
                .into_iter()
                .flatten()
                .map(|dropped| Loss::State(id, dropped)),
        );
        if entity.exists() {
            entity.actor = self.roster.kinds[kind].actor_for(id);
            agent = agent.or_else(|| self.new_agent(&entity, None));
        }
        if let Some(agent) = &mut agent {
            let own = agent.character.mind_mut().actor_mut();
            // Groups that were joined or left during play stay so; only the edit applies.
            let edited = &self.roster.kinds[kind].groups;
            groups
                .iter()
                .filter(|group| !edited.contains(group))
                .for_each(|group| own.leave(group));
            edited
                .iter()
                .filter(|group| !groups.contains(group))
                .for_each(|group| own.join(group));
            entity.actor = own.clone();
        }
        self.install(who, entity, agent, mood);
    }
}
