//! Collecting the records of a tick.

use std::sync::Arc;
use std::time::Duration;

use affect_core::ActorId;
use hashbrown::HashSet;

use crate::fact::{Fact, Record};
use crate::notes::{Detail, Notes};

/// Collects records. The default one collects none, and costs nothing. Keeping one never changes what happens.
#[derive(Debug, Default)]
pub struct Log {
    records: Option<Vec<Record>>,
    /// The one character whose thoughts and feelings it needs, if not everyone's.
    spotlight: Option<ActorId>,
    traced: Option<Arc<HashSet<ActorId>>>,
    /// It needs the thoughts and feelings of the `traced` alone.
    is_selective: bool,
    /// Whoever arrives is traced too.
    pub(crate) traces_newcomers: bool,
    /// The time of what is noted next.
    pub now: Duration,
}

impl Log {
    /// With a `spotlight` it hears of every outcome, but for certain only of what that one thinks and feels.
    pub fn listening(spotlight: Option<ActorId>) -> Self {
        Self {
            records: Some(Vec::new()),
            spotlight,
            ..Self::default()
        }
    }

    /// It traces nobody yet. Unless it `is_selective`, it hears everyone.
    pub(crate) fn tracing(is_selective: bool) -> Self {
        Self {
            is_selective,
            ..Self::listening(None)
        }
    }

    /// From now on it wants all that a trace holds of `who`.
    pub(crate) fn trace(&mut self, who: ActorId) {
        Arc::make_mut(self.traced.get_or_insert_default()).insert(who);
    }

    /// `who` has been spawned within a tick.
    pub fn arrive(&mut self, who: ActorId) {
        if self.traces_newcomers {
            self.trace(who);
        }
        self.note(who, || Fact::Arrived);
    }

    /// It lets go of `who`, and of all but the sentences that it has noted of them.
    pub(crate) fn forget(&mut self, who: ActorId) {
        Arc::make_mut(self.traced.get_or_insert_default()).remove(&who);
        if let Some(records) = &mut self.records {
            records
                .retain(|record| record.who != Some(who) || matches!(record.fact, Fact::Told(_)));
        }
    }

    #[inline]
    pub fn is_listening(&self) -> bool {
        self.records.is_some()
    }

    /// Whether it wants what `who` thinks and feels.
    #[inline]
    pub fn hears(&self, who: impl Into<ActorId>) -> bool {
        let who = who.into();
        self.is_listening()
            && self.spotlight.is_none_or(|only| only == who)
            && (!self.is_selective || self.traces(who))
    }

    /// Whether it wants the [details](Fact::is_detail) too.
    #[inline]
    pub fn traces(&self, who: impl Into<ActorId>) -> bool {
        self.traced
            .as_ref()
            .is_some_and(|traced| traced.contains(&who.into()))
    }

    #[inline]
    pub fn note(&mut self, who: impl Into<ActorId>, fact: impl FnOnce() -> Fact) {
        self.note_of(Some(who.into()), fact);
    }

    /// For what may be nobody's doing.
    #[inline]
    pub fn note_of(&mut self, who: Option<ActorId>, fact: impl FnOnce() -> Fact) {
        if let Some(records) = &mut self.records {
            records.push(Record {
                at: self.now,
                who,
                fact: fact(),
            });
        }
    }

    /// Notes what `who` tells its observer during `call`.
    #[inline]
    pub fn observe<T>(&mut self, who: impl Into<ActorId>, call: impl FnOnce(&mut Notes) -> T) -> T {
        let who = who.into();
        let mut notes = self.notes_for(who);
        let result = call(&mut notes);
        self.insert_notes(self.position(), who, notes);
        result
    }

    /// An observer that keeps as much of `who` as this wants.
    #[inline]
    pub fn notes_for(&self, who: ActorId) -> Notes {
        Notes::with_detail(match self.hears(who) {
            false => Detail::Nothing,
            true if self.traces(who) => Detail::Trace,
            true => Detail::Story,
        })
    }

    /// Like [`insert`](Self::insert). A character's reasons go before what it then does.
    #[inline(always)]
    pub fn insert_notes(&mut self, position: usize, who: ActorId, notes: Notes) {
        if !notes.facts.is_empty() {
            self.insert(position, who, notes.facts);
        }
    }

    /// Where the next record will go.
    #[inline]
    pub fn position(&self) -> usize {
        self.records.as_ref().map_or(0, Vec::len)
    }

    /// Puts `facts` before all that has been noted since the log was at `position`.
    pub fn insert(
        &mut self,
        position: usize,
        who: impl Into<ActorId>,
        facts: impl IntoIterator<Item = Fact>,
    ) {
        let (at, who) = (self.now, Some(who.into()));
        if let Some(records) = &mut self.records {
            records.splice(
                position..position,
                facts.into_iter().map(|fact| Record { at, who, fact }),
            );
        }
    }

    /// A log for one thread to keep, until it is [appended](Self::append).
    pub fn branch(&self) -> Self {
        Self {
            records: self.is_listening().then(Vec::new),
            traced: self.traced.clone(),
            ..*self
        }
    }

    pub fn append(&mut self, branch: Self) {
        if let (Some(records), Some(more)) = (&mut self.records, branch.records) {
            records.extend(more);
        }
    }

    /// All that has been noted since the last call.
    pub fn take(&mut self) -> Vec<Record> {
        self.records
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }
}
