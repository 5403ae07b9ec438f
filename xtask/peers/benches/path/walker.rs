//! A character with well-used emotion maps.

use std::time::Duration;

use affect_core::{Emotion, Levels, Table, Vocabulary};
use pathfind::{Blend, EmotionMapsSpec, Impressions, Query, Routing, RoutingSpec, Search, Terrain};

use crate::levels::Level;

/// Each map's name, emotion and weight, and the level felt while searching.
pub const MAPS: [(&str, Emotion, f32, f32); 3] = [
    ("fear", Emotion::FEAR, -0.7, 0.66),
    ("joy", Emotion::JOY, 0.4, 0.33),
    ("distress", Emotion::DISTRESS, -0.3, 0.5),
];

pub struct Walker {
    routing: Routing,
    mind: Impressions,
    feelings: Levels,
    now: Duration,
}

impl Walker {
    /// Someone who has walked every fourth query, with feelings that came and went.
    pub fn after_walking(level: &Level) -> Self {
        let (mut spec, mut maps) = (RoutingSpec::default(), EmotionMapsSpec::default());
        maps.maps = Table::from(MAPS.map(|(name, _, weight, _)| (name, weight)));
        spec.emotion_maps = Some(maps);
        let routing = Routing::compile(&spec, &Vocabulary::default()).expect("a sound spec");
        let (mut mind, mut search, mut now) = (Impressions::new(), Search::new(), Duration::ZERO);
        for &(start, goal) in level.queries.iter().step_by(4) {
            for &cell in search
                .find(&level.grid, &Terrain, Query::new(start, goal))
                .expect("an open start")
                .cells()
            {
                now += Duration::from_millis(250);
                let tides = MAPS
                    .iter()
                    .zip([3.0, 5.0, 7.0])
                    .map(|(map, period)| (map.1, libm::sinf(now.as_secs_f32() / period)));
                let feelings = tides.fold(Levels::default(), |levels, (emotion, level)| {
                    levels.with(emotion, level)
                });
                mind.update(&routing, &level.grid, cell, &feelings, now);
            }
        }
        let feelings = MAPS
            .iter()
            .fold(Levels::default(), |levels, map| levels.with(map.1, map.3));
        Self {
            routing,
            mind,
            feelings,
            now,
        }
    }

    pub fn blend<'a>(&'a self, level: &'a Level) -> Blend<'a> {
        self.routing
            .blend(&level.grid, &self.feelings, self.now)
            .with_impressions(&self.mind)
    }
}
