//! The body that a scenario gives a character: it answers conditions and carries out actions.

use std::sync::Arc;

use affect_character::{Body, Call, Lesson, Outlook};
use affect_core::{Intensity, Name, seconds};
use affect_runtime::{Aim, Cue, Stuck, Thinker, Turn};
use affect_trace::Fact;
use appraisal::Actor;
use behavior_tree::{Blackboard, Status, Value};
use pathfind::Cell;
use rand::Rng;

use super::activity::{Activity, Order, PendingOutcome, Task};
use super::failure::{FailureReason, ended};
use super::hosted::Hosted;
use super::verbs::{Doer, Progress, stretched};
use super::view::View;
use super::viewpoint::Viewpoint;
use crate::definition::action::{Arguments, Binding, Given};
use crate::definition::area::Area;
use crate::definition::ids::ActionId;
use crate::definition::scope;
use crate::definition::spec::Verb;

pub(crate) struct GridBody<'a, 't> {
    view: &'a View<'a>,
    turn: &'a mut Turn<'t>,
    activity: &'a mut Activity,
    hosted: &'a Hosted,
    deeds: &'a mut Vec<PendingOutcome>,
    /// The brain was told of an action that ended in its last turn.
    has_reported: bool,
    pass: Pass,
    /// The last action that would not start in this turn.
    thwarted: Option<(ActionId, FailureReason)>,
}

/// An action's effects often end the very condition that guards it, and a tree would then halt it before
/// hearing that it is done. So until it has heard, its conditions keep their last answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    First,
    /// An old answer was given, so nothing may start until a second pass.
    Behind,
    Second,
}

impl GridBody<'_, '_> {
    /// What the brain is told of a condition that now `holds` or not.
    fn answer(&mut self, leaf: usize, holds: bool) -> bool {
        let (word, bit) = (leaf / 64, 1 << (leaf % 64));
        let answers = &mut self.activity.answers;
        answers.resize(answers.len().max(word + 1), Default::default());
        let has_changed = answers[word][usize::from(!holds)].0 & bit != 0;
        answers[word][usize::from(!holds)].0 &= !bit;
        answers[word][usize::from(holds)].0 |= bit;
        if has_changed
            && self.pass != Pass::Second
            && self.activity.tasks.iter().any(|task| task.result.is_some())
        {
            self.pass = Pass::Behind;
            return !holds;
        }
        holds
    }
}

impl Body for GridBody<'_, '_> {
    fn act(&mut self, mut call: Call<'_>) -> Status {
        let leaf = call.leaf().index();
        let Some(Binding::Action(id, arguments)) = self.view.kind(self.turn.me).bindings.get(leaf)
        else {
            return self.check(call).into();
        };
        match &mut self.take_task(Some(leaf)) {
            Some(task) if !call.is_starting() => {
                if let Some(result) = task.result {
                    self.has_reported = true;
                    return result;
                }
                let Some(aim) = self.better_target(task, call.outlook()) else {
                    return self.carry_on(task, false, call.outlook(), call.rng());
                };
                self.turn.log.note(self.turn.id, || {
                    ended(*id, Status::Running, self.view.scene)
                });
                let order = Order {
                    aim: Some(aim),
                    ..task.order.clone()
                };
                self.start(Some(leaf), order, call.outlook(), call.rng())
            }
            _ if self.pass == Pass::Behind => Status::Running,
            _ => match self.order(*id, arguments, &call) {
                Ok(order) => self.start(Some(leaf), order, call.outlook(), call.rng()),
                Err(why) => {
                    self.note_failure(why, *id);
                    Status::Failure
                }
            },
        }
    }

    fn check(&mut self, call: Call<'_>) -> bool {
        let leaf = call.leaf().index();
        let holds = self.truth(call).get() >= 0.5;
        self.answer(leaf, holds)
    }

    fn confirm(&mut self, call: Call<'_>, holds: bool) -> bool {
        self.answer(call.leaf().index(), holds)
    }

    fn truth(&mut self, call: Call<'_>) -> Intensity {
        let Some(Binding::Condition(condition)) = self
            .view
            .kind(self.turn.me)
            .bindings
            .get(call.leaf().index())
        else {
            return Intensity::ZERO;
        };
        Intensity::clamped(self.viewpoint(call.outlook()).truth(condition))
    }

    fn measure(&mut self, call: Call<'_>) -> f64 {
        self.viewpoint(call.outlook()).leaf_number(call.leaf())
    }

    fn lesson(&self) -> Option<Arc<Lesson>> {
        self.hosted.lesson.clone()
    }

    fn identify(&mut self, party: &Name, outlook: &Outlook<'_>) -> Option<Actor> {
        let found = self
            .viewpoint(outlook)
            .find(self.view.scene.scope.find_target(party)?)?;
        Some(self.view.roster.entities[found.entity()?].actor.clone())
    }

    fn halt(&mut self, call: Call<'_>) {
        if let Some(task) = self
            .take_task(Some(call.leaf().index()))
            .filter(|task| task.result.is_none())
        {
            self.turn.log.note(self.turn.id, || {
                ended(task.order.action, Status::Running, self.view.scene)
            });
        }
    }
}

impl<'a, 't> GridBody<'a, 't> {
    pub(crate) fn new(
        view: &'a View<'a>,
        turn: &'a mut Turn<'t>,
        activity: &'a mut Activity,
        hosted: &'a Hosted,
        deeds: &'a mut Vec<PendingOutcome>,
    ) -> Self {
        Self {
            view,
            turn,
            activity,
            hosted,
            deeds,
            has_reported: false,
            pass: Pass::First,
            thwarted: None,
        }
    }

    pub(crate) fn take_turn(mut self, thinker: &mut Thinker<'_>) {
        if self.activity.is_controlled {
            self.obey(&thinker.character.outlook(self.view.now()), thinker.rng);
        } else {
            self.think(thinker);
        }
        let (tasks, now) = (&self.activity.tasks, self.view.now());
        for task in tasks
            .iter()
            .filter(|task| task.result.is_some() || task.ready > now)
        {
            self.turn.wake_by(|| task.ready);
        }
        self.turn.halt(|issued| {
            tasks
                .iter()
                .all(|task| task.leaf != issued.leaf || task.result.is_some())
        });
    }

    fn think(&mut self, thinker: &mut Thinker<'_>) {
        let (mut notes, position) = (
            self.turn.log.notes_for(self.turn.id),
            self.turn.log.position(),
        );
        let status = thinker.think(self.view.roster, self, &mut notes);
        // A brain that only learned that it has finished would otherwise lose this turn.
        if self.pass == Pass::Behind || status != Status::Running && self.has_reported {
            self.pass = Pass::Second;
            thinker.think(self.view.roster, self, &mut notes);
        }
        self.turn.log.insert_notes(position, self.turn.id, notes);
        // After an edit, a brain may have dropped an action without halting it.
        self.activity.tasks.retain(|task| {
            thinker
                .character
                .doing()
                .any(|leaf| Some(leaf.index()) == task.leaf)
        });
        if let (Some((action, why)), true) = (self.thwarted, self.activity.tasks.is_empty()) {
            self.turn.log.note(self.turn.id, || Fact::Thwarted {
                action: self.view.scene.scope.actions[action].clone(),
                why: why.words(),
                turn: self.view.roster.clock.turn(),
            });
        }
    }

    /// Does a turn of what it has been ordered to.
    fn obey(&mut self, outlook: &Outlook<'_>, rng: &mut dyn Rng) {
        let status = match (self.activity.order.take(), self.take_task(None)) {
            (Some(order), _) => {
                if self.turn.log.traces(self.turn.id) {
                    let action = self.view.scene.scope.actions[order.action].as_str();
                    self.turn.log.note(self.turn.id, || {
                        Fact::ruled(None, action, "it was ordered to")
                    });
                }
                self.start(None, *order, outlook, rng)
            }
            (None, Some(mut task)) if task.result.is_none() => {
                self.carry_on(&mut task, false, outlook, rng)
            }
            _ => return,
        };
        self.activity.is_stuck = status == Status::Failure;
        if status != Status::Running {
            self.turn.cue(Cue::Obeyed {
                who: self.turn.id,
                has_succeeded: status == Status::Success,
            });
        }
    }

    fn viewpoint<'b>(&'b self, outlook: &'b Outlook<'b>) -> Viewpoint<'b> {
        Viewpoint::own(
            self.view,
            self.turn.me,
            outlook,
            &self.turn.state.perception,
        )
    }

    fn note_failure(&mut self, why: FailureReason, action: ActionId) {
        why.note(self.turn.id, action, self.view.scene, self.turn.log);
        self.thwarted = Some((action, why));
    }

    /// Another target that beats that of `task` by the action's margin, or takes the place of one who no longer passes its filter.
    fn better_target(&self, task: &Task, outlook: &Outlook<'_>) -> Option<Aim> {
        let action = &self.view.scene.actions[task.order.action];
        let (margin, old, viewpoint) = (
            action.choice.margin?,
            task.order.aim?.entity()?,
            self.viewpoint(outlook),
        );
        let best = viewpoint.choose(
            task.target(self.view, self.turn.me)?,
            &action.choice,
            action.reach(task.order.range),
        )?;
        let worth = |other| {
            viewpoint
                .worth(other, &action.choice)
                .filter(|_| self.view.is_present(other))
        };
        let is_allowed = || {
            Viewpoint {
                aim: Some(best),
                ..viewpoint
            }
            .holds(&action.needs)
        };
        (worth(best.entity()?) > worth(old).map(|old| old + margin) && is_allowed()).then_some(best)
    }

    fn take_task(&mut self, leaf: Option<usize>) -> Option<Task> {
        let position = self
            .activity
            .tasks
            .iter()
            .position(|task| task.leaf == leaf)?;
        Some(self.activity.tasks.remove(position))
    }

    fn order(
        &self,
        id: ActionId,
        arguments: &Arguments,
        call: &Call<'_>,
    ) -> Result<Order, FailureReason> {
        let (view, viewpoint, blackboard) =
            (self.view, self.viewpoint(call.outlook()), call.blackboard());
        let action = &view.scene.actions[id];
        let range = given(arguments.range.as_ref(), blackboard, |value| {
            scope::distance(value.as_number()? as f32).ok()
        })
        .or(action.range);
        let passes = |aim: &Aim| {
            aim.entity()
                .is_none_or(|other| viewpoint.worth(other, &action.choice).is_some())
        };
        let stored = |key| match blackboard.get(key)? {
            Value::Actor(actor) => view.roster.find(*actor).map(Aim::Entity),
            Value::Place(place) => Some(Aim::Place(*place)),
            other => viewpoint.find(view.scene.scope.find_target(other.as_name()?)?),
        };
        let aim = match (&arguments.target, action.target) {
            (Some(Given::Key(key)), _) => {
                Some(stored(*key).filter(passes).ok_or(FailureReason::NoTarget)?)
            }
            (&Some(Given::Fixed(target)), _) | (None, Some(target)) => Some(
                viewpoint
                    .choose(target, &action.choice, action.reach(range))
                    .ok_or(FailureReason::NoTarget)?,
            ),
            (None, None) => None,
        };
        let aimed = Viewpoint { aim, ..viewpoint };
        (aimed.holds(&action.needs) && action.during.iter().all(|during| aimed.holds(during)))
            .then(|| Order {
                action: id,
                aim,
                range,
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
        leaf: Option<usize>,
        order: Order,
        outlook: &Outlook<'_>,
        rng: &mut dyn Rng,
    ) -> Status {
        let (view, here, cell) = (self.view, self.turn.place(), self.turn.state.path.cell);
        let mut stroll = |area: &Area| {
            let drawn = area.pick(cell, rng, |other| view.grid.connected(cell, other));
            drawn.map(|cell| Aim::Place(view.locate(cell, here)))
        };
        let goal = match (view.scene.actions[order.action].verb, order.aim) {
            (Verb::Wander, Some(Aim::Zone(zone))) => {
                stroll(&view.scene.zones[zone].area).or(order.aim)
            }
            (Verb::Wander, aim) => {
                let centre = Cell::at(aim.map_or(here, |aim| view.place_of(aim, here)));
                stroll(&Area::around(centre, order.range.unwrap_or(5.0), view.grid)).or(aim)
            }
            (_, aim) => aim,
        };
        if self.activity.tasks.is_empty() {
            // Feelings may have changed since the last route to this goal was planned.
            self.turn.state.path.stop();
        }
        self.turn.halt(|issued| issued.leaf == leaf);
        let reaction = stretched(
            view.kind(self.turn.me).stress.reaction,
            outlook.performance().reaction_time,
        );
        let mut task = Task {
            leaf,
            order,
            goal,
            ready: view.now() + reaction,
            arrived: None,
            working_since: None,
            result: None,
        };
        self.carry_on(&mut task, true, outlook, rng)
    }

    /// Does a turn of `task`, and keeps it if it goes on.
    fn carry_on(
        &mut self,
        task: &mut Task,
        is_new: bool,
        outlook: &Outlook<'_>,
        rng: &mut dyn Rng,
    ) -> Status {
        let (view, who, id, aim) = (self.view, self.turn.me, task.order.action, task.order.aim);
        let (action, start, news_from) = (
            &view.scene.actions[id],
            self.turn.state.path.cell,
            self.turn.log.position(),
        );
        if action.during.as_ref().is_some_and(|during| {
            !Viewpoint {
                aim,
                ..self.viewpoint(outlook)
            }
            .holds(during)
        }) {
            return self.fail(task, FailureReason::Needs, is_new);
        }
        let mut doer = Doer::new(view, self.turn, self.activity, outlook, id, self.hosted);
        let (progress, is_hosted) = (doer.progress(task), doer.is_work_hosted);
        let progress = match progress {
            Ok(progress) => progress,
            Err(Stuck)
                if aim
                    .and_then(Aim::entity)
                    .is_some_and(|target| !view.is_present(target)) =>
            {
                return self.fail(task, FailureReason::NoTarget, is_new);
            }
            Err(Stuck) if action.verb == Verb::Flee => {
                return self.fail(task, FailureReason::Cornered, is_new);
            }
            Err(Stuck) => return self.fail(task, FailureReason::NoWay, is_new),
        };
        // What has nothing left to do takes no time and is no news.
        let is_bare_walk = || {
            matches!(action.verb, Verb::GoTo | Verb::Flee)
                && action.is_bare()
                && task.order.duration.is_none()
                && task.order.text.is_none()
        };
        if is_new
            && progress == Progress::InPlace
            && !is_hosted
            && doer.turn.state.path.cell == start
            && is_bare_walk()
        {
            self.thwarted = None;
            return Status::Success;
        }
        task.result = doer.work(task, progress, rng);
        if is_new && self.turn.log.is_listening() {
            self.turn
                .log
                .insert(news_from, self.turn.id, [self.began(id, aim)]);
        }
        let onset = (is_new && !action.onset.is_empty()).then_some(Status::Running);
        self.deeds.extend(
            onset
                .into_iter()
                .chain(task.result)
                .map(|status| PendingOutcome::of(who, task, status)),
        );
        self.activity.tasks.push(task.clone());
        Status::Running
    }

    /// One that cannot even start is no news.
    fn fail(&mut self, task: &Task, why: FailureReason, is_new: bool) -> Status {
        self.note_failure(why, task.order.action);
        if !is_new {
            self.turn.log.note(self.turn.id, || {
                ended(task.order.action, Status::Failure, self.view.scene)
            });
        }
        Status::Failure
    }

    fn began(&self, action: ActionId, aim: Option<Aim>) -> Fact {
        let (view, intent) = (self.view, self.view.scene.actions[action].intent());
        Fact::Began {
            action: view.scene.scope.actions[action].clone(),
            target: aim.map(|aim| view.aim_name(aim, Some(self.turn.me)).into()),
            words: intent.map(|intent| view.phrase(intent, Some(self.turn.me), aim)),
        }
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
