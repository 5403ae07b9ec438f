//! The body that the grid world gives a character: it answers conditions and carries out actions.

use std::time::Duration;

use affect_character::{Body, Call, Outlook};
use affect_core::{Intensity, Name, seconds};
use affect_runtime::{Aim, Allowance, EntityId, RouteScratch, Stuck};
use affect_trace::{Fact, Log};
use appraisal::{Actor, Performance};
use behavior_tree::{Blackboard, Status, Value};
use pathfind::Cell;
use rand::{Rng, RngExt};

use super::agent::{Activity, Order, PendingOutcome, Task};
use super::failure::{FailureReason, ended};
use super::state::WorldState;
use super::viewpoint::Viewpoint;
use super::walk::Walk;
use crate::definition::action::{Action, Arguments, Binding, Given};
use crate::definition::area::Area;
use crate::definition::ids::ActionId;
use crate::definition::scope::{self, NEXT_TO};
use crate::definition::spec::Verb;

/// Stands for the leaf of an action that a player ordered.
const PLAYER: usize = usize::MAX;

pub(crate) struct GridBody<'a, 'w> {
    pub(crate) state: &'a WorldState<'a>,
    pub(crate) me: EntityId,
    pub(crate) activity: &'a mut Activity,
    pub(crate) routes: &'a mut RouteScratch,
    pub(crate) allowance: &'a mut Allowance<'w>,
    pub(crate) deeds: &'a mut Vec<PendingOutcome>,
    pub(crate) log: &'a mut Log,
    /// The brain was told of an action that ended in the last tick.
    pub(crate) has_reported: bool,
    pub(crate) pass: Pass,
}

/// An action's effects often end the very condition that guards it, and a tree would then halt it before
/// hearing that it is done. So until it has heard, its conditions keep their last answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    First,
    /// An old answer was given, so nothing may start until a second pass.
    Behind,
    Second,
}

/// How far a verb has come.
enum Progress {
    Walking,
    InPlace,
}

impl Body for GridBody<'_, '_> {
    fn act(&mut self, mut call: Call<'_>) -> Status {
        let leaf = call.leaf().index();
        let Binding::Action(id, arguments) = &self.state.kind(self.me).bindings[leaf] else {
            return self.check(call).into();
        };
        match self.take_task(leaf).filter(|_| !call.is_starting()) {
            Some(Task {
                result: Some(result),
                ..
            }) => {
                self.has_reported = true;
                result
            }
            Some(task) => self.carry_on(task, None, call.outlook(), call.rng()),
            None if self.pass == Pass::Behind => Status::Running,
            None => match self.order(*id, arguments, &call) {
                Ok(order) => self.start(leaf, order, call.outlook(), call.rng()),
                Err(why) => {
                    why.note(self.me, *id, self.state.scene, self.log);
                    Status::Failure
                }
            },
        }
    }

    fn check(&mut self, call: Call<'_>) -> bool {
        let (word, bit) = (call.leaf().index() / 64, 1 << (call.leaf().index() % 64));
        let holds = self.truth(call).get() >= 0.5;
        let answers = &mut self.activity.answers;
        answers.resize(answers.len().max(word + 1), [0; 2]);
        let has_changed = answers[word][usize::from(!holds)] & bit != 0;
        answers[word][usize::from(!holds)] &= !bit;
        answers[word][usize::from(holds)] |= bit;
        if has_changed
            && self.pass != Pass::Second
            && self.activity.tasks.iter().any(|task| task.result.is_some())
        {
            self.pass = Pass::Behind;
            return !holds;
        }
        holds
    }

    fn truth(&mut self, call: Call<'_>) -> Intensity {
        let Binding::Condition(condition) = &self.state.kind(self.me).bindings[call.leaf().index()]
        else {
            return Intensity::ZERO;
        };
        Intensity::clamped(self.viewpoint(call.outlook()).truth(condition))
    }

    fn identify(&mut self, party: &Name, outlook: &Outlook<'_>) -> Option<Actor> {
        let found = self
            .viewpoint(outlook)
            .find(self.state.scene.scope.find_target(party)?)?;
        Some(self.state.entities[found.entity()?].actor.clone())
    }

    fn halt(&mut self, call: Call<'_>) {
        if let Some(task) = self
            .take_task(call.leaf().index())
            .filter(|task| task.result.is_none())
        {
            self.log.note(self.me, || {
                ended(task.order.action, Status::Running, self.state.scene)
            });
        }
    }
}

impl<'a> GridBody<'a, '_> {
    fn viewpoint<'b>(&self, outlook: &'b Outlook<'b>) -> Viewpoint<'b>
    where
        'a: 'b,
    {
        Viewpoint {
            state: self.state,
            me: Some(self.me),
            outlook: Some(outlook),
            aim: None,
        }
    }

    fn take_task(&mut self, leaf: usize) -> Option<Task> {
        let position = self
            .activity
            .tasks
            .iter()
            .position(|task| task.leaf == leaf)?;
        Some(self.activity.tasks.remove(position))
    }

    pub(crate) fn think(&mut self, mut tick_brain: impl FnMut(&mut Self) -> Status) {
        let status = tick_brain(self);
        // A brain that only learned that it has finished would otherwise lose this tick.
        if self.pass == Pass::Behind || status != Status::Running && self.has_reported {
            self.pass = Pass::Second;
            tick_brain(self);
        }
    }

    /// Does a tick of what the player has asked for.
    pub(crate) fn obey(&mut self, outlook: &Outlook<'_>, rng: &mut dyn Rng) {
        let status = match (self.activity.order.take(), self.take_task(PLAYER)) {
            (Some(order), _) => self.start(PLAYER, order, outlook, rng),
            (None, Some(task)) if task.result.is_none() => self.carry_on(task, None, outlook, rng),
            _ => return,
        };
        self.activity.is_stuck = status == Status::Failure;
    }

    fn order(
        &self,
        id: ActionId,
        arguments: &Arguments,
        call: &Call<'_>,
    ) -> Result<Order, FailureReason> {
        let (state, view, blackboard) = (
            self.state,
            self.viewpoint(call.outlook()),
            call.blackboard(),
        );
        let action = &state.scene.actions[id];
        let stored = |key| match blackboard.get(key)? {
            Value::Actor(actor) => state.entity_of(*actor).map(Aim::Entity),
            Value::Place(place) => Some(Aim::Cell(Cell::at(*place))),
            other => view.find(state.scene.scope.find_target(other.as_name()?)?),
        };
        let aim = match (&arguments.target, action.target) {
            (Some(Given::Key(key)), _) => Some(stored(*key).ok_or(FailureReason::NoTarget)?),
            (&Some(Given::Fixed(target)), _) | (None, Some(target)) => {
                Some(view.find(target).ok_or(FailureReason::NoTarget)?)
            }
            (None, None) => None,
        };
        Viewpoint { aim, ..view }
            .holds(&action.needs)
            .then(|| Order {
                action: id,
                aim,
                range: given(arguments.range.as_ref(), blackboard, |value| {
                    scope::distance(value.as_number()? as f32).ok()
                })
                .or(action.range),
                duration: given(arguments.duration.as_ref(), blackboard, |value| {
                    seconds(value.as_number()?).ok()
                })
                .or(action.duration),
                text: given(arguments.text.as_ref(), blackboard, |value| {
                    Some(value.to_string().into())
                }),
            })
            .ok_or(FailureReason::Needs)
    }

    fn start(
        &mut self,
        leaf: usize,
        order: Order,
        outlook: &Outlook<'_>,
        rng: &mut dyn Rng,
    ) -> Status {
        let (state, here) = (self.state, self.activity.path.cell);
        let mut stroll = |area: &Area| {
            area.pick(here, rng, |cell| state.grid.connected(here, cell))
                .map(Aim::Cell)
        };
        let goal = match (state.scene.actions[order.action].verb, order.aim) {
            (Verb::Wander, Some(Aim::Zone(zone))) => {
                stroll(&state.scene.zones[zone].area).or(order.aim)
            }
            (Verb::Wander, aim) => {
                let centre = aim.map_or(here, |aim| self.viewpoint(outlook).cell_of(aim, here));
                stroll(&Area::around(
                    centre,
                    order.range.unwrap_or(5.0),
                    &state.grid,
                ))
                .or(aim)
            }
            (_, aim) => aim,
        };
        if self.activity.tasks.is_empty() {
            // Feelings may have changed since the last route to this goal was planned.
            self.activity.path.stop();
        }
        self.carry_on(
            Task {
                leaf,
                order,
                goal,
                ready: state.now
                    + stretched(
                        state.kind(self.me).stress.reaction,
                        outlook.performance().reaction_time,
                    ),
                working_since: None,
                result: None,
            },
            Some(here),
            outlook,
            rng,
        )
    }

    /// Does a tick of `task`. One that is new says where it `starts_at`.
    fn carry_on(
        &mut self,
        mut task: Task,
        starts_at: Option<Cell>,
        outlook: &Outlook<'_>,
        rng: &mut dyn Rng,
    ) -> Status {
        let (
            who,
            leaf,
            Order {
                action: id, aim, ..
            },
        ) = (self.me, task.leaf, task.order.clone());
        let action = &self.state.scene.actions[id];
        let news_from = self.log.position();
        let progress = if self.state.now < task.ready {
            Ok(Progress::Walking)
        } else {
            self.progress(&task, action, outlook)
        };
        let is_bare_walk = matches!(action.verb, Verb::GoTo | Verb::Flee)
            && action.is_bare()
            && task.order.duration.is_none()
            && task.order.text.is_none();
        if progress.is_err() {
            let is_there = |entity| self.state.entities[entity].is_present;
            let has_target = aim.and_then(Aim::entity).is_none_or(is_there);
            let why = if has_target {
                FailureReason::NoWay
            } else {
                FailureReason::NoTarget
            };
            why.note(who, id, self.state.scene, self.log);
        }
        // What cannot start, or has nothing left to do, takes no time and is no news.
        match (&progress, starts_at) {
            (Err(Stuck), Some(_)) => return Status::Failure,
            (Err(Stuck), None) => {
                self.log
                    .note(who, || ended(id, Status::Failure, self.state.scene));
                return Status::Failure;
            }
            (Ok(Progress::InPlace), Some(start))
                if is_bare_walk && self.activity.path.cell == start =>
            {
                return Status::Success;
            }
            (Ok(_), Some(_)) => {
                if self.log.is_listening() {
                    self.log.insert(news_from, who, [self.began(id, aim)]);
                }
                self.deeds
                    .extend((!action.onset.is_empty()).then_some(PendingOutcome {
                        who,
                        leaf,
                        action: id,
                        aim,
                        status: Status::Running,
                        text: None,
                    }));
            }
            (Ok(_), None) => {}
        }
        // One can work at someone while keeping up with them, but at a place only while there.
        if matches!(progress, Ok(Progress::Walking)) && task.goal.and_then(Aim::entity).is_none() {
            task.working_since = None;
        }
        // Merely waiting or following is no work for stress to spoil.
        let performance = if action.is_bare() {
            Performance::IDEAL
        } else {
            outlook.performance()
        };
        if matches!(progress, Ok(Progress::InPlace))
            && self.is_work_over(&mut task, action, performance)
        {
            let chance = performance.chance(action.chance).get();
            let status = Status::from(chance >= 1.0 || rng.random::<f32>() < chance);
            self.deeds.push(PendingOutcome {
                who,
                leaf,
                action: id,
                aim,
                status,
                text: task.order.text.clone(),
            });
            task.result = Some(status);
        }
        self.activity.tasks.push(task);
        Status::Running
    }

    fn began(&self, action: ActionId, aim: Option<Aim>) -> Fact {
        let (state, intent) = (self.state, self.state.scene.actions[action].intent());
        Fact::Began {
            action: state.scene.scope.actions[action].clone(),
            target: aim.map(|aim| state.aim_name(aim).into()),
            words: intent.map(|intent| state.phrase(intent, Some(self.me), aim)),
        }
    }

    /// Does this tick's share of the verb.
    fn progress(
        &mut self,
        task: &Task,
        action: &Action,
        outlook: &Outlook<'_>,
    ) -> Result<Progress, Stuck> {
        let (state, view, here) = (self.state, self.viewpoint(outlook), self.activity.path.cell);
        let Some(goal) = task.goal else {
            return Ok(Progress::InPlace);
        };
        if task
            .order
            .aim
            .and_then(Aim::entity)
            .is_some_and(|entity| !state.entities[entity].is_present)
        {
            return Err(Stuck);
        }
        let range = match action.verb {
            Verb::Wait | Verb::Say if task.order.range.is_none() => return Ok(Progress::InPlace),
            Verb::Wander => 0.0,
            Verb::Follow => task.order.range.unwrap_or(2.0),
            Verb::Flee => task.order.range.unwrap_or(state.kind(self.me).sight),
            _ => task.order.range.unwrap_or(if goal.entity().is_some() {
                NEXT_TO
            } else {
                0.0
            }),
        };
        let is_near = |cell| match goal {
            Aim::Zone(zone) if range < 1.0 => state.scene.zones[zone].area.contains(cell),
            _ => state.in_view(cell, view.cell_of(goal, cell), range),
        };
        let walk = Walk {
            path: &mut self.activity.path,
            routes: self.routes,
            allowance: self.allowance,
            log: self.log,
            state,
            outlook,
            me: self.me,
            pace: action.pace,
        };
        match action.verb {
            Verb::Flee if task.working_since.is_some() || !is_near(here) => {
                return Ok(Progress::InPlace);
            }
            Verb::Flee => walk.away_from(view.cell_of(goal, here), |cell| !is_near(cell))?,
            _ if is_near(here) => return Ok(Progress::InPlace),
            Verb::Wait | Verb::Say => return Err(Stuck),
            Verb::GoTo | Verb::Follow | Verb::Wander => walk.towards(goal, is_near)?,
        }
        let is_in_place = action.verb == Verb::Follow
            || is_near(self.activity.path.cell) != (action.verb == Verb::Flee);
        Ok(if is_in_place {
            Progress::InPlace
        } else {
            Progress::Walking
        })
    }

    /// Whether the work is done by the end of this tick.
    fn is_work_over(&self, task: &mut Task, action: &Action, performance: Performance) -> bool {
        let since = *task.working_since.get_or_insert(self.state.now);
        let worked = (self.state.now + self.state.scene.tick).saturating_sub(since);
        task.order
            .duration
            .map_or(action.verb != Verb::Follow, |duration| {
                worked >= stretched(duration, performance.duration)
            })
    }
}

/// The factor counts to six places, so that 1.1 times ten seconds is no more than eleven.
fn stretched(time: Duration, factor: f32) -> Duration {
    let millionths = (f64::from(factor) * 1e6).round() as u128;
    Duration::from_nanos(
        u64::try_from(time.as_nanos() * millionths / 1_000_000).unwrap_or(u64::MAX),
    )
}

fn given<T: Clone>(
    argument: Option<&Given<T>>,
    blackboard: &Blackboard,
    read: impl FnOnce(&Value) -> Option<T>,
) -> Option<T> {
    match argument? {
        Given::Fixed(value) => Some(value.clone()),
        Given::Key(key) => read(blackboard.get(*key)?),
    }
}
