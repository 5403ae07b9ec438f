//! Ready-made learners: ours, and the six of Peña's thesis.

use crate::name;
use crate::rate::{Rate, Shape};
use crate::spec::{Algorithm, EvolutionSpec, LearnerSpec, Recombination};
use affect_core::Format;

/// A ready-made [`LearnerSpec`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// The default: one SARSA learner whose learning rate and exploration anneal.
    AnnealedSarsa,
    /// Four such learners under differential evolution, with 250 episodes to a trial.
    AnnealedHybrid,
    /// The thesis's SARSA: α 0.4, γ 1, ε 0.1.
    Sarsa,
    /// The thesis's WoLF-PHC: α 0.4, γ 0.4, ε 0.1, δw 0.2, δl 0.6.
    Wolf,
    /// Ten of the thesis's SARSA learners under differential evolution.
    WeresarsaDe,
    /// Ten of the thesis's SARSA learners under UMDA.
    WeresarsaEda,
    /// Ten of the thesis's WoLF learners under differential evolution.
    WerewolfDe,
    /// Ten of the thesis's WoLF learners under UMDA.
    WerewolfEda,
}

impl Preset {
    /// Every preset, the default first.
    pub const ALL: &[Self] = &[
        Self::AnnealedSarsa,
        Self::AnnealedHybrid,
        Self::Sarsa,
        Self::Wolf,
        Self::WeresarsaDe,
        Self::WeresarsaEda,
        Self::WerewolfDe,
        Self::WerewolfEda,
    ];

    /// The preset of this name, whatever its case, `-`, `_` and spaces.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|preset| name::same(preset.name(), name))
    }

    /// Its name, such as `werewolf-de`.
    pub fn name(self) -> &'static str {
        match self {
            Self::AnnealedSarsa => "annealed-sarsa",
            Self::AnnealedHybrid => "annealed-hybrid",
            Self::Sarsa => "sarsa",
            Self::Wolf => "wolf",
            Self::WeresarsaDe => "weresarsa-de",
            Self::WeresarsaEda => "weresarsa-eda",
            Self::WerewolfDe => "werewolf-de",
            Self::WerewolfEda => "werewolf-eda",
        }
    }

    /// Its settings.
    pub fn spec(self) -> LearnerSpec {
        let bred = |learner: Self, recombination| LearnerSpec {
            evolution: Some(EvolutionSpec::new(recombination)),
            ..learner.spec()
        };
        match self {
            Self::AnnealedSarsa => LearnerSpec::default(),
            Self::AnnealedHybrid => annealed_hybrid(),
            Self::Sarsa => thesis(Algorithm::Sarsa, 1.0),
            Self::Wolf => thesis(Algorithm::WolfPhc, 0.4),
            Self::WeresarsaDe => bred(Self::Sarsa, Recombination::De),
            Self::WeresarsaEda => bred(Self::Sarsa, Recombination::Umda),
            Self::WerewolfDe => bred(Self::Wolf, Recombination::De),
            Self::WerewolfEda => bred(Self::Wolf, Recombination::Umda),
        }
    }

    /// Its settings for a game in which one choice's reward is mostly luck, such as a battle.
    ///
    /// At the thesis's constant learning rate a value is the mean of its last few rewards, so here that rate anneals.
    pub fn annealed_spec(self) -> LearnerSpec {
        let mut spec = self.spec();
        if !spec.learning_rate.stretches() {
            spec.learning_rate = Rate::annealed(0.1, 0.002, Shape::Geometric);
        }
        spec
    }
}

/// Long trials, so that selection sees more skill than luck.
fn annealed_hybrid() -> LearnerSpec {
    LearnerSpec {
        learning_rate: Rate::annealed(0.2, 0.01, Shape::Geometric),
        evolution: Some(EvolutionSpec {
            population: 4,
            episodes: 250,
            ..EvolutionSpec::default()
        }),
        ..LearnerSpec::default()
    }
}

fn thesis(algorithm: Algorithm, discount: f64) -> LearnerSpec {
    LearnerSpec {
        format: Format,
        algorithm,
        learning_rate: 0.4.into(),
        discount,
        epsilon: 0.1.into(),
        temperature: None,
        initial_value: 0.0,
        policy_step: 0.2.into(),
        losing_step: 0.6.into(),
        evolution: None,
    }
}
