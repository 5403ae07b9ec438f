//! Who is near a place, and who sees it. No answer depends on the order in which they are met.

use std::ops::{ControlFlow, Range};

use affect_core::Place;
use pathfind::{Cell, Watcher};

use super::Roster;
use crate::facing::Facing;
use crate::ids::EntityId;
use crate::index::Marker;
use crate::kind::Class;

impl Roster {
    /// Endless between areas.
    #[inline]
    pub fn distance(&self, a: Place, b: Place) -> f32 {
        match self.hex {
            Some(hex) if a.area() == b.area() => hex.range(Cell::at(a), Cell::at(b)),
            _ => a.distance(b).unwrap_or(f32::INFINITY),
        }
    }

    /// Which way `to` lies, unless it is right here.
    pub fn bearing(&self, from: Place, to: Place) -> Option<Facing> {
        let point = |place: Place| match self.hex {
            Some(hex) => hex.centre(Cell::at(place)),
            None => (place.x(), place.y()),
        };
        let (from, to) = (point(from), point(to));
        Facing::along(to.0 - from.0, to.1 - from.1)
    }

    /// Whether `b` is within `range` of `a` with nothing in between.
    #[inline]
    pub fn is_in_view(&self, a: Place, b: Place, range: f32) -> bool {
        self.distance(a, b) <= range && self.space.sees(a, b)
    }

    /// Whether `place` is within the sight and the cone of `onlooker`, with nothing in between.
    #[inline]
    pub fn sees(&self, onlooker: &Marker, place: Place) -> bool {
        let kind = &self.kinds[onlooker.kind];
        let is_ahead = || {
            kind.senses.as_ref().is_none_or(|senses| {
                let bearing = self.bearing(onlooker.place, place);
                bearing.is_none_or(|bearing| {
                    senses.covers(self.entities[onlooker.entity].facing, bearing)
                })
            })
        };
        self.distance(onlooker.place, place) <= kind.sight
            && is_ahead()
            && self.space.sees(onlooker.place, place)
    }

    /// What someone can see, as others can tell from looking at them.
    pub fn watcher(&self, who: EntityId) -> Option<Watcher> {
        let (entity, kind) = (&self.entities[who], self.kind(who));
        let watcher = Watcher::new(self.id(who), entity.place, kind.sight).ok()?;
        let degrees = kind
            .senses
            .as_ref()
            .map_or(360.0, |senses| 2.0 * libm::acosf(senses.cone).to_degrees());
        watcher
            .with_field_of_view(entity.facing.into(), degrees.min(360.0))
            .ok()
    }

    /// Visits all in these `layers` of the index who are within `range`, walls or not, each with its distance.
    #[inline]
    pub fn scan(
        &self,
        layers: Range<usize>,
        centre: Place,
        range: f32,
        mut visit: impl FnMut(&Marker, f32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let end = layers.end.min(self.index.layers());
        let (own, hex) = (Cell::at(centre), self.hex);
        self.index.around(
            layers.start.min(end)..end,
            centre,
            range,
            move |other, cell| {
                let distance = match hex {
                    Some(hex) if centre.area() == other.place.area() => hex.range(own, cell),
                    _ => centre.distance(other.place).unwrap_or(f32::INFINITY),
                };
                if distance <= range {
                    visit(other, distance)
                } else {
                    ControlFlow::Continue(())
                }
            },
        )
    }

    /// The same for those of a `class`, or with `None` for everyone and everything.
    #[inline]
    pub fn try_each_near(
        &self,
        class: Option<Class>,
        centre: Place,
        range: f32,
        mut visit: impl FnMut(&Marker, f32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let layers = match class.map(|class| self.classes.get(&class)) {
            None => 0..self.index.layers(),
            Some(None) => 0..0,
            // It is quicker to ask a few where they are than all the neighbours who they are.
            Some(Some(few))
                if few.slots.len() <= 4 * (2 + self.index.crowding(few.layers.clone(), centre)) =>
            {
                return few
                    .slots
                    .iter()
                    .map(|&other| self.marker(other))
                    .try_for_each(|other| match self.distance(centre, other.place) {
                        distance if distance <= range => visit(&other, distance),
                        _ => ControlFlow::Continue(()),
                    });
            }
            Some(Some(many)) => many.layers.clone(),
        };
        self.scan(layers, centre, range, |other, distance| {
            match class.is_none_or(|class| self.includes(class, other.kind)) {
                true => visit(other, distance),
                false => ControlFlow::Continue(()),
            }
        })
    }

    #[inline]
    pub fn each_near(
        &self,
        class: Option<Class>,
        centre: Place,
        range: f32,
        mut visit: impl FnMut(&Marker, f32),
    ) {
        let _ = self.try_each_near(class, centre, range, |other, distance| {
            visit(other, distance);
            ControlFlow::Continue(())
        });
    }

    /// The nearest of `class` within `range` that `accept` takes, and of those the one in the first slot.
    #[inline]
    pub fn nearest(
        &self,
        class: Class,
        centre: Place,
        range: f32,
        accept: impl Fn(&Marker) -> bool,
    ) -> Option<EntityId> {
        let (mut best, mut searched, count) = (None, -1.0, self.count(class));
        let mut consider = |other: &Marker, distance: f32, searched: f32| {
            let rank = (distance, other.entity);
            if distance > searched && best.is_none_or(|best| rank < best) && accept(other) {
                best = Some(rank);
            }
            best
        };
        // In a crowd someone is usually close by.
        let mut reach = 3.0_f32;
        while searched < range {
            // A look this wide costs more than asking each of them.
            if count <= 8 || reach * reach > 4.0 * count as f32 {
                let each = self.members(class).map(|other| self.marker(other));
                let each = each.map(|other| (other, self.distance(centre, other.place)));
                let near = each.filter(|&(_, distance)| distance <= range);
                for (other, distance) in near {
                    consider(&other, distance, searched);
                }
                break;
            }
            let mut is_found = false;
            self.each_near(Some(class), centre, reach.min(range), |other, distance| {
                is_found = consider(other, distance, searched).is_some();
            });
            if is_found {
                break;
            }
            (searched, reach) = (reach, reach * 2.5);
        }
        best.map(|(_, entity)| entity)
    }
}
