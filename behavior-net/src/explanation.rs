//! Why a behavior was selected, or why not: as data and in words.

use std::fmt::{self, Display, Formatter};

use affect_core::Name;
use serde::{Deserialize, Serialize};

use crate::model::GoalId;
use crate::observer::{Link, Source, Verdict, Weighing};
use crate::plain::Plain;

/// The whole case for and against one behavior in one cycle. It prints as a few indented lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// How it stood, and what held it back if anything did.
    pub weighing: Weighing,
    /// A chain for each goal that reached it, strongest first.
    pub chains: Vec<Chain>,
}

/// The strongest way from a behavior to one goal.
///
/// Activation moves one link a cycle, so just after a change a link may quote an activation that
/// the next link no longer gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chain {
    /// The goal.
    pub goal: GoalId,
    /// Its name.
    pub goal_name: Name,
    /// What the behavior got from it. Inhibition is negative.
    pub activation: f32,
    /// The links, starting with the behavior's own.
    pub links: Vec<Link>,
    /// Where the last one leads.
    pub end: ChainEnd,
}

/// Where a [`Chain`] leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChainEnd {
    /// To its goal.
    Goal,
    /// Back to a behavior on it: the activation is going round.
    Loop,
    /// To a behavior that the goal does not favour now.
    Faded,
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let weighing = &self.weighing;
        write!(
            f,
            "{weighing}\n  value {:.3} = activation {:.3} × executability {:.2} × influence {:.2} × deflation {:.2}",
            weighing.execution_value,
            weighing.activation,
            weighing.executability,
            weighing.influence,
            weighing.deflation,
        )?;
        if weighing.standing() < 1.0 {
            write!(f, " × {:.2} for having failed", weighing.standing())?;
        }
        for chain in &self.chains {
            for line in chain.to_string().lines() {
                write!(f, "\n  {line}")?;
            }
        }
        let fresh: f32 = self.chains.iter().map(|chain| chain.activation).sum();
        match weighing.activation - fresh {
            kept if kept.abs() >= 0.0005 => write!(f, "\n  {kept:+.3} from inertia"),
            _ => Ok(()),
        }
    }
}

impl Display for Chain {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let goal = Plain(&self.goal_name);
        write!(f, "{:+.3} from {goal}", self.activation)?;
        for link in &self.links {
            write!(f, "\n  {link}")?;
        }
        match self.end {
            ChainEnd::Goal => Ok(()),
            ChainEnd::Loop => write!(f, "\n  and so round in a loop"),
            ChainEnd::Faded => write!(f, "\n  which {goal} does not favour now"),
        }
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (verb, symbol) = if self.share < 0.0 {
            ("harms", "−δ")
        } else {
            ("helps", "γ")
        };
        write!(f, "{}", Plain(&self.effect))?;
        if let Some(implied) = &self.implied {
            write!(f, ", and so {},", Plain(implied))?;
        }
        let (name, offer) = match &self.source {
            Source::Goal {
                importance,
                relevance,
            } => (
                &self.goal_name,
                format!("importance {importance:.2} × relevance {relevance:.2}"),
            ),
            Source::Behavior {
                name,
                activation,
                passed_on,
                openness,
                ..
            } => (
                name,
                format!("σ({activation:.3}) {passed_on:.3} × openness {openness:.2}"),
            ),
        };
        write!(
            f,
            " {verb} {}: {:.3} = {symbol} {:.2} × {offer} × probability {:.2}",
            Plain(name),
            self.activation,
            self.share.abs(),
            self.probability
        )?;
        if self.discount < 1.0 {
            write!(f, " × discount {:.2} ({:.1} s)", self.discount, self.delay)?;
        }
        Ok(())
    }
}

/// One line: the behavior and its verdict.
impl Display for Weighing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (value, threshold) = (self.execution_value, self.threshold);
        let named = |word: &str, resource: &Option<Name>| {
            let phrase = resource.as_ref().map(|it| format!(" {word} {}", Plain(it)));
            phrase.unwrap_or_default()
        };
        write!(f, "{}: ", Plain(&self.name))?;
        match &self.verdict {
            Verdict::Selected => {
                return write!(f, "selected, {value:.3} over the threshold {threshold:.3}");
            }
            Verdict::Inexecutable => write!(f, "cannot run"),
            Verdict::Inhibited => write!(f, "does the goals more harm than good"),
            Verdict::Unwanted => write!(f, "no goal wants it now"),
            Verdict::Averse => write!(f, "ruled out by its emotional influences"),
            Verdict::BelowThreshold { resource } => write!(
                f,
                "{value:.3} is not over the threshold {threshold:.3}{}",
                named("of", resource)
            ),
            Verdict::Outbid {
                resource,
                rival,
                rival_value,
            } => write!(
                f,
                "outbid{} by {}, {rival_value:.3} to {value:.3}",
                named("for", resource),
                Plain(rival)
            ),
        }?;
        match &self.weakest_need {
            Some((need, truth)) => write!(f, "; it needs {}, which is {truth:.2}", Plain(need)),
            None => Ok(()),
        }
    }
}
