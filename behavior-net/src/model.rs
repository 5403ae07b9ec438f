//! The checked parts of a network: goals, behaviors, states and resources, with names resolved.

use std::fmt;
use std::ops::{Not, Range};

use affect_core::{Emotion, KeyPath, Name, Table, Valence};
use serde::{Deserialize, Serialize};

use crate::argument::Argument;
use crate::delay::Delay;
use crate::parameters::Tuning;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) tuning: Tuning,
    pub(crate) goals: Vec<Goal>,
    pub(crate) behaviors: Vec<Behavior>,
    /// Those of all behaviors, in order.
    pub(crate) effects: Vec<Effect>,
    pub(crate) resources: Vec<Resource>,
    /// Every state, by [`Literal::state`].
    pub(crate) states: Vec<State>,
    /// The states that the host supplies.
    pub(crate) inputs: Vec<StateInfo>,
    /// In an order that settles each state before it serves as a premise.
    pub(crate) implications: Vec<Implication>,
    /// For each literal, itself and all that it implies.
    pub(crate) consequences: Vec<Vec<Literal>>,
}

impl Model {
    pub(crate) fn condition(&self, literal: Literal) -> Condition {
        Condition {
            state: self.states[literal.state()].name.clone(),
            is_negated: literal.is_negated(),
        }
    }

    /// Each of a behavior's effects, by index, with every literal that it counts for.
    pub(crate) fn outcomes(&self, behavior: &Behavior) -> impl Iterator<Item = (usize, Literal)> {
        behavior.effects.clone().flat_map(|effect| {
            let implied = &self.consequences[self.effects[effect].literal.index()];
            implied.iter().map(move |&literal| (effect, literal))
        })
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position among the network's own, in the order written, counting from 0.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// One of [`Network::behaviors`](crate::Network::behaviors).
    BehaviorId
);
id!(
    /// One of [`Network::goals`](crate::Network::goals).
    GoalId
);
id!(
    /// One effect of one behavior.
    EffectId
);

/// A behavior that a network may ask of its host.
#[derive(Clone, Debug)]
pub struct Behavior {
    pub(crate) id: BehaviorId,
    pub(crate) name: Name,
    pub(crate) path: KeyPath,
    pub(crate) action: Name,
    pub(crate) args: Table<Argument>,
    pub(crate) needs: Vec<Mention>,
    pub(crate) effects: Range<usize>,
    pub(crate) influences: Vec<(Emotion, f32)>,
    /// Never empty: it holds the implicit resource if no other.
    pub(crate) claims: Vec<Claim>,
}

impl Behavior {
    /// Its id, whose index is its position in [`Network::behaviors`](crate::Network::behaviors).
    pub fn id(&self) -> BehaviorId {
        self.id
    }

    /// What the network calls it.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// What the host should do for it: its `action`, or else its own name.
    pub fn action(&self) -> &Name {
        &self.action
    }

    /// Its arguments as written.
    pub fn args(&self) -> &Table<Argument> {
        &self.args
    }

    /// Where it is written in the spec.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }
}

/// A goal of a network.
#[derive(Clone, Debug)]
pub struct Goal {
    pub(crate) id: GoalId,
    pub(crate) name: Name,
    pub(crate) path: KeyPath,
    pub(crate) importance: f32,
    pub(crate) wants: Vec<Mention>,
    pub(crate) relevance: Vec<Mention>,
}

impl Goal {
    /// Its id, whose index is its position in [`Network::goals`](crate::Network::goals).
    pub fn id(&self) -> GoalId {
        self.id
    }

    /// What the network calls it.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Where it is written in the spec.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }
}

/// A state whose truth the host supplies.
#[derive(Clone, Debug)]
pub struct StateInfo {
    pub(crate) index: usize,
    pub(crate) name: Name,
    pub(crate) path: KeyPath,
    pub(crate) is_read: bool,
    pub(crate) is_implied: bool,
}

impl StateInfo {
    /// Its position in [`Network::states`](crate::Network::states), and so among a cycle's truths.
    pub fn index(&self) -> usize {
        self.index
    }

    /// What the network calls it, less any `!`.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Where it is first written: among the goals, or else the behaviors, or else the implications.
    pub fn path(&self) -> &KeyPath {
        &self.path
    }

    /// Whether its truth matters. One that is only wanted or brought about can be left at 0.
    pub fn is_read(&self) -> bool {
        self.is_read
    }

    /// Whether an implication can make it true, so that the host need not know of it.
    pub fn is_implied(&self) -> bool {
        self.is_implied
    }
}

/// A state or its negation, by name. It prints as it would be written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Condition {
    /// The state.
    pub state: Name,
    /// Whether its opposite is meant.
    pub is_negated: bool,
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negated { "!" } else { "" };
        write!(f, "{sign}{}", self.state)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) name: Name,
    pub(crate) origin: Origin,
    pub(crate) is_internal: bool,
}

/// Where a state's truth comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Input(usize),
    Emotion(Emotion),
}

/// A state or its negation. A state's two literals are neighbours in any table of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Literal(u32);

impl Literal {
    pub(crate) fn new(state: usize, is_negated: bool) -> Self {
        Self(2 * state as u32 + u32::from(is_negated))
    }

    pub(crate) fn all(states: usize) -> impl Iterator<Item = Self> {
        (0..2 * states as u32).map(Self)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn state(self) -> usize {
        self.index() / 2
    }

    pub(crate) fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A literal, and where it is written.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub(crate) literal: Literal,
    pub(crate) path: KeyPath,
}

#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub(crate) literal: Literal,
    pub(crate) path: KeyPath,
    pub(crate) probability: f32,
    pub(crate) benevolence: Valence,
    pub(crate) delay: Delay,
}

#[derive(Clone, Debug)]
pub(crate) struct Implication {
    pub(crate) premise: Literal,
    pub(crate) conclusion: Mention,
}

#[derive(Clone, Debug)]
pub(crate) struct Resource {
    /// `None` for the one that behaviors without resources share.
    pub(crate) name: Option<Name>,
    pub(crate) capacity: Amount,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub(crate) resource: usize,
    pub(crate) amount: Amount,
}

/// Millionths of a unit of a resource, so that three tenths make exactly 0.3.
pub(crate) type Amount = u64;

pub(crate) const UNIT: Amount = 1_000_000;
