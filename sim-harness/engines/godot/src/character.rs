//! The node that ties a 2D or 3D body to a member of a simulation.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use sim_harness::affect_core::ActorId;
use sim_harness::runtime::Command;

use crate::Fallible;
use crate::body::Body;
use crate::game::{Game, Link};
use crate::simulation::AffectSimulation;
use crate::units::{NOBODY, Units, actor_or_nobody, number};
use crate::walk::{Walk, check_agent};

/// Makes its parent, a `Node2D` or a `Node3D`, the body of a character or thing in an `AffectSimulation`.
///
/// It joins when it enters the scene tree, so set its properties before that. Freeing it despawns the character.
/// Ask the simulation about it by its `id`. Its signals are the simulation's, for this character alone.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub(crate) struct AffectCharacter {
    /// The simulation that it joins.
    #[export]
    simulation: Option<Gd<AffectSimulation>>,
    /// The member that it stands for, to whose place the body moves. With -1, or an id that nobody has, one of `kind`
    /// is spawned where the body is. Once it has joined, this is the character's id.
    #[export]
    #[init(val = NOBODY)]
    id: i64,
    /// What to spawn: one of the scenario's characters or things.
    #[export]
    kind: GString,
    /// Takes the character from its brain, and lets your script move the body, as for the player.
    #[export]
    is_controlled: bool,
    /// A `NavigationAgent2D` or `NavigationAgent3D` under the same parent. If the simulation has `game_walks` on, it
    /// carries out every walk, with no collisions. Without one, answer `walk_started` yourself.
    #[export]
    agent: Option<Gd<Node>>,
    /// About how many seconds the body lags behind when the scenario moves it, which is from cell to cell.
    #[export(range = (0.0, 2.0))]
    #[init(val = 0.25)]
    smoothing: f32,
    joined: Option<(Gd<AffectSimulation>, ActorId)>,
    walk: Option<Walk>,
    base: Base<Node>,
}

#[godot_api]
impl AffectCharacter {
    /// Carry out `action`, and then `finish` the `command`.
    #[signal]
    fn action_started(command: i64, action: GString, target: i64, args: VarDictionary);
    /// Move the body towards `to`, unless an `agent` does.
    #[signal]
    fn walk_started(command: i64, action: GString, to: Variant, speed: f32);
    /// Stop what was started as `command`.
    #[signal]
    fn halted(command: i64);
    /// It is in another mood.
    #[signal]
    fn mood_changed(from: GString, to: GString);
    /// An emotion has crossed a level that is watched.
    #[signal]
    fn emotion_crossed(emotion: GString, level: f32, is_rising: bool);
    /// It has become fully aware of `other`.
    #[signal]
    fn noticed(other: i64);
    /// It sees that `thing` is gone.
    #[signal]
    fn missed(thing: i64);
    /// It speaks.
    #[signal]
    fn said(text: GString);
    /// It has carried out an order, or has failed to.
    #[signal]
    fn obeyed(has_succeeded: bool);
    /// The scenario has put it elsewhere, and the body is there already.
    #[signal]
    fn placed(to: Variant);
    /// The scenario has taken it out of the scene. Hide or free the body.
    #[signal]
    fn left();
    /// The scenario, which had spawned it, has removed it. Free the body.
    #[signal]
    fn despawned();
}

#[godot_api]
impl INode for AffectCharacter {
    // A script that extends this node would replace `ready` and the like, but not this.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::POST_ENTER_TREE => self.enter(),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.walk_on(),
            NodeNotification::EXIT_TREE => self.with_game(|game, who| {
                game.links.entry(who).and_modify(|link| link.body = None);
            }),
            NodeNotification::PREDELETE => self.with_game(|game, who| {
                game.links.remove(&who);
                // The script or the scenario may have been quicker.
                let _ = game.simulation.despawn(who);
            }),
            _ => {}
        }
    }
}

impl AffectCharacter {
    /// Starts or halts a walk, if it has an agent for that.
    pub(crate) fn obey(&mut self, command: &Command, units: Units) {
        match (command, &self.agent) {
            (&Command::Walk { id, to, speed, .. }, Some(agent)) if agent.is_instance_valid() => {
                let (to, speed) = (units.position(to), speed * units.cell_size);
                self.walk = Some(Walk::new(id, agent.clone(), units, to, speed));
                self.base_mut().set_physics_process_internal(true);
            }
            (&Command::Halt { id, .. }, _) => _ = self.walk.take_if(|walk| walk.id == id),
            _ => {}
        }
    }

    pub(crate) fn stop_walking(&mut self) {
        self.walk = None;
    }

    fn enter(&mut self) {
        let (name, parent) = (self.base().get_path(), self.base().get_parent());
        let simulation = self.joined.as_ref().map(|(simulation, _)| simulation);
        let simulation = simulation.or(self.simulation.as_ref());
        let Some(mut simulation) = simulation.filter(|node| node.is_instance_valid()).cloned()
        else {
            return godot_error!("{name}: set its `simulation`");
        };
        let who = simulation.bind_mut().ask(|game| {
            let who = self.join(game, parent);
            Ok(Some(who.map_err(|error| format!("{name}: {error}"))?))
        });
        if let Some(who) = who {
            (self.id, self.joined) = (number(who), Some((simulation, who)));
        }
    }

    fn join(&self, game: &mut Game, parent: Option<Gd<Node>>) -> Fallible<ActorId> {
        let body = Body::new(parent, game.units)?;
        if let Some((_, who)) = self.joined {
            game.links
                .entry(who)
                .and_modify(|link| link.body = Some(body));
            return Ok(who);
        }
        if let Some(agent) = &self.agent {
            check_agent(agent, game.units)?;
        }
        let who = match actor_or_nobody(self.id)? {
            Some(who) if game.links.contains_key(&who) => {
                return Err(format!("actor {} has a node already", who.0).into());
            }
            Some(who) if game.simulation.member(who).is_ok() => who,
            _ if self.kind.is_empty() => {
                return Err("set its `kind`, or the `id` of a member".into());
            }
            id => game.spawn(
                id,
                &self.kind.to_string(),
                game.units.place(body.position())?,
            )?,
        };
        if self.is_controlled && game.simulation.member(who)?.character().is_some() {
            game.simulation.take_control(who)?;
        }
        let link = Link {
            node: self.to_gd(),
            body: Some(body),
            leads: self.is_controlled || game.is_walking_taken_over,
            smoothing: self.smoothing,
        };
        game.links.insert(who, link);
        game.place_body(who);
        Ok(who)
    }

    fn walk_on(&mut self) {
        let Some(mut walk) = self.walk.clone() else {
            return self.base_mut().set_physics_process_internal(false);
        };
        // The agent emits signals, whose handlers may call this node or the simulation.
        let base = self.base_mut();
        let has_arrived = walk.advance(base.get_physics_process_delta_time() as f32);
        drop(base);
        if self.walk.take_if(|now| now.id == walk.id).is_none() {
            return;
        }
        match has_arrived {
            None => self.walk = Some(walk),
            // This fails only if the walk's halt is on its way.
            Some(result) => self.with_game(|game, _| _ = game.simulation.finish(walk.id, result)),
        }
    }

    fn with_game(&mut self, work: impl FnOnce(&mut Game, ActorId)) {
        if let Some((simulation, who)) = &mut self.joined
            && simulation.is_instance_valid()
            && let Some(game) = &mut simulation.bind_mut().game
        {
            work(game, *who);
        }
    }
}
