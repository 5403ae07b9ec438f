//! Gathers the states, which exist by being named.

use std::collections::{BTreeMap, BTreeSet};

use affect_core::{Emotion, KeyPath, Name, OneOrMany, Problems, Tag, Vocabulary};

use crate::model::{Literal, Mention, Origin, State, StateInfo};

/// What a mention does with its state.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Wants it or brings it about.
    Aim,
    Read,
    Conclude,
}

/// An emotion is one state under any of its names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Input(Tag),
    Emotion(Emotion),
}

pub(super) struct States<'a> {
    vocabulary: &'a Vocabulary,
    known: BTreeMap<Key, usize>,
    states: Vec<State>,
    inputs: Vec<StateInfo>,
}

impl<'a> States<'a> {
    pub(super) fn new(vocabulary: &'a Vocabulary) -> Self {
        Self {
            vocabulary,
            known: BTreeMap::new(),
            states: Vec::new(),
            inputs: Vec::new(),
        }
    }

    /// The literals of a list, each once.
    pub(super) fn list(
        &mut self,
        written: &OneOrMany<Name>,
        path: &KeyPath,
        role: Role,
        problems: &mut Problems,
    ) -> Vec<Mention> {
        let mut seen = BTreeSet::new();
        written
            .located(path)
            .filter_map(|(name, path)| {
                let literal = self.literal(name, &path, role, problems)?;
                seen.insert(literal).then_some(Mention { literal, path })
            })
            .collect()
    }

    pub(super) fn literal(
        &mut self,
        written: &Name,
        path: &KeyPath,
        role: Role,
        problems: &mut Problems,
    ) -> Option<Literal> {
        let text = written.as_str().trim();
        let negated = text.strip_prefix('!');
        let name = Name::new(negated.unwrap_or(text).trim_start());
        if name.is_blank() || name.as_str().starts_with('!') {
            let message = format!("`{written}` names no state; write `name` or `!name`");
            problems.add(path, message);
            return None;
        }
        let state = self.state(name, path);
        if let Origin::Input(input) = self.states[state].origin {
            self.inputs[input].is_read |= role == Role::Read;
            self.inputs[input].is_implied |= role == Role::Conclude && negated.is_none();
        }
        Some(Literal::new(state, negated.is_some()))
    }

    pub(super) fn mark_internal(&mut self, names: &[Name], problems: &mut Problems) {
        for (index, name) in names.iter().enumerate() {
            match self.known.get(&self.key(name)) {
                Some(&state) => self.states[state].is_internal = true,
                None => problems.unknown(
                    &KeyPath::root().key("internal").index(index),
                    "state",
                    name.as_str(),
                    self.states.iter().map(|state| state.name.as_str()),
                ),
            }
        }
    }

    pub(super) fn finish(self) -> (Vec<State>, Vec<StateInfo>) {
        (self.states, self.inputs)
    }

    fn key(&self, name: &Name) -> Key {
        let emotion = self.vocabulary.find(name.as_str());
        emotion.map_or(Key::Input(name.tag()), Key::Emotion)
    }

    fn state(&mut self, name: Name, path: &KeyPath) -> usize {
        let key = self.key(&name);
        if let Some(&state) = self.known.get(&key) {
            return state;
        }
        let (state, index) = (self.states.len(), self.inputs.len());
        let origin = match key {
            Key::Emotion(emotion) => Origin::Emotion(emotion),
            Key::Input(_) => {
                self.inputs.push(StateInfo {
                    index,
                    name: name.clone(),
                    path: path.clone(),
                    is_read: false,
                    is_implied: false,
                });
                Origin::Input(index)
            }
        };
        self.states.push(State {
            name,
            origin,
            is_internal: false,
        });
        self.known.insert(key, state);
        state
    }
}
