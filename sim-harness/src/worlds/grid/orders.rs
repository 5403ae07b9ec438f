//! A player's part: which orders a character can be given, and whether one can be carried out.

use std::sync::Arc;

use affect_core::Name;

use super::ids::{ActionId, PieceId};
use super::viewpoint::Viewpoint;
use super::work::Order;
use super::world::World;

/// Why an order cannot be carried out.
#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    NeedsTarget,
    /// The action has a target of its own.
    TakesNoTarget,
    UnknownTarget,
    NotThere,
    /// With the scenario's own words for that, if it has any.
    NeedsUnmet(Option<Arc<str>>),
}

impl World<'_> {
    /// Takes `player` from its brain, to wait for orders.
    pub(crate) fn take_over(&mut self, player: PieceId) {
        self.player = Some(player);
    }

    /// The actions that `player` can be ordered to take.
    pub(crate) fn repertoire(&self, player: PieceId) -> Vec<ActionId> {
        self.stage
            .kind(player)
            .can
            .clone()
            .unwrap_or_else(|| self.stage.scene.actions.ids().collect())
    }

    pub(crate) fn wants_target(&self, action: ActionId) -> bool {
        let action = &self.stage.scene.actions[action];
        action.target.is_none() && action.needs_target()
    }

    /// What `player` would do, if it can. Asking changes nothing.
    pub(crate) fn consider(
        &self,
        player: PieceId,
        action: ActionId,
        target: Option<&Name>,
    ) -> Result<Order, Refusal> {
        let (scene, settings) = (self.stage.scene, &self.stage.scene.actions[action]);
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
            .map(|character| character.outlook(self.stage.now));
        let view = Viewpoint {
            stage: &self.stage,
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
    pub(crate) fn give(&mut self, order: Option<Order>) {
        if let Some(agent) = self.player.and_then(|player| self.agents[player].as_mut()) {
            agent.work.tasks.clear();
            agent.work.order = order;
        }
    }

    /// Whether the player is still at its last order.
    pub(crate) fn is_obeying(&self) -> bool {
        let agent = self
            .player
            .filter(|&player| self.stage.pieces[player].is_present)
            .and_then(|player| self.agents[player].as_ref());
        agent.is_some_and(|agent| {
            agent.work.order.is_some() || agent.work.tasks.iter().any(|task| task.result.is_none())
        })
    }

    /// Whether the player's last order found no way.
    pub(crate) fn was_stuck(&self) -> bool {
        self.player
            .and_then(|player| self.agents[player].as_ref())
            .is_some_and(|agent| agent.work.is_stuck)
    }

    /// The others that `player` sees.
    pub(crate) fn in_sight_of(&self, player: PieceId) -> Vec<PieceId> {
        let (stage, here) = (&self.stage, self.stage.pieces[player].cell);
        let mut seen: Vec<_> = stage
            .near(here, stage.kind(player).sight)
            .filter(|near| near.piece != player && stage.grid.sees(here, near.cell))
            .map(|near| near.piece)
            .collect();
        seen.sort_unstable();
        seen
    }
}
