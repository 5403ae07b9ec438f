//! A game's own mind in a battle, and how it fares against the scenario's.

use std::fmt::{self, Debug};
use std::ops::Range;

use affect_core::{ActorId, EmotionView, Mood, Name};
use affect_runtime::{Error, Id, Names};
use behavior_tree::Blackboard;
use learn_werewolf::Action;
use rand::Rng;
use smallvec::SmallVec;

use super::choice::{Choice, CombatAction, Defence, Intent, Level};
use super::dice::Dice;
use super::ids::MindId;
use super::load::BattleScenario;
use super::mind::{Mind, Question, Why};
use super::play::context::Side;
use super::state::MindState;
use super::tournament::Results;
use super::view::Gauge;

/// Decides for all fighters of a faction, at the three levels of the thesis.
///
/// `allowed` is never empty. An answer that is not among them counts as the first: to stay, to rest, or not to defend.
pub trait CustomMind: Debug + Send + Sync + 'static {
    /// What his next step is for.
    fn movement(&self, fighter: &mut Fighter<'_>, allowed: &[Intent]) -> Intent;

    /// What he declares next.
    fn combat(&self, fighter: &mut Fighter<'_>, allowed: &[CombatAction]) -> CombatAction;

    /// How he meets the blow that is coming.
    fn defence(&self, fighter: &mut Fighter<'_>, allowed: &[Defence]) -> Defence;
}

/// One who must choose, as a [`CustomMind`] sees him.
pub struct Fighter<'a> {
    question: &'a Question<'a>,
    blackboard: &'a mut Blackboard,
    dice: &'a mut Dice,
}

impl Fighter<'_> {
    /// Who he is within this battle.
    pub fn id(&self) -> ActorId {
        ActorId(self.question.view.who.position() as u64)
    }

    /// One of the readings that trees and strategies have, such as `energy`. `None` if there is none of that name.
    pub fn reading(&self, name: &str) -> Option<f64> {
        Some(Gauge::find(name.into())?.read(self.question.view))
    }

    /// The mood that he is in, or is kept in.
    pub fn mood(&self) -> &Mood {
        let view = self.question.view;
        &view.troop().moods()[view.me.mood]
    }

    /// His emotions.
    pub fn feelings(&self) -> &dyn EmotionView {
        self.question
    }

    /// What he remembers from his last choices at this level. It is empty when a battle begins.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        self.blackboard
    }

    /// The battle's own chance, so that a seed gives one result.
    pub fn rng(&mut self) -> &mut dyn Rng {
        self.dice
    }

    fn answer<C: Choice>(&mut self, ask: impl FnOnce(&mut Self, &[C]) -> C) -> Option<Action> {
        let open = self.question.allowed;
        let allowed = C::ALL.iter().filter(|each| open.contains(each.action()));
        let allowed: SmallVec<[C; 8]> = allowed.copied().collect();
        Some(ask(self, &allowed).action()).filter(|&action| open.contains(action))
    }
}

impl Debug for Fighter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fighter").field(&self.id()).finish()
    }
}

#[derive(Debug)]
struct Custom<M>(M);

impl<M: CustomMind> Mind for Custom<M> {
    fn choose(
        &self,
        question: &Question<'_>,
        mind_state: &mut MindState,
        dice: &mut Dice,
        _: Option<&mut Why>,
    ) -> Option<Action> {
        let mut fighter = Fighter {
            question,
            blackboard: &mut mind_state.progress.blackboard,
            dice,
        };
        match question.level {
            Level::Movement => fighter.answer(|him, allowed| self.0.movement(him, allowed)),
            Level::Combat => fighter.answer(|him, allowed| self.0.combat(him, allowed)),
            Level::Defence => fighter.answer(|him, allowed| self.0.defence(him, allowed)),
        }
    }
}

/// How a contender fared in some battles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The battles that its faction won.
    pub won: u32,
    /// Those that nobody won.
    pub drawn: u32,
    /// Those that another faction won.
    pub lost: u32,
}

impl BattleScenario {
    /// Adds the game's own `mind`, in place of any of that name.
    pub fn set_mind(&mut self, name: &str, mind: impl CustomMind) {
        let (definition, name) = (&mut self.definition, Name::new(name));
        let mind = Box::new(Custom(mind));
        if let Some(known) = definition.mind_names.find(&name) {
            definition.minds[known] = mind;
        } else {
            let names = definition.mind_names.spellings().map(Name::new);
            definition.mind_names = Names::new(&Vec::from_iter(names.chain([name])));
            definition
                .minds
                .put(MindId::at(definition.minds.len()), mind);
        }
    }

    /// Fights a battle for each of `seeds`, as a tournament does: the mind `contender` leads each faction in turn, and `opponent` all others.
    pub fn fight(
        &self,
        contender: &str,
        opponent: &str,
        seeds: Range<u64>,
    ) -> Result<Score, Error> {
        let definition = &self.definition;
        let side = |name| {
            definition.mind_names.require(name).map(|id| Side {
                mind: &*definition.minds[id],
                imposed: None,
            })
        };
        let sides = [side(contender)?, side(opponent)?];
        let each = (0..=u32::MAX).zip(seeds);
        let Results {
            won, drawn, lost, ..
        } = each
            .map(|(turn, seed)| Results::of(definition, sides, turn, seed))
            .sum();
        Ok(Score { won, drawn, lost })
    }
}
