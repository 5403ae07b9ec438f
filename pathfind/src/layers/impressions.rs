//! What one character has made of the places it has been.

use std::sync::LazyLock;
use std::time::Duration;

use affect_core::{AreaId, Emotion, EmotionView, Format, Grown, Place};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::marks::{MARK_BYTES, Marks};
use super::routing::{EmotionMaps, MOST_MAPS, Routing};
use super::spot::Spot;
use super::stain::{Channel, TILE_BYTES};
use super::stains::{Staining, Stains, StoredStains};
use crate::{Cell, Grid};

/// One character's emotion maps, visited area and remembered places, in every area.
#[derive(Clone, Debug, Default)]
pub struct Impressions {
    /// The emotion of each channel of `feelings`.
    emotions: SmallVec<[Emotion; 4]>,
    pub(super) feelings: Stains,
    /// Few routings have a visited area.
    visits: Option<Box<Stains>>,
    pub(super) memories: Vec<Spot>,
    pub(super) gridless: Option<Box<Gridless>>,
}

/// The same maps for places off a grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Gridless {
    pub(super) feelings: Marks,
    pub(super) visits: Marks,
}

/// What [`Impressions::adapt`] had no place for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// The emotions that are no longer mapped.
    pub emotion_maps: Vec<Emotion>,
    /// Whether there was a visited area, and the routing has none.
    pub visited: bool,
    /// How many tiles, or marks off a grid, a smaller budget evicted.
    pub tiles: usize,
}

/// A character that changes routing keeps the maps of its earlier ones, up to this many.
const MOST_CHANNELS: usize = 128;

impl Impressions {
    /// A character who has been nowhere.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes that the character is at `cell` and feels so. Call it every tick or step.
    ///
    /// It paints in proportion to the time since the last call. The first call paints nothing;
    /// nor does one after more than the spec's `longest_gap`, or off the grid.
    pub fn update(
        &mut self,
        routing: &Routing,
        grid: &Grid,
        cell: Cell,
        feelings: &dyn EmotionView,
        now: Duration,
    ) {
        if let Some(maps) = &routing.emotion_maps {
            let span = self.feelings.advance(&maps.staining, now.into());
            let mut doses = SmallVec::new();
            self.add_levels(&mut doses, maps, feelings);
            if !doses.is_empty() && grid.contains(cell) {
                let dose = self.feelings.dose(&maps.staining, span, now.into());
                doses.iter_mut().for_each(|(_, level)| *level *= dose);
                self.feelings.paint(&maps.staining, grid, cell, &doses);
            }
        }
        if let Some(visited) = &routing.visited {
            let visits = self.visits.get_or_insert_default();
            let span = visits.advance(&visited.staining, now.into());
            let dose = visits.dose(&visited.staining, span, now.into());
            if grid.contains(cell) {
                visits.paint(&visited.staining, grid, cell, &[(0, dose)]);
            }
        }
    }

    /// The same on a level without a grid, for a [`PlaceBlend`](crate::PlaceBlend) to read. Paint stays on its own floor.
    pub fn update_at(
        &mut self,
        routing: &Routing,
        place: Place,
        feelings: &dyn EmotionView,
        now: Duration,
    ) {
        let paint = |marks: &mut Marks, staining: &Staining, levels: &[(Channel, f32)]| {
            let (half_life, now) = (staining.half_life, now.into());
            let span = marks
                .advance(half_life, now)
                .filter(|&span| span <= staining.longest_gap);
            for &(channel, level) in levels {
                let dose = half_life.accumulated(span.unwrap_or_default()) as f32
                    / marks.fade.remaining(half_life, now);
                marks.paint(
                    &staining.brush,
                    staining.most_marks,
                    place,
                    channel,
                    level * dose,
                );
            }
        };
        if let Some(maps) = &routing.emotion_maps {
            let mut levels = SmallVec::new();
            self.add_levels(&mut levels, maps, feelings);
            paint(
                &mut self.gridless.get_or_insert_default().feelings,
                &maps.staining,
                &levels,
            );
        }
        if let Some(visited) = &routing.visited {
            paint(
                &mut self.gridless.get_or_insert_default().visits,
                &visited.staining,
                &[(0, 1.0)],
            );
        }
    }

    /// Adds the filtered level of each emotion that is worth painting.
    #[inline]
    fn add_levels(
        &mut self,
        levels: &mut SmallVec<[(Channel, f32); MOST_MAPS]>,
        maps: &EmotionMaps,
        feelings: &dyn EmotionView,
    ) {
        if self.emotions.len() + MOST_MAPS > MOST_CHANNELS {
            self.keep_only(&maps.maps);
        }
        for &(emotion, _) in &maps.maps {
            let level = feelings.level(emotion);
            if level >= maps.faintest {
                levels.push((self.open_channel(emotion), maps.filter.at(level).get()));
            }
        }
    }

    /// Replaces the remembered places. Their sum in a cell is kept within −1 to 1.
    pub fn set_memories(&mut self, memories: impl IntoIterator<Item = Spot>) {
        self.memories.clear();
        self.memories.extend(memories);
    }

    /// Fits restored impressions to a routing that may have been edited since they were saved.
    /// Maps are matched by emotion, and a smaller budget evicts the faintest tiles.
    pub fn adapt(&mut self, routing: &Routing) -> Dropped {
        let maps = routing.emotion_maps.as_ref();
        let mut dropped = Dropped {
            emotion_maps: self.keep_only(maps.map_or(&[], |maps| &maps.maps)),
            ..Dropped::default()
        };
        dropped.tiles = self
            .feelings
            .trim(maps.map_or(0, |maps| maps.staining.most_tiles));
        match routing.visited.as_ref().zip(self.visits.as_mut()) {
            Some((visited, visits)) => dropped.tiles += visits.trim(visited.staining.most_tiles),
            None => dropped.visited = self.visits.take().is_some_and(|visits| visits.tiles() > 0),
        }
        if let Some(Gridless { feelings, visits }) = self.gridless.as_deref_mut() {
            dropped.tiles += feelings.trim(maps.map_or(0, |maps| maps.staining.most_marks));
            match &routing.visited {
                Some(visited) => dropped.tiles += visits.trim(visited.staining.most_marks),
                None => dropped.visited |= !std::mem::take(visits).all().is_empty(),
            }
        }
        dropped
    }

    /// Drops all that is known of an area.
    pub fn forget_area(&mut self, area: AreaId) {
        self.feelings.forget_area(area);
        self.visits
            .iter_mut()
            .for_each(|visits| visits.forget_area(area));
        self.memories.retain(|memory| memory.area() != area);
        if let Some(gridless) = &mut self.gridless {
            gridless.feelings.forget_area(area);
            gridless.visits.forget_area(area);
        }
    }

    /// How much of their budgets the emotion maps and the visited area now use together.
    pub fn bytes(&self) -> usize {
        let marks = self
            .gridless
            .iter()
            .map(|maps| maps.feelings.all().len() + maps.visits.all().len());
        (self.feelings.tiles() + self.visits().tiles()) * TILE_BYTES
            + marks.sum::<usize>() * MARK_BYTES
    }

    pub(super) fn visits(&self) -> &Stains {
        static NOWHERE: LazyLock<Stains> = LazyLock::new(Stains::default);
        self.visits.as_deref().unwrap_or(&NOWHERE)
    }

    pub(super) fn channel(&self, emotion: Emotion) -> Option<Channel> {
        self.emotions
            .iter()
            .position(|&known| known == emotion)
            .map(|at| at as Channel)
    }

    fn open_channel(&mut self, emotion: Emotion) -> Channel {
        self.channel(emotion).unwrap_or_else(|| {
            self.emotions.push(emotion);
            (self.emotions.len() - 1) as Channel
        })
    }

    /// Drops the maps of other emotions, and returns those.
    fn keep_only(&mut self, maps: &[(Emotion, f32)]) -> Vec<Emotion> {
        let old = std::mem::take(&mut self.emotions);
        let (kept, dropped): (Vec<Emotion>, _) = old
            .iter()
            .partition(|&&emotion| maps.iter().any(|map| map.0 == emotion));
        let new = |channel: Channel| {
            let at = kept
                .iter()
                .position(|&emotion| emotion == old[usize::from(channel)]);
            at.map(|at| at as Channel)
        };
        self.feelings.renumber(new);
        if let Some(gridless) = &mut self.gridless {
            gridless.feelings.renumber(new);
        }
        self.emotions = kept.into();
        dropped
    }
}

impl Dropped {
    /// Whether everything was kept.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    /// 2 once it has `gridless`.
    #[serde(deserialize_with = "Format::<2>::number")]
    format: u32,
    emotions: Vec<Emotion>,
    feelings: StoredStains,
    visits: StoredStains,
    memories: Vec<Spot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gridless: Option<Box<Gridless>>,
}

impl Impressions {
    fn stored(&self) -> Stored {
        Stored {
            format: 1 + u32::from(self.gridless.is_some()),
            gridless: self.gridless.clone(),
            emotions: self.emotions.to_vec(),
            feelings: self.feelings.stored(),
            visits: self.visits().stored(),
            memories: self.memories.clone(),
        }
    }

    fn restore(
        Stored {
            emotions,
            feelings,
            visits,
            memories,
            gridless,
            ..
        }: Stored,
    ) -> Option<Self> {
        if emotions.len() > MOST_CHANNELS
            || gridless.as_ref().is_some_and(|maps| {
                !maps.feelings.is_sound(emotions.len()) || !maps.visits.is_sound(1)
            })
            || (1..emotions.len()).any(|at| emotions[..at].contains(&emotions[at]))
        {
            return None;
        }
        Some(Self {
            feelings: Stains::restore(feelings, emotions.len())?,
            visits: match visits == Stains::default().stored() {
                true => None,
                false => Some(Stains::restore(visits, 1)?.into()),
            },
            emotions: emotions.into(),
            memories,
            gridless,
        })
    }
}

impl PartialEq for Impressions {
    fn eq(&self, other: &Self) -> bool {
        self.stored() == other.stored()
    }
}

impl Serialize for Impressions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Impressions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::restore(Stored::deserialize(Grown::new(deserializer, &[5]))?)
            .ok_or_else(|| D::Error::custom("the saved emotion maps or visited area are damaged"))
    }
}
