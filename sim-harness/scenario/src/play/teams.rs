//! Characters noting where they see those whom they watch.

use std::ops::ControlFlow;

use affect_runtime::{Class, EntityId};
use pathfind::{Cell, Routing, Sightings};

use super::state::Play;
use super::view::View;
use super::viewpoint::Viewpoint;

impl Play<'_> {
    /// A team goes by the settings of its first kind that heeds sightings.
    pub(crate) fn record_sightings(&mut self) {
        let (scene, mut sighted) = (
            self.scene,
            std::mem::take(&mut self.state.chunks[0].sighted),
        );
        for (team, kinds) in scene.teams.iter() {
            let mut routings = kinds
                .iter()
                .filter_map(|&kind| Some(scene.kinds[kind].archetype.as_ref()?.routing()));
            let Some(routing) = routings.find(|routing| routing.heeds_sightings()) else {
                continue;
            };
            let (mut sightings, checker) = (
                std::mem::take(&mut self.state.teams[team]),
                self.state.checker(scene),
            );
            for me in kinds.iter().flat_map(|&kind| {
                checker
                    .view
                    .roster
                    .members(Class::Named(scene.kinds[kind].name.tag()))
            }) {
                checker.seeing(me, |viewpoint| watch(viewpoint, me, &mut sighted));
            }
            record(&mut sightings, &mut sighted, routing, &checker.view);
            self.state.teams[team] = sightings;
        }
        self.state.chunks[0].sighted = sighted;
    }
}

/// Adds those that `me` watches and has in sight.
pub(crate) fn watch(viewpoint: Viewpoint<'_>, me: EntityId, sighted: &mut Vec<EntityId>) {
    let (roster, kind) = (viewpoint.view.roster, viewpoint.view.kind(me));
    if let Some(watched) = kind.watches {
        viewpoint.each(me, watched, kind.sight, &mut |other| {
            sighted.extend(
                roster
                    .sees(&roster.marker(me), other.place)
                    .then_some(other.entity),
            );
            ControlFlow::Continue(())
        });
    }
}

/// Leaves `sighted` empty.
pub(crate) fn record(
    sightings: &mut Sightings,
    sighted: &mut Vec<EntityId>,
    routing: &Routing,
    view: &View<'_>,
) {
    sighted.sort_unstable();
    sighted.dedup();
    let (places, now) = (sighted.iter().map(|&other| view.place(other)), view.now());
    sightings.record(routing, view.grid, places.clone().map(Cell::at), now);
    if view.roster.space().has_heights() {
        sightings.record_at(routing, places, now);
    }
    let watchers = sighted.drain(..).filter(|_| routing.heeds_watchers());
    watchers
        .filter_map(|other| view.roster.watcher(other))
        .for_each(|watcher| sightings.track(watcher, now));
}
