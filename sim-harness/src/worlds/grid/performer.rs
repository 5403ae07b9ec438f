//! The body that the grid world gives a character: it answers conditions and carries out actions.

use std::sync::Arc;
use std::time::Duration;

use affect_core::{Intensity, seconds};
use behavior_tree::{Blackboard, Status, Value};
use pathfind::Cell;
use rand::RngExt;
use serde::Serialize;
use smallvec::SmallVec;

use super::action::{Action, Arguments, Binding, Given};
use super::area::Area;
use super::ids::{ActionId, PieceId};
use super::legs::{Legs, Stuck, Walk, Wayfinder};
use super::record::{Aim, Log, Record};
use super::scope;
use super::spec::Verb;
use super::stage::Stage;
use super::viewpoint::{NEXT_TO, Viewpoint};
use crate::{Body, Call, Outlook};

/// What one character is in the middle of.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Work {
    pub(super) tasks: SmallVec<[Task; 1]>,
    pub(super) legs: Legs,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Task {
    pub(super) leaf: usize,
    pub(super) action: ActionId,
    aim: Option<Aim>,
    /// Where it walks to: the aim, or for `wander` a cell that it drew.
    goal: Option<Aim>,
    range: Option<f32>,
    duration: Option<Duration>,
    /// When the verb was done and the work began.
    working_since: Option<Duration>,
    /// An action takes effect at the end of a tick, and tells its brain in the next one, so that
    /// whatever follows it sees the effects.
    pub(super) result: Option<Status>,
}

/// An action whose work is over, waiting to take effect.
#[derive(Clone, Debug)]
pub(super) struct Deed {
    pub(super) who: PieceId,
    pub(super) leaf: usize,
    pub(super) action: ActionId,
    pub(super) aim: Option<Aim>,
    pub(super) status: Status,
    pub(super) text: Option<Arc<str>>,
}

pub(super) struct Performer<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) me: PieceId,
    pub(super) work: &'a mut Work,
    pub(super) wayfinder: &'a mut Wayfinder,
    pub(super) deeds: &'a mut Vec<Deed>,
    pub(super) log: &'a mut Log,
    /// The brain was told of an action that ended in the last tick.
    pub(super) has_reported: bool,
}

/// How far a verb has come.
enum Progress {
    Walking,
    InPlace,
}

impl Body for Performer<'_> {
    fn act(&mut self, mut call: Call<'_>) -> Status {
        let leaf = call.leaf().index();
        let Binding::Action(id, arguments) = &self.stage.kind(self.me).bindings[leaf] else {
            return self.check(call).into();
        };
        let action = &self.stage.scene.actions[*id];
        let going_on = self.take_task(leaf).filter(|_| !call.is_starting());
        if let Some(result) = going_on.as_ref().and_then(|task| task.result) {
            self.has_reported = true;
            return result;
        }
        let is_new = going_on.is_none();
        let Some(mut task) = going_on.or_else(|| self.start(*id, arguments, &mut call)) else {
            return Status::Failure;
        };
        let (who, aim, start) = (self.me, task.aim, self.work.legs.cell);
        let news_from = self.log.len();
        let progress = self.progress(&mut task, action, call.outlook());
        let is_bare_walk = matches!(action.verb, Verb::GoTo | Verb::Flee)
            && action.is_bare()
            && task.duration.is_none()
            && arguments.text.is_none();
        // What cannot start, or has nothing left to do, takes no time and is no news.
        match progress {
            Err(Stuck) if is_new => return Status::Failure,
            Ok(Progress::InPlace) if is_new && is_bare_walk && self.work.legs.cell == start => {
                return Status::Success;
            }
            _ if is_new => self.log.note_before(
                news_from,
                Record::Began {
                    who,
                    action: *id,
                    aim,
                },
            ),
            _ => {}
        }
        let Ok(progress) = progress else {
            self.log.note(|| Record::Ended {
                who,
                action: *id,
                status: Status::Failure,
            });
            return Status::Failure;
        };
        if matches!(progress, Progress::InPlace) && self.is_work_over(&mut task, action) {
            let status = Status::from(
                action.chance.get() >= 1.0 || call.rng().random::<f32>() < action.chance.get(),
            );
            let text = given(arguments.text.as_ref(), call.blackboard(), |value| {
                Some(value.to_string().into())
            });
            self.deeds.push(Deed {
                who,
                leaf,
                action: *id,
                aim,
                status,
                text,
            });
            task.result = Some(status);
        }
        self.work.tasks.push(task);
        Status::Running
    }

    fn check(&mut self, call: Call<'_>) -> bool {
        self.truth(call).get() >= 0.5
    }

    fn truth(&mut self, call: Call<'_>) -> Intensity {
        let Binding::Condition(condition) = &self.stage.kind(self.me).bindings[call.leaf().index()]
        else {
            return Intensity::ZERO;
        };
        Intensity::clamped(self.viewpoint(call.outlook()).truth(condition))
    }

    fn halt(&mut self, call: Call<'_>) {
        if let Some(task) = self
            .take_task(call.leaf().index())
            .filter(|task| task.result.is_none())
        {
            self.log.note(|| Record::Ended {
                who: self.me,
                action: task.action,
                status: Status::Running,
            });
        }
    }
}

impl<'a> Performer<'a> {
    fn viewpoint<'b>(&self, outlook: &'b Outlook<'b>) -> Viewpoint<'b>
    where
        'a: 'b,
    {
        Viewpoint {
            stage: self.stage,
            me: Some(self.me),
            outlook: Some(outlook),
        }
    }

    fn take_task(&mut self, leaf: usize) -> Option<Task> {
        let position = self.work.tasks.iter().position(|task| task.leaf == leaf)?;
        Some(self.work.tasks.remove(position))
    }

    /// `None` if the action's needs are not met or its target is not there.
    fn start(&mut self, id: ActionId, arguments: &Arguments, call: &mut Call<'_>) -> Option<Task> {
        let (stage, view) = (self.stage, self.viewpoint(call.outlook()));
        let action = &stage.scene.actions[id];
        if !view.holds(&action.needs) {
            return None;
        }
        let aim = match (&arguments.target, action.target) {
            (Some(Given::Key(key)), _) => Some(match call.blackboard().get(*key)? {
                Value::Actor(actor) => Aim::Piece(stage.piece_of(*actor)?),
                Value::Place(place) => Aim::Cell(Cell::at(*place)),
                other => view.find(stage.scene.scope.find_target(other.as_name()?)?)?,
            }),
            (&Some(Given::Fixed(target)), _) | (None, Some(target)) => Some(view.find(target)?),
            (None, None) => None,
        };
        let range = given(arguments.range.as_ref(), call.blackboard(), |value| {
            scope::distance(value.as_number()? as f32).ok()
        })
        .or(action.range);
        let duration = given(arguments.duration.as_ref(), call.blackboard(), |value| {
            seconds(value.as_number()?).ok()
        })
        .or(action.duration);
        let here = self.work.legs.cell;
        let mut stroll = |area: &Area| {
            area.pick(call.rng(), |cell| stage.grid.connected(here, cell))
                .map(Aim::Cell)
        };
        let goal = match (action.verb, aim) {
            (Verb::Wander, Some(Aim::Zone(zone))) => Some(stroll(&stage.scene.zones[zone].area)?),
            (Verb::Wander, _) => Some(stroll(&Area::around(
                aim.map_or(here, |aim| view.cell_of(aim, here)),
                range.unwrap_or(5.0),
                &stage.grid,
            ))?),
            _ => aim,
        };
        if self.work.tasks.is_empty() {
            // Feelings may have changed since the last route to this goal was planned.
            self.work.legs.stop();
        }
        Some(Task {
            leaf: call.leaf().index(),
            action: id,
            aim,
            goal,
            range,
            duration,
            working_since: None,
            result: None,
        })
    }

    /// Does this tick's share of the verb.
    fn progress(
        &mut self,
        task: &mut Task,
        action: &Action,
        outlook: &Outlook<'_>,
    ) -> Result<Progress, Stuck> {
        let (stage, view, here) = (self.stage, self.viewpoint(outlook), self.work.legs.cell);
        let Some(goal) = task.goal else {
            return Ok(Progress::InPlace);
        };
        if task
            .aim
            .and_then(Aim::piece)
            .is_some_and(|piece| !stage.pieces[piece].is_present)
        {
            return Err(Stuck);
        }
        let range = match action.verb {
            Verb::Wait | Verb::Say if task.range.is_none() => return Ok(Progress::InPlace),
            Verb::Wander => 0.0,
            Verb::Follow => task.range.unwrap_or(2.0),
            Verb::Flee => task.range.unwrap_or(stage.kind(self.me).sight),
            _ => task
                .range
                .unwrap_or(if goal.piece().is_some() { NEXT_TO } else { 0.0 }),
        };
        let is_near = |cell| stage.in_view(cell, view.cell_of(goal, cell), range);
        let walk = Walk {
            legs: &mut self.work.legs,
            wayfinder: self.wayfinder,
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
    fn is_work_over(&self, task: &mut Task, action: &Action) -> bool {
        let worked = self.stage.now + self.stage.scene.tick
            - *task.working_since.get_or_insert(self.stage.now);
        task.duration
            .map_or(action.verb != Verb::Follow, |duration| worked >= duration)
    }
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
