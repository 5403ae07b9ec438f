//! A walk by one of Godot's navigation agents.
//!
//! `NavigationAgent2D` and `NavigationAgent3D` share no class but name their methods alike, so those are called by name.

use godot::prelude::*;
use sim_harness::runtime::CommandId;

use crate::Fallible;
use crate::body::Body;
use crate::units::Units;

/// Seconds to wait for a path. Godot builds its navigation maps in the background, so a scene starts with none.
const PATIENCE: f32 = 1.0;

#[derive(Clone)]
pub(crate) struct Walk {
    pub(crate) id: CommandId,
    agent: Gd<Node>,
    units: Units,
    /// Godot's units a second.
    speed: f32,
    waited: f32,
}

pub(crate) fn check_agent(agent: &Gd<Node>, units: Units) -> Fallible {
    let class = if units.is_3d {
        "NavigationAgent3D"
    } else {
        "NavigationAgent2D"
    };
    match agent.is_class(class) {
        true => Ok(()),
        false => Err(format!("its `agent` must be a {class}").into()),
    }
}

impl Walk {
    pub(crate) fn new(
        id: CommandId,
        mut agent: Gd<Node>,
        units: Units,
        to: Vector3,
        speed: f32,
    ) -> Self {
        agent.set("target_position", &units.write(to));
        Self {
            id,
            agent,
            units,
            speed,
            waited: 0.0,
        }
    }

    /// Moves the parent of the agent on. Once the walk is over, says whether it has arrived.
    pub(crate) fn advance(&mut self, seconds: f32) -> Option<bool> {
        if !self.agent.is_instance_valid() {
            return Some(false);
        }
        let next = self.agent.call("get_next_path_position", &[]);
        if self.agent.call("is_navigation_finished", &[]).booleanize() {
            return Some(self.agent.call("is_target_reached", &[]).booleanize());
        }
        if !self
            .agent
            .call("get_current_navigation_path", &[])
            .booleanize()
        {
            self.waited += seconds;
            return (self.waited > PATIENCE).then_some(false);
        }
        let body = Body::new(self.agent.get_parent(), self.units);
        let (Ok(mut body), Ok(next)) = (body, self.units.read(&next)) else {
            return Some(false);
        };
        body.set_position(body.position().move_toward(next, self.speed * seconds));
        None
    }
}
