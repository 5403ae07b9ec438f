//! The picture of the world that every character decides from.

use std::time::Duration;

use affect_character::Outlook;
use affect_core::Place;
use affect_runtime::{Aim, ById, EntityId, Roster, ZoneId, on_cell};
use affect_trace::prose::filled;
use pathfind::{Blend, Cell, Grid, PlaceCosts, Sightings};

use super::activity::Activity;
use super::attributes::Attributes;
use super::publishing::Counts;
use crate::definition::ids::{StatId, TeamId};
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) roster: &'a Roster,
    pub(crate) grid: &'a Grid,
    pub(crate) attributes: &'a ById<EntityId, Attributes>,
    pub(crate) teams: &'a ById<TeamId, Sightings>,
    pub(crate) counts: &'a Counts,
}

impl<'a> View<'a> {
    /// When this tick began.
    pub(crate) fn now(&self) -> Duration {
        self.roster.clock.now
    }

    pub(crate) fn kind(&self, who: EntityId) -> &'a Kind {
        &self.scene.kinds[self.roster.entities[who].kind]
    }

    pub(crate) fn place(&self, who: EntityId) -> Place {
        self.roster.entities[who].place
    }

    pub(crate) fn is_present(&self, who: EntityId) -> bool {
        self.roster.entities[who].is_present()
    }

    pub(crate) fn stats(&self, who: EntityId) -> &'a ById<StatId, f64> {
        self.attributes[who].stats(self.kind(who))
    }

    pub(crate) fn is_inside(&self, place: Place, zone: ZoneId) -> bool {
        place.area() == self.grid.area() && self.scene.zones[zone].area.contains(Cell::at(place))
    }

    /// Where a cell of the map is for one who is at `from`. The map has no heights.
    pub(crate) fn locate(&self, cell: Cell, from: Place) -> Place {
        match from.area() == self.grid.area() {
            true => on_cell(from, cell),
            false => cell.place(self.grid.area()),
        }
    }

    /// The place of `aim` that is nearest to `from`.
    pub(crate) fn place_of(&self, aim: Aim, from: Place) -> Place {
        match aim {
            Aim::Entity(entity) => self.place(entity),
            Aim::Zone(zone) => self.locate(
                self.scene.zones[zone]
                    .area
                    .nearest(Cell::at(from), self.grid),
                from,
            ),
            Aim::Place(place) => place,
        }
    }

    /// The same, but of a zone by choice a cell that can be walked to.
    pub(crate) fn entrance(&self, aim: Aim, from: Place) -> Place {
        match aim {
            Aim::Zone(zone) => self.locate(
                self.scene.zones[zone]
                    .area
                    .entrance(Cell::at(from), self.grid),
                from,
            ),
            _ => self.place_of(aim, from),
        }
    }

    /// A place that is a tie of `who` goes by the tie's name.
    pub(crate) fn aim_name(&self, aim: Aim, who: Option<EntityId>) -> String {
        match aim {
            Aim::Entity(entity) => self.roster.name(entity),
            Aim::Zone(zone) => self.scene.scope.zones[zone].to_string(),
            Aim::Place(place) => who
                .into_iter()
                .flat_map(|who| &self.attributes[who].ties)
                .find(|(_, tied)| tied.as_place() == Some(place))
                .map_or_else(|| Cell::at(place).to_string(), |(tie, _)| tie.to_string()),
        }
    }

    /// `text` with its placeholders filled.
    pub(crate) fn phrase(
        &self,
        text: &str,
        source: Option<EntityId>,
        target: Option<Aim>,
    ) -> String {
        let target = target.map_or_else(
            || "nobody".to_owned(),
            |target| self.aim_name(target, source),
        );
        let source = source.map_or_else(|| "someone".to_owned(), |source| self.roster.name(source));
        filled(text, &source, &target)
    }

    /// What each cell costs to `who`, whose `outlook` and `activity` these are.
    pub(crate) fn costs(
        &self,
        who: EntityId,
        outlook: &'a Outlook<'a>,
        activity: &'a Activity,
    ) -> Blend<'a> {
        let own = outlook.costs(self.grid).with_shared(&self.scene.layers);
        match self.sightings(who, activity) {
            Some(sightings) => own.with_sightings(sightings),
            None => own,
        }
    }

    /// The multiplier of one place in the game's own level, where a floor above is another place.
    pub(crate) fn cost_off_grid(
        &self,
        who: EntityId,
        outlook: &Outlook<'_>,
        activity: &Activity,
        place: Place,
    ) -> f32 {
        let (sees, is_on_map) = (
            |from, to| self.roster.space().sees(from, to),
            place.area() == self.grid.area(),
        );
        let layers = self.scene.layers.iter().filter(|_| is_on_map);
        let layers: Vec<_> = layers
            .map(|(name, layer)| (name, |place| layer.value(Cell::at(place))))
            .collect();
        let own = layers
            .iter()
            .fold(outlook.place_costs(), |costs, (name, layer)| {
                costs.with_shared(name.as_str(), layer)
            });
        let costs = self
            .sightings(who, activity)
            .into_iter()
            .fold(own, |costs, sightings| {
                costs.with_sightings(sightings, &sees)
            });
        costs.multiplier_at(place)
    }

    fn sightings(&self, who: EntityId, activity: &'a Activity) -> Option<&'a Sightings> {
        let team = self.kind(who).team.map(|team| &self.teams[team]);
        team.or(activity.sightings.as_deref())
    }
}
