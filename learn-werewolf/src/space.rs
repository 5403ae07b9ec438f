//! The states and actions of a game, by name, and the discretiser from readings to a state.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::action::{Action, Actions};
use crate::error::Error;
use crate::feature::Feature;
use crate::name;
use crate::problem::Problems;

/// States times actions. More than this is no job for a table.
const MOST_ENTRIES: usize = 1 << 22;

/// What a player can tell apart and what it can do, in one kind of decision.
///
/// There is a state for each combination of the features' values, the last feature counting
/// fastest, and then one for each special state. Cloning allocates nothing.
#[derive(Clone, Debug)]
pub struct Space(Arc<Checked>);

/// One of a [`Space`]'s states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct State(u32);

#[derive(Debug)]
struct Checked {
    names: Names,
    combinations: usize,
    /// The parts in their plainest spelling, which two spaces share if they fit.
    signature: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Names {
    name: String,
    features: Vec<Feature>,
    special_states: Vec<String>,
    actions: Vec<String>,
}

impl Space {
    /// A space with up to 64 actions, and up to 4,194,304 states times actions.
    pub fn new(
        name: impl Into<String>,
        features: impl IntoIterator<Item = Feature>,
        actions: impl IntoIterator<Item: Into<String>>,
    ) -> Result<Self, Problems> {
        Self::compile(Names {
            name: name.into(),
            features: features.into_iter().collect(),
            special_states: Vec::new(),
            actions: actions.into_iter().map(Into::into).collect(),
        })
    }

    /// This space with further states that stand apart from the features, such as `"stunned"`.
    pub fn with_special_states(
        &self,
        states: impl IntoIterator<Item: Into<String>>,
    ) -> Result<Self, Problems> {
        let mut names = self.0.names.clone();
        names
            .special_states
            .extend(states.into_iter().map(Into::into));
        Self::compile(names)
    }

    /// The state for one reading of each feature, in order. A missing reading is a first value.
    #[inline]
    pub fn state(&self, readings: impl IntoIterator<Item = f64>) -> State {
        let mut features = self.0.names.features.iter();
        let read = (readings.into_iter().zip(&mut features))
            .fold(0, |index, (reading, feature)| {
                index * feature.len() + feature.value(reading)
            });
        State(features.fold(read, |index, feature| index * feature.len()) as u32)
    }

    /// The special state of this name.
    pub fn special_state(&self, name: &str) -> Option<State> {
        let place = name::position(&self.0.names.special_states, name)?;
        Some(State::new(self.0.combinations + place))
    }

    /// The action of this name.
    pub fn action(&self, name: &str) -> Option<Action> {
        name::position(&self.0.names.actions, name).map(Action::new)
    }

    /// What the decision is called.
    pub fn name(&self) -> &str {
        &self.0.names.name
    }

    /// A state in words, such as `health < 25, armed = yes`.
    pub fn state_name(&self, state: State) -> Option<String> {
        let names = &self.0.names;
        if let Some(place) = state.index().checked_sub(self.0.combinations) {
            return names.special_states.get(place).cloned();
        }
        let mut stride = self.0.combinations;
        let values = names.features.iter().map(|feature| {
            stride /= feature.len();
            feature.describe(state.index() / stride % feature.len())
        });
        Some(values.collect::<Vec<_>>().join(", "))
    }

    /// An action's name.
    pub fn action_name(&self, action: Action) -> Option<&str> {
        self.0.names.actions.get(action.index()).map(String::as_str)
    }

    /// Every state, in order.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + use<> {
        (0..self.0.combinations + self.0.names.special_states.len()).map(State::new)
    }

    /// Every action, in order.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action> + use<> {
        (0..self.0.names.actions.len()).map(Action::new)
    }

    /// Refuses a `game` in which what was learned here would mean something else.
    #[inline]
    pub(crate) fn check_fit(&self, game: &Self) -> Result<(), Error> {
        if self == game {
            Ok(())
        } else {
            Err(self.misfit(game))
        }
    }

    #[cold]
    fn misfit(&self, game: &Self) -> Error {
        let (ours, theirs) = (&self.0, &game.0);
        // Both lists close with the actions, so they differ before either ends.
        let place = (ours.signature.iter().zip(&theirs.signature))
            .take_while(|(one, other)| one == other)
            .count();
        let part = |space: &Checked| space.names.parts(str::to_owned).swap_remove(place);
        Error::Misfit(format!(
            "it has {}, where the game has {}",
            part(ours),
            part(theirs)
        ))
    }

    fn compile(names: Names) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        name::check_distinct([&names.name], &["name"], &mut problems);
        name::check_distinct(
            names.features.iter().map(Feature::name),
            &["features"],
            &mut problems,
        );
        name::check_distinct(&names.special_states, &["special_states"], &mut problems);
        name::check_distinct(&names.actions, &["actions"], &mut problems);
        for feature in &names.features {
            feature.check(&mut problems);
        }
        let actions = names.actions.len();
        if !(1..=Actions::MOST).contains(&actions) {
            problems.add(
                &["actions"],
                format_args!("there must be 1 to {}, not {actions}", Actions::MOST),
            );
        }
        let combinations = names
            .features
            .iter()
            .map(Feature::len)
            .fold(1, usize::saturating_mul);
        let states = combinations.saturating_add(names.special_states.len());
        if states.saturating_mul(actions) > MOST_ENTRIES {
            problems.add(
                &["features"],
                format_args!(
                    "states times actions exceed {MOST_ENTRIES}; use fewer features or bins"
                ),
            );
        }
        let signature = names.parts(|name| affect_core::folded(name).collect());
        problems.finish(Self(Arc::new(Checked {
            names,
            combinations,
            signature,
        })))
    }
}

impl Names {
    fn parts(&self, spell: fn(&str) -> String) -> Vec<String> {
        let list = |names: &[String]| names.iter().map(|name| spell(name)).collect::<Vec<_>>();
        let features = self.features.iter();
        let mut parts = vec![format!("the name {:?}", spell(&self.name))];
        parts.extend(features.map(|feature| format!("the feature {}", feature.summary(spell))));
        parts.push(format!(
            "the special states {:?}",
            list(&self.special_states)
        ));
        parts.push(format!("the actions {:?}", list(&self.actions)));
        parts
    }
}

impl State {
    /// The state at `index`, for a game that numbers its own.
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(index.try_into().unwrap_or(u32::MAX))
    }

    /// Its number, counting from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// `allowed`, if there is a choice to make here among so many `states`.
    #[inline]
    pub(crate) fn admit(self, allowed: Actions, states: usize) -> Result<Actions, Error> {
        if self.index() >= states {
            Err(Error::UnknownState(self))
        } else if allowed.is_empty() {
            Err(Error::NothingAllowed(self))
        } else {
            Ok(allowed)
        }
    }
}

/// Spaces are equal when a strategy for one fits the other. Spelling does not count.
impl PartialEq for Space {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.signature == other.0.signature
    }
}

impl Serialize for Space {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.names.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Space {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::compile(Names::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
