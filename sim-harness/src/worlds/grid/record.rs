//! What happened in a tick, as data for whoever tells of it.

use std::sync::Arc;

use affect_core::{ActorId, Emotion, Valence};
use appraisal::{Appraised, Deliberation, Response, Stimulus};
use behavior_net::{BehaviorId, Network, Weighing};
use behavior_tree::Status;
use pathfind::{Cell, Explanation};
use serde::Serialize;

use super::ids::{ActionId, EventKindId, PieceId, StatId, ZoneId};
use super::nerves::Coping;

#[derive(Clone, Debug)]
pub(crate) enum Record {
    Began {
        who: PieceId,
        action: ActionId,
        aim: Option<Aim>,
    },
    /// A halted action ends as [`Status::Running`].
    Ended {
        who: PieceId,
        action: ActionId,
        status: Status,
    },
    /// A network chose a behavior, over the strongest other one that could have run.
    Chose {
        who: PieceId,
        why: Box<behavior_net::Explanation>,
        rival: Option<Box<Weighing>>,
    },
    Deliberated {
        who: PieceId,
        why: Box<Deliberation>,
    },
    Coped {
        who: PieceId,
        coping: Box<Coping>,
    },
    Responded {
        who: PieceId,
        response: Response,
        stimulus: Option<Stimulus>,
        /// The scenario tells of this instinct in its own words.
        has_words: bool,
    },
    Routed {
        who: PieceId,
        choice: Box<RouteChoice>,
    },
    Moved {
        who: PieceId,
        to: Cell,
        is_crouching: bool,
    },
    Told {
        source: Option<PieceId>,
        target: Option<Aim>,
        text: Arc<str>,
        voice: Voice,
    },
    Happened {
        event: EventKindId,
        source: Option<PieceId>,
        target: Option<PieceId>,
    },
    Felt {
        who: PieceId,
        emotion: Appraised,
    },
    /// An effect raised or lowered an emotion directly.
    Stirred {
        who: PieceId,
        emotion: Emotion,
        amount: Valence,
    },
    /// The moods are positions among the profile's.
    Turned {
        who: PieceId,
        from: usize,
        to: usize,
    },
    Related {
        who: PieceId,
        other: ActorId,
        from: Valence,
        to: Valence,
    },
    Gossiped {
        teller: PieceId,
        hearer: PieceId,
        event: Box<appraisal::Event>,
        is_believed: bool,
    },
    Changed {
        who: PieceId,
        stat: StatId,
        to: f64,
    },
    Left {
        who: PieceId,
    },
}

/// What an action is directed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Aim {
    Piece(PieceId),
    Zone(ZoneId),
    Cell(Cell),
}

impl Aim {
    pub(crate) fn piece(self) -> Option<PieceId> {
        match self {
            Self::Piece(piece) => Some(piece),
            Self::Zone(_) | Self::Cell(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Voice {
    Narrator,
    /// The source says it aloud.
    Speaker,
}

/// A route planned under a character's own costs, beside the shortest one under the same costs.
#[derive(Clone, Debug)]
pub(crate) struct RouteChoice {
    pub(crate) aim: Aim,
    pub(crate) cells: Vec<Cell>,
    pub(crate) taken: Explanation,
    pub(crate) shortest: Explanation,
}

/// Collects records, or is deaf and costs nothing. Keeping one never changes what happens.
#[derive(Debug, Default)]
pub(crate) struct Log(Option<Vec<Record>>);

impl Log {
    pub(crate) fn listening() -> Self {
        Self(Some(Vec::new()))
    }

    pub(super) fn note(&mut self, record: impl FnOnce() -> Record) {
        if let Some(records) = &mut self.0 {
            records.push(record());
        }
    }

    /// Puts `record` before those noted since the log had this `length`.
    pub(super) fn note_before(&mut self, length: usize, record: Record) {
        if let Some(records) = &mut self.0 {
            records.insert(length, record);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, Vec::len)
    }

    pub(super) fn is_listening(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Record> {
        self.0.iter_mut().flat_map(|records| records.drain(..))
    }
}

/// Hears one character's reasons for the log.
pub(super) struct Reasons {
    who: PieceId,
    records: Log,
    /// They belong before whatever the character then does.
    position: usize,
}

impl Reasons {
    pub(super) fn new(who: PieceId, log: &Log) -> Self {
        Self {
            who,
            records: Log(log.is_listening().then(Vec::new)),
            position: log.len(),
        }
    }

    pub(super) fn add_to(mut self, log: &mut Log) {
        (self.position..)
            .zip(self.records.drain())
            .for_each(|(position, record)| log.note_before(position, record));
    }
}

impl appraisal::Observer for Reasons {
    fn felt(&mut self, emotion: &Appraised) {
        self.records.note(|| Record::Felt {
            who: self.who,
            emotion: *emotion,
        });
    }
}

impl crate::Observer for Reasons {
    fn cycled(&mut self, network: &Network, record: &behavior_net::Record, started: &[BehaviorId]) {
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
            self.records.note(|| Record::Chose {
                who: self.who,
                why: Box::new(why),
                rival,
            });
        }
    }

    fn deliberated(&mut self, why: &Deliberation) {
        self.records.note(|| Record::Deliberated {
            who: self.who,
            why: Box::new(why.explanation()),
        });
    }

    fn is_listening(&self) -> bool {
        self.records.is_listening()
    }
}
