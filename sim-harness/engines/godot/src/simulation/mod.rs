//! The node that plays a scenario: its settings, its signals, and starting, stepping and saving.

mod input;
mod questions;

use std::sync::{Arc, RwLock};
use std::time::Duration;

use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use sim_harness::runtime::{self, Simulation};

use crate::game::{Game, News};
use crate::rays::{Rays, physics_space};
use crate::signals::{self, Message};
use crate::units::{Units, number};
use crate::{Fallible, files};

/// Plays one of Affect's scenarios, whose characters feel, decide and can say why.
///
/// It starts when it enters the scene tree, and reads its properties then; only `plays` and `scenario` can change later.
/// Characters and things go by ids, and -1 is nobody. An `AffectCharacter` gives one a body.
/// Positions are global: a `Vector2`, or a `Vector3` if `is_3d` is on.
///
/// A call that is refused changes nothing. It prints why, sets `last_error`, and returns `FAILED` or an empty value.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub(crate) struct AffectSimulation {
    /// The scenario's file. If it is empty, set it later and call `start`, before any character joins.
    #[export(file = "*.toml,*.json")]
    scenario: GString,
    /// The source of all chance. A negative one stands for the scenario's own.
    #[export]
    #[init(val = -1)]
    seed: i64,
    /// Spawns the scenario's characters and then its things, with ids from 0. Turn it off to place them all yourself.
    #[export]
    #[init(val = true)]
    spawns_cast: bool,
    /// Steps in every physics frame. Turn it off to pause, or to call `step` yourself.
    #[export]
    #[init(val = true)]
    plays: bool,
    /// Whether the map lies on the x and z of a 3D world.
    #[export]
    is_3d: bool,
    /// The width of one of the map's cells, in pixels or metres. The map's corner is at the origin.
    #[export]
    #[init(val = 32.0)]
    cell_size: f32,
    /// The game moves everyone: bodies say where characters are, and `walk_started` says where they want to go.
    #[export]
    game_walks: bool,
    /// The physics layers that block sight, 2D or 3D. Keep characters off them. With none, the scenario's map does.
    #[export(flags_2d_physics)]
    sight_mask: u32,
    /// How far above a character's position its rays run, in 3D.
    #[export]
    #[init(val = 1.5)]
    eye_height: f32,
    /// How many seconds of the past `why` can draw on. Recording slows the game, and 0 turns it off.
    #[export]
    trace_seconds: f32,
    /// Why the latest refused call was refused.
    #[var]
    last_error: GString,
    pub(crate) game: Option<Game>,
    base: Base<Node>,
}

#[godot_api]
impl AffectSimulation {
    /// Carry out an `action` that you took over, and then `finish` the `command`. `args` has its `duration`, for speech
    /// its `text`, and the `place` of its target if it has one.
    #[signal]
    fn action_started(who: i64, command: i64, action: GString, target: i64, args: VarDictionary);
    /// Move `who` towards `to`, at `speed` pixels or metres a second. It is halted once they are near enough.
    /// `finish` the `command` if they arrive before that, or with a failure if there is no way.
    #[signal]
    fn walk_started(who: i64, command: i64, action: GString, to: Variant, speed: f32);
    /// Stop what was started as `command`.
    #[signal]
    fn halted(who: i64, command: i64);
    /// A character is in another mood.
    #[signal]
    fn mood_changed(who: i64, from: GString, to: GString);
    /// An emotion has crossed a level that you `watch`.
    #[signal]
    fn emotion_crossed(who: i64, emotion: GString, level: f32, is_rising: bool);
    /// A character has become fully aware of `other`.
    #[signal]
    fn noticed(who: i64, other: i64);
    /// A character sees that `thing` is gone.
    #[signal]
    fn missed(who: i64, thing: i64);
    /// Someone speaks.
    #[signal]
    fn said(who: i64, text: GString);
    /// A character has carried out an `order`, or has failed to.
    #[signal]
    fn obeyed(who: i64, has_succeeded: bool);
    /// The scenario has put someone elsewhere.
    #[signal]
    fn placed(who: i64, to: Variant);
    /// The scenario has taken someone out of the scene. They can be asked about until you despawn them.
    #[signal]
    fn left(who: i64);
    /// The scenario has added someone. Give them a body by an `AffectCharacter` with this id.
    #[signal]
    fn spawned(who: i64, kind: GString, at: Variant);
    /// The scenario has removed one whom it had added.
    #[signal]
    fn despawned(who: i64);
    /// An event took place.
    #[signal]
    fn happened(event: GString, source: i64, target: i64);
    /// A zone has been blocked or opened.
    #[signal]
    fn gate_changed(zone: GString, is_solid: bool);

    /// Loads `scenario` and begins to play it. `last_error` has the file and line of each fault.
    #[func]
    fn start(&mut self) -> Error {
        let game = self.new_game().map(|game| self.game = Some(game));
        self.status(game)
    }

    /// Lets `seconds` of game time pass, and emits the signals for all that came about.
    #[func]
    fn step(&mut self, seconds: f64) -> Error {
        let status = self.change(|game| game.step(seconds));
        while let Some(news) = self.game.as_mut().and_then(|game| game.untold.pop_front()) {
            self.announce(&news);
        }
        status
    }

    /// Reads the files again and goes on under them. Feelings, memories and actions carry over by name.
    #[func]
    fn reload(&mut self) -> Error {
        let file = self.scenario.to_string();
        self.change(|game| files::scenario(&file).map(|scenario| game.reload(&scenario)))
    }

    /// All that can change, as of the latest step. The scenario's files and your nodes are not in it.
    #[func]
    fn save(&mut self) -> PackedByteArray {
        self.ask(|game| Ok(game.save()?.into()))
    }

    /// Goes on from a `save`, and moves the bodies to where they were. Drop what you were carrying out: no `halted`
    /// comes for it, and the next step starts again what was under way. No node is added or freed.
    #[func]
    fn restore(&mut self, save: PackedByteArray) -> Error {
        self.change(|game| game.restore(save.as_slice()))
    }
}

#[godot_api]
impl INode for AffectSimulation {
    // A script that extends this node would replace `ready` and the like, but not this.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.base_mut().set_physics_process_internal(true);
                if self.game.is_none() && !self.scenario.is_empty() {
                    self.start();
                }
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS if self.plays && self.game.is_some() => {
                let seconds = self.base().get_physics_process_delta_time();
                self.step(seconds);
            }
            _ => {}
        }
    }
}

impl AffectSimulation {
    /// What `work` gives, or else an empty value.
    pub(crate) fn ask<T: Default>(&mut self, work: impl FnOnce(&mut Game) -> Fallible<T>) -> T {
        let mut answer = T::default();
        self.change(|game| work(game).map(|value| answer = value));
        answer
    }

    fn change(&mut self, work: impl FnOnce(&mut Game) -> Fallible) -> Error {
        let game = self
            .game
            .as_mut()
            .ok_or_else(|| "no scenario has started".into());
        let result = game.and_then(work);
        self.status(result)
    }

    fn status(&mut self, result: Fallible) -> Error {
        let Err(error) = result else { return Error::OK };
        // The refusal of an order is for the player, and no mistake of the script's.
        if !matches!(error.downcast_ref(), Some(runtime::Error::Refused(_))) {
            godot_error!("{error}");
        }
        self.last_error = GString::from(&error.to_string());
        Error::FAILED
    }

    fn new_game(&self) -> Fallible<Game> {
        if self.game.is_some() {
            return Err("it has started already; to begin again, `restore` a save".into());
        }
        if !(self.cell_size > 0.0 && self.cell_size.is_finite()) {
            return Err(format!("`cell_size` is {}, but must be above 0", self.cell_size).into());
        }
        let units = Units {
            cell_size: self.cell_size,
            is_3d: self.is_3d,
        };
        let trace_span = Duration::try_from_secs_f32(self.trace_seconds)
            .map_err(|error| format!("`trace_seconds`: {error}"))?;
        let scenario = files::scenario(&self.scenario.to_string())?;
        let seed = self.seed.try_into().unwrap_or(scenario.seed());
        let simulation = match self.spawns_cast {
            true => Simulation::new(&scenario, seed),
            false => Simulation::empty(&scenario, seed),
        };
        let mut game = Game::new(simulation, units, trace_span);
        if self.game_walks {
            game.simulation.take_over_walking();
            game.is_walking_taken_over = true;
        }
        if self.sight_mask != 0 {
            let viewport = self.base().get_viewport();
            let space = viewport.and_then(|viewport| physics_space(&viewport, units));
            let map = Arc::new(RwLock::new(game.simulation.grid().clone()));
            game.simulation.set_space(Rays {
                units,
                space: space.ok_or("with a `sight_mask`, it must be in the scene tree to start")?,
                mask: self.sight_mask,
                eye_height: self.eye_height,
                map: game.shared_map.insert(map).clone(),
            });
        }
        Ok(game)
    }

    fn announce(&mut self, news: &News) {
        let Some(game) = &mut self.game else { return };
        let message = match news {
            News::Command(command) => {
                if let Some(link) = game.links.get_mut(&command.who()) {
                    link.node.bind_mut().obey(command, game.units);
                }
                signals::of_command(command, game.units)
            }
            News::Cue(cue) => signals::of_cue(cue, game),
        };
        let Some(Message {
            signal,
            who,
            mut args,
        }) = message
        else {
            return;
        };
        let node = who.and_then(|who| Some(game.links.get(&who)?.node.clone()));
        // While this is held, handlers may call the simulation.
        let mut base = self.base_mut();
        if let Some(mut node) = node {
            node.emit_signal(signal, &args);
        }
        if who.is_some() {
            args.insert(0, number(who).to_variant());
        }
        base.emit_signal(signal, &args);
    }
}
