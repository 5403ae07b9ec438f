//! The battle as an environment, in which one strategy of one goal is learned.

use std::cell::RefCell;
use std::fmt;

use learn_werewolf::{Action, Agent, Environment, Seat, Space, Strategy};
use rand::Rng;

use super::choice::Level;
use super::dice::{self, Dice};
use super::ids::{FactionId, Id};
use super::learning::{Learning, Pursuit};
use super::mind::{Mind, Question, Thought};
use super::plan::Plan;
use super::record::Why;
use super::tally::Tally;
use super::view::View;
use super::world::{Battle, Side};

/// In each battle one faction, drawn at random, takes up the goal, and pools what its fighters learn.
/// Until a fighter does, he fights by the same mind as his enemies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drill<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) learning: &'a Learning,
    pub(crate) pursuit: &'a Pursuit,
    pub(crate) against: &'a (dyn Mind + Sync),
    pub(crate) level: Level,
    /// The goal's strategies so far, which decide at the other two levels.
    pub(crate) strategies: &'a [Strategy; 3],
}

struct Pupil<'a, A> {
    drill: Drill<'a>,
    class: RefCell<Class<'a, A>>,
}

struct Class<'a, A> {
    agent: &'a mut A,
    /// For each fighter who has chosen, his seat and his tally at that time.
    accounts: Vec<Option<(Seat, Tally)>>,
}

impl Environment for Drill<'_> {
    fn space(&self) -> &Space {
        self.learning.space(self.level)
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let pupil = Pupil {
            drill: *self,
            class: RefCell::new(Class {
                agent,
                accounts: vec![None; self.plan.size()],
            }),
        };
        let own = FactionId::at(dice::below(self.plan.factions.len(), rng));
        let side = |faction| match faction == own {
            true => Side {
                mind: &pupil,
                imposed: Some(&self.pursuit.imposed),
            },
            false => Side {
                mind: self.against,
                imposed: None,
            },
        };
        let mut battle = Battle::between(self.plan, side, rng.next_u64());
        battle.fight();
        let (board, class) = (&battle.state.board, &mut *pupil.class.borrow_mut());
        for who in board.fighters.ids() {
            if class.accounts[who.position()].is_some() {
                let (agent, seat) = class.settle(self.pursuit, View::new(self.plan, board, who));
                agent.finish(seat);
            }
        }
    }
}

impl<A: Agent> Mind for Pupil<'_, A> {
    fn choose(
        &self,
        question: &Question<'_>,
        thought: &mut Thought,
        dice: &mut Dice,
        why: Option<&mut Why>,
    ) -> Option<Action> {
        let (drill, &Question { view, level, .. }) = (self.drill, question);
        if !view.me.is_held {
            return drill.against.choose(question, thought, dice, why);
        }
        let allowed = question.among(drill.pursuit.permitted[level as usize]);
        let state = drill.learning.senses.state(level, view);
        if level != drill.level {
            return Some(drill.strategies[level as usize].choose(state, allowed, dice));
        }
        let mut class = self.class.borrow_mut();
        let (agent, seat) = class.settle(drill.pursuit, view);
        Some(agent.choose(seat, state, allowed, dice))
    }
}

impl<A: Agent> Class<'_, A> {
    /// Credits a fighter's last choice with all that has befallen him since.
    fn settle(&mut self, pursuit: &Pursuit, view: View<'_>) -> (&mut A, &mut Seat) {
        let tally = view.me.tally(view.board.now);
        let (seat, before) =
            self.accounts[view.who.position()].get_or_insert_with(|| (Seat::new(), tally));
        self.agent
            .reward(seat, pursuit.goal.payoff(&tally.since(*before).0));
        *before = tally;
        (self.agent, seat)
    }
}

impl<A> fmt::Debug for Pupil<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pupil").finish_non_exhaustive()
    }
}
