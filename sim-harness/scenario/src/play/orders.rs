//! A player's part: taking a character from its brain, and giving it orders.

use affect_character::Call;
use affect_core::{ActorId, Name, Place};
use affect_runtime::{Aim, EntityId, Error};
use behavior_tree::Status;

use super::activity::Order;
use super::failure::ended;
use super::simulation::Simulation;
use super::viewpoint::Viewpoint;
use crate::definition::ids::ActionId;
use crate::definition::target::Target;

/// Why an order cannot be carried out.
#[derive(Clone, Debug)]
pub enum Refusal {
    NeedsTarget,
    /// The action has a target of its own.
    TakesNoTarget,
    UnknownTarget,
    /// With the words for the player.
    Impossible(String),
}

impl Simulation {
    /// Takes a character from its brain, as for a player or a cutscene, and halts what it was doing.
    /// It goes on feeling, and does only what it is [ordered](Self::order) to.
    pub fn take_control(&mut self, who: ActorId) -> Result<(), Error> {
        self.reassign(who, true, None)
    }

    /// Gives it back to its brain, which starts afresh.
    pub fn release(&mut self, who: ActorId) -> Result<(), Error> {
        match self.state.activities[self.mind(who)?].is_controlled {
            true => self.reassign(who, false, None),
            false => Ok(()),
        }
    }

    /// [Takes control](Self::take_control) of `who`, and has it start on one of the scenario's actions in its next turn.
    /// A `target` takes the place of the action's own. If its `needs` do not hold, the error has its `refusal`.
    pub fn order(
        &mut self,
        who: ActorId,
        action: &str,
        target: Option<ActorId>,
    ) -> Result<(), Error> {
        let target = target
            .map(|target| self.roster.require(target))
            .transpose()?;
        self.order_aimed(who, action, target.map(Aim::Entity))
    }

    /// The same with a place as the target, as for a click on the ground.
    pub fn order_at(&mut self, who: ActorId, action: &str, place: Place) -> Result<(), Error> {
        self.order_aimed(who, action, Some(Aim::Place(place)))
    }

    fn order_aimed(&mut self, who: ActorId, action: &str, aim: Option<Aim>) -> Result<(), Error> {
        let (slot, id) = (self.mind(who)?, self.scene.scope.actions.require(action)?);
        if !self.roster.entities[slot].is_present() {
            return Err(Error::Refused(format!(
                "{} has left.",
                self.roster.name(slot)
            )));
        }
        let target = aim.map(|_| Target::Aimed).or(self.scene.actions[id].target);
        match self.plan(slot, id, target, aim) {
            Ok(order) => self.reassign(who, true, Some(order)),
            Err(Refusal::Impossible(words)) => Err(Error::Refused(words)),
            Err(_) => Err(Error::Refused(format!("`{action}` needs a target"))),
        }
    }

    /// The scenario's actions that `who` is at, or has just been ordered to.
    pub fn doing(&self, who: ActorId) -> Result<impl Iterator<Item = &Name>, Error> {
        let who = self.roster.require(who)?;
        let (activity, is_present) = (
            &self.state.activities[who],
            self.roster.entities[who].is_present(),
        );
        let tasks = activity.tasks.iter().filter(|task| task.result.is_none());
        let orders = tasks
            .map(|task| &task.order)
            .chain(activity.order.as_deref());
        Ok(orders
            .filter(move |_| is_present)
            .map(|order| &self.scene.scope.actions[order.action]))
    }

    /// Drops whatever it was doing.
    #[doc(hidden)]
    pub fn reassign(
        &mut self,
        id: ActorId,
        is_controlled: bool,
        order: Option<Order>,
    ) -> Result<(), Error> {
        let (who, now) = (self.mind(id)?, self.now());
        let (population, activity) = (&mut self.state.population, &mut self.state.activities[who]);
        if let Some(agent) = &mut population.agents[who] {
            agent
                .character
                .halt(now, &mut |_: Call<'_>| Status::Failure, &mut agent.rng);
        }
        population.halt_commands(who, |_| true);
        population.wake(who);
        for task in activity
            .tasks
            .drain(..)
            .filter(|task| task.result.is_none())
        {
            population.log.note(id, || {
                ended(task.order.action, Status::Running, &self.scene)
            });
        }
        (activity.is_controlled, activity.order) = (is_controlled, order.map(Box::new));
        Ok(())
    }

    /// `aim` is what [`Target::Aimed`] means.
    fn plan(
        &self,
        who: EntityId,
        action: ActionId,
        target: Option<Target>,
        aim: Option<Aim>,
    ) -> Result<Order, Refusal> {
        let (settings, checker) = (&self.scene.actions[action], self.state.checker(&self.scene));
        if target.is_none() && settings.needs_target() {
            return Err(Refusal::NeedsTarget);
        }
        checker.seeing(who, |viewpoint| {
            let is_there = |aim: &Aim| {
                aim.entity()
                    .is_none_or(|other| checker.view.is_present(other))
            };
            let find = |target| {
                Viewpoint { aim, ..viewpoint }
                    .choose(target, &settings.choice, settings.reach(settings.range))
                    .filter(is_there)
            };
            let aim = target
                .map(|target| {
                    find(target)
                        .ok_or_else(|| Refusal::Impossible("There is no such one here.".to_owned()))
                })
                .transpose()?;
            if !(Viewpoint { aim, ..viewpoint }).holds(&settings.needs) {
                let words = settings
                    .refusal
                    .as_deref()
                    .unwrap_or("You cannot do that now.");
                return Err(Refusal::Impossible(checker.view.phrase(
                    words,
                    Some(who),
                    aim,
                )));
            }
            Ok(Order {
                action,
                aim,
                range: settings.range,
                duration: settings.duration,
                text: None,
            })
        })
    }
}

/// For the command line, whose player names targets in words.
#[doc(hidden)]
impl Simulation {
    /// The character called `name`, or else the names of the first hundred.
    pub fn character_named(&self, name: &str) -> Result<ActorId, Vec<String>> {
        let (wanted, characters) = (Name::new(name), || {
            self.members().filter(|member| member.character().is_some())
        });
        let found =
            characters().find(|member| wanted == *member.name() || wanted == *member.kind());
        found
            .map(|member| member.id())
            .ok_or_else(|| characters().take(100).map(|member| member.name()).collect())
    }

    /// The actions that `player` can be ordered to take.
    pub fn repertoire(&self, player: ActorId) -> Vec<ActionId> {
        let can = self
            .roster
            .find(player)
            .and_then(|who| self.state.view(&self.scene).kind(who).can.clone());
        can.unwrap_or_else(|| self.scene.actions.ids().collect())
    }

    pub fn wants_target(&self, action: ActionId) -> bool {
        let action = &self.scene.actions[action];
        action.target.is_none() && action.needs_target()
    }

    /// What `player` would do, if it can. Asking changes nothing.
    pub fn consider(
        &self,
        player: ActorId,
        action: ActionId,
        target: Option<&Name>,
    ) -> Result<Order, Refusal> {
        let target = match (target, self.scene.actions[action].target) {
            (Some(_), Some(_)) => return Err(Refusal::TakesNoTarget),
            (Some(name), None) => Some(
                self.scene
                    .scope
                    .find_target(name)
                    .ok_or(Refusal::UnknownTarget)?,
            ),
            (None, own) => own,
        };
        self.plan(
            self.roster.find(player).ok_or(Refusal::UnknownTarget)?,
            action,
            target,
            None,
        )
    }

    /// Whether the last order of `player` found no way.
    pub fn was_stuck(&self, player: ActorId) -> bool {
        self.roster
            .find(player)
            .is_some_and(|who| self.state.activities[who].is_stuck)
    }
}
