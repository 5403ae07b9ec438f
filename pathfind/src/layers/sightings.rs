//! Where enemies have been seen, and what can be seen from there.

use std::time::Duration;

use affect_core::{AreaId, Format, GameTime, Grown, Place};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::fade::Fade;
use super::marks::Marks;
use super::routing::{Routing, Scouting};
use super::tiles::{Block, TileId, Tiles};
use super::tracks::Tracks;
use super::watcher::Watcher;
use crate::costs::SIDE;
use crate::{Cell, Grid, Isovist};

/// A probability map of enemies and the knowledge-based visibility map that follows from it, in every area.
/// One character can keep it, or a whole team.
#[derive(Clone, Debug, Serialize)]
pub struct Sightings {
    /// 2 once it has `gridless`.
    format: u32,
    /// Sorted.
    areas: Vec<Knowledge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gridless: Option<Box<Gridless>>,
    #[serde(skip)]
    view: Isovist,
}

/// What is known by places, and not by cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Gridless {
    marks: Marks,
    tracks: Tracks,
}

/// The maps of one area. They count in whole numbers, so that taking a view away again leaves
/// no trace, and adding sightings one by one gives exactly what adding them all at once does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Knowledge {
    area: AreaId,
    fade: Fade,
    pub(super) haunts: Tiles<Haunt>,
    pub(super) exposure: Tiles<Block<u64>>,
    pub(super) peak_likelihood: u32,
    pub(super) peak_exposure: u64,
    /// The obstacles, range, falloff and threshold with which the views were cast.
    optics: [u32; 4],
}

/// A tile of the probability map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Haunt {
    pub(super) likelihood: Block<u32>,
    /// The weight with which each cell's view is now in the visibility map.
    counted: Block<u32>,
}

/// The likelihood that one fresh sighting gives its own cell.
const SIGHTING: f32 = 1024.0;
/// The visibility of a cell from itself.
const FULL_VIEW: f32 = 1024.0;

impl Sightings {
    /// No enemy seen yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes the cells where enemies are seen, and brings both maps up to date. Cells off the grid are ignored.
    ///
    /// Only views whose weight has changed are cast. Give a tick's sightings together; give none to
    /// take in a change to the grid's opaque cells or to the routing's `sightings` settings.
    pub fn record(
        &mut self,
        routing: &Routing,
        grid: &Grid,
        enemies: impl IntoIterator<Item = Cell>,
        now: Duration,
    ) {
        let at = self.position(grid.area()).unwrap_or_else(|at| {
            self.areas.insert(
                at,
                Knowledge {
                    area: grid.area(),
                    ..Knowledge::default()
                },
            );
            at
        });
        let (knowledge, scouting) = (&mut self.areas[at], &routing.scouting);
        let mut has_changed = knowledge.fade_until(scouting, now.into());
        for enemy in enemies.into_iter().filter(|&enemy| grid.contains(enemy)) {
            knowledge.smear(scouting, grid, enemy, now.into());
            has_changed = true;
        }
        let optics = [
            grid.fingerprints.sight,
            scouting.range.to_bits(),
            scouting.falloff.to_bits(),
            scouting.threshold.to_bits(),
        ];
        if std::mem::replace(&mut knowledge.optics, optics) != optics {
            knowledge.exposure.0.clear();
            knowledge
                .haunts
                .0
                .iter_mut()
                .for_each(|(_, haunt)| haunt.counted = Block::default());
            has_changed = true;
        }
        if has_changed {
            knowledge.survey(scouting, grid, &mut self.view);
        }
    }

    /// The same on a level without a grid, for a [`PlaceBlend`](crate::PlaceBlend) to read.
    pub fn record_at(
        &mut self,
        routing: &Routing,
        enemies: impl IntoIterator<Item = Place>,
        now: Duration,
    ) {
        let (scouting, marks) = (&routing.scouting, &mut self.gridless_mut().marks);
        marks.advance(scouting.half_life, now.into());
        let dose = 1.0 / marks.fade.remaining(scouting.half_life, now.into());
        for enemy in enemies {
            marks.paint(&scouting.brush, scouting.most_marks, enemy, 0, dose);
        }
    }

    /// Notes an enemy who is in plain view, for the layer `watchers`. Call it at least twice a second while he is.
    ///
    /// It follows the 16 who were seen last, and keeps two minutes of what each was seen to do, to learn his round.
    pub fn track(&mut self, watcher: Watcher, now: Duration) {
        self.gridless_mut().tracks.note(watcher, now.into());
    }

    fn gridless_mut(&mut self) -> &mut Gridless {
        self.format = 2;
        self.gridless.get_or_insert_default()
    }

    pub(super) fn marks(&self) -> Option<&Marks> {
        self.gridless.as_ref().map(|known| &known.marks)
    }

    pub(super) fn tracks(&self) -> Option<&Tracks> {
        self.gridless.as_ref().map(|known| &known.tracks)
    }

    /// How many cells of an area are above the threshold, so that the view from them counts.
    #[doc(hidden)]
    pub fn viewpoints(&self, area: AreaId) -> usize {
        let haunts = self
            .of(area)
            .into_iter()
            .flat_map(|knowledge| &knowledge.haunts.0);
        haunts
            .flat_map(|(_, haunt)| haunt.counted.as_flattened())
            .filter(|&&weight| weight > 0)
            .count()
    }

    /// Drops all that is known of an area.
    pub fn forget_area(&mut self, area: AreaId) {
        self.areas.retain(|knowledge| knowledge.area != area);
        if let Some(gridless) = &mut self.gridless {
            gridless.marks.forget_area(area);
            gridless.tracks.forget_area(area);
        }
    }

    pub(super) fn of(&self, area: AreaId) -> Option<&Knowledge> {
        self.position(area).ok().map(|at| &self.areas[at])
    }

    fn position(&self, area: AreaId) -> Result<usize, usize> {
        self.areas
            .binary_search_by_key(&area, |knowledge| knowledge.area)
    }
}

impl Default for Sightings {
    fn default() -> Self {
        Self {
            format: 1,
            areas: Vec::new(),
            gridless: None,
            view: Isovist::new(),
        }
    }
}

impl PartialEq for Sightings {
    fn eq(&self, other: &Self) -> bool {
        self.areas == other.areas && self.gridless == other.gridless
    }
}

impl Knowledge {
    /// What the peak of either map is worth at `now`: 1 until it has faded below one fresh sighting.
    pub(super) fn freshness(&self, scouting: &Scouting, now: GameTime) -> f32 {
        (self.peak_likelihood as f32 * self.fade.remaining(scouting.half_life, now) / SIGHTING)
            .min(1.0)
    }

    /// Returns whether the stored likelihoods changed.
    fn fade_until(&mut self, scouting: &Scouting, now: GameTime) -> bool {
        let halvings = self.fade.advance(scouting.half_life, now);
        if halvings > 0 {
            let cells = self
                .haunts
                .0
                .iter_mut()
                .flat_map(|(_, haunt)| haunt.likelihood.as_flattened_mut());
            cells.for_each(|likelihood| *likelihood = likelihood.unbounded_shr(halvings.into()));
        }
        halvings > 0
    }

    fn smear(&mut self, scouting: &Scouting, grid: &Grid, enemy: Cell, now: GameTime) {
        let dose = SIGHTING / self.fade.remaining(scouting.half_life, now);
        for tile in scouting.brush.tiles(grid, enemy) {
            let dab = scouting.brush.dab(grid.topology(), enemy, tile);
            let likelihoods = &mut self.haunts.entry(tile, &mut 0).likelihood;
            for (row, shares) in dab.rows() {
                let cells = (0..).map(|column| tile.corner().offset(column, row as i32));
                for ((cell, likelihood), &share) in cells.zip(&mut likelihoods[row]).zip(shares) {
                    // An enemy cannot have been in or behind a wall, and would see the wrong room from there.
                    if share > 0.0
                        && (cell == enemy || grid.is_open(cell) && grid.sees(enemy, cell))
                    {
                        *likelihood = likelihood.saturating_add((share * dose + 0.5) as u32);
                    }
                }
            }
        }
    }

    /// Adds to the visibility map, or takes from it, the view from each cell whose weight has changed.
    fn survey(&mut self, scouting: &Scouting, grid: &Grid, view: &mut Isovist) {
        let likelihoods = self
            .haunts
            .0
            .iter()
            .flat_map(|(_, haunt)| haunt.likelihood.as_flattened());
        self.peak_likelihood = likelihoods.fold(0, |most, &likelihood| most.max(likelihood));
        let threshold = (f64::from(self.peak_likelihood) * f64::from(scouting.threshold)) as u32;
        let loss_per_cell = FULL_VIEW * scouting.falloff / (scouting.range + 1.0);
        let mut hint = 0;
        for (tile, haunt) in &mut self.haunts.0 {
            let wanted = haunt.likelihood.map(|row| {
                row.map(|likelihood| {
                    if likelihood > threshold {
                        likelihood
                    } else {
                        0
                    }
                })
            });
            let changes = wanted
                .as_flattened()
                .iter()
                .zip(haunt.counted.as_flattened())
                .map(|(&new, &old)| u64::from(new).wrapping_sub(old.into()));
            for (from, change) in tile.cells().zip(changes).filter(|&(_, change)| change != 0) {
                view.cast(grid, from, scouting.range)
                    .cells()
                    .for_each(|cell| {
                        let clarity = (FULL_VIEW + 0.5
                            - loss_per_cell * grid.topology().range(from, cell))
                            as u32;
                        let exposure = &mut self.exposure.entry(TileId::holding(cell), &mut hint)
                            [cell.y as usize % SIDE][cell.x as usize % SIDE];
                        *exposure = exposure.wrapping_add(change.wrapping_mul(clarity.into()));
                    });
            }
            haunt.counted = wanted;
        }
        self.haunts
            .0
            .retain(|(_, haunt)| haunt.likelihood != Block::<u32>::default());
        self.peak_exposure = 0;
        self.exposure.0.retain(|(_, tile)| {
            let peak = tile
                .as_flattened()
                .iter()
                .fold(0, |most, &exposure| most.max(exposure));
            self.peak_exposure = self.peak_exposure.max(peak);
            peak > 0
        });
    }

    fn is_sound(&self) -> bool {
        let mut likelihoods = self
            .haunts
            .0
            .iter()
            .flat_map(|(_, haunt)| haunt.likelihood.as_flattened());
        let mut exposures = self
            .exposure
            .0
            .iter()
            .flat_map(|(_, tile)| tile.as_flattened());
        self.fade.is_sound()
            && self.haunts.is_sound()
            && self.exposure.is_sound()
            && likelihoods.all(|&likelihood| likelihood <= self.peak_likelihood)
            && exposures.all(|&exposure| exposure <= self.peak_exposure)
    }
}

#[derive(Deserialize)]
#[serde(rename = "Sightings", deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: Format<2>,
    areas: Vec<Knowledge>,
    #[serde(default)]
    gridless: Option<Box<Gridless>>,
}

impl<'de> Deserialize<'de> for Sightings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored {
            areas, gridless, ..
        } = Stored::deserialize(Grown::new(deserializer, &[2]))?;
        let is_sound = areas.is_sorted_by(|a, b| a.area < b.area)
            && areas.iter().all(Knowledge::is_sound)
            && gridless
                .iter()
                .all(|known| known.marks.is_sound(1) && known.tracks.is_sound());
        is_sound
            .then(|| Self {
                format: 1 + u32::from(gridless.is_some()),
                areas,
                gridless,
                view: Isovist::new(),
            })
            .ok_or_else(|| D::Error::custom("the saved sightings are damaged"))
    }
}
