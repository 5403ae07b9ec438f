//! A player's part: which orders a character can be given, and whether one can be carried out.

use std::sync::Arc;

use affect_core::Name;
use affect_runtime::EntityId;

use super::agent::Order;
use super::viewpoint::Viewpoint;
use super::world::GridWorld;
use crate::definition::ids::ActionId;

/// Why an order cannot be carried out.
#[derive(Clone, Debug)]
pub enum Refusal {
    NeedsTarget,
    /// The action has a target of its own.
    TakesNoTarget,
    UnknownTarget,
    NotThere,
    /// With the scenario's own words for that, if it has any.
    NeedsUnmet(Option<Arc<str>>),
}

impl GridWorld<'_> {
    /// The character called `name`, or else the names of the first hundred.
    pub fn character_named(&self, name: &str) -> Result<EntityId, Vec<String>> {
        let (state, wanted) = (&self.state, Name::new(name));
        let characters = || {
            state
                .entities
                .ids()
                .filter(|&who| self.character(who).is_some())
        };
        let found =
            characters().find(|&who| wanted == *state.name(who) || wanted == state.kind(who).name);
        found.ok_or_else(|| characters().take(100).map(|who| state.name(who)).collect())
    }

    /// Takes `player` from its brain, to wait for orders.
    pub fn take_over(&mut self, player: EntityId) {
        self.player = Some(player);
    }

    /// The actions that `player` can be ordered to take.
    pub fn repertoire(&self, player: EntityId) -> Vec<ActionId> {
        self.state
            .kind(player)
            .can
            .clone()
            .unwrap_or_else(|| self.state.scene.actions.ids().collect())
    }

    pub fn wants_target(&self, action: ActionId) -> bool {
        let action = &self.state.scene.actions[action];
        action.target.is_none() && action.needs_target()
    }

    /// What `player` would do, if it can. Asking changes nothing.
    pub fn consider(
        &self,
        player: EntityId,
        action: ActionId,
        target: Option<&Name>,
    ) -> Result<Order, Refusal> {
        let (scene, settings) = (self.state.scene, &self.state.scene.actions[action]);
        let target = match (target, settings.target) {
            (Some(_), Some(_)) => return Err(Refusal::TakesNoTarget),
            (Some(name), None) => Some(
                scene
                    .scope
                    .find_target(name)
                    .ok_or(Refusal::UnknownTarget)?,
            ),
            (None, None) if settings.needs_target() => return Err(Refusal::NeedsTarget),
            (None, own) => own,
        };
        let outlook = self
            .character(player)
            .map(|character| character.outlook(self.state.now));
        let view = Viewpoint {
            state: &self.state,
            me: Some(player),
            outlook: outlook.as_ref(),
            aim: None,
        };
        let aim = target
            .map(|target| view.find(target).ok_or(Refusal::NotThere))
            .transpose()?;
        if !(Viewpoint { aim, ..view }).holds(&settings.needs) {
            return Err(Refusal::NeedsUnmet(settings.refusal.clone()));
        }
        Ok(Order {
            action,
            aim,
            range: settings.range,
            duration: settings.duration,
            text: None,
        })
    }

    /// Has the player drop what it is doing, and start on `order` in the next tick.
    pub fn give(&mut self, order: Option<Order>) {
        if let Some(agent) = self.player.and_then(|player| self.agents[player].as_mut()) {
            agent.activity.tasks.clear();
            agent.activity.order = order;
        }
    }

    /// Whether the player is still at its last order.
    pub fn is_obeying(&self) -> bool {
        let agent = self
            .player
            .filter(|&player| self.state.entities[player].is_present)
            .and_then(|player| self.agents[player].as_ref());
        agent.is_some_and(|agent| {
            agent.activity.order.is_some()
                || agent
                    .activity
                    .tasks
                    .iter()
                    .any(|task| task.result.is_none())
        })
    }

    /// Whether the player's last order found no way.
    pub fn was_stuck(&self) -> bool {
        self.player
            .and_then(|player| self.agents[player].as_ref())
            .is_some_and(|agent| agent.activity.is_stuck)
    }

    /// The others that `player` sees.
    pub fn in_sight_of(&self, player: EntityId) -> Vec<EntityId> {
        let (state, here) = (&self.state, self.state.entities[player].cell);
        let mut seen: Vec<_> = state
            .near(here, state.kind(player).sight)
            .filter(|near| near.entity != player && state.grid.sees(here, near.cell))
            .map(|near| near.entity)
            .collect();
        seen.sort_unstable();
        seen
    }
}
