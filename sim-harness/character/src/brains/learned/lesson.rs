//! Training one goal of a learned brain: all who have the brain pursue it, and pool what they learn.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use affect_core::ActorId;
use learn_werewolf::{Agent, Learner, LearnerSpec};

use super::account::Account;
use super::definition::LearnedBrain;
use crate::outlook::Outlook;

/// The learner that the bodies of one episode hand to their brains.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Lesson {
    pub brain: Arc<LearnedBrain>,
    pub(super) goal: usize,
    class: Mutex<Class>,
}

#[derive(Debug)]
pub(super) struct Class {
    pub(super) learner: Learner,
    pub(super) accounts: BTreeMap<ActorId, Account>,
}

#[allow(missing_docs)]
impl Lesson {
    /// For the goal at this position.
    pub fn new(brain: &Arc<LearnedBrain>, goal: usize) -> Arc<Self> {
        let class = Class {
            learner: Learner::blank(&LearnerSpec::default(), &brain.space, 0),
            accounts: BTreeMap::new(),
        };
        Arc::new(Self {
            brain: brain.clone(),
            goal,
            class: class.into(),
        })
    }

    /// Lets `learner` choose for as long as `episode` takes. The last choices of those who are left teach nothing, since their future is unknown.
    pub fn teach(&self, learner: &mut Learner, episode: impl FnOnce()) {
        std::mem::swap(&mut self.class().learner, learner);
        episode();
        let mut class = self.class();
        class.accounts.clear();
        std::mem::swap(&mut class.learner, learner);
    }

    /// Those who have chosen, and have not been [dismissed](Self::dismiss).
    pub fn pupils(&self) -> Vec<ActorId> {
        self.class().accounts.keys().copied().collect()
    }

    /// Credits what has changed since the character last thought. `measure` reads the brain's leaf at a position.
    pub fn credit(&self, outlook: &Outlook<'_>, measure: impl FnMut(usize) -> f64) {
        let Class { learner, accounts } = &mut *self.class();
        if let Some(account) = accounts.get_mut(&outlook.actor().id()) {
            account.credit(&self.brain.goals[self.goal], learner, outlook, measure);
        }
    }

    /// Says that its last choice has no future.
    pub fn dismiss(&self, who: ActorId, was_removed: bool) {
        let Class { learner, accounts } = &mut *self.class();
        if let Some(Account { mut seat, .. }) = accounts.remove(&who) {
            if was_removed {
                learner.reward(&mut seat, self.brain.goals[self.goal].removed);
            }
            learner.finish(&mut seat);
        }
    }

    pub(super) fn class(&self) -> MutexGuard<'_, Class> {
        self.class.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
