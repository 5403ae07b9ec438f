//! Keeping a trace of a population, and answering "why?" from it.

use std::time::Duration;

use affect_core::{ActorId, Calendar, Mood, Name, Place};
use affect_trace::line::{Map, Senses};
use affect_trace::prose::roughly;
use affect_trace::{Being, Explanation, Log, Record, Trace, Tracer, World};
use appraisal::{Actor, Dictionaries, EventBuilder};

use super::Population;
use crate::error::Error;
use crate::ids::EntityId;

#[derive(Debug)]
pub struct Recorder {
    tracer: Tracer,
}

impl Recorder {
    pub fn record(&mut self, world: &dyn World, records: Vec<Record>) {
        self.tracer.record(world, records);
    }
}

impl Population {
    /// Records everyone in `trace` from now on, newcomers too. Recording changes nothing in the game, but slows it.
    pub fn trace_all(&mut self, trace: Trace) {
        let everyone: Vec<_> = self.actors().collect();
        self.start_trace(trace, &everyone, true);
    }

    /// The same for only these.
    pub fn trace_only(&mut self, trace: Trace, actors: &[ActorId]) -> Result<(), Error> {
        actors
            .iter()
            .try_for_each(|&id| self.roster.require(id).map(drop))?;
        self.start_trace(trace, actors, false);
        Ok(())
    }

    /// The trace, to write it out.
    pub fn trace(&self) -> Option<&Trace> {
        self.recorder
            .as_ref()
            .map(|recorder| recorder.tracer.trace())
    }

    /// The same, to stream it.
    pub fn trace_mut(&mut self) -> Option<&mut Trace> {
        self.recorder
            .as_mut()
            .map(|recorder| recorder.tracer.trace_mut())
    }

    /// Records no more. The trace can still be read.
    pub fn end_trace(&mut self) {
        self.log = Log::default();
    }

    /// Why someone felt and acted as they did in the latest tick. `None` unless they have been traced in one.
    pub fn why(&self, who: ActorId) -> Option<Explanation> {
        self.trace()?.explain(who, u64::MAX)
    }

    fn start_trace(&mut self, trace: Trace, actors: &[ActorId], is_of_everyone: bool) {
        let (mut tracer, mut log) = Tracer::keeping(trace, self);
        log.now = self.now();
        if is_of_everyone {
            tracer.follow_newcomers(&mut log);
        }
        actors
            .iter()
            .for_each(|&id| tracer.follow(self, id, &mut log));
        (self.recorder, self.log) = (Some(Box::new(Recorder { tracer })), log);
    }

    #[doc(hidden)]
    pub fn with_log<T>(&mut self, work: impl FnOnce(&mut Self, &mut Log) -> T) -> T {
        let mut log = std::mem::take(&mut self.log);
        let result = work(self, &mut log);
        self.log = log;
        result
    }

    /// While a trace is kept, takes out its recorder and what there is to record. Put the recorder back.
    #[doc(hidden)]
    pub fn take_recorder(&mut self) -> Option<(Box<Recorder>, Vec<Record>)> {
        let recorder = self.recorder.take_if(|_| self.log.is_listening())?;
        Some((recorder, self.log.take()))
    }

    #[doc(hidden)]
    pub fn put_recorder(&mut self, recorder: Box<Recorder>) {
        self.recorder = Some(recorder);
    }

    pub(super) fn record(&mut self) {
        if let Some((mut recorder, records)) = self.take_recorder() {
            recorder.record(self, records);
            self.put_recorder(recorder);
        }
    }

    pub(super) fn trace_newcomer(&mut self, who: EntityId) {
        self.trace_name(who);
        if let Some(mut recorder) = self
            .recorder
            .take_if(|recorder| recorder.tracer.has_newcomers() && self.log.is_listening())
        {
            self.with_log(|population, log| {
                recorder
                    .tracer
                    .follow(population, population.roster.id(who), log)
            });
            self.put_recorder(recorder);
        }
    }

    pub(super) fn trace_name(&mut self, who: EntityId) {
        if let Some(recorder) = self.recorder.as_mut().filter(|_| self.log.is_listening()) {
            recorder
                .tracer
                .trace_mut()
                .name(self.roster.id(who), &self.roster.name(who));
        }
    }

    pub(super) fn trace_departure(&mut self, id: ActorId) {
        if let Some(recorder) = self.recorder.as_mut().filter(|_| self.log.is_listening()) {
            recorder.tracer.unfollow(id, &mut self.log);
        }
    }

    /// A trace keeps the name of one who has gone for as long as others may speak of them.
    pub(super) fn trace_forgetting(&mut self, id: ActorId) {
        if let (None, true, Some(recorder)) = (
            self.roster.find(id),
            self.log.is_listening(),
            &mut self.recorder,
        ) {
            recorder.tracer.trace_mut().forget_actor(id);
        }
    }
}

#[doc(hidden)]
impl World for Population {
    fn last_tick(&self) -> (u64, Duration) {
        (self.ticks().saturating_sub(1), self.roster.clock.now)
    }

    fn now(&self) -> Duration {
        self.roster.clock.now
    }

    fn actors(&self) -> Box<dyn Iterator<Item = ActorId> + '_> {
        Box::new(self.members().map(|member| member.id()))
    }

    fn name(&self, who: ActorId) -> String {
        self.member(who)
            .map_or_else(|_| "someone".to_owned(), |member| member.name())
    }

    fn kind(&self, who: ActorId) -> Name {
        self.member(who)
            .map(|member| member.kind().clone())
            .unwrap_or_default()
    }

    fn being(&self, who: ActorId) -> Being<'_> {
        let Some(who) = self
            .roster
            .find(who)
            .filter(|&who| !self.roster.kind(who).is_thing())
        else {
            return Being::Thing;
        };
        let side = self.roster.kind(who).groups.first();
        self.agents[who]
            .as_ref()
            .map_or(Being::Unfeeling(side), |agent| {
                Being::Feeling(&agent.character, side)
            })
    }

    fn is_present(&self, who: ActorId) -> bool {
        self.member(who).is_ok_and(|member| member.is_present())
    }

    fn mood(&self, who: ActorId) -> Option<&Mood> {
        self.roster.mood(self.roster.find(who)?)
    }

    fn actor(&self, who: ActorId) -> Option<&Actor> {
        let who = self
            .roster
            .find(who)
            .filter(|&who| !self.roster.kind(who).is_thing())?;
        Some(&self.roster.entities[who].actor)
    }

    fn senses(&self, who: ActorId) -> Option<Senses> {
        let (me, facing) = (self.roster.find(who)?, self.member(who).ok()?.facing());
        let (kind, agent) = (self.roster.kind(me), self.agents[me].as_ref()?);
        let degrees = 2.0 * libm::acosf(kind.senses.as_ref()?.cone).to_degrees();
        let others = agent
            .state
            .perception
            .contacts()
            .iter()
            .filter(|contact| !contact.is_thing);
        // To tenths, or awareness that fades would be news at every tick.
        let aware = others.map(|contact| {
            (
                contact.actor,
                (f64::from(contact.awareness.get()) * 10.0).floor() / 10.0,
            )
        });
        Some(Senses {
            facing: <[f32; 2]>::from(facing).map(roughly),
            degrees: degrees.round().into(),
            range: roughly(kind.sight),
            aware: aware
                .filter(|&(_, level)| level > 0.0)
                .map(|(other, level)| (self.name(other), level))
                .collect(),
        })
    }

    fn place(&self, who: ActorId) -> Option<Place> {
        self.member(who).ok().map(|member| member.place())
    }

    fn stats(&self, _: ActorId) -> Vec<(Name, f64)> {
        Vec::new()
    }

    fn words(&self) -> Option<&Dictionaries> {
        Some(self.events.dictionaries())
    }

    fn events(&self) -> Option<&EventBuilder> {
        Some(&self.events)
    }

    fn calendar(&self) -> Option<Calendar> {
        self.roster.clock.calendar
    }

    fn map(&self) -> Option<Map> {
        self.roster.grid().map(|grid| Map::of(grid, Vec::new()))
    }

    fn map_version(&self) -> u64 {
        self.space_version
    }
}
