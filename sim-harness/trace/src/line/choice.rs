//! What each kind of brain weighed, as a trace holds it.

use affect_core::{Calm, Name, Table};
use appraisal::{CopingMode, Criterion, Deliberation};
use behavior_net::{BehaviorId, Network, Parameters, Verdict};
use behavior_tree::{NodeKind, Status, Tree};
use serde::{Deserialize, Serialize};

use crate::prose::{roughly, rounded, spaced};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// Which of its brains, for a character that has several at work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mood: Option<Name>,
    /// The actions that it starts now. With none, the line only shows how the brain stands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starts: Vec<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub displaced: Option<Displaced>,
    #[serde(flatten)]
    pub brain: Brain,
}

/// What the brain of an earlier mood was doing when this one took over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Displaced {
    pub mood: Name,
    pub action: Name,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "brain", rename_all = "snake_case")]
pub enum Brain {
    Tree {
        /// The `id` of an [`Outline`].
        tree: usize,
        nodes: Vec<Mark>,
        /// The nodes of the actions that start.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        leaves: Vec<usize>,
        /// For the actions that stand as failed, what the world says of why, such as `failed by chance`.
        #[serde(default, skip_serializing_if = "Table::is_empty")]
        failures: Table<String>,
    },
    Network {
        behaviors: Vec<Contender>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        cases: Vec<Case>,
        /// The parameters that its feelings have moved, each when calm and now.
        #[serde(default, skip_serializing_if = "Table::is_empty")]
        swayed: Table<[f64; 2]>,
    },
    Dilemma(Payoffs),
    Strategy {
        strategy: Name,
        state: String,
        options: Vec<Odds>,
        /// The actions that it drew first, and that would not start.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        refused: Vec<Name>,
        /// The share of each mood's strategy, if several were blended.
        #[serde(default, skip_serializing_if = "Table::is_empty")]
        blend: Table<f64>,
    },
    /// The game's own code.
    Rule {
        reason: String,
    },
    #[serde(other)]
    Unknown,
}

/// The nodes of a tree, parents first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub id: usize,
    pub nodes: Vec<OutlineNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineNode {
    pub parent: Option<usize>,
    /// The key that makes such a node in a file.
    pub kind: String,
    pub summary: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
}

/// The last that was heard of a node since its parent was entered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    pub node: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(rename = "halted", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) was_halted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<f64>,
    #[serde(rename = "skipped", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) was_skipped: bool,
    /// It is a condition that answered otherwise a tick ago. That is noted only when an action starts.
    #[serde(rename = "changed", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_changed: bool,
    /// What its expressions read, such as `fear was 0.72, ammo was 0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weighed: Option<Weight>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weight {
    pub weight: f64,
    pub odds: f64,
    /// What risk, time and planning add up to it, in an emotional selector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub factors: Option<[f64; 3]>,
}

/// One behavior of a network. Its `value` is `activation` × `executability` × `influence` × `standing`, less what inertia would swell it by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contender {
    pub name: Name,
    pub value: f64,
    pub threshold: f64,
    pub activation: f64,
    pub executability: f64,
    pub influence: f64,
    /// What its recent failures have left of it, if it has had any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<f64>,
    pub selected: bool,
    /// What each goal gave it in this cycle.
    pub goals: Table<f64>,
}

/// The case for and against one behavior.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub behavior: Name,
    pub value: f64,
    pub threshold: f64,
    pub verdict: String,
    pub goals: Vec<Chain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub goal: Name,
    pub activation: f64,
    pub(crate) links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub effect: String,
    pub share: f64,
    pub strength: f64,
    pub probability: f64,
    pub delay: f64,
    pub discount: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Payoffs {
    pub stage: Option<Name>,
    pub mode: CopingMode,
    pub criterion: Criterion,
    pub denial: bool,
    pub chosen: Option<Name>,
    pub options: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub option: Name,
    pub considered: bool,
    pub score: f64,
    pub outcomes: Vec<PayoffOutcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PayoffOutcome {
    pub outcome: Name,
    pub probability: f64,
    pub own: f64,
    pub friends: f64,
    pub opponents: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Odds {
    pub action: Name,
    pub odds: f64,
}

impl Outline {
    pub fn of(id: usize, tree: &Tree) -> Self {
        let nodes = tree.nodes().iter().map(|node| OutlineNode {
            parent: node.parent().map(|parent| parent.index()),
            kind: node.kind().keyword().to_owned(),
            summary: node.summary().to_owned(),
            name: node.name().cloned(),
        });
        Self {
            id,
            nodes: nodes.collect(),
        }
    }
}

impl OutlineNode {
    pub fn is(&self, kinds: &[NodeKind]) -> bool {
        kinds.iter().any(|kind| kind.keyword() == self.kind)
    }

    pub fn label(&self) -> &str {
        self.name.as_ref().map_or(&self.summary, Name::as_str)
    }
}

impl Brain {
    /// There is a case for each behavior that starts, and then for their strongest rival.
    pub(crate) fn of_network(
        network: &Network,
        record: &behavior_net::Record,
        started: &[BehaviorId],
    ) -> Self {
        let ids = network.behaviors().iter().map(|behavior| behavior.id());
        let whys: Vec<_> = ids.filter_map(|id| record.explain(id)).collect();
        let has_started =
            |why: &&behavior_net::Explanation| started.contains(&why.weighing.behavior);
        let standing = |why: &behavior_net::Explanation| {
            let is_rival = |&id| !network.can_run_together(&[id, why.weighing.behavior]);
            let weighing = &why.weighing;
            (
                started.iter().any(is_rival),
                weighing.execution_value,
                weighing.activation,
            )
        };
        let rival = (whys
            .iter()
            .filter(|why| !started.is_empty() && !has_started(why)))
        .filter(|why| why.weighing.verdict != Verdict::Selected)
        .reduce(|best, why| {
            if standing(why) > standing(best) {
                why
            } else {
                best
            }
        });
        let swayed = record.parameters().filter(|_| !started.is_empty());
        Self::Network {
            swayed: swayed
                .map(|now| sway(network.parameters(&Calm), now))
                .unwrap_or_default(),
            cases: whys
                .iter()
                .filter(has_started)
                .chain(rival)
                .map(Case::from)
                .collect(),
            behaviors: whys.iter().map(Contender::from).collect(),
        }
    }
}

fn sway(calm: Parameters, now: Parameters) -> Table<[f64; 2]> {
    let [calm, now] = [calm, now].map(|of| {
        [
            of.discount_rate,
            of.optimism,
            of.gamma,
            of.delta,
            of.beta,
            of.delta_theta,
        ]
    });
    let names = [
        "discount_rate",
        "optimism",
        "gamma",
        "delta",
        "beta",
        "delta_theta",
    ];
    let pairs = calm
        .into_iter()
        .zip(now)
        .map(|pair| <[f32; 2]>::from(pair).map(roughly));
    names
        .into_iter()
        .zip(pairs)
        .filter(|(_, [calm, now])| calm != now)
        .collect()
}

impl From<&behavior_net::Explanation> for Contender {
    fn from(why: &behavior_net::Explanation) -> Self {
        let weighing = &why.weighing;
        let goals = why
            .chains
            .iter()
            .map(|chain| (chain.goal_name.clone(), roughly(chain.activation)));
        Self {
            name: weighing.name.clone(),
            value: roughly(weighing.execution_value),
            threshold: roughly(weighing.threshold),
            activation: roughly(weighing.activation),
            executability: roughly(weighing.executability),
            influence: roughly(weighing.influence),
            standing: Some(roughly(weighing.standing())).filter(|&standing| standing < 1.0),
            selected: weighing.verdict == Verdict::Selected,
            goals: goals.collect(),
        }
    }
}

impl From<&behavior_net::Explanation> for Case {
    fn from(why: &behavior_net::Explanation) -> Self {
        let link = |link: &behavior_net::Link| Link {
            effect: link.effect.to_string(),
            share: rounded(link.share),
            strength: rounded(link.source.strength()),
            probability: rounded(link.probability),
            delay: rounded(link.delay),
            discount: rounded(link.discount),
        };
        let goals = why.chains.iter().map(|chain| Chain {
            goal: chain.goal_name.clone(),
            activation: rounded(chain.activation),
            links: chain.links.iter().map(link).collect(),
        });
        Self {
            behavior: why.weighing.name.clone(),
            value: rounded(why.weighing.execution_value),
            threshold: rounded(why.weighing.threshold),
            verdict: why.weighing.to_string(),
            goals: goals.collect(),
        }
    }
}

impl From<&Deliberation> for Payoffs {
    fn from(why: &Deliberation) -> Self {
        let outcome = |cell: &appraisal::PayoffCell| PayoffOutcome {
            outcome: cell.name.clone(),
            probability: rounded(cell.probability),
            own: rounded(cell.payoff.own),
            friends: rounded(cell.payoff.friends),
            opponents: rounded(cell.payoff.opponents),
        };
        let options = why.table().rows().iter().map(|row| Row {
            option: row.name.clone(),
            considered: row.is_considered,
            score: rounded(row.score),
            outcomes: why.table().outcomes(row).iter().map(outcome).collect(),
        });
        Self {
            stage: why.stage().cloned(),
            mode: why.mode(),
            criterion: why.criterion(),
            denial: why.is_in_denial(),
            chosen: why.chosen().map(|row| row.name.clone()),
            options: options.collect(),
        }
    }
}

impl Payoffs {
    /// What the criterion looks for.
    pub fn aim(&self) -> &'static str {
        match self.criterion {
            Criterion::Greedy => "the best expected payoff",
            Criterion::Collaborative => "the best for self and friends",
            Criterion::Altruistic => "the best for all",
            Criterion::Vengeful => "the worst for opponents",
            Criterion::Optimistic => "the brightest hope",
            Criterion::Pessimistic => "the mildest worst case",
            Criterion::MinimumRegret => "the least regret",
            other => other.name(),
        }
    }

    /// Such as `70% pass +0.120, 30% caught -0.800`.
    pub fn prospects(&self, row: &Row) -> String {
        let is_social = matches!(
            self.criterion,
            Criterion::Collaborative | Criterion::Altruistic | Criterion::Vengeful
        );
        let outcomes = row.outcomes.iter().map(|cell| {
            let PayoffOutcome {
                own,
                friends,
                opponents,
                ..
            } = cell;
            let others = if is_social {
                format!(" (friends {friends:+.3}, opponents {opponents:+.3})")
            } else {
                String::new()
            };
            format!(
                "{:.0}% {} {own:+.3}{others}",
                cell.probability * 100.0,
                spaced(&cell.outcome)
            )
        });
        match outcomes.collect::<Vec<_>>() {
            none if none.is_empty() => "no outcome that it reckons with".to_owned(),
            outcomes => outcomes.join(", "),
        }
    }
}
