//! Which of a character's actions are running, whatever kind of brain started them.

use std::sync::Arc;

use affect_core::{Intensity, Name, Tag};
use appraisal::Actor;
use behavior_tree::{LeafKind, Status};
use smallvec::SmallVec;

use crate::body::{Body, Call};
use crate::brains::Lesson;
use crate::leaf::Leaf;
use crate::outlook::Outlook;

/// Positions among the archetype's leaves, oldest first. All are of the active brain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Running(SmallVec<[u32; 4]>);

impl Running {
    /// Finds each saved action among its brain's `leaves`: where it was, or by its name if an edit has moved it.
    pub(crate) fn restore(saved: &[(usize, Tag)], leaves: &[Leaf]) -> Self {
        let found = saved.iter().filter_map(|&(position, name)| {
            let mut candidates = leaves.get(position).into_iter().chain(leaves);
            candidates.find(|leaf| leaf.name().tag() == name && leaf.kind() != LeafKind::Condition)
        });
        Self(found.map(|leaf| leaf.index() as u32).collect())
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&leaf| leaf as usize)
    }

    /// `body`, with its answers noted here.
    pub(crate) fn through<'a, B>(&'a mut self, body: &'a mut B) -> Tracked<'a, B> {
        Tracked {
            running: self,
            body,
        }
    }

    #[inline]
    fn set(&mut self, leaf: usize, is_running: bool) {
        match self.0.iter().position(|&known| known as usize == leaf) {
            None if is_running => self.0.push(leaf as u32),
            Some(position) if !is_running => drop(self.0.remove(position)),
            _ => {}
        }
    }
}

pub(crate) struct Tracked<'a, B> {
    running: &'a mut Running,
    body: &'a mut B,
}

impl<B> Tracked<'_, B> {
    /// For when the brain has halted. A damaged save may have had more running than the brain knew of.
    pub(crate) fn clear(&mut self) {
        self.running.0.clear();
    }
}

impl<B: Body> Body for Tracked<'_, B> {
    #[inline]
    fn act(&mut self, call: Call<'_>) -> Status {
        let (leaf, status) = (call.leaf().index(), self.body.act(call));
        self.running.set(leaf, status == Status::Running);
        status
    }

    #[inline]
    fn check(&mut self, call: Call<'_>) -> bool {
        self.body.check(call)
    }

    #[inline]
    fn truth(&mut self, call: Call<'_>) -> Intensity {
        self.body.truth(call)
    }

    #[inline]
    fn measure(&mut self, call: Call<'_>) -> f64 {
        self.body.measure(call)
    }

    fn confirm(&mut self, call: Call<'_>, holds: bool) -> bool {
        self.body.confirm(call, holds)
    }

    fn lesson(&self) -> Option<Arc<Lesson>> {
        self.body.lesson()
    }

    fn halt(&mut self, call: Call<'_>) {
        self.running.set(call.leaf().index(), false);
        self.body.halt(call);
    }

    fn identify(&mut self, party: &Name, outlook: &Outlook<'_>) -> Option<Actor> {
        self.body.identify(party, outlook)
    }
}
