//! When a learned brain chooses, and by what odds.

use std::sync::Arc;

use affect_core::{GameTime, KeyPath, Mood, Name, Problems, Tag};
use appraisal::Profile;
use behavior_tree::{Blackboard, Status};
use learn_werewolf::{Action, Actions, Agent, Choice, Learner, Seat, State};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::account::Account;
use super::definition::LearnedBrain;
use super::lesson::Class;
use super::spec::LearnedSpec;
use crate::body::Body;
use crate::brains::kind::{BrainForm, BrainKind, BrainScope};
use crate::brains::single::SingleAction;
use crate::context::Context;
use crate::leaf::Leaf;
use crate::observer::Observer;
use crate::outlook::Outlook;

/// Why a learned brain took an action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// The mood under which its goal is listed.
    pub goal: &'a Name,
    /// How it read the situation, such as `health < 4, prey_near = yes`.
    pub state: String,
    /// The probability of each action that was open.
    pub odds: Vec<(&'a Name, f64)>,
    /// The action that it took.
    pub chosen: &'a Name,
    /// Those that it drew first, and that would not start.
    pub refused: Vec<&'a Name>,
    /// Each goal's share, if strategies were blended.
    pub blend: Vec<(&'a Name, f64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LearnedState {
    running: SingleAction,
    /// The goal and the state in which it last chose, and when.
    basis: Option<(Tag, State, GameTime)>,
    /// What it has learned in play, for each goal that it has pursued.
    learners: Vec<(Tag, Learner)>,
    /// With the goal of its `basis`.
    account: Account,
}

/// Whose odds an action is drawn by.
enum Chooser<'a> {
    /// Goals, with shares that add up to 1.
    Strategies(SmallVec<[(usize, f64); 4]>),
    Learner(&'a mut Learner, &'a mut Account),
}

impl BrainKind for Arc<LearnedBrain> {
    type Spec = LearnedSpec;
    type State = LearnedState;
    type Scratch = ();

    const FORM: BrainForm = BrainForm {
        name: "learned",
        phrase: "a learned brain",
        keys: &["features", "strategies", "in_play"],
        spec: "LearnedSpec",
        about: "Actions that are chosen by strategies which `train` has learned, one for each mood.",
    };

    fn compile(spec: &LearnedSpec, scope: BrainScope<'_>) -> Result<Self, Problems> {
        LearnedBrain::compile(spec, scope.vocabulary).map(Arc::new)
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(self, other)
    }

    fn check(&self, profile: &Profile, served: &[&Mood]) -> Result<(), Problems> {
        let (path, mut problems) = (KeyPath::root().key("goals"), Problems::new());
        let moods = profile.temperament().moods();
        for goal in self
            .goals()
            .filter(|&goal| !moods.iter().any(|mood| mood.is_a(goal)))
        {
            let known = moods.iter().map(|mood| mood.name().as_str());
            problems.unknown(&path.key(goal), "mood", goal.as_str(), known.chain(["any"]));
        }
        let is_misspelt = !problems.is_empty();
        for mood in served
            .iter()
            .filter(|mood| !is_misspelt && self.goal_for(mood).is_none())
        {
            problems.add(
                &path,
                format_args!(
                    "the mood `{0}` has no goal; add one under `{0}`, or under `any`",
                    mood.name()
                ),
            );
        }
        problems.finish(())
    }

    fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
        self.names.add_leaves(path, leaves);
    }

    fn new_state(&self, _: &mut Blackboard) -> LearnedState {
        LearnedState::default()
    }

    fn fits(&self, state: &LearnedState) -> bool {
        let fits = |(goal, own): &(Tag, Learner)| {
            self.first_learner(*goal)
                .is_some_and(|first| own.is_like(first))
        };
        state.running.fits(&self.names) && state.learners.iter().all(fits)
    }

    fn retune(&self, state: &mut LearnedState) {
        for (goal, own) in &mut state.learners {
            self.first_learner(*goal)
                .into_iter()
                .for_each(|first| own.retune(first));
        }
    }

    /// It chooses when it is idle, when its goal or its state has changed, and when it is time to reconsider.
    fn think(
        &self,
        state: &mut LearnedState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
        (): &mut (),
    ) -> Status {
        let outlook = context.outlook;
        let lesson = context
            .body
            .lesson()
            .filter(|lesson| lesson.brain.has_task_of(self));
        let own_goal = || self.goal_for(outlook.felt().mood());
        let Some(goal) = lesson.as_ref().map(|lesson| lesson.goal).or_else(own_goal) else {
            return Status::Failure;
        };
        let (tag, situation, now) = (
            self.goals[goal].name.tag(),
            self.state(context),
            GameTime::from(outlook.now()),
        );
        let LearnedState {
            running,
            basis,
            learners,
            account,
        } = state;
        let mut class = lesson.as_ref().map(|lesson| lesson.class());
        let mut chooser = match class.as_deref_mut() {
            Some(Class { learner, accounts }) => {
                Chooser::Learner(learner, accounts.entry(outlook.actor().id()).or_default())
            }
            None if self.learners.is_empty() => Chooser::Strategies(SmallVec::new()),
            None => {
                if let Some((former, ..)) = basis.filter(|&(former, ..)| former != tag) {
                    self.hand_over(former, situation, learners, account, context);
                }
                Chooser::Learner(self.own_learner(goal, learners), account)
            }
        };
        if let Chooser::Learner(learner, account) = &mut chooser {
            account.credit(&self.goals[goal], learner, &outlook, |leaf| {
                context.ask(leaf, true, Body::measure)
            });
        }
        let stands = basis.is_some_and(|(former, seen, since)| {
            (former, seen) == (tag, situation) && now.since(since) < self.reconsider
        });
        if let Some(action) = running.position(&self.names).filter(|_| stands) {
            return running.run(action, &self.names, context);
        }
        *basis = Some((tag, situation, now));
        if let Chooser::Strategies(shares) = &mut chooser {
            *shares = self.shares(goal, &outlook);
        }
        self.choose(goal, situation, chooser, running, context)
    }

    fn halt(
        &self,
        state: &mut LearnedState,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) {
        state.running.halt(&self.names, context);
    }
}

impl LearnedBrain {
    fn state<O>(&self, context: &mut Context<'_, impl Body, impl Rng, O>) -> State {
        let leaves = (self.names.actions.len()..).zip(&self.banded);
        self.space
            .state(leaves.map(|(leaf, is_banded)| match is_banded {
                true => context.ask(leaf, true, Body::measure),
                false => (context.ask(leaf, true, Body::truth).get() >= 0.5).into(),
            }))
    }

    /// Draws actions until one starts.
    fn choose(
        &self,
        goal: usize,
        state: State,
        mut chooser: Chooser<'_>,
        running: &mut SingleAction,
        context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
    ) -> Status {
        let (mut allowed, mut refused) = (self.goals[goal].permitted, Vec::new());
        let name = |action: Action| &self.names.actions[action.index()].0;
        // Drawn once, or a goal whose favourite cannot start would lose its share.
        let drawn = match &chooser {
            Chooser::Strategies(shares) if shares.len() > 1 => {
                let mut left = context.rng.random::<f64>();
                let drawn = shares.iter().find(|(_, share)| {
                    left -= share;
                    left < 0.0
                });
                drawn.map_or(goal, |&(goal, _)| goal)
            }
            _ => goal,
        };
        while allowed != Actions::NONE {
            let open = self
                .space
                .actions()
                .filter(move |&action| allowed.contains(action));
            let action = match &mut chooser {
                // With an empty seat it learns nothing, since the action may yet be refused.
                Chooser::Learner(learner, _) => {
                    learner.choose(&mut Seat::new(), state, allowed, context.rng)
                }
                Chooser::Strategies(_) => {
                    self.strategies[drawn].choose(state, self.open_to(drawn, allowed), context.rng)
                }
            };
            let was_running = running.position(&self.names) == Some(action.index());
            let status = running.run(action.index(), &self.names, context);
            if status == Status::Failure && !was_running {
                allowed = allowed.without(action);
                refused.extend(context.observer.is_listening().then(|| name(action)));
                continue;
            }
            if was_running && status != Status::Running {
                // That was only the end of its last choice.
                return status;
            }
            if context.observer.is_listening() {
                let shares = match &chooser {
                    Chooser::Strategies(shares) if shares.len() > 1 => &shares[..],
                    _ => &[],
                };
                context.observer.drew_action(&Draw {
                    goal: &self.goals[goal].name,
                    state: self.space.state_name(state).unwrap_or_default(),
                    odds: open
                        .map(|action| {
                            (
                                name(action),
                                self.probability(&chooser, state, allowed, action),
                            )
                        })
                        .collect(),
                    chosen: name(action),
                    refused,
                    blend: shares
                        .iter()
                        .map(|&(goal, share)| (&self.goals[goal].name, share))
                        .collect(),
                });
            }
            if let Chooser::Learner(learner, account) = chooser {
                account.follow(
                    learner,
                    Choice::new(state, allowed, action),
                    context.outlook.now().into(),
                );
            }
            return status;
        }
        Status::Failure
    }

    fn probability(
        &self,
        chooser: &Chooser<'_>,
        state: State,
        allowed: Actions,
        action: Action,
    ) -> f64 {
        match chooser {
            Chooser::Learner(learner, _) => learner.probability(state, allowed, action),
            Chooser::Strategies(shares) => (shares.iter())
                .map(|&(goal, share)| {
                    share
                        * self.strategies[goal].probability(
                            state,
                            self.open_to(goal, allowed),
                            action,
                        )
                })
                .sum(),
        }
    }

    /// A blended goal keeps to what it permits itself, if that leaves it anything.
    fn open_to(&self, goal: usize, allowed: Actions) -> Actions {
        let permitted = self.goals[goal].permitted;
        let both = self
            .space
            .actions()
            .filter(|&action| allowed.contains(action) && permitted.contains(action));
        Some(both.collect())
            .filter(|&both| both != Actions::NONE)
            .unwrap_or(allowed)
    }

    /// Each goal weighs exp(−(d² − d₀²) / 2·blend²), where d is the distance to its nearest mood and d₀ that to the present one.
    /// None weighs more than the `own` goal.
    fn shares(&self, own: usize, outlook: &Outlook<'_>) -> SmallVec<[(usize, f64); 4]> {
        /// Smaller weights are left out.
        const FAINTEST: f64 = 0.005;
        let mut shares = SmallVec::from_slice(&[(own, 1.0)]);
        if self.blend == 0.0 {
            return shares;
        }
        let squared = |length: f32| f64::from(length * length);
        let square = |mood: &Mood| squared(mood.distance(outlook.felt().pad()));
        let moods = outlook.profile().temperament().moods();
        for goal in (0..self.goals.len()).filter(|&goal| goal != own) {
            let served = moods
                .iter()
                .filter(|mood| self.goal_for(mood) == Some(goal));
            let excess =
                served.map(square).fold(f64::INFINITY, f64::min) - square(outlook.felt().mood());
            let weight = libm::exp(-excess.max(0.0) / (2.0 * squared(self.blend)));
            shares.extend((weight >= FAINTEST).then_some((goal, weight)));
        }
        let total: f64 = shares.iter().map(|(_, weight)| weight).sum();
        shares.iter_mut().for_each(|(_, weight)| *weight /= total);
        shares
    }

    fn first_learner(&self, goal: Tag) -> Option<&Learner> {
        self.learners
            .get(self.goals().position(|known| known.tag() == goal)?)
    }

    fn own_learner<'a>(
        &self,
        goal: usize,
        learners: &'a mut Vec<(Tag, Learner)>,
    ) -> &'a mut Learner {
        let tag = self.goals[goal].name.tag();
        let position = learners.iter().position(|&(known, _)| known == tag);
        let position = position.unwrap_or_else(|| {
            learners.push((tag, self.learners[goal].clone()));
            learners.len() - 1
        });
        &mut learners[position].1
    }

    /// Lets the `former` goal learn from its last choice, which may be the very one that turned the mood.
    fn hand_over<O>(
        &self,
        former: Tag,
        state: State,
        learners: &mut Vec<(Tag, Learner)>,
        account: &mut Account,
        context: &mut Context<'_, impl Body, impl Rng, O>,
    ) {
        let (mut account, outlook) = (std::mem::take(account), context.outlook);
        if let Some(goal) = self.goals().position(|known| known.tag() == former) {
            let (learner, goal) = (self.own_learner(goal, learners), &self.goals[goal]);
            account.credit(goal, learner, &outlook, |leaf| {
                context.ask(leaf, true, Body::measure)
            });
            let action = learner.choose(&mut Seat::new(), state, goal.permitted, context.rng);
            account.follow(
                learner,
                Choice::new(state, goal.permitted, action),
                outlook.now().into(),
            );
        }
    }
}
