//! What happened in a tick, as data for whoever tells of it.

use std::sync::Arc;

use affect_core::{ActorId, Emotion, Valence};
use appraisal::{Appraised, Deliberation, Response, Stimulus};
use behavior_net::Weighing;
use behavior_tree::Status;
use pathfind::Cell;
use serde::{Deserialize, Serialize};

use super::ids::{ActionId, EventKindId, PieceId, StatId, ZoneId};
use crate::trace::line::{Coping, Detour, Reach};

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
    /// Why an action could not start, or failed. It is noted only for a trace.
    Balked {
        who: PieceId,
        action: ActionId,
        why: Balk,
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
    /// A route that only terrain bore on, or with no aim one of flight. It is noted only for a trace.
    Planned {
        who: PieceId,
        aim: Option<Aim>,
        cells: Vec<Cell>,
        reach: Reach,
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
        origin: Origin,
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Balk {
    NoTarget,
    Needs,
    NoWay,
    Chance,
}

/// The outcome that an effect is part of.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The one that was last told of.
    Told,
    /// One without words, by its key in the scenario.
    Silent(Arc<str>),
}

/// What an action is directed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    pub(crate) reach: Reach,
    pub(crate) detour: Detour,
}
