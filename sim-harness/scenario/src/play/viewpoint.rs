//! The world as one entity sees it: whom a target means, and how true a condition is.

use std::ops::ControlFlow;

use affect_character::Outlook;
use affect_core::{EmotionView, Intensity};
use affect_runtime::{Aim, Contact, EntityId, Marker, NEXT_TO, Perception, is_same_spot};
use pathfind::Cell;

use super::view::View;
use crate::definition::condition::{Condition, Measure, Test};
use crate::definition::target::{Quarry, Target};

#[derive(Clone, Copy)]
pub(crate) struct Viewpoint<'a> {
    pub(crate) view: &'a View<'a>,
    /// `None` for the scene as a whole.
    pub(crate) me: Option<EntityId>,
    /// Only a character's own viewpoint has these.
    pub(crate) outlook: Option<&'a Outlook<'a>>,
    pub(crate) perception: Option<&'a Perception>,
    /// What `target` means.
    pub(crate) aim: Option<Aim>,
}

impl<'a> Viewpoint<'a> {
    /// That of someone who is only looked at.
    pub(crate) fn of(view: &'a View<'a>, me: Option<EntityId>) -> Self {
        Self {
            view,
            me,
            outlook: None,
            perception: None,
            aim: None,
        }
    }

    /// A character's own.
    pub(crate) fn own(
        view: &'a View<'a>,
        me: EntityId,
        outlook: &'a Outlook<'a>,
        perception: &'a Perception,
    ) -> Self {
        Self {
            outlook: Some(outlook),
            perception: Some(perception),
            ..Self::of(view, Some(me))
        }
    }

    pub(crate) fn holds(self, condition: &Condition) -> bool {
        self.truth(condition) >= 0.5
    }

    /// From 0 to 1. Conjunction is a product, as in behavior networks.
    pub(crate) fn truth(self, condition: &Condition) -> f32 {
        let View { scene, roster, .. } = *self.view;
        let unless_zero = |product: f32| (product > 0.0).then_some(product);
        match condition {
            Condition::Named(id) => {
                let answer = self
                    .me
                    .and_then(|me| roster.entities[me].answer(scene.scope.conditions[*id].tag()));
                answer.map_or_else(|| self.truth(&scene.conditions[*id]), Intensity::get)
            }
            Condition::Not(inner) => 1.0 - self.truth(inner),
            Condition::All(parts) => parts
                .iter()
                .try_fold(1.0, |all, part| unless_zero(all * self.truth(part)))
                .unwrap_or(0.0),
            Condition::Any(parts) => {
                1.0 - parts
                    .iter()
                    .try_fold(1.0, |none, part| {
                        unless_zero(none * (1.0 - self.truth(part)))
                    })
                    .unwrap_or(0.0)
            }
            Condition::Of(target, inner) => {
                let itself = self
                    .me
                    .filter(|&me| *target == Target::Kind(roster.entities[me].kind));
                match self.find(*target).and_then(Aim::entity).or(itself) {
                    Some(other) if Some(other) == self.me => self.truth(inner),
                    Some(other) => Self {
                        aim: self.aim,
                        ..Self::of(self.view, Some(other))
                    }
                    .truth(inner),
                    None => 0.0,
                }
            }
            Condition::Measured(measure, test) => {
                test.truth(self.measure(measure, test).unwrap_or(0.0))
            }
        }
    }

    pub(crate) fn find(self, target: Target) -> Option<Aim> {
        let (roster, class) = (self.view.roster, self.view.scene.scope.class(target));
        let Some(me) = self.me else {
            return roster.members(class?).next().map(Aim::Entity);
        };
        let is_present = |&other: &EntityId| self.view.is_present(other);
        let entity = match target {
            Target::Zone(zone) => return Some(Aim::Zone(zone)),
            Target::Place(place) => return Some(Aim::Place(place)),
            Target::LastKnown(quarry) => {
                return Perception::foremost(self.contacts(quarry))
                    .map(|contact| Aim::Place(contact.place));
            }
            Target::Aimed => return self.aim,
            Target::Me => Some(me),
            Target::Startler => roster
                .find(self.outlook?.stimulus()?.source?)
                .filter(is_present),
            Target::Attacker => self.view.attributes[me].attacker.filter(is_present),
            Target::Foe | Target::Friend | Target::Anyone | Target::Group(_) | Target::Kind(_) => {
                let eye = roster.marker(me);
                let nearest = |range, accept: &dyn Fn(&Marker) -> bool| {
                    roster.nearest(class?, eye.place, range, |other| {
                        other.entity != me && accept(other)
                    })
                };
                let seen = nearest(self.view.kind(me).sight, &|other| {
                    self.fits(other.entity, target) && roster.sees(&eye, other.place)
                });
                seen.or_else(|| {
                    matches!(target, Target::Kind(_)).then(|| nearest(f32::INFINITY, &|_| true))?
                })
            }
        };
        entity.map(Aim::Entity)
    }

    /// Visits the others within `range` of `me` that `target` could mean, walls or not, in no order.
    pub(crate) fn each(
        self,
        me: EntityId,
        target: Target,
        range: f32,
        visit: &mut dyn FnMut(&Marker) -> ControlFlow<()>,
    ) {
        let (roster, here) = (self.view.roster, self.view.place(me));
        let mut visit =
            |other: &Marker, _| match other.entity != me && self.fits(other.entity, target) {
                true => visit(other),
                false => ControlFlow::Continue(()),
            };
        if let Some(class) = self.view.scene.scope.class(target) {
            let _ = roster.try_each_near(Some(class), here, range, visit);
        } else if let Some(other) = self.find(target).and_then(Aim::entity)
            && self.view.is_present(other)
            && roster.distance(here, self.view.place(other)) <= range
        {
            let _ = visit(&roster.marker(other), 0.0);
        }
    }

    /// How many of those `accept` takes, or as many as `test` needs to know of.
    fn count(
        self,
        me: EntityId,
        target: Target,
        range: f32,
        test: &Test,
        accept: impl Fn(&Marker) -> bool,
    ) -> f64 {
        let (mut count, enough) = (0, test.enough());
        self.each(me, target, range, &mut |other| {
            count += usize::from(accept(other));
            if count < enough {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        count as f64
    }

    /// Whether `other`, who is of the target's class, is the foe or friend that it may ask for.
    #[inline]
    fn fits(self, other: EntityId, target: Target) -> bool {
        let standing = || {
            self.outlook.map_or(0.0, |outlook| {
                outlook
                    .standing(&self.view.roster.entities[other].actor)
                    .get()
            })
        };
        match target {
            Target::Foe => standing() < 0.0,
            Target::Friend => standing() > 0.0,
            _ => true,
        }
    }

    /// Those that it has seen or heard.
    fn contacts(self, quarry: Quarry) -> impl Iterator<Item = &'a Contact> {
        let (roster, target) = (self.view.roster, quarry.into());
        let known = self.perception.zip(self.view.scene.scope.class(target));
        let contacts = known
            .into_iter()
            .flat_map(move |(perception, class)| perception.of(class, roster));
        contacts.filter(move |contact| {
            !target.is_private()
                || roster
                    .find(contact.actor)
                    .is_some_and(|other| self.fits(other, target))
        })
    }

    /// `None` where there is nothing to measure.
    fn measure(self, measure: &Measure, test: &Test) -> Option<f64> {
        let (view, roster) = (self.view, self.view.roster);
        let me = match *measure {
            Measure::Clock => return Some(view.now().as_secs_f64()),
            Measure::Count(target) => {
                return Some(roster.count(view.scene.scope.class(target)?) as f64);
            }
            _ => self.me?,
        };
        let (eye, here) = (roster.marker(me), view.place(me));
        let limited =
            |range: f32, within: Option<f32>| within.map_or(range, |within| within.min(range));
        Some(match *measure {
            Measure::Sees(target, within) if target.is_place() => {
                let place = view.place_of(self.find(target)?, here);
                (roster.distance(here, place) <= limited(f32::INFINITY, within)
                    && roster.sees(&eye, place))
                .into()
            }
            Measure::Sees(target, within) => self.count(
                me,
                target,
                limited(view.kind(me).sight, within),
                test,
                |other| roster.sees(&eye, other.place),
            ),
            Measure::SeenBy(target, within) => self.count(
                me,
                target,
                limited(view.scene.longest_sight, within),
                test,
                |other| {
                    view.scene.kinds[other.kind].archetype.is_some() && roster.sees(other, here)
                },
            ),
            Measure::AwareOf(quarry) => {
                as_written(Perception::foremost(self.contacts(quarry))?.awareness.get())
            }
            Measure::Misses(quarry) => self
                .contacts(quarry)
                .filter(|contact| contact.is_missing)
                .count() as f64,
            Measure::Speed => (f64::from(self.perception?.speed) * 1e3).round() / 1e3,
            Measure::Distance(target) => self.find(target).map_or(f64::INFINITY, |aim| {
                roster.distance(here, view.place_of(aim, here)).into()
            }),
            Measure::At(Target::Zone(zone), None) => view.is_inside(here, zone).into(),
            Measure::At(target, within) => {
                let aim = self.find(target)?;
                let (place, range) = (
                    view.place_of(aim, here),
                    within.unwrap_or(aim.entity().map_or(0.0, |_| NEXT_TO)),
                );
                (roster.distance(here, place) <= range || is_same_spot(here, place)).into()
            }
            Measure::Stat(stat) => view.stats(me)[stat],
            Measure::Mood(mood) => roster.mood(me)?.is_a(mood).into(),
            Measure::Feels(emotion) => as_written(self.outlook?.felt().level(emotion).get()),
            Measure::Relation(target) => as_written(
                self.outlook?
                    .relation(&roster.entities[self.find(target)?.entity()?].actor)
                    .get(),
            ),
            Measure::Remembers(ref query) => {
                let outlook = self.outlook?;
                outlook
                    .profile()
                    .memories(outlook.mind(), view.now())
                    .filter(|memory| query.matches(memory))
                    .count() as f64
            }
            Measure::Goal(goal) => as_written(
                self.outlook?
                    .profile()
                    .goal_weight(self.outlook?.mind(), goal, view.now())?
                    .get(),
            ),
            Measure::Response(response) => (self.outlook?.response() == response).into(),
            Measure::Stimulus(stressor) => (self.outlook?.stimulus()?.stressor == stressor).into(),
            Measure::Coping(mode) => (self.outlook?.coping() == mode).into(),
            Measure::Reaches(target) => {
                let goal = view.entrance(self.find(target)?, here);
                (here.area() == goal.area() && view.grid.connected(Cell::at(here), Cell::at(goal)))
                    .into()
            }
            Measure::Doing(action) => view.attributes[me].doing.contains(&action).into(),
            Measure::Did(action) => view.attributes[me].did(action).into(),
            Measure::Clock | Measure::Count(_) => return None,
        })
    }
}

/// Widens a level so that 0.6 is not above the bound 0.6.
fn as_written(level: f32) -> f64 {
    (f64::from(level) * 1e6).round() / 1e6
}
