//! Following what a character's brains choose.

use std::sync::Arc;

use affect_core::{Name, Table};
use behavior_tree::{Record, Status, Tree};

use crate::fact::Decision;
use crate::line::{Brain, Choice, Displaced, Entry, Outline};
use crate::marks;
use crate::names::Names;

#[derive(Debug, Default)]
pub(crate) struct Brains(Vec<Level>);

/// The brain that is in charge of one level.
#[derive(Debug, Default)]
struct Level {
    name: Option<Name>,
    identity: u64,
    last: Option<Brain>,
    /// What it last started, and the mood in which it last thought.
    action: Option<Name>,
    mood: Option<Name>,
    displaced: Option<Displaced>,
}

impl Brains {
    /// What a tick of a tree comes to. A tree that is new goes in `entries`.
    pub(crate) fn ticked(
        &mut self,
        level: Option<Name>,
        tree: &Arc<Tree>,
        record: &Record,
        failures: &Table<&'static str>,
        names: &mut Names,
        entries: &mut Vec<Entry>,
    ) -> Decision {
        let (number, is_new) = names.number(tree);
        if is_new {
            entries.push(Entry::Tree(Outline::of(number, tree)));
        }
        let before = match &self.level(&level).last {
            Some(Brain::Tree { tree, nodes, .. }) if *tree == number => &nodes[..],
            _ => &[],
        };
        let (nodes, leaves) = marks::after(tree, before, record);
        let leaf_at = |node| {
            tree.leaves()
                .iter()
                .find(|leaf| leaf.node().index() == node)
        };
        let action = |&node: &usize| {
            leaf_at(node).map_or_else(
                || tree.nodes()[node].label().into(),
                |leaf| leaf.name().clone(),
            )
        };
        let failed = nodes
            .iter()
            .filter(|mark| mark.status == Some(Status::Failure));
        let mut reasons = Table::default();
        for leaf in failed.filter_map(|mark| leaf_at(mark.node)) {
            if let Some(&why) = failures.get(leaf.name()) {
                reasons.insert(leaf.name().clone(), why.to_owned());
            }
        }
        Decision {
            level,
            identity: Arc::as_ptr(tree).addr() as u64,
            starts: leaves.iter().map(action).collect(),
            brain: Brain::Tree {
                tree: number,
                nodes,
                leaves,
                failures: reasons,
            },
        }
    }

    pub(crate) fn chose(
        &mut self,
        decision: Decision,
        mood: Option<&Name>,
        entries: &mut Vec<Entry>,
    ) {
        let Decision {
            level,
            identity,
            starts,
            brain,
        } = decision;
        let state = self.level(&level);
        let was = std::mem::replace(&mut state.mood, mood.cloned());
        if std::mem::replace(&mut state.identity, identity) != identity {
            let was = was.filter(|was| Some(was) != mood);
            state.displaced = was
                .zip(state.action.take())
                .map(|(mood, action)| Displaced { mood, action });
        } else if state.last.as_ref() == Some(&brain)
            && matches!(brain, Brain::Tree { .. } | Brain::Network { .. })
        {
            return;
        }
        state.last = Some(brain.clone());
        if let Some(action) = starts.first() {
            state.action = Some(action.clone());
        }
        entries.push(Entry::Choice(Box::new(Choice {
            level,
            mood: mood.cloned(),
            displaced: state.displaced.take_if(|_| !starts.is_empty()),
            starts,
            brain,
        })));
    }

    fn level(&mut self, name: &Option<Name>) -> &mut Level {
        let position = self
            .0
            .iter()
            .position(|level| level.name == *name)
            .unwrap_or_else(|| {
                self.0.push(Level {
                    name: name.clone(),
                    ..Level::default()
                });
                self.0.len() - 1
            });
        &mut self.0[position]
    }
}
