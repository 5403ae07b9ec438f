//! Whom or where a target means, from one viewpoint.

use std::ops::ControlFlow;

use affect_core::Tag;
use affect_runtime::{Aim, EntityId, Marker, Perception};
use behavior_tree::Value;
use pathfind::Cell;

use super::viewpoint::Viewpoint;
use crate::definition::choice::Choice;
use crate::definition::target::Target;

impl<'a> Viewpoint<'a> {
    /// The nearest that passes the filter.
    #[inline]
    pub(crate) fn find(self, target: Target) -> Option<Aim> {
        self.nearest(target, &|_| true)
    }

    /// The target for an action with this `choice`. One who `walks` to within a range takes only those whom it can reach, if there are any.
    pub(crate) fn choose(
        self,
        target: Target,
        choice: &'a Choice,
        walks: Option<f32>,
    ) -> Option<Aim> {
        let (own, Some(me)) = (
            Self {
                filter: choice.filter.as_ref(),
                ..self
            },
            self.me,
        ) else {
            return None;
        };
        let best = |accept: &dyn Fn(EntityId) -> bool| match choice.score {
            None => own.nearest(target, accept),
            Some(_) => own.best(me, target, choice, accept),
        };
        let can_reach = |other| walks.is_none_or(|range| self.can_reach(me, other, range));
        let first = best(&|_| true)?;
        match first.entity().is_none_or(can_reach) {
            true => Some(first),
            false => best(&can_reach).or(Some(first)),
        }
    }

    /// How good a target `other` is: its score, or else how near it is. `None` if it does not pass the filter.
    pub(crate) fn worth(self, other: EntityId, choice: &'a Choice) -> Option<f64> {
        let (view, me) = (self.view, self.me?);
        Self {
            filter: choice.filter.as_ref(),
            ..self
        }
        .passes(other)
        .then(|| match &choice.score {
            Some((score, sign)) => sign * self.considering(other).number(score),
            None => -f64::from(view.roster.distance(view.place(me), view.place(other))),
        })
    }

    /// Of those in sight, or of its ties. Among equals it takes the nearest.
    fn best(
        self,
        me: EntityId,
        target: Target,
        choice: &'a Choice,
        accept: &dyn Fn(EntityId) -> bool,
    ) -> Option<Aim> {
        let (roster, eye, mut best) = (self.view.roster, self.view.roster.marker(me), None);
        let is_by_sight = self
            .view
            .scene
            .scope
            .class(target)
            .is_some_and(|class| roster.count(class) > 1 || !matches!(target, Target::Kind(_)));
        let range = if is_by_sight {
            self.view.kind(me).sight
        } else {
            f32::INFINITY
        };
        Self {
            filter: None,
            ..self
        }
        .each(me, target, range, &mut |other| {
            if (!is_by_sight || roster.sees(&eye, other.place))
                && accept(other.entity)
                && let Some(worth) = self.worth(other.entity, choice)
            {
                let rank = (
                    -worth,
                    roster.distance(eye.place, other.place),
                    other.entity,
                );
                best = best.filter(|best| *best <= rank).or(Some(rank));
            }
            ControlFlow::Continue(())
        });
        best.map(|(.., other)| Aim::Entity(other))
    }

    /// Whether there is a way to stand within `range` of `other`. It looks round them, and on the line towards them.
    fn can_reach(self, me: EntityId, other: EntityId, range: f32) -> bool {
        let (view, here, there) = (self.view, self.view.place(me), self.view.place(other));
        let (from, to) = (Cell::at(here), Cell::at(there));
        let round = (0..9).map(|step| Cell::new(to.x + step % 3 - 1, to.y + step / 3 - 1));
        let mut cells = [to]
            .into_iter()
            .chain(round)
            .chain([Cell::at(there.towards(here, (range - 0.5).max(0.0)))]);
        here.area() == there.area()
            && cells.any(|cell| {
                view.grid.connected(from, cell)
                    && (cell == to
                        || view
                            .roster
                            .is_in_view(view.locate(cell, here), there, range))
            })
    }

    /// Those who are present of its ties of this name.
    fn tied(self, me: EntityId, name: Tag) -> impl Iterator<Item = EntityId> {
        let all = self.view.attributes[me]
            .tied(name)
            .filter_map(move |tie| self.view.roster.find(tie.as_actor()?));
        all.filter(move |&other| self.view.is_present(other))
    }

    /// The nearest that passes the filter, and of several one whom `accept` takes.
    pub(crate) fn nearest(self, target: Target, accept: &dyn Fn(EntityId) -> bool) -> Option<Aim> {
        let (roster, class) = (self.view.roster, self.view.scene.scope.class(target));
        let Some(me) = self.me else {
            return class.map_or(self.aim.filter(|_| target == Target::Aimed), |class| {
                roster.members(class).next().map(Aim::Entity)
            });
        };
        let distance = |place| roster.distance(self.view.place(me), place).to_bits();
        let is_present = |&other: &EntityId| self.view.is_present(other);
        let entity = match target {
            Target::Zone(zone) => return Some(Aim::Zone(zone)),
            Target::Place(place) => return Some(Aim::Place(place)),
            Target::LastKnown(quarry) => {
                return Perception::foremost(self.contacts(quarry))
                    .map(|contact| Aim::Place(contact.place));
            }
            Target::OwnPlace(tie) => {
                return self.view.attributes[me]
                    .tied(tie)
                    .filter_map(Value::as_place)
                    .min_by_key(|&place| distance(place))
                    .map(Aim::Place);
            }
            Target::Aimed => {
                return self
                    .aim
                    .filter(|aim| aim.entity().is_none_or(|other| self.passes(other)));
            }
            Target::Tied(tie) => {
                let fitting = self
                    .tied(me, tie)
                    .filter(|&other| accept(other) && self.passes(other));
                return fitting
                    .min_by_key(|&other| distance(self.view.place(other)))
                    .map(Aim::Entity);
            }
            Target::Me => Some(me),
            Target::Startler => roster
                .find(self.outlook?.stimulus()?.source?)
                .filter(is_present),
            Target::Attacker => self.view.attributes[me].attacker.filter(is_present),
            Target::Foe | Target::Friend | Target::Anyone | Target::Group(_) | Target::Kind(_) => {
                let eye = roster.marker(me);
                let class = class?;
                let nearest = |range, is_seen: &dyn Fn(&Marker) -> bool| {
                    roster.nearest(class, eye.place, range, |other| {
                        other.entity != me
                            && self.fits(other.entity, target)
                            && is_seen(other)
                            && accept(other.entity)
                    })
                };
                let seen = nearest(self.view.kind(me).sight, &|other| {
                    roster.sees(&eye, other.place)
                });
                // Asking a whole town whether it passes would cost too much.
                let is_anywhere = matches!(target, Target::Kind(_))
                    && (self.filter.is_none() || roster.count(class) == 1);
                return seen
                    .or_else(|| is_anywhere.then(|| nearest(f32::INFINITY, &|_| true))?)
                    .map(Aim::Entity);
            }
        };
        entity.filter(|&other| self.passes(other)).map(Aim::Entity)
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
        } else if let Target::Tied(tie) = target {
            let mut near = self
                .tied(me, tie)
                .filter(|&other| roster.distance(here, self.view.place(other)) <= range);
            let _ = near.try_for_each(|other| visit(&roster.marker(other), 0.0));
        } else if let Some(other) = self.find(target).and_then(Aim::entity)
            && self.view.is_present(other)
            && roster.distance(here, self.view.place(other)) <= range
        {
            let _ = visit(&roster.marker(other), 0.0);
        }
    }

    /// How many of those `accept` takes, or `enough` if there are more.
    pub(crate) fn count(
        self,
        me: EntityId,
        target: Target,
        range: f32,
        enough: usize,
        accept: impl Fn(&Marker) -> bool,
    ) -> f64 {
        let mut count = 0;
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

    /// Whether `other`, who is of the target's class, is the foe or friend that it may ask for, and passes the filter.
    #[inline]
    pub(crate) fn fits(self, other: EntityId, target: Target) -> bool {
        let standing = || {
            self.outlook.map_or(0.0, |outlook| {
                outlook
                    .standing(&self.view.roster.entities[other].actor)
                    .get()
            })
        };
        let is_meant = match target {
            Target::Foe => standing() < 0.0,
            Target::Friend => standing() > 0.0,
            _ => true,
        };
        is_meant && self.passes(other)
    }

    #[inline]
    pub(crate) fn passes(self, other: EntityId) -> bool {
        self.filter
            .is_none_or(|filter| self.considering(other).holds(filter))
    }

    /// For asking about `other`, who may become its target.
    fn considering(self, other: EntityId) -> Self {
        Self {
            filter: None,
            aim: Some(Aim::Entity(other)),
            candidate: Some(other),
            ..self
        }
    }
}
