//! The observer that keeps a character's reasons until a trace takes them.

use std::sync::Arc;

use affect_core::{Emotion, Name, Pad, Place, Table, Valence};
use appraisal::{Appraised, Deliberation, Event};
use behavior_net::{BehaviorId, Network};
use behavior_tree::Tree;
use pathfind::{Blend, Cell, Grid};

use super::line::{Brain, Detour, Entry, Heat, Odds, Payoffs, Reach, Route};
use crate::Outlook;
use crate::prose::rounded;

/// What one character has felt and weighed since it was last [recorded](super::Trace::record).
///
/// Pass it as the observer to `perceive`, `move_to` and `think_observed`. What the character cannot
/// know, such as the route that the game found for it, is told by the methods here.
#[derive(Debug, Default)]
pub struct Notes {
    pub(super) heard: Vec<Note>,
    /// In place of where the character last heard that it was.
    pub(super) place: Option<Place>,
    pub(super) stats: Table<f64>,
    /// Why each action last failed.
    pub(super) failures: Table<&'static str>,
    /// The world says when the mood changes, so the character need not be asked.
    pub(super) is_mood_shown: bool,
}

#[derive(Debug)]
pub(super) enum Note {
    Noticed(Box<Event>),
    Felt(Appraised),
    Stirred(Emotion, Valence, Option<String>),
    /// It is in the mood at this position, and at this point unless the mood is imposed.
    Found(usize, Option<Pad>),
    Ticked(Option<Name>, Arc<Tree>, behavior_tree::Record),
    Chose(Box<Decision>),
    Plain(Entry),
}

/// A choice by any brain but a tree.
#[derive(Debug)]
pub(super) struct Decision {
    pub(super) level: Option<Name>,
    /// Tells this brain from that of another mood.
    pub(super) identity: u64,
    pub(super) starts: Vec<Name>,
    pub(super) brain: Brain,
}

impl Notes {
    /// The game raised or lowered an emotion through [`Character::feel`](crate::Character::feel).
    pub fn stirred(&mut self, emotion: Emotion, amount: Valence) {
        self.heard.push(Note::Stirred(emotion, amount, None));
    }

    /// The character sets out for `target` through these `cells`. `shortest` is the route by terrain alone,
    /// so that the trace can tell what in its `costs` kept it from that.
    pub fn routed(&mut self, target: &str, costs: &Blend<'_>, cells: &[Cell], shortest: &[Cell]) {
        self.add_route(
            Some(target.into()),
            cells.to_vec(),
            Some(Detour::new(costs, cells, shortest)),
            Reach::Whole,
        );
    }

    /// The character's `costs` all over `grid`, for the heat layers of a report. This is slow; call it seldom.
    pub fn surveyed(&mut self, grid: &Grid, costs: &Blend<'_>) {
        Heat::of(grid, costs)
            .into_iter()
            .for_each(|heat| self.add(Entry::Heat(heat)));
    }

    /// A learned `strategy` drew the action `chosen` in this `state`, from `options` with these probabilities.
    pub fn drew<'a>(
        &mut self,
        strategy: &str,
        state: &str,
        options: impl IntoIterator<Item = (&'a str, f64)>,
        chosen: &str,
    ) {
        self.drew_at(None, strategy, state, options, chosen);
    }

    /// Something happened that a reader should see among the character's events. `text` is a sentence.
    pub fn told(&mut self, text: impl Into<String>) {
        self.add(Entry::Told { text: text.into() });
    }

    /// One of the game's own numbers for the character, such as its health. It holds until it is told again.
    pub fn stat(&mut self, name: impl Into<Name>, value: f64) {
        if value.is_finite() {
            self.stats.insert(name, value);
        }
    }

    pub(crate) fn drew_at<'a>(
        &mut self,
        level: Option<Name>,
        strategy: &str,
        state: &str,
        options: impl IntoIterator<Item = (&'a str, f64)>,
        chosen: &str,
    ) {
        let options = options.into_iter().filter(|(_, odds)| odds.is_finite());
        let options = options.map(|(action, odds)| Odds {
            action: action.into(),
            odds: rounded(odds),
        });
        let strategy = Name::new(strategy);
        self.chose(Decision {
            level,
            identity: strategy.tag().to_bits(),
            starts: vec![chosen.into()],
            brain: Brain::Strategy {
                strategy,
                state: state.to_owned(),
                options: options.collect(),
            },
        });
    }

    /// Says what lies behind the earliest stirring that has no `text` yet.
    pub(crate) fn account_for_stirring(&mut self, text: String) {
        let blank = self.heard.iter_mut().find_map(|note| match note {
            Note::Stirred(.., blank @ None) => Some(blank),
            _ => None,
        });
        if let Some(blank) = blank {
            *blank = Some(text);
        }
    }

    /// `why` follows the action's name, and holds until it is told again.
    pub(crate) fn failed(&mut self, action: impl Into<Name>, why: &'static str) {
        self.failures.insert(action, why);
    }

    /// A tree outside the character was ticked for it.
    pub(crate) fn ticked_at(
        &mut self,
        level: Option<Name>,
        tree: &Arc<Tree>,
        record: behavior_tree::Record,
    ) {
        self.heard.push(Note::Ticked(level, tree.clone(), record));
    }

    /// A world's own code chose `action`. `reason` follows "because".
    pub(crate) fn ruled(&mut self, level: Option<Name>, action: &str, reason: impl Into<String>) {
        self.chose(Decision {
            level,
            identity: 0,
            starts: vec![action.into()],
            brain: Brain::Rule {
                reason: reason.into(),
            },
        });
    }

    pub(crate) fn add_route(
        &mut self,
        target: Option<Name>,
        cells: Vec<Cell>,
        detour: Option<Detour>,
        reach: Reach,
    ) {
        self.add(Entry::Route(Box::new(Route {
            target,
            cells,
            is_short: reach == Reach::Short,
            detour,
        })));
    }

    /// For a world whose characters act on a mood only once it has looked, or on one that it imposes, which has no `pad`.
    pub(crate) fn shows_mood(&mut self, mood: usize, pad: Option<Pad>) {
        self.is_mood_shown = true;
        self.heard.push(Note::Found(mood, pad));
    }

    pub(crate) fn stands_at(&mut self, place: Place) {
        self.place = Some(place);
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        self.heard.push(Note::Plain(entry));
    }

    fn chose(&mut self, decision: Decision) {
        self.heard.push(Note::Chose(Box::new(decision)));
    }
}

impl appraisal::Observer for Notes {
    fn noticed(&mut self, event: &Event) {
        // The last left it cold.
        self.heard.pop_if(|last| matches!(last, Note::Noticed(_)));
        self.heard.push(Note::Noticed(Box::new(event.clone())));
    }

    fn felt(&mut self, emotion: &Appraised) {
        self.heard.push(Note::Felt(*emotion));
    }
}

impl crate::Observer for Notes {
    fn thinking(&mut self, outlook: &Outlook<'_>) {
        let felt = outlook.felt();
        self.heard
            .push(Note::Found(felt.mood().index(), Some(felt.pad())));
    }

    fn ticked(&mut self, tree: &Arc<Tree>, record: &behavior_tree::Record) {
        self.ticked_at(None, tree, record.clone());
    }

    fn cycled(
        &mut self,
        network: &Arc<Network>,
        record: &behavior_net::Record,
        started: &[BehaviorId],
    ) {
        let behaviors = started.iter().filter_map(|&id| network.behavior(id));
        self.chose(Decision {
            level: None,
            identity: Arc::as_ptr(network).addr() as u64,
            starts: behaviors.map(|behavior| behavior.name().clone()).collect(),
            brain: Brain::of_network(network, record, started),
        });
    }

    fn deliberated(&mut self, why: &Deliberation) {
        let payoffs = Payoffs::from(why);
        self.chose(Decision {
            level: None,
            identity: 1,
            starts: payoffs.chosen.iter().cloned().collect(),
            brain: Brain::Dilemma(payoffs),
        });
    }
}
