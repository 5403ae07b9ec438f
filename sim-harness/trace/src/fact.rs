//! What can happen, in any world.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use affect_character::Draw;
use affect_core::{ActorId, Emotion, Name, Pad, Place, Table, Valence};
use appraisal::{Actor, Appraised, Event, Response, Stimulus, Story};
use behavior_net::{BehaviorId, Network, Weighing};
use behavior_tree::Tree;
use pathfind::Cell;

use crate::line::{ActionResult, Brain, Coping, Heat, Odds, Route, Senses};
use crate::prose::rounded;

/// One thing that happened.
#[derive(Debug)]
pub struct Record {
    pub at: Duration,
    /// Who did or felt it, if anyone did.
    pub who: Option<ActorId>,
    pub fact: Fact,
}

/// Moods are positions among the profile's. One that the world imposes has no `pad`.
#[derive(Debug)]
pub enum Fact {
    /// What it feels about this event follows.
    Noticed(Box<Event>),
    Felt(Appraised),
    /// An emotion was raised or lowered directly. `cause` is a sentence.
    Stirred {
        emotion: Emotion,
        amount: Valence,
        cause: Option<String>,
    },
    /// The mood that it is in, which may be the one that it was in before.
    InMood {
        mood: usize,
        pad: Option<Pad>,
    },
    Turned {
        from: usize,
        to: usize,
        pad: Option<Pad>,
    },
    Related {
        other: ActorId,
        from: Valence,
        to: Valence,
        /// A sentence, unless it comes of the last event that was noticed.
        cause: Option<String>,
    },
    /// It has found out that `liar` lied to it.
    FoundOut {
        liar: ActorId,
    },
    /// It has learned of `event` from the sight of `evidence`.
    Discovered {
        evidence: ActorId,
        event: Box<Event>,
    },
    /// It has been spawned within a tick.
    Arrived,
    /// Its brain has nothing running, and `action` would not start. `why` is such as `had no target`.
    Thwarted {
        action: Name,
        why: &'static str,
        /// The time until it tries again.
        turn: Duration,
    },
    Coped(Box<Coping>),
    Responded {
        response: Response,
        stimulus: Option<Stimulus>,
        /// The world tells of this instinct in its own words.
        has_words: bool,
    },
    /// `level` says which of its trees, if it has several at work.
    Ticked {
        level: Option<Name>,
        tree: Arc<Tree>,
        record: behavior_tree::Record,
    },
    Cycled(Box<Cycle>),
    Chose(Box<Decision>),
    /// `words` are such as `runs for the door`.
    Began {
        action: Name,
        target: Option<Name>,
        words: Option<String>,
    },
    Ended {
        action: Name,
        result: ActionResult,
    },
    /// Why an action fails, such as `had no target`. It holds until it is noted again.
    Failed {
        action: Name,
        why: &'static str,
    },
    Routed(Box<Route>),
    Surveyed(Heat),
    Sensed(Box<Senses>),
    /// Some of those round it, whom it may like or dislike from the start.
    Knows(Arc<[Actor]>),
    /// `event` is heard round walls, so far from `place`.
    Sounded {
        event: Name,
        place: Place,
        range: f32,
    },
    Moved {
        to: Cell,
        is_crouching: bool,
    },
    Told(Telling),
    /// An event for onlookers to appraise. `position` is that of its kind among those declared.
    Happened {
        event: Name,
        position: usize,
        target: Option<ActorId>,
    },
    Gossiped {
        hearer: ActorId,
        story: Box<Story>,
        is_believed: bool,
    },
    Changed {
        stat: Name,
        to: f64,
    },
    /// `how` is a sentence.
    Left {
        how: Option<Arc<str>>,
    },
    /// What only one world knows of, such as a roll of the dice. Its adapter puts that into words.
    Own(Box<dyn Any + Send + Sync>),
}

/// A sentence of the story.
#[derive(Debug)]
pub struct Telling {
    pub text: String,
    /// The sentence before names were put in it, if it had such a form.
    pub template: Option<Arc<str>>,
    pub target: Option<ActorId>,
    /// These are the words of whom the record is about.
    pub is_spoken: bool,
}

/// A network's last cycle of a tick.
#[derive(Debug)]
pub struct Cycle {
    pub(crate) network: Arc<Network>,
    pub(crate) record: behavior_net::Record,
    pub(crate) started: Vec<BehaviorId>,
}

/// A choice, with what was weighed.
#[derive(Debug)]
pub struct Decision {
    pub(crate) level: Option<Name>,
    /// Tells this brain from that of another mood.
    pub(crate) identity: u64,
    pub(crate) starts: Vec<Name>,
    pub brain: Brain,
}

impl Record {
    /// What the world noted as its own, if that is a `T`.
    pub fn own<T: Any>(&self) -> Option<&T> {
        match &self.fact {
            Fact::Own(own) => own.downcast_ref(),
            _ => None,
        }
    }
}

impl Fact {
    /// A sentence, which also concerns `target`.
    pub fn told(text: String, target: Option<ActorId>) -> Self {
        Self::Told(Telling {
            text,
            template: None,
            target,
            is_spoken: false,
        })
    }

    /// A learned `strategy` drew the action `chosen` in this `state`, from `options` with these probabilities.
    pub fn drew<'a>(
        level: Option<Name>,
        strategy: &str,
        state: &str,
        options: impl IntoIterator<Item = (&'a str, f64)>,
        chosen: &str,
    ) -> Self {
        let options = options.into_iter().filter(|(_, odds)| odds.is_finite());
        let options = options.map(|(action, odds)| Odds {
            action: action.into(),
            odds: rounded(odds),
        });
        let strategy = Name::new(strategy);
        Self::Chose(Box::new(Decision {
            level,
            identity: strategy.tag().to_bits(),
            starts: vec![chosen.into()],
            brain: Brain::Strategy {
                strategy,
                state: state.to_owned(),
                options: options.collect(),
                refused: Vec::new(),
                blend: Table::new(),
            },
        }))
    }

    /// A learned brain's.
    pub(crate) fn of_draw(draw: &Draw<'_>) -> Self {
        let odds = draw
            .odds
            .iter()
            .map(|(action, odds)| (action.as_str(), *odds));
        let mut fact = Self::drew(
            None,
            draw.goal.as_str(),
            &draw.state,
            odds,
            draw.chosen.as_str(),
        );
        if let Self::Chose(decision) = &mut fact
            && let Brain::Strategy { refused, blend, .. } = &mut decision.brain
        {
            refused.extend(draw.refused.iter().copied().cloned());
            *blend = (draw.blend.iter())
                .map(|&(goal, share)| (goal.clone(), rounded(share)))
                .collect();
        }
        fact
    }

    /// A world's own code chose `action`. `reason` follows "because".
    pub fn ruled(level: Option<Name>, action: &str, reason: &str) -> Self {
        Self::Chose(Box::new(Decision {
            level,
            identity: 0,
            starts: vec![action.into()],
            brain: Brain::Rule {
                reason: reason.into(),
            },
        }))
    }

    /// Whether it is noted only of those who are traced. Other readers pass over it, so that tracing changes no story.
    pub fn is_detail(&self) -> bool {
        match self {
            Self::Noticed(_)
            | Self::InMood { .. }
            | Self::Ticked { .. }
            | Self::Failed { .. }
            | Self::Sensed(_)
            | Self::Knows(_)
            | Self::Sounded { .. }
            | Self::Surveyed(_) => true,
            Self::Cycled(cycle) => cycle.started.is_empty(),
            Self::Routed(route) => route.detour.is_none(),
            _ => false,
        }
    }
}

impl Telling {
    /// As a narrator has it. `speaker` is asked for only if the words are spoken.
    pub fn sentence(&self, speaker: impl FnOnce() -> Option<String>) -> String {
        match self.is_spoken.then(speaker).flatten() {
            Some(speaker) => format!("{speaker} says, \"{}\"", self.text),
            None => self.text.clone(),
        }
    }
}

impl Cycle {
    /// Why each behavior starts, and the strongest other one that could have run in its place.
    pub fn choices(&self) -> impl Iterator<Item = (behavior_net::Explanation, Option<&Weighing>)> {
        let (network, record) = (&self.network, &self.record);
        self.started.iter().filter_map(move |&chosen| {
            let others = network.behaviors().iter().map(|other| other.id());
            let rivals = others
                .filter(|&other| other != chosen && !network.can_run_together(&[chosen, other]));
            let rivals = rivals
                .filter_map(|rival| record.weighing(rival))
                .filter(|rival| rival.execution_value > 0.0);
            let rival = rivals.max_by(|a, b| a.execution_value.total_cmp(&b.execution_value));
            Some((record.explain(chosen)?, rival))
        })
    }

    pub(crate) fn decision(&self) -> Decision {
        let behaviors = self
            .started
            .iter()
            .filter_map(|&id| self.network.behavior(id));
        Decision {
            level: None,
            identity: Arc::as_ptr(&self.network).addr() as u64,
            starts: behaviors.map(|behavior| behavior.name().clone()).collect(),
            brain: Brain::of_network(&self.network, &self.record, &self.started),
        }
    }
}
