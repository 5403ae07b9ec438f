//! What a game can take over from a scenario, tell it and ask of it.

use affect_core::{ActorId, Name, Place};
use affect_runtime::{CommandId, Error, Focus, Occurrence, Space, Truth};
use appraisal::Query;
use behavior_tree::{Status, Value};
use pathfind::Costs;
use pathfind::{Blend, Cell, Grid};

use super::activity::PendingOutcome;
use super::level::Level;
use super::simulation::Simulation;
use crate::definition::action::VERBS;
use crate::definition::scope;
use crate::definition::spec::Verb;

impl Simulation {
    /// The game moves everyone from now on: takes over the verbs `go_to`, `follow`, `flee` and `wander`.
    pub fn take_over_walking(&mut self) {
        self.state
            .hosted
            .verbs
            .extend([Verb::GoTo, Verb::Follow, Verb::Flee, Verb::Wander]);
    }

    /// The game carries out this verb, in every action that has it. One that walks gives a [`Walk`](affect_runtime::Command::Walk)
    /// whenever its character is out of range. `wait` and `say` are as if those actions were [taken over](Self::take_over_action).
    pub fn take_over_verb(&mut self, verb: &str) -> Result<(), Error> {
        let found = VERBS
            .into_iter()
            .find(|(name, _)| Name::new(verb) == **name);
        let (_, verb) =
            found.ok_or_else(|| Error::unknown("verb", verb, VERBS.map(|(name, _)| name)))?;
        self.state.hosted.verbs.push(verb);
        Ok(())
    }

    /// The game does this action's work, in place of its `duration` and `chance`. A [`Start`](affect_runtime::Command::Start)
    /// comes once the character is in place, with the argument `duration` and for speech the `text`.
    /// When the game finishes it, the action has its outcome, or on a failure its `miss`.
    pub fn take_over_action(&mut self, action: &str) -> Result<(), Error> {
        let actions = &self.scene.scope.actions;
        self.state
            .hosted
            .actions
            .push(actions[actions.require(action)?].tag());
        Ok(())
    }

    /// As [`Population::set_focus`](affect_runtime::Population::set_focus), in place of the scenario's `focus`.
    pub fn set_focus(&mut self, focus: impl Into<Option<Focus>>) {
        self.state.hosted.has_focus = true;
        self.state.population.set_focus(focus);
    }

    /// As [`Population::set_budget`](affect_runtime::Population::set_budget), in place of the scenario's `budget`.
    pub fn set_budget(&mut self, turns: impl Into<Option<u32>>) -> Result<(), Error> {
        self.state.population.set_budget(turns)?;
        self.state.hosted.has_budget = true;
        Ok(())
    }

    /// Says how a start or a walk has ended. An action has its outcome before this returns, and its brain hears in its next turn.
    pub fn finish(&mut self, id: CommandId, has_succeeded: bool) -> Result<(), Error> {
        let (who, issued) = self.state.population.settle(id, has_succeeded)?;
        let (leaf, is_walk, status) = (issued.leaf, issued.is_walk(), Status::from(has_succeeded));
        let place = self.roster.entities[who].place;
        let mut tasks = self.state.activities[who].tasks.iter_mut();
        let Some(task) = tasks.find(|task| task.leaf == leaf && task.result.is_none()) else {
            return Ok(());
        };
        if is_walk {
            task.arrived = Some(place);
            return Ok(());
        }
        task.result = Some(status);
        let deed = PendingOutcome::of(who, task, status);
        self.play(|play| play.finish(deed));
        self.state.population.deliver_all();
        Ok(())
    }

    /// Answers one of the scenario's named conditions for `who`, until the answer is taken back.
    pub fn set_condition(
        &mut self,
        who: ActorId,
        condition: &str,
        truth: impl Into<Truth>,
    ) -> Result<(), Error> {
        let (who, conditions) = (self.roster.require(who)?, &self.scene.scope.conditions);
        self.state.population.answer(
            who,
            conditions[conditions.require(condition)?].tag(),
            truth.into(),
        );
        Ok(())
    }

    /// Lets one of the scenario's `events` happen. All have perceived it, and their instincts have acted, when this returns.
    pub fn emit(&mut self, occurrence: Occurrence<'_>) -> Result<(), Error> {
        let announcement = self.resolve(occurrence)?;
        self.play(|play| play.announce(&announcement));
        self.state.population.deliver_all();
        Ok(())
    }

    /// As [`Population::tell`](affect_runtime::Population::tell).
    pub fn tell(&mut self, teller: ActorId, hearer: ActorId, query: &Query) -> Result<bool, Error> {
        self.state.population.tell(teller, hearer, query)
    }

    /// As [`Population::lie`](affect_runtime::Population::lie).
    pub fn lie(
        &mut self,
        teller: ActorId,
        hearer: ActorId,
        occurrence: Occurrence<'_>,
    ) -> Result<bool, Error> {
        self.state.population.lie(teller, hearer, occurrence)
    }

    /// The actors or places that have been dealt to `who` under one of the scenario's `ties`.
    pub fn ties(
        &self,
        who: ActorId,
        tie: &str,
    ) -> Result<impl Iterator<Item = &Value> + use<'_>, Error> {
        let (who, known, name) = (
            self.roster.require(who)?,
            &self.scene.scope.ties,
            Name::new(tie),
        );
        known
            .get(&name)
            .ok_or_else(|| Error::unknown("tie", tie, known.names().map(Name::as_str)))?;
        Ok(self.state.attributes[who].tied(name.tag()))
    }

    /// The value of one of the scenario's `stats`.
    pub fn stat(&self, who: ActorId, stat: &str) -> Result<f64, Error> {
        Ok(self
            .state
            .view(&self.scene)
            .stats(self.roster.require(who)?)[self.scene.scope.stats.require(stat)?])
    }

    /// Sets a stat, within its bounds. If that empties it, its `when_empty` happens before this returns.
    pub fn set_stat(&mut self, who: ActorId, stat: &str, value: f64) -> Result<(), Error> {
        let (who, id) = (
            self.roster.require(who)?,
            self.scene.scope.stats.require(stat)?,
        );
        let (value, waiting) = (
            scope::amount(value).map_err(Error::of(stat))?,
            self.state.emptied.len(),
        );
        self.play(|play| {
            play.set_stat(who, id, value, None);
            play.resolve_emptied(waiting, None);
        });
        self.state.population.deliver_all();
        Ok(())
    }

    /// The scenario's map, with its gates as they are.
    pub fn grid(&self) -> &Grid {
        &self.state.grid
    }

    /// The cells of a zone.
    pub fn zone(&self, zone: &str) -> Result<impl Iterator<Item = Cell> + use<'_>, Error> {
        Ok(self.scene.zones[self.scene.scope.zones.require(zone)?]
            .area
            .cells())
    }

    /// Blocks or opens a zone, as when the player uses a door.
    pub fn set_gate(&mut self, zone: &str, is_solid: bool) -> Result<(), Error> {
        let zone = self.scene.scope.zones.require(zone)?;
        self.play(|play| play.set_gate(zone, is_solid));
        Ok(())
    }

    /// Lets the game's own level say what blocks sight and sound. Zones and routes stay on the scenario's map.
    /// If the level [has heights](Space::has_heights), [`cost`](Self::cost) and [`felt_places`](affect_runtime::Population::felt_places) tell its floors apart.
    pub fn set_space(&mut self, space: impl Space) {
        if let Some(level) = self.state.population.space_mut::<Level>() {
            level.own = Some(Box::new(space));
        }
    }

    /// As [`Population::route`](affect_runtime::Population::route), with the scenario's layers and what `who` has seen of those it watches.
    pub fn route(&self, who: ActorId, to: Place) -> Result<Vec<Place>, Error> {
        let from = self.member(who)?.place();
        self.with_costs(who, |costs| self.route_by(self.grid(), costs, from, to))
    }

    /// As [`Population::cost`](affect_runtime::Population::cost), with the same.
    pub fn cost(&self, who: ActorId, place: Place) -> Result<f32, Error> {
        let (slot, view) = (self.roster.require(who)?, self.state.view(&self.scene));
        let (outlook, activity) = (
            self.member(who)?.outlook().ok_or(Error::NoMind(who))?,
            &self.state.activities[slot],
        );
        Ok(self.terrain(place)
            * match self.roster.flat_grid(place) {
                Some(_) => view
                    .costs(slot, &outlook, activity)
                    .multiplier(Cell::at(place)),
                None => view.cost_off_grid(slot, &outlook, activity, place),
            })
    }

    #[doc(hidden)]
    pub fn with_costs<T>(
        &self,
        id: ActorId,
        work: impl FnOnce(&Blend<'_>) -> T,
    ) -> Result<T, Error> {
        let (who, outlook) = (
            self.roster.require(id)?,
            self.member(id)?.outlook().ok_or(Error::NoMind(id))?,
        );
        Ok(work(&self.state.view(&self.scene).costs(
            who,
            &outlook,
            &self.state.activities[who],
        )))
    }
}
