//! The observer that keeps a character's reasons until a trace takes them.

use std::sync::Arc;

use affect_character::{Draw, Outlook};
use affect_core::{ActorId, Emotion, Name, Table, Valence};
use appraisal::{Appraised, Deliberation, Event};
use behavior_net::{BehaviorId, Network};
use behavior_tree::{Status, Tree};
use pathfind::{Blend, Cell, Grid};

use crate::fact::{Cycle, Decision, Fact, Telling};
use crate::line::{Brain, Detour, Heat, Payoffs, Route};

/// What one character has felt and weighed since it was last [recorded](crate::Trace::record).
///
/// Pass it as the observer to `perceive`, `move_to` and `think_observed`. What the character cannot
/// know, such as the route that the game found for it, is told by the methods here.
#[derive(Debug, Default)]
pub struct Notes {
    pub(crate) facts: Vec<Fact>,
    pub(crate) detail: Detail,
    pub(crate) stats: Table<f64>,
}

/// How much is noted of a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Nothing,
    /// What a story tells.
    Story,
    /// All that a trace holds, in a world that says when moods change.
    Trace,
    /// The same in a game, where the mood must be looked at.
    #[default]
    Unannounced,
}

impl Notes {
    /// The game raised or lowered an emotion through [`Character::feel`](affect_character::Character::feel).
    pub fn stirred(&mut self, emotion: Emotion, amount: Valence) {
        self.facts.push(Fact::Stirred {
            emotion,
            amount,
            cause: None,
        });
    }

    /// The character sets out for `target` through these `cells`. `shortest` is the route by terrain alone,
    /// so that the trace can tell what in its `costs` kept it from that.
    pub fn routed(&mut self, target: &str, costs: &Blend<'_>, cells: &[Cell], shortest: &[Cell]) {
        self.facts.push(Fact::Routed(Box::new(Route {
            target: Some(target.into()),
            cells: cells.to_vec(),
            is_short: false,
            detour: Some(Detour::new(costs, cells, shortest)),
            waits: None,
            is_gridless: false,
        })));
    }

    /// The character's `costs` all over `grid`, for the heat layers of a report. This is slow; call it seldom.
    pub fn surveyed(&mut self, grid: &Grid, costs: &Blend<'_>) {
        self.facts
            .extend(Heat::of(grid, costs).into_iter().map(Fact::Surveyed));
    }

    /// A learned `strategy` drew the action `chosen` in this `state`, from `options` with these probabilities.
    pub fn drew<'a>(
        &mut self,
        strategy: &str,
        state: &str,
        options: impl IntoIterator<Item = (&'a str, f64)>,
        chosen: &str,
    ) {
        self.facts
            .push(Fact::drew(None, strategy, state, options, chosen));
    }

    /// Something happened that a reader should see among the character's events. `text` is a sentence.
    pub fn told(&mut self, text: impl Into<String>) {
        self.facts.push(Fact::told(text.into(), None));
    }

    /// The character says `text` aloud.
    pub fn said(&mut self, text: impl Into<String>) {
        self.facts.push(Fact::Told(Telling {
            text: text.into(),
            template: None,
            target: None,
            is_spoken: true,
        }));
    }

    /// The character sets about an action, perhaps aimed at someone or somewhere.
    pub fn began(&mut self, action: impl Into<Name>, target: Option<&str>) {
        self.facts.push(Fact::Began {
            action: action.into(),
            target: target.map(Name::new),
            words: None,
        });
    }

    /// An action has ended. One that ends while [`Status::Running`] was halted.
    pub fn ended(&mut self, action: impl Into<Name>, status: Status) {
        self.facts.push(Fact::Ended {
            action: action.into(),
            result: status.into(),
        });
    }

    /// Moves all of `later` to the end of these. A [`Body`](affect_character::Body) keeps notes of its own while
    /// these are lent to `think_observed`; append them afterwards.
    pub fn append(&mut self, later: &mut Self) {
        self.facts.append(&mut later.facts);
        for (name, &value) in std::mem::take(&mut later.stats).iter() {
            self.stats.insert(name.clone(), value);
        }
    }

    /// One of the game's own numbers for the character, such as its health. It holds until it is told again.
    pub fn stat(&mut self, name: impl Into<Name>, value: f64) {
        if value.is_finite() {
            self.stats.insert(name, value);
        }
    }

    #[inline]
    pub(crate) fn with_detail(detail: Detail) -> Self {
        Self {
            detail,
            ..Self::default()
        }
    }

    /// Notes `fact` if at least this much `detail` is wanted.
    #[inline]
    fn note(&mut self, detail: Detail, fact: impl FnOnce() -> Fact) {
        if self.detail >= detail {
            self.facts.push(fact());
        }
    }
}

impl appraisal::Observer for Notes {
    #[inline]
    fn noticed(&mut self, event: &Event) {
        if self.detail >= Detail::Trace {
            // The last event raised no emotion, so nothing will refer to it.
            self.facts.pop_if(|last| matches!(last, Fact::Noticed(_)));
            self.facts.push(Fact::Noticed(Box::new(event.clone())));
        }
    }

    #[inline]
    fn felt(&mut self, emotion: &Appraised) {
        self.note(Detail::Story, || Fact::Felt(*emotion));
    }

    #[inline]
    fn relation_changed(&mut self, other: ActorId, from: Valence, to: Valence) {
        self.note(Detail::Story, || Fact::Related {
            other,
            from,
            to,
            cause: None,
        });
    }

    fn found_out(&mut self, liar: ActorId) {
        self.note(Detail::Story, || Fact::FoundOut { liar });
    }
}

impl affect_character::Observer for Notes {
    #[inline]
    fn thinking(&mut self, outlook: &Outlook<'_>) {
        self.note(Detail::Unannounced, || Fact::InMood {
            mood: outlook.felt().mood().index(),
            pad: Some(outlook.felt().pad()),
        });
    }

    fn ticked(&mut self, tree: &Arc<Tree>, record: &behavior_tree::Record) {
        self.note(Detail::Trace, || Fact::Ticked {
            level: None,
            tree: tree.clone(),
            record: record.clone(),
        });
    }

    fn ticked_for(&mut self, action: &Name, tree: &Arc<Tree>, record: &behavior_tree::Record) {
        self.note(Detail::Trace, || Fact::Ticked {
            level: Some(action.clone()),
            tree: tree.clone(),
            record: record.clone(),
        });
    }

    fn cycled(
        &mut self,
        network: &Arc<Network>,
        record: &behavior_net::Record,
        started: &[BehaviorId],
    ) {
        let detail = if started.is_empty() {
            Detail::Trace
        } else {
            Detail::Story
        };
        self.note(detail, || {
            Fact::Cycled(Box::new(Cycle {
                network: network.clone(),
                record: record.clone(),
                started: started.to_vec(),
            }))
        });
    }

    fn deliberated(&mut self, why: &Deliberation) {
        self.note(Detail::Story, || {
            let payoffs = Payoffs::from(why);
            Fact::Chose(Box::new(Decision {
                level: None,
                identity: 1,
                starts: payoffs.chosen.iter().cloned().collect(),
                brain: Brain::Dilemma(payoffs),
            }))
        });
    }

    fn drew_action(&mut self, draw: &Draw<'_>) {
        self.note(Detail::Story, || Fact::of_draw(draw));
    }

    fn reasoned(&mut self, action: &Name, reason: &str) {
        self.note(Detail::Story, || Fact::ruled(None, action.as_str(), reason));
    }

    #[inline]
    fn is_listening(&self) -> bool {
        self.detail > Detail::Nothing
    }
}
