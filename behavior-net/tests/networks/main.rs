//! Networks, tested through the public API.

mod checks;
mod delays;
mod explanations;
mod naive;
mod paper;
mod properties;
mod random;
mod saves;
mod selection;

use behavior_net::affect_core::{Emotion, Intensity, Levels, Vocabulary};
use behavior_net::{BehaviorId, Network, NetworkSpec, NetworkState, Record, Scratch};

fn compile(text: &str) -> Network {
    let spec: NetworkSpec = toml::from_str(text).unwrap();
    Network::compile(&spec, &Vocabulary::default()).unwrap()
}

#[track_caller]
fn assert_near(found: f32, right: f32) {
    assert!((found - right).abs() < 1e-5, "{found} is not {right}");
}

/// One character with a network of its own.
struct Subject {
    network: Network,
    state: NetworkState,
    truths: Vec<Intensity>,
    feelings: Levels,
    record: Record,
}

impl Subject {
    fn new(text: &str) -> Self {
        let network = compile(text);
        Self {
            state: network.new_state(),
            truths: network.new_truths(),
            feelings: Levels::default(),
            record: Record::new(),
            network,
        }
    }

    fn feeling(mut self, emotion: Emotion, level: f32) -> Self {
        self.feelings = self.feelings.with(emotion, level);
        self
    }

    fn believing(mut self, state: &str, truth: f32) -> Self {
        let index = self.network.find_state(state).unwrap().index();
        self.truths[index] = Intensity::new(truth).unwrap();
        self
    }

    fn id(&self, behavior: &str) -> BehaviorId {
        self.network.find_behavior(behavior).unwrap().id()
    }

    fn activation(&self, behavior: &str) -> f32 {
        self.state.activation(self.id(behavior))
    }

    fn explain(&self, behavior: &str) -> String {
        self.record.explain(self.id(behavior)).unwrap().to_string()
    }

    /// The names selected within `most` cycles, joined by `+`, and the cycles that it took.
    fn decide(&mut self, most: u32) -> (String, u32) {
        let mut scratch = Scratch::new();
        let decision = self.network.decide_observed(
            &mut self.state,
            &mut scratch,
            &self.truths,
            &self.feelings,
            most,
            &mut self.record,
        );
        let selected = decision.selected().iter();
        let names = selected.map(|&id| self.network.behavior(id).unwrap().name().as_str());
        (names.collect::<Vec<_>>().join("+"), decision.cycles())
    }

    fn cycle(&mut self) -> String {
        self.decide(1).0
    }

    /// What it chooses once activation has stopped changing.
    fn settled_choice(&mut self) -> String {
        for _ in 0..60 {
            self.cycle();
        }
        self.decide(100).0
    }
}
