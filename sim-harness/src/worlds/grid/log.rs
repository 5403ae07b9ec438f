//! Collecting the records of a tick, and the notes of the characters that are traced.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use affect_core::{ActorId, Valence};
use appraisal::{Appraised, Deliberation, Event};
use behavior_net::{BehaviorId, Network};
use behavior_tree::Tree;

use super::ids::{ActionId, Id, PieceId};
use super::record::{Balk, Record};
use crate::Outlook;
use crate::trace::Notes;

/// Collects records, or is deaf and costs nothing. Keeping one never changes what happens.
#[derive(Debug, Default)]
pub(crate) struct Log {
    records: Option<Vec<Record>>,
    /// The one character whose thoughts and feelings it needs, if not everyone's. It may still get others'.
    spotlight: Option<PieceId>,
    notes: BTreeMap<PieceId, Notes>,
}

impl Log {
    pub(crate) fn listening() -> Self {
        Self {
            records: Some(Vec::new()),
            ..Self::default()
        }
    }

    /// It hears of every outcome, but for certain only of what `who` thinks and feels.
    pub(crate) fn listening_to(who: PieceId) -> Self {
        Self {
            spotlight: Some(who),
            ..Self::listening()
        }
    }

    /// From now on it listens to all, and keeps notes on `who`.
    pub(crate) fn follow(&mut self, who: PieceId) {
        self.records.get_or_insert_default();
        self.spotlight = None;
        self.notes.entry(who).or_default();
    }

    pub(crate) fn notes(&mut self, who: PieceId) -> Option<&mut Notes> {
        self.notes.get_mut(&who)
    }

    pub(crate) fn is_following(&self, who: PieceId) -> bool {
        self.notes.contains_key(&who)
    }

    /// For one who needs the notes while reading the records, and will note those again.
    pub(crate) fn take_records(&mut self) -> Vec<Record> {
        self.records
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    pub(crate) fn note(&mut self, record: impl FnOnce() -> Record) {
        if let Some(records) = &mut self.records {
            records.push(record());
        }
    }

    pub(super) fn balked(&mut self, who: PieceId, action: ActionId, why: Balk) {
        if self.is_following(who) {
            self.note(|| Record::Balked { who, action, why });
        }
    }

    /// Puts `record` before those noted since the log had this `length`.
    pub(super) fn note_before(&mut self, length: usize, record: Record) {
        if let Some(records) = &mut self.records {
            records.insert(length, record);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.records.as_ref().map_or(0, Vec::len)
    }

    pub(super) fn is_listening(&self) -> bool {
        self.records.is_some()
    }

    pub(super) fn hears(&self, who: PieceId) -> bool {
        self.is_listening() && self.spotlight.is_none_or(|only| only == who)
    }

    /// Lets `part`, which is deaf, stand in for this log among the pieces at these `positions`.
    pub(super) fn lend(&mut self, part: &mut Self, positions: Range<usize>) {
        if self
            .spotlight
            .is_none_or(|only| positions.contains(&only.position()))
        {
            (part.records, part.spotlight) = (Some(Vec::new()), self.spotlight);
            let pieces = PieceId::at(positions.start)..PieceId::at(positions.end);
            let lent = self.notes.range_mut(pieces);
            part.notes
                .extend(lent.map(|(&who, notes)| (who, std::mem::take(notes))));
        }
    }

    /// Adds what `part` has collected since it was [lent](Self::lend), and leaves it deaf.
    pub(super) fn take_back(&mut self, part: &mut Self) {
        if let (Some(records), Some(theirs)) = (&mut self.records, part.records.take()) {
            records.extend(theirs);
            self.notes.extend(std::mem::take(&mut part.notes));
        }
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Record> {
        self.records
            .iter_mut()
            .flat_map(|records| records.drain(..))
    }
}

/// Puts what one character feels and weighs in the log.
pub(super) struct Witness<'a> {
    pub(super) who: PieceId,
    pub(super) log: &'a mut Log,
}

/// Stands in for the log while a character thinks, since its body is writing to that.
pub(super) struct Aside {
    who: PieceId,
    log: Log,
    /// Reasons belong before whatever the character then does.
    position: usize,
}

impl Aside {
    pub(super) fn new(who: PieceId, log: &mut Log) -> Self {
        let mut aside = Log {
            records: log.is_listening().then(Vec::new),
            ..Log::default()
        };
        if let Some(notes) = log.notes(who) {
            aside.notes.insert(who, std::mem::take(notes));
        }
        Self {
            who,
            log: aside,
            position: log.len(),
        }
    }

    pub(super) fn witness(&mut self) -> Witness<'_> {
        Witness {
            who: self.who,
            log: &mut self.log,
        }
    }

    pub(super) fn add_to(mut self, log: &mut Log) {
        if !log.is_listening() {
            return;
        }
        (self.position..)
            .zip(self.log.drain())
            .for_each(|(position, record)| log.note_before(position, record));
        log.notes.extend(self.log.notes);
    }
}

impl Witness<'_> {
    fn tell_notes(&mut self, tell: impl FnOnce(&mut Notes)) {
        if let Some(notes) = self.log.notes(self.who) {
            tell(notes);
        }
    }
}

impl appraisal::Observer for Witness<'_> {
    fn noticed(&mut self, event: &Event) {
        self.tell_notes(|notes| notes.noticed(event));
    }

    fn felt(&mut self, emotion: &Appraised) {
        self.tell_notes(|notes| notes.felt(emotion));
        self.log.note(|| Record::Felt {
            who: self.who,
            emotion: *emotion,
        });
    }

    fn relation_changed(&mut self, other: ActorId, from: Valence, to: Valence) {
        self.log.note(|| Record::Related {
            who: self.who,
            other,
            from,
            to,
        });
    }
}

impl crate::Observer for Witness<'_> {
    fn thinking(&mut self, outlook: &Outlook<'_>) {
        self.tell_notes(|notes| notes.thinking(outlook));
    }

    fn ticked(&mut self, tree: &Arc<Tree>, record: &behavior_tree::Record) {
        self.tell_notes(|notes| notes.ticked(tree, record));
    }

    fn cycled(
        &mut self,
        network: &Arc<Network>,
        record: &behavior_net::Record,
        started: &[BehaviorId],
    ) {
        self.tell_notes(|notes| notes.cycled(network, record, started));
        for why in started.iter().filter_map(|&id| record.explain(id)) {
            let chosen = why.weighing.behavior;
            let rivals = network.behaviors().iter().filter(|other| {
                other.id() != chosen && !network.can_run_together(&[chosen, other.id()])
            });
            let rivals = rivals
                .filter_map(|other| record.weighing(other.id()))
                .filter(|rival| rival.execution_value > 0.0);
            let rival = rivals
                .max_by(|a, b| a.execution_value.total_cmp(&b.execution_value))
                .cloned()
                .map(Box::new);
            self.log.note(|| Record::Chose {
                who: self.who,
                why: Box::new(why),
                rival,
            });
        }
    }

    fn deliberated(&mut self, why: &Deliberation) {
        self.tell_notes(|notes| notes.deliberated(why));
        self.log.note(|| Record::Deliberated {
            who: self.who,
            why: Box::new(why.explanation()),
        });
    }

    fn is_listening(&self) -> bool {
        self.log.is_listening()
    }
}
