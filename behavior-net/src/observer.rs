//! How a network reports its reasons.

use affect_core::Name;
use serde::{Deserialize, Serialize};

use crate::model::{BehaviorId, Condition, GoalId};
use crate::parameters::Parameters;

/// Hears what a network does and why. `()` hears nothing and costs nothing.
pub trait Observer {
    /// A cycle began, with the parameters that the character's feelings gave.
    fn began(&mut self, _parameters: Parameters) {}

    /// A goal gave a behavior activation, or took some, and this was its strongest link.
    fn linked(&mut self, _link: Link) {}

    /// A behavior was selected or passed over. All are reported, as written, each after its links.
    fn weighed(&mut self, _weighing: Weighing) {}

    /// Whether to report at all. While this is false a network skips the work of explaining itself.
    fn is_listening(&self) -> bool {
        true
    }
}

impl Observer for () {
    #[inline]
    fn is_listening(&self) -> bool {
        false
    }
}

/// The strongest link by which one goal reached one behavior.
///
/// `activation` is the product of `share`, `probability`, `discount` and the source's
/// [strength](Source::strength).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// The behavior that received the activation.
    pub behavior: BehaviorId,
    /// The goal that it came from in the end.
    pub goal: GoalId,
    /// That goal's name.
    pub goal_name: Name,
    /// What it received (a_kg). Inhibition is negative.
    pub activation: f32,
    /// The behavior's effect that makes the link.
    pub effect: Condition,
    /// What that effect implies, if the link goes by an implication.
    pub implied: Option<Condition>,
    /// γ for a helpful link, −δ for a harmful one.
    pub share: f32,
    /// How likely the effect seems (prob_emo).
    pub probability: f32,
    /// The seconds that it is expected to take (t_emo).
    pub delay: f32,
    /// What that wait leaves of its worth (T_f).
    pub discount: f32,
    /// What the effect helps or harms.
    pub source: Source,
}

/// Where a link's activation comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// The goal itself, which wants the effect or its opposite.
    #[non_exhaustive]
    Goal {
        /// Its static importance (I_s).
        importance: f32,
        /// Its dynamic importance (I_d).
        relevance: f32,
    },
    /// Another behavior, which needs the effect or its opposite.
    #[non_exhaustive]
    Behavior {
        /// Its id.
        id: BehaviorId,
        /// Its name.
        name: Name,
        /// What it had from the goal a cycle earlier.
        activation: f32,
        /// σ of that.
        passed_on: f32,
        /// How much the effect would change: 1 − τ of a need that it meets, τ of one that it undoes.
        openness: f32,
    },
}

impl Source {
    /// Importance times relevance, or what is passed on times openness.
    pub fn strength(&self) -> f32 {
        match *self {
            Self::Goal {
                importance,
                relevance,
                ..
            } => importance * relevance,
            Self::Behavior {
                passed_on,
                openness,
                ..
            } => passed_on * openness,
        }
    }
}

/// How one behavior stood at selection.
///
/// `execution_value` is the product of `activation`, `executability`, `influence`, `deflation` and its [standing](Self::standing).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weighing {
    /// The behavior.
    pub behavior: BehaviorId,
    /// Its name.
    pub name: Name,
    /// Its total activation, inertia included (a_k).
    pub activation: f32,
    /// The product of its preconditions' truths (e).
    pub executability: f32,
    /// Its least true precondition with that truth, unless all hold fully.
    pub weakest_need: Option<(Condition, f32)>,
    /// What emotional influences multiply it by: 1 + Ψ, and at least 0.
    pub influence: f32,
    /// (1 − β) / (1 − calm β), which keeps emotional inertia from swelling it.
    pub deflation: f32,

    /// What it brought against its threshold and its rivals (h).
    pub execution_value: f32,
    /// The highest threshold among its resources.
    pub threshold: f32,
    /// What came of it.
    pub verdict: Verdict,
}

impl Weighing {
    /// What its recent failures have left of its value, from 0 to 1.
    #[doc(hidden)]
    pub fn standing(&self) -> f32 {
        match self.activation * self.executability * self.influence * self.deflation {
            0.0 => 1.0,
            whole => self.execution_value / whole,
        }
    }
}

/// That a behavior was selected, or the first thing that held it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It was chosen.
    Selected,
    /// A precondition is false; [`Weighing::weakest_need`] says which.
    Inexecutable,
    /// It does the goals more harm than good.
    Inhibited,
    /// It has no activation.
    Unwanted,
    /// Its emotional influences rule it out.
    Averse,
    /// It is not strong enough yet.
    #[non_exhaustive]
    BelowThreshold {
        /// Whose threshold it missed; `None` if it names no resource.
        resource: Option<Name>,
    },
    /// A stronger behavior left too little of a resource.
    #[non_exhaustive]
    Outbid {
        /// The resource; `None` if neither names any.
        resource: Option<Name>,
        /// The behavior that took it.
        rival: Name,
        /// That behavior's execution value.
        rival_value: f32,
    },
}
