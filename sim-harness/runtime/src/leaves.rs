//! The body that a population gives a character: it senses and walks, and leaves all else to the game.

use affect_character::{Body, Call};
use affect_core::{ActorId, Intensity, Name, Place, Tag};
use affect_trace::Fact;
use behavior_tree::{Argument, LeafKind, Status, Value};
use pathfind::Cell;

use crate::kind::Class;
use crate::path::{Aim, Stuck};
use crate::perception::Perception;
use crate::roster::Roster;
use crate::turn::{Thinker, Turn};
use crate::walk::{Gait, NEXT_TO, Walk, is_same_spot, on_cell};

/// Off a grid, a goal may lie a little beside or above the ground that is walked on.
const CLOSE_ENOUGH: f32 = 0.25;

struct Leaves<'a, 't>(&'a mut Turn<'t>);

pub(crate) fn think(thinker: &mut Thinker<'_>, turn: &mut Turn<'_>) {
    let (mut notes, position) = (turn.log.notes_for(turn.id), turn.log.position());
    thinker.think(turn.roster, &mut Leaves(turn), &mut notes);
    turn.log.insert_notes(position, turn.id, notes);
    // After an edit, a brain may have dropped an action without halting it.
    turn.halt(|issued| {
        thinker
            .character
            .doing()
            .all(|leaf| Some(leaf.index()) != issued.leaf)
    });
}

impl Body for Leaves<'_, '_> {
    fn act(&mut self, call: Call<'_>) -> Status {
        let (roster, me, leaf) = (self.0.roster, self.0.me, call.leaf());
        let is_answered = leaf.name() == "aware_of"
            || self.is_the_time(leaf.name()).is_some()
            || roster.entities[me].answer(leaf.name().tag()).is_some();
        if leaf.kind() == LeafKind::Either && is_answered {
            return self.check(call).into();
        }
        if call.is_starting() {
            let (action, aim) = (leaf.name(), self.aim(&call));
            self.0.log.note(self.0.id, || Fact::Began {
                action: action.clone(),
                target: aim.map(|aim| name(aim, roster).into()),
                words: None,
            });
        }
        let space = roster.space();
        let walks = roster.kind(me).speed > 0.0
            && leaf.name() == "go_to"
            && (space.grid().is_some() || space.navigator().is_some());
        let status = match walks {
            true => self.walk(&call).unwrap_or(Status::Failure),
            false => self.command(&call),
        };
        if status != Status::Running {
            self.end(&call, status);
        }
        status
    }

    fn check(&mut self, call: Call<'_>) -> bool {
        self.truth(call).get() >= 0.5
    }

    fn truth(&mut self, mut call: Call<'_>) -> Intensity {
        let answer = self.0.roster.entities[self.0.me].answer(call.leaf().name().tag());
        let timely = self
            .is_the_time(call.leaf().name())
            .map(|holds| Intensity::clamped(holds.into()));
        let sensed = || {
            call.leaf()
                .name()
                .eq("aware_of")
                .then(|| self.is_aware(&mut call))
                .flatten()
        };
        answer.or(timely).or_else(sensed).unwrap_or(Intensity::ZERO)
    }

    fn halt(&mut self, call: Call<'_>) {
        self.end(&call, Status::Running);
    }
}

impl Leaves<'_, '_> {
    /// `None` unless there is a calendar, and `name` is such as `18:00-23:00`.
    fn is_the_time(&self, name: &Name) -> Option<bool> {
        let clock = &self.0.roster.clock;
        clock.calendar?.date(clock.now).is_during(name.as_str())
    }

    fn end(&mut self, call: &Call<'_>, status: Status) {
        self.0
            .halt(|issued| issued.leaf == Some(call.leaf().index()));
        self.0.log.note(self.0.id, || Fact::Ended {
            action: call.leaf().name().clone(),
            result: status.into(),
        });
    }

    /// A name means the nearest in sight of that kind or group.
    fn aim(&self, call: &Call<'_>) -> Option<Aim> {
        let (roster, me) = (self.0.roster, self.0.roster.marker(self.0.me));
        let entity = match call.arg(Tag::new("target"))? {
            Value::Place(place) => return Some(Aim::Place(*place)),
            Value::Actor(actor) => roster.find(*actor),
            other => {
                let (class, sight) = (
                    Class::called(other.as_name()?.as_str()),
                    roster.kind(me.entity).sight,
                );
                roster.nearest(class, me.place, sight, |other| {
                    other.entity != me.entity && roster.sees(&me, other.place)
                })
            }
        };
        entity.map(Aim::Entity)
    }

    fn locate(&self, aim: Aim) -> Option<(Option<ActorId>, Place)> {
        match aim {
            Aim::Entity(other) => Some((
                Some(self.0.roster.id(other)),
                self.0.roster.entities[other].place,
            )),
            Aim::Place(place) => Some((None, place)),
            Aim::Zone(_) => None,
        }
    }

    fn command(&mut self, call: &Call<'_>) -> Status {
        let leaf = Some(call.leaf().index());
        if let Some(issued) = self.0.issued(leaf, false).filter(|_| !call.is_starting()) {
            return issued.result.unwrap_or(Status::Running);
        }
        let (target, place) = self.aim(call).and_then(|aim| self.locate(aim)).unzip();
        let args = call.leaf().args().iter();
        let args = args.filter_map(|(name, argument)| {
            Some((name.clone(), argument.resolve(call.blackboard())?.clone()))
        });
        self.0.start(
            leaf,
            call.leaf().name(),
            target.flatten(),
            place,
            args.collect(),
        );
        if let Some(place) = place {
            self.0.face(|| place);
        }
        Status::Running
    }

    /// `None` if there is no target, or no way to it.
    fn walk(&mut self, call: &Call<'_>) -> Option<Status> {
        let (roster, here, aim) = (self.0.roster, self.0.place(), self.aim(call)?);
        let (target, goal) = self.locate(aim)?;
        let range = call.arg(Tag::new("range")).and_then(Value::as_number);
        let range = range.map_or(target.map_or(0.0, |_| NEXT_TO), |range| range as f32);
        if call.is_starting() {
            self.0.state.path.stop();
            self.0.state.way = None;
        }
        let Some(grid) = roster.grid() else {
            let has_arrived = |place: Place| {
                place
                    .distance_on_floor(goal)
                    .is_some_and(|gap| gap <= CLOSE_ENOUGH)
                    || roster.is_in_view(place, goal, range)
            };
            if !has_arrived(here) {
                let navigator = roster.space().navigator()?;
                self.0
                    .walk_towards(
                        navigator,
                        call.outlook(),
                        goal,
                        || name(aim, roster),
                        has_arrived,
                    )
                    .ok()?;
            }
            return Some(if has_arrived(self.0.place()) {
                Status::Success
            } else {
                Status::Running
            });
        };
        let has_arrived = |cell| {
            let place = on_cell(here, cell);
            is_same_spot(place, goal) || roster.is_in_view(place, goal, range)
        };
        if goal.area() != here.area() {
            return None;
        }
        if !has_arrived(Cell::at(here)) {
            let walk = Walk {
                gait: Gait {
                    speed: roster.kind(self.0.me).speed,
                    has_routes: true,
                    ..Gait::default()
                },
                turn: self.0,
                grid,
                costs: &|| call.outlook().costs(grid),
                name: &|aim| name(aim, roster),
            };
            walk.towards(aim, || Cell::at(goal), has_arrived)
                .map_err(|Stuck| ())
                .ok()?;
        }
        Some(if has_arrived(self.0.state.path.cell) {
            Status::Success
        } else {
            Status::Running
        })
    }

    /// If it is aware enough of someone, it writes who that is and where they last were to the keys that the leaf names.
    fn is_aware(&self, call: &mut Call<'_>) -> Option<Intensity> {
        let target = call.arg(Tag::new("target"));
        let class = target
            .and_then(Value::as_name)
            .map_or(Class::Anyone, |name| Class::called(name.as_str()));
        let (actor, perception) = (target.and_then(Value::as_actor), &self.0.state.perception);
        let contact = match actor {
            Some(actor) => perception
                .contacts()
                .iter()
                .filter(|contact| contact.actor == actor)
                .max_by_key(|contact| contact.at),
            None => Perception::foremost(perception.of(class, self.0.roster)),
        };
        let least = call
            .arg(Tag::new("at_least"))
            .and_then(Value::as_number)
            .unwrap_or(1.0);
        let contact = contact.filter(|contact| contact.awareness.get() >= least as f32)?;
        for (name, value) in [
            ("who", Value::from(contact.actor)),
            ("place", contact.place.into()),
        ] {
            if let Some(Argument::Key(key)) = call.leaf().args().get(Tag::new(name)) {
                call.blackboard_mut().set(key, value);
            }
        }
        Some(Intensity::FULL)
    }
}

fn name(aim: Aim, roster: &Roster) -> String {
    match aim {
        Aim::Entity(other) => roster.name(other),
        Aim::Place(place) if roster.grid().is_none() => place.to_string(),
        Aim::Place(place) => Cell::at(place).to_string(),
        Aim::Zone(_) => String::new(),
    }
}
