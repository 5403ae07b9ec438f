//! The battle as an environment, in which one strategy of one goal is learned.

use std::cell::RefCell;
use std::fmt;

use affect_runtime::Id;
use learn_werewolf::{Action, Agent, Environment, Error, Seat, Space, Strategy, Trial};
use rand::Rng;

use super::choice::Level;
use super::definition::BattleDefinition;
use super::dice::{self, Dice};
use super::ids::FactionId;
use super::learning::{Learning, TrainingGoal};
use super::mind::{Learned, Mind, Question, Random, Why};
use super::play::battle::Battle;
use super::play::context::Side;
use super::state::MindState;
use super::tally::Tally;
use super::view::View;

/// In each battle one faction, drawn at random, takes up the goal, and pools what its fighters learn.
/// Until a fighter does, he fights by the same mind as his enemies.
#[derive(Clone, Copy, Debug)]
pub struct BattleEnvironment<'a> {
    pub definition: &'a BattleDefinition,
    pub learning: &'a Learning,
    pub training_goal: &'a TrainingGoal,
    /// Each battle is against one of these. Its earlier `selves` count as one more, and without any the enemy is random.
    pub against: &'a [&'a (dyn Mind + Sync)],
    pub selves: &'a [Learned],
    pub level: Level,
    /// The goal's strategies so far, which decide at the other two levels.
    pub strategies: &'a [Strategy; 3],
}

struct LearningMind<'a, A> {
    environment: BattleEnvironment<'a>,
    enemy: &'a dyn Mind,
    rewards: RefCell<Rewards<'a, A>>,
}

struct Rewards<'a, A> {
    agent: &'a mut A,
    /// For each fighter who has chosen, his seat and his tally at that time.
    accounts: Vec<Option<(Seat, Tally)>>,
}

impl<'a> BattleEnvironment<'a> {
    /// Not generic, so that learning is built in this package, with optimisation.
    pub fn run(mut self, trial: Trial<'_>) -> Result<(), Error> {
        trial.run(&mut self)
    }

    fn enemy(self, rng: &mut impl Rng) -> &'a dyn Mind {
        // A lone enemy takes no draw, so that checkpoints of release 1 go on as they would have.
        let mut below = |count| {
            if count > 1 {
                dice::below(count, rng)
            } else {
                0
            }
        };
        let entries = self.against.len() + usize::from(!self.selves.is_empty());
        match self.against.get(below(entries)) {
            Some(&mind) => mind,
            None if self.selves.is_empty() => &Random,
            None => &self.selves[below(self.selves.len())],
        }
    }
}

impl Environment for BattleEnvironment<'_> {
    fn space(&self) -> &Space {
        self.learning.space(self.level)
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let mind = LearningMind {
            environment: *self,
            enemy: self.enemy(rng),
            rewards: RefCell::new(Rewards {
                agent,
                accounts: vec![None; self.definition.size()],
            }),
        };
        let own = FactionId::at(dice::below(self.definition.factions.len(), rng));
        let side = |faction| match faction == own {
            true => Side {
                mind: &mind,
                imposed: Some(&self.training_goal.imposed),
            },
            false => Side {
                mind: mind.enemy,
                imposed: None,
            },
        };
        let mut battle = Battle::between(self.definition, side, rng.next_u64());
        battle.fight();
        let (board, rewards) = (&battle.state.board, &mut *mind.rewards.borrow_mut());
        for who in board.fighters.ids() {
            if rewards.accounts[who.position()].is_some() {
                let (agent, seat) =
                    rewards.settle(self.training_goal, self.definition.view(board, who));
                agent.finish(seat);
            }
        }
    }
}

impl<A: Agent> Mind for LearningMind<'_, A> {
    fn choose(
        &self,
        question: &Question<'_>,
        mind_state: &mut MindState,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action> {
        let (environment, &Question { view, level, .. }) = (self.environment, question);
        if !view.me.is_held {
            return self.enemy.choose(question, mind_state, dice, why);
        }
        let allowed = question.among(environment.training_goal.permitted[level as usize]);
        let state = environment.learning.features.state(level, view);
        if level != environment.level {
            return Some(environment.strategies[level as usize].choose(state, allowed, dice));
        }
        let mut rewards = self.rewards.borrow_mut();
        let (agent, seat) = rewards.settle(environment.training_goal, view);
        Some(agent.choose(seat, state, allowed, dice))
    }
}

impl<A: Agent> Rewards<'_, A> {
    /// Credits a fighter's last choice with all that has befallen him since.
    fn settle(&mut self, training_goal: &TrainingGoal, view: View<'_>) -> (&mut A, &mut Seat) {
        let tally = view.me.tally(view.board.now);
        let (seat, before) =
            self.accounts[view.who.position()].get_or_insert_with(|| (Seat::new(), tally));
        self.agent
            .reward(seat, training_goal.goal.payoff(&tally.since(*before).0));
        *before = tally;
        (self.agent, seat)
    }
}

impl<A> fmt::Debug for LearningMind<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LearningMind").finish_non_exhaustive()
    }
}
