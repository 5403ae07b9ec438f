//! The body that the grid world gives a character: it answers conditions and carries out actions.

use std::time::Duration;

use affect_core::{Intensity, Name, seconds};
use appraisal::{Actor, Performance};
use behavior_tree::{Blackboard, Status, Value};
use pathfind::Cell;
use rand::{Rng, RngExt};

use super::action::{Action, Arguments, Binding, Given};
use super::area::Area;
use super::ids::{ActionId, PieceId};
use super::legs::{Stuck, Walk, Wayfinder};
use super::log::Log;
use super::record::{Aim, Balk, Record};
use super::scope;
use super::searches::Allowance;
use super::spec::Verb;
use super::stage::Stage;
use super::viewpoint::{NEXT_TO, Viewpoint};
use super::work::{Deed, Order, Task, Work};
use crate::{Body, Call, Outlook};

/// Stands for the leaf of an action that a player ordered.
const PLAYER: usize = usize::MAX;

pub(super) struct Performer<'a, 'w> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) me: PieceId,
    pub(super) work: &'a mut Work,
    pub(super) wayfinder: &'a mut Wayfinder,
    pub(super) allowance: &'a mut Allowance<'w>,
    pub(super) deeds: &'a mut Vec<Deed>,
    pub(super) log: &'a mut Log,
    /// The brain was told of an action that ended in the last tick.
    pub(super) has_reported: bool,
    pub(super) pass: Pass,
}

/// An action's effects often end the very condition that guards it, and a tree would then halt it before
/// hearing that it is done. So until it has heard, its conditions keep their last answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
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

impl Body for Performer<'_, '_> {
    fn act(&mut self, mut call: Call<'_>) -> Status {
        let leaf = call.leaf().index();
        let Binding::Action(id, arguments) = &self.stage.kind(self.me).bindings[leaf] else {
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
                    self.log.balked(self.me, *id, why);
                    Status::Failure
                }
            },
        }
    }

    fn check(&mut self, call: Call<'_>) -> bool {
        let (word, bit) = (call.leaf().index() / 64, 1 << (call.leaf().index() % 64));
        let holds = self.truth(call).get() >= 0.5;
        let answers = &mut self.work.answers;
        answers.resize(answers.len().max(word + 1), [0; 2]);
        let has_changed = answers[word][usize::from(!holds)] & bit != 0;
        answers[word][usize::from(!holds)] &= !bit;
        answers[word][usize::from(holds)] |= bit;
        if has_changed
            && self.pass != Pass::Second
            && self.work.tasks.iter().any(|task| task.result.is_some())
        {
            self.pass = Pass::Behind;
            return !holds;
        }
        holds
    }

    fn truth(&mut self, call: Call<'_>) -> Intensity {
        let Binding::Condition(condition) = &self.stage.kind(self.me).bindings[call.leaf().index()]
        else {
            return Intensity::ZERO;
        };
        Intensity::clamped(self.viewpoint(call.outlook()).truth(condition))
    }

    fn identify(&mut self, party: &Name, outlook: &Outlook<'_>) -> Option<Actor> {
        let found = self
            .viewpoint(outlook)
            .find(self.stage.scene.scope.find_target(party)?)?;
        Some(self.stage.pieces[found.piece()?].actor.clone())
    }

    fn halt(&mut self, call: Call<'_>) {
        if let Some(task) = self
            .take_task(call.leaf().index())
            .filter(|task| task.result.is_none())
        {
            self.log.note(|| Record::Ended {
                who: self.me,
                action: task.order.action,
                status: Status::Running,
            });
        }
    }
}

impl<'a> Performer<'a, '_> {
    fn viewpoint<'b>(&self, outlook: &'b Outlook<'b>) -> Viewpoint<'b>
    where
        'a: 'b,
    {
        Viewpoint {
            stage: self.stage,
            me: Some(self.me),
            outlook: Some(outlook),
            aim: None,
        }
    }

    fn take_task(&mut self, leaf: usize) -> Option<Task> {
        let position = self.work.tasks.iter().position(|task| task.leaf == leaf)?;
        Some(self.work.tasks.remove(position))
    }

    /// Does a tick of what the player has asked for.
    pub(super) fn obey(&mut self, outlook: &Outlook<'_>, rng: &mut dyn Rng) {
        let status = match (self.work.order.take(), self.take_task(PLAYER)) {
            (Some(order), _) => self.start(PLAYER, order, outlook, rng),
            (None, Some(task)) if task.result.is_none() => self.carry_on(task, None, outlook, rng),
            _ => return,
        };
        self.work.is_stuck = status == Status::Failure;
    }

    fn order(&self, id: ActionId, arguments: &Arguments, call: &Call<'_>) -> Result<Order, Balk> {
        let (stage, view, blackboard) = (
            self.stage,
            self.viewpoint(call.outlook()),
            call.blackboard(),
        );
        let action = &stage.scene.actions[id];
        let stored = |key| match blackboard.get(key)? {
            Value::Actor(actor) => stage.piece_of(*actor).map(Aim::Piece),
            Value::Place(place) => Some(Aim::Cell(Cell::at(*place))),
            other => view.find(stage.scene.scope.find_target(other.as_name()?)?),
        };
        let aim = match (&arguments.target, action.target) {
            (Some(Given::Key(key)), _) => Some(stored(*key).ok_or(Balk::NoTarget)?),
            (&Some(Given::Fixed(target)), _) | (None, Some(target)) => {
                Some(view.find(target).ok_or(Balk::NoTarget)?)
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
            .ok_or(Balk::Needs)
    }

    fn start(
        &mut self,
        leaf: usize,
        order: Order,
        outlook: &Outlook<'_>,
        rng: &mut dyn Rng,
    ) -> Status {
        let (stage, here) = (self.stage, self.work.legs.cell);
        let mut stroll = |area: &Area| {
            area.pick(here, rng, |cell| stage.grid.connected(here, cell))
                .map(Aim::Cell)
        };
        let goal = match (stage.scene.actions[order.action].verb, order.aim) {
            (Verb::Wander, Some(Aim::Zone(zone))) => {
                stroll(&stage.scene.zones[zone].area).or(order.aim)
            }
            (Verb::Wander, aim) => {
                let centre = aim.map_or(here, |aim| self.viewpoint(outlook).cell_of(aim, here));
                stroll(&Area::around(
                    centre,
                    order.range.unwrap_or(5.0),
                    &stage.grid,
                ))
                .or(aim)
            }
            (_, aim) => aim,
        };
        if self.work.tasks.is_empty() {
            // Feelings may have changed since the last route to this goal was planned.
            self.work.legs.stop();
        }
        self.carry_on(
            Task {
                leaf,
                order,
                goal,
                ready: stage.now
                    + stretched(
                        stage.kind(self.me).nerves.reaction,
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
        let action = &self.stage.scene.actions[id];
        let news_from = self.log.len();
        let progress = if self.stage.now < task.ready {
            Ok(Progress::Walking)
        } else {
            self.progress(&task, action, outlook)
        };
        let is_bare_walk = matches!(action.verb, Verb::GoTo | Verb::Flee)
            && action.is_bare()
            && task.order.duration.is_none()
            && task.order.text.is_none();
        if progress.is_err() {
            let is_there = |piece| self.stage.pieces[piece].is_present;
            let has_target = aim.and_then(Aim::piece).is_none_or(is_there);
            self.log.balked(
                who,
                id,
                if has_target {
                    Balk::NoWay
                } else {
                    Balk::NoTarget
                },
            );
        }
        // What cannot start, or has nothing left to do, takes no time and is no news.
        match (&progress, starts_at) {
            (Err(Stuck), Some(_)) => return Status::Failure,
            (Err(Stuck), None) => {
                self.log.note(|| Record::Ended {
                    who,
                    action: id,
                    status: Status::Failure,
                });
                return Status::Failure;
            }
            (Ok(Progress::InPlace), Some(start))
                if is_bare_walk && self.work.legs.cell == start =>
            {
                return Status::Success;
            }
            (Ok(_), Some(_)) => {
                self.log.note_before(
                    news_from,
                    Record::Began {
                        who,
                        action: id,
                        aim,
                    },
                );
                self.deeds
                    .extend((!action.onset.is_empty()).then_some(Deed {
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
        if matches!(progress, Ok(Progress::Walking)) && task.goal.and_then(Aim::piece).is_none() {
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
            self.deeds.push(Deed {
                who,
                leaf,
                action: id,
                aim,
                status,
                text: task.order.text.clone(),
            });
            task.result = Some(status);
        }
        self.work.tasks.push(task);
        Status::Running
    }

    /// Does this tick's share of the verb.
    fn progress(
        &mut self,
        task: &Task,
        action: &Action,
        outlook: &Outlook<'_>,
    ) -> Result<Progress, Stuck> {
        let (stage, view, here) = (self.stage, self.viewpoint(outlook), self.work.legs.cell);
        let Some(goal) = task.goal else {
            return Ok(Progress::InPlace);
        };
        if task
            .order
            .aim
            .and_then(Aim::piece)
            .is_some_and(|piece| !stage.pieces[piece].is_present)
        {
            return Err(Stuck);
        }
        let range = match action.verb {
            Verb::Wait | Verb::Say if task.order.range.is_none() => return Ok(Progress::InPlace),
            Verb::Wander => 0.0,
            Verb::Follow => task.order.range.unwrap_or(2.0),
            Verb::Flee => task.order.range.unwrap_or(stage.kind(self.me).sight),
            _ => task
                .order
                .range
                .unwrap_or(if goal.piece().is_some() { NEXT_TO } else { 0.0 }),
        };
        let is_near = |cell| match goal {
            Aim::Zone(zone) if range < 1.0 => stage.scene.zones[zone].area.contains(cell),
            _ => stage.in_view(cell, view.cell_of(goal, cell), range),
        };
        let walk = Walk {
            legs: &mut self.work.legs,
            wayfinder: self.wayfinder,
            allowance: self.allowance,
            log: self.log,
            stage,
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
            || is_near(self.work.legs.cell) != (action.verb == Verb::Flee);
        Ok(if is_in_place {
            Progress::InPlace
        } else {
            Progress::Walking
        })
    }

    /// Whether the work is done by the end of this tick.
    fn is_work_over(&self, task: &mut Task, action: &Action, performance: Performance) -> bool {
        let since = *task.working_since.get_or_insert(self.stage.now);
        let worked = (self.stage.now + self.stage.scene.tick).saturating_sub(since);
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
