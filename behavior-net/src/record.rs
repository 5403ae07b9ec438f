//! An observer that keeps the reasons for the latest cycle.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::explanation::{Chain, ChainEnd, Explanation};
use crate::model::BehaviorId;
use crate::observer::{Link, Observer, Source, Weighing};
use crate::parameters::Parameters;

/// Everything that a network reported in the latest cycle that this observed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    parameters: Option<Parameters>,
    /// In order of behavior, then goal.
    links: Vec<Link>,
    /// In order of behavior.
    weighings: Vec<Weighing>,
}

impl Record {
    /// A record that has heard nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Why a behavior was selected, or why not. `None` if nothing was heard of it.
    pub fn explain(&self, behavior: BehaviorId) -> Option<Explanation> {
        let weighing = self.weighing(behavior)?.clone();
        let links = self.links.iter().filter(|link| link.behavior == behavior);
        let mut chains: Vec<Chain> = links.map(|link| self.chain(link)).collect();
        chains.sort_by(|a, b| b.activation.abs().total_cmp(&a.activation.abs()));
        Some(Explanation { weighing, chains })
    }

    /// The parameters that the cycle ran with.
    pub fn parameters(&self) -> Option<Parameters> {
        self.parameters
    }

    /// How a behavior stood at selection.
    pub fn weighing(&self, behavior: BehaviorId) -> Option<&Weighing> {
        self.weighings.get(behavior.index())
    }

    fn chain(&self, first: &Link) -> Chain {
        let (goal, mut last) = (first.goal, first);
        let (mut links, mut seen) = (Vec::new(), BTreeSet::new());
        let end = loop {
            links.push(last.clone());
            seen.insert(last.behavior);
            let Source::Behavior { id, .. } = last.source else {
                break ChainEnd::Goal;
            };
            if seen.contains(&id) {
                break ChainEnd::Loop;
            }
            let key = |link: &Link| (link.behavior, link.goal);
            let found = self.links.binary_search_by_key(&(id, goal), key);
            match found.map(|position| &self.links[position]) {
                Ok(next) if next.activation > 0.0 => last = next,
                _ => break ChainEnd::Faded,
            }
        };
        Chain {
            goal,
            goal_name: first.goal_name.clone(),
            activation: first.activation,
            links,
            end,
        }
    }
}

impl Observer for Record {
    fn began(&mut self, parameters: Parameters) {
        self.parameters = Some(parameters);
        self.links.clear();
        self.weighings.clear();
    }

    fn linked(&mut self, link: Link) {
        self.links.push(link);
    }

    fn weighed(&mut self, weighing: Weighing) {
        self.weighings.push(weighing);
    }
}
