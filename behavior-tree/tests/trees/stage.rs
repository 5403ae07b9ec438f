//! One character with scripted leaves, and a transcript of what its tree asked of them.

use std::collections::BTreeMap;
use std::time::Duration;

use behavior_tree::affect_core::{Emotion, EmotionView, Intensity, Levels, Vocabulary};
use behavior_tree::{Blackboard, Call, Host, Observer, Status, Tree, TreeSpec, TreeState, Value};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// A tree file, or just the inline table of its root.
pub(crate) fn spec(text: &str) -> TreeSpec {
    let key = if text.trim_start().starts_with('{') {
        "root = "
    } else {
        ""
    };
    toml::from_str(&format!("{key}{}", text.trim_start())).unwrap()
}

pub(crate) fn compile(spec: &TreeSpec) -> Tree {
    Tree::compile(spec, &Vocabulary::default()).unwrap()
}

pub(crate) fn tree(text: &str) -> Tree {
    compile(&spec(text))
}

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Leaves that answer call by call from a string of `S`, `F` and `R`. The last letter repeats.
#[derive(Default)]
pub(crate) struct Script {
    answers: BTreeMap<String, Vec<char>>,
    feelings: Levels,
    calls: Vec<String>,
}

impl Host for Script {
    fn tick(&mut self, call: Call<'_>) -> Status {
        let name = call.leaf().name();
        let answer = match self.answers.get_mut(name.as_str()) {
            Some(answers) if answers.len() > 1 => answers.remove(0),
            Some(answers) => answers[0],
            None => 'S',
        };
        let goes_on = if call.is_starting() { "" } else { "+" };
        self.calls.push(format!("{goes_on}{name}:{answer}"));
        match answer {
            'S' => Status::Success,
            'F' => Status::Failure,
            _ => Status::Running,
        }
    }

    fn halt(&mut self, call: Call<'_>) {
        self.calls.push(format!("halt:{}", call.leaf().name()));
    }

    fn feelings(&self) -> &dyn EmotionView {
        &self.feelings
    }
}

pub(crate) struct Stage {
    pub(crate) tree: Tree,
    pub(crate) state: TreeState,
    pub(crate) blackboard: Blackboard,
    pub(crate) now: Duration,
    script: Script,
    rng: Xoshiro256PlusPlus,
}

impl Stage {
    /// `scripts` reads `"see=FS walk=R"`. Other leaves succeed.
    pub(crate) fn new(text: &str, scripts: &str) -> Self {
        Self::of(tree(text), scripts)
    }

    pub(crate) fn of(tree: Tree, scripts: &str) -> Self {
        let each = scripts
            .split_whitespace()
            .map(|script| script.split_once('=').unwrap());
        let answers = each
            .map(|(name, answers)| (name.into(), answers.chars().collect()))
            .collect();
        Self {
            state: tree.new_state(),
            blackboard: tree.new_blackboard(),
            now: Duration::ZERO,
            script: Script {
                answers,
                ..Script::default()
            },
            rng: rng(1),
            tree,
        }
    }

    pub(crate) fn feel(&mut self, emotion: Emotion, level: f32) -> &mut Self {
        self.script
            .feelings
            .set(emotion, Intensity::new(level).unwrap());
        self
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.blackboard.set(&key.into(), value);
        self
    }

    /// Ticks, and lets a second pass. Gives the calls, with `+` on a leaf that goes on, and the root's status.
    pub(crate) fn tick(&mut self) -> String {
        self.tick_observed(&mut ())
    }

    pub(crate) fn tick_observed(&mut self, observer: &mut dyn Observer) -> String {
        let Self {
            tree,
            state,
            blackboard,
            now,
            script,
            rng,
        } = self;
        let status = tree.tick_observed(state, blackboard, *now, script, rng, observer);
        *now += Duration::from_secs(1);
        script.calls.push(status.to_string());
        self.transcript()
    }

    #[track_caller]
    pub(crate) fn plays(&mut self, ticks: &[&str]) -> &mut Self {
        let played: Vec<String> = ticks.iter().map(|_| self.tick()).collect();
        assert_eq!(played, ticks);
        self
    }

    pub(crate) fn halt(&mut self) -> String {
        self.tree.halt(
            &mut self.state,
            &mut self.blackboard,
            self.now,
            &mut self.script,
            &mut self.rng,
        );
        self.transcript()
    }

    pub(crate) fn swap_in(&mut self, edited: Tree) -> String {
        self.tree.hand_over(
            &edited,
            &mut self.state,
            &mut self.blackboard,
            self.now,
            &mut self.script,
            &mut self.rng,
        );
        self.tree = edited;
        self.transcript()
    }

    /// The share of `ticks` ticks that gave each transcript.
    pub(crate) fn shares(&mut self, ticks: u32) -> BTreeMap<String, f64> {
        let mut shares = BTreeMap::new();
        for _ in 0..ticks {
            *shares.entry(self.tick()).or_default() += 1.0 / f64::from(ticks);
        }
        shares
    }

    fn transcript(&mut self) -> String {
        std::mem::take(&mut self.script.calls).join(" ")
    }
}

/// Checks that exactly these transcripts occur, each within four standard errors of its odds.
#[track_caller]
pub(crate) fn assert_odds(stage: &mut Stage, expected: &[(&str, f64)]) {
    const TICKS: u32 = 40_000;
    let shares = stage.shares(TICKS);
    assert_eq!(shares.len(), expected.len(), "{shares:?}");
    for &(transcript, odds) in expected {
        let error = (odds * (1.0 - odds) / f64::from(TICKS)).sqrt();
        assert!(
            (shares[transcript] - odds).abs() < 4.0 * error,
            "{transcript} should have {odds}: {shares:?}"
        );
    }
}
