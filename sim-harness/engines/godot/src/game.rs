//! A scenario being played, with its clock and the nodes of its characters.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use godot::builtin::math::ApproxEq;
use godot::prelude::*;
use sim_harness::affect_core::{ActorId, Emotion, Place};
use sim_harness::pathfind::Grid;
use sim_harness::runtime::{Command, Cue, Loss, Member, Output, Scenario, Simulation};
use sim_harness::trace::Trace;

use crate::Fallible;
use crate::body::Body;
use crate::character::AffectCharacter;
use crate::units::{Units, actor};

/// From here on, ids are those that a scenario gives.
const SCENARIO_IDS: u64 = 1 << 51;

pub(crate) struct Game {
    pub(crate) simulation: Simulation,
    pub(crate) units: Units,
    pub(crate) is_walking_taken_over: bool,
    pub(crate) links: BTreeMap<ActorId, Link>,
    /// What no signal has told yet. A handler may restore a save, which empties it.
    pub(crate) untold: VecDeque<News>,
    /// The names under which the script watches emotions.
    pub(crate) watched: HashMap<Emotion, String>,
    /// The copy of the map that [`Rays`](crate::rays::Rays) hear by.
    pub(crate) shared_map: Option<Arc<RwLock<Grid>>>,
    trace_span: Duration,
    now: Duration,
    /// Ids are not given twice, since others would take the newcomer for the one whom they remember.
    next_id: u64,
    output: Output,
}

pub(crate) struct Link {
    pub(crate) node: Gd<AffectCharacter>,
    /// `None` while it is out of the scene tree.
    pub(crate) body: Option<Body>,
    /// Whether the body says where the character is, and not the other way round.
    pub(crate) leads: bool,
    pub(crate) smoothing: f32,
}

pub(crate) enum News {
    Command(Command),
    Cue(Cue),
}

impl Game {
    pub(crate) fn new(simulation: Simulation, units: Units, trace_span: Duration) -> Self {
        let mut game = Self {
            next_id: simulation.members().count() as u64,
            simulation,
            units,
            is_walking_taken_over: false,
            links: BTreeMap::new(),
            untold: VecDeque::new(),
            watched: HashMap::new(),
            shared_map: None,
            trace_span,
            now: Duration::ZERO,
            output: Output::default(),
        };
        game.trace();
        game
    }

    pub(crate) fn member(&self, who: i64) -> Fallible<Member<'_>> {
        Ok(self.simulation.member(actor(who)?)?)
    }

    pub(crate) fn spawn(
        &mut self,
        id: Option<ActorId>,
        kind: &str,
        at: Place,
    ) -> Fallible<ActorId> {
        let id = id.unwrap_or(ActorId(self.next_id));
        self.simulation.spawn(id, kind, at)?;
        if id.0 < SCENARIO_IDS {
            self.next_id = self.next_id.max(id.0 + 1);
        }
        Ok(id)
    }

    pub(crate) fn step(&mut self, seconds: f64) -> Fallible {
        let length = Duration::try_from_secs_f64(seconds).ok();
        let now = length.and_then(|length| self.now.checked_add(length));
        let now = now.ok_or_else(|| format!("a step cannot take {seconds} seconds"))?;
        self.read_bodies();
        self.now = now;
        self.simulation.step(now, &mut self.output);
        let mut output = std::mem::take(&mut self.output);
        for cue in &output.cues {
            match *cue {
                Cue::Placed { who, .. } => self.place_body(who),
                Cue::Gate { .. } => self.share_map(),
                _ => {}
            }
        }
        self.untold
            .extend(output.commands.drain(..).map(News::Command));
        self.untold.extend(output.cues.drain(..).map(News::Cue));
        self.output = output;
        self.move_bodies(seconds as f32);
        Ok(())
    }

    pub(crate) fn save(&self) -> Fallible<Vec<u8>> {
        Ok(postcard::to_stdvec(&(
            self.now,
            self.next_id,
            self.simulation.save(),
        ))?)
    }

    pub(crate) fn restore(&mut self, bytes: &[u8]) -> Fallible {
        let (now, next_id, saved) = postcard::from_bytes(bytes)
            .map_err(|error| format!("these bytes are no save, or a damaged one: {error}"))?;
        let losses = self.simulation.restore(saved)?;
        // A node may have joined since the save, and keeps its id.
        let linked = self.links.range(..ActorId(SCENARIO_IDS)).next_back();
        let after_linked = linked.map_or(0, |(id, _)| id.0 + 1);
        (self.now, self.next_id) = (now, after_linked.max(next_id));
        self.untold = self
            .simulation
            .running()
            .cloned()
            .map(News::Command)
            .collect();
        for link in self.links.values_mut() {
            link.node.bind_mut().stop_walking();
        }
        self.trace();
        self.catch_up(&losses);
        Ok(())
    }

    pub(crate) fn reload(&mut self, scenario: &Scenario) {
        self.read_bodies();
        let losses = self.simulation.reload(scenario);
        self.catch_up(&losses);
    }

    pub(crate) fn share_map(&self) {
        if let Some(Ok(mut map)) = self.shared_map.as_deref().map(RwLock::write) {
            map.clone_from(self.simulation.grid());
        }
    }

    /// Puts the body of `who` where the simulation has them.
    pub(crate) fn place_body(&mut self, who: ActorId) {
        let body = self.links.get_mut(&who).and_then(|link| link.body.as_mut());
        if let (Some(body), Ok(member)) = (body, self.simulation.member(who)) {
            body.set_position(self.units.position(member.place()));
        }
    }

    fn catch_up(&mut self, losses: &[Loss]) {
        losses.iter().for_each(|loss| godot_warn!("{loss}"));
        self.share_map();
        for who in Vec::from_iter(self.links.keys().copied()) {
            self.place_body(who);
        }
    }

    fn trace(&mut self) {
        if !self.trace_span.is_zero() {
            self.simulation.trace_all(Trace::of_last(self.trace_span));
        }
    }

    fn read_bodies(&mut self) {
        for (&who, link) in self.links.iter().filter(|(_, link)| link.leads) {
            let (Some(body), Ok(member)) = (&link.body, self.simulation.member(who)) else {
                continue;
            };
            // Compared as positions, since a rounding error would turn one who stands still.
            let position = body.position();
            if position.approx_eq(&self.units.position(member.place())) {
                continue;
            }
            match (self.units.place(position), self.simulation.member_mut(who)) {
                (Ok(place), Ok(mut member)) => _ = member.set_place(place),
                _ => godot_error!(
                    "actor {} cannot be at {}",
                    who.0,
                    self.units.write(position)
                ),
            }
        }
    }

    fn move_bodies(&mut self, seconds: f32) {
        for (&who, link) in self.links.iter_mut().filter(|(_, link)| !link.leads) {
            let (Some(body), Ok(member)) = (&mut link.body, self.simulation.member(who)) else {
                continue;
            };
            let (from, to) = (body.position(), self.units.position(member.place()));
            if from != to {
                body.set_position(match seconds < link.smoothing {
                    true => from.lerp(to, seconds / link.smoothing),
                    false => to,
                });
            }
        }
    }
}
