//! One turn of an action: its verb, and then its work. Either is the game's, if that has taken it over.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::time::Duration;

use affect_character::Outlook;
use affect_core::{Name, Place};
use affect_runtime::{
    Aim, Command, Gait, Issued, NEXT_TO, Stuck, Turn, Walk, is_same_spot, on_cell,
};
use appraisal::Performance;
use behavior_tree::{Status, Value};
use pathfind::Cell;
use rand::{Rng, RngExt};
use smallvec::SmallVec;

use super::activity::{Activity, Task};
use super::hosted::Hosted;
use super::view::View;
use super::viewpoint::Viewpoint;
use crate::definition::action::Action;
use crate::definition::ids::ActionId;
use crate::definition::spec::Verb;

/// How far a verb has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Walking,
    InPlace,
}

/// A character at one action.
pub(crate) struct Doer<'a, 't> {
    view: &'a View<'a>,
    pub(crate) turn: &'a mut Turn<'t>,
    activity: &'a Activity,
    outlook: &'a Outlook<'a>,
    action: &'a Action,
    name: &'a Name,
    is_walk_hosted: bool,
    pub(crate) is_work_hosted: bool,
}

/// How many it keeps away from at once.
const MOST_THREATS: usize = 16;

/// The arguments that the game is given.
static ARGUMENTS: LazyLock<[Name; 2]> = LazyLock::new(|| ["duration", "text"].map(Name::new));

impl<'a, 't> Doer<'a, 't> {
    pub(crate) fn new(
        view: &'a View<'a>,
        turn: &'a mut Turn<'t>,
        activity: &'a Activity,
        outlook: &'a Outlook<'a>,
        id: ActionId,
        hosted: &Hosted,
    ) -> Self {
        let (action, name) = (&view.scene.actions[id], &view.scene.scope.actions[id]);
        let (is_walk_hosted, is_work_hosted) = (hosted.walks(action), hosted.works(action, name));
        Self {
            view,
            turn,
            activity,
            outlook,
            action,
            name,
            is_walk_hosted,
            is_work_hosted,
        }
    }

    /// Does this turn's share of the verb.
    pub(crate) fn progress(&mut self, task: &Task) -> Result<Progress, Stuck> {
        let (view, verb, here) = (self.view, self.action.verb, self.turn.place());
        if view.now() < task.ready {
            return Ok(Progress::Walking);
        }
        let Some(goal) = task.goal else {
            return Ok(Progress::InPlace);
        };
        if task
            .order
            .aim
            .and_then(Aim::entity)
            .is_some_and(|target| !view.is_present(target))
        {
            return Err(Stuck);
        }
        let range = match verb {
            Verb::Wait | Verb::Say if task.order.range.is_none() => return Ok(Progress::InPlace),
            Verb::Wander => 0.0,
            Verb::Follow => task.order.range.unwrap_or(2.0),
            Verb::Flee => task.order.range.unwrap_or(view.kind(self.turn.me).sight),
            _ => task
                .order
                .range
                .unwrap_or(goal.entity().map_or(0.0, |_| NEXT_TO)),
        };
        let is_near = |cell| match goal {
            Aim::Zone(zone) if range < 1.0 => {
                here.area() == view.grid.area() && view.scene.zones[zone].area.contains(cell)
            }
            // The same as below, but sooner.
            Aim::Place(goal) if range == 0.0 => {
                cell == Cell::at(goal) && is_same_spot(on_cell(here, cell), goal)
            }
            _ => {
                let place = on_cell(here, cell);
                let goal = view.place_of(goal, place);
                view.roster.is_in_view(place, goal, range)
                    || range < NEXT_TO && is_same_spot(place, goal)
            }
        };
        let threats = if verb == Verb::Flee {
            self.threats(task, goal)
        } else {
            SmallVec::new()
        };
        let is_done = |cell| match verb {
            Verb::Flee => {
                !is_near(cell)
                    && !threats[1..].iter().any(|&threat| {
                        view.roster
                            .is_in_view(on_cell(here, cell), on_cell(here, threat), range)
                    })
            }
            _ => is_near(cell),
        };
        if verb == Verb::Flee && task.working_since.is_some() || is_done(self.turn.state.path.cell)
        {
            self.turn
                .halt(|issued| issued.leaf == task.leaf && issued.is_walk());
            return Ok(Progress::InPlace);
        }
        let has_arrived = match verb {
            Verb::Wait | Verb::Say => return Err(Stuck),
            _ if self.is_walk_hosted => self.send(task, goal, &threats, &is_done)?,
            Verb::Flee => {
                self.walking(|walk| walk.away_from(&threats, &is_done))?;
                is_done(self.turn.state.path.cell)
            }
            _ if !matches!(goal, Aim::Zone(_))
                && view.place_of(goal, here).area() != here.area() =>
            {
                return Err(Stuck);
            }
            Verb::GoTo | Verb::Follow | Verb::Wander => {
                self.walking(|walk| {
                    walk.towards(goal, || Cell::at(view.entrance(goal, here)), is_done)
                })?;
                is_done(self.turn.state.path.cell)
            }
        };
        Ok(if has_arrived || verb == Verb::Follow {
            Progress::InPlace
        } else {
            Progress::Walking
        })
    }

    /// The cell of `goal`, and those of the nearest others in view whom the task's target could mean.
    fn threats(&self, task: &Task, goal: Aim) -> SmallVec<[Cell; MOST_THREATS]> {
        let (view, me, here) = (self.view, self.turn.me, self.turn.place());
        let (sight, mut nearest) = (view.kind(me).sight, SmallVec::<[_; MOST_THREATS]>::new());
        if let Some(target) = task
            .target(view, me)
            .filter(|&target| view.scene.scope.class(target).is_some())
        {
            let own = Viewpoint::own(view, me, self.outlook, &self.turn.state.perception);
            Viewpoint {
                filter: self.action.choice.filter.as_ref(),
                ..own
            }
            .each(me, target, sight, &mut |other| {
                let rank = (
                    view.roster.distance(here, other.place).to_bits(),
                    other.entity,
                );
                let position = nearest.partition_point(|&known| known < rank);
                // One who runs has its back to them, so its cone does not count.
                if position < MOST_THREATS - 1
                    && goal != Aim::Entity(other.entity)
                    && view.roster.is_in_view(here, other.place, sight)
                {
                    nearest.truncate(MOST_THREATS - 2);
                    nearest.insert(position, rank);
                }
                ControlFlow::Continue(())
            });
        }
        let others = nearest.into_iter().map(|(_, other)| view.place(other));
        [view.place_of(goal, here)]
            .into_iter()
            .chain(others)
            .map(Cell::at)
            .collect()
    }

    fn gait(&self) -> Gait {
        let kind = self.view.kind(self.turn.me);
        Gait {
            speed: kind.gait.speed * self.action.pace,
            is_wary: kind
                .archetype
                .as_ref()
                .is_some_and(|archetype| archetype.routing().heeds_watchers()),
            ..kind.gait
        }
    }

    fn walking<T>(&mut self, work: impl FnOnce(Walk<'_, 't, 'a>) -> T) -> T {
        let (view, me, outlook, activity) = (self.view, self.turn.me, self.outlook, self.activity);
        work(Walk {
            gait: self.gait(),
            turn: self.turn,
            grid: view.grid,
            costs: &|| view.costs(me, outlook, activity),
            name: &|aim| view.aim_name(aim, Some(me)),
        })
    }

    /// Has the game walk it towards `goal`, or flee that. Says whether the game holds that it has arrived.
    fn send(
        &mut self,
        task: &Task,
        goal: Aim,
        threats: &[Cell],
        is_done: &dyn Fn(Cell) -> bool,
    ) -> Result<bool, Stuck> {
        let (view, here, speed) = (self.view, self.turn.place(), self.gait().speed);
        let (sent, result) = match self.turn.issued(task.leaf, true) {
            Some(&Issued {
                command: Command::Walk { to, .. },
                result,
                ..
            }) => (Some(to), result),
            _ => (None, None),
        };
        if speed == 0.0 || result == Some(Status::Failure) {
            return Err(Stuck);
        }
        let (there, distance) = (view.place_of(goal, here), |a: Place, b: Place| {
            view.roster.distance(a, b)
        });
        let is_fleeing = self.action.verb == Verb::Flee;
        let still_serves = |to| match goal {
            _ if is_fleeing => result.is_none() && distance(to, there) > distance(here, there),
            // A distant quarry has to move a good way before a new walk pays.
            Aim::Entity(_) => {
                distance(to, there) <= result.map_or(distance(here, to) / 4.0, |_| 0.0)
            }
            Aim::Zone(zone) => view.is_inside(to, zone),
            Aim::Place(_) => true,
        };
        let has_left = result
            .and(task.arrived)
            .is_some_and(|arrived| distance(arrived, here) > NEXT_TO);
        if sent.is_some_and(still_serves) && !has_left {
            return Ok(result.is_some());
        }
        let to = match is_fleeing {
            true => view.locate(
                self.walking(|walk| walk.refuge(threats, is_done))
                    .ok_or(Stuck)?,
                here,
            ),
            false => view.entrance(goal, here),
        };
        if sent != Some(to) || result.is_some() {
            self.turn.send(task.leaf, self.name, to, speed);
        }
        Ok(false)
    }

    /// Does this turn's share of the work, and says how that ends if it does.
    pub(crate) fn work(
        &mut self,
        task: &mut Task,
        progress: Progress,
        rng: &mut dyn Rng,
    ) -> Option<Status> {
        let (view, action, here) = (self.view, self.action, self.turn.place());
        if progress == Progress::Walking {
            // One can work at someone while keeping up with them, but at a place only while there.
            if task.goal.and_then(Aim::entity).is_none() && task.working_since.take().is_some() {
                self.turn
                    .halt(|issued| issued.leaf == task.leaf && !issued.is_walk());
            }
            return None;
        }
        if let Some(aim) = task
            .order
            .aim
            .filter(|_| !matches!(action.verb, Verb::Flee | Verb::Wander))
        {
            self.turn.face(|| view.place_of(aim, here));
        }
        let since = *task.working_since.get_or_insert(view.now());
        // Merely waiting or following is no work for stress to spoil.
        let performance = if action.is_bare() {
            Performance::IDEAL
        } else {
            self.outlook.performance()
        };
        let duration = task
            .order
            .duration
            .map(|duration| stretched(duration, performance.duration));
        if self.is_work_hosted {
            self.commission(task, duration);
            return None;
        }
        let turn = view.roster.clock.turn();
        if let Some(duration) = duration {
            self.turn
                .wake_by(|| (since + duration).saturating_sub(turn));
        }
        let worked = (view.now() + turn).saturating_sub(since);
        duration
            .map_or(action.verb != Verb::Follow, |duration| worked >= duration)
            .then(|| {
                let chance = performance.chance(action.chance).get();
                Status::from(chance >= 1.0 || rng.random::<f32>() < chance)
            })
    }

    /// Asks the game to do the work, unless it has been asked.
    fn commission(&mut self, task: &Task, duration: Option<Duration>) {
        if self.turn.issued(task.leaf, false).is_some() {
            return;
        }
        let (view, aim) = (self.view, task.order.aim);
        let words = task
            .order
            .text
            .as_ref()
            .or(self.action.success.text.as_ref())
            .filter(|_| self.action.verb == Verb::Say);
        let values = [
            duration.and_then(|duration| Value::number(duration.as_secs_f64())),
            words.map(|words| Name::from(view.phrase(words, Some(self.turn.me), aim)).into()),
        ];
        let args = ARGUMENTS
            .iter()
            .zip(values)
            .filter_map(|(name, value)| Some((name.clone(), value?)));
        let (target, place) = (
            aim.and_then(Aim::entity),
            aim.map(|aim| view.place_of(aim, self.turn.place())),
        );
        self.turn.start(
            task.leaf,
            self.name,
            target.map(|target| view.roster.id(target)),
            place,
            args.collect(),
        );
    }
}

/// The factor counts to six places, so that 1.1 times ten seconds is no more than eleven.
pub(crate) fn stretched(time: Duration, factor: f32) -> Duration {
    if factor == 1.0 {
        return time;
    }
    let millionths = (f64::from(factor) * 1e6).round() as u128;
    Duration::from_nanos(
        u64::try_from(time.as_nanos() * millionths / 1_000_000).unwrap_or(u64::MAX),
    )
}
