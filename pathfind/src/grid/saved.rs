//! A grid as it is saved: its cells row by row, in runs of one ground.

use affect_core::{AreaId, Format};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Grid, Ground};
use crate::Topology;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct Saved {
    format: Format<1>,
    width: u32,
    height: u32,
    topology: Topology,
    area: AreaId,
    /// The length, the multiplier, whether it is solid, and whether it is opaque.
    runs: Vec<(u32, f32, bool, bool)>,
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<(u32, Ground)> = Vec::new();
        for ground in self.cells().map(|cell| self.ground(cell)) {
            match runs.last_mut() {
                Some((length, last)) if *last == ground => *length += 1,
                _ => runs.push((1, ground)),
            }
        }
        let plain = |(length, ground): (_, Ground)| {
            (length, ground.multiplier, ground.solid, ground.opaque)
        };
        Saved {
            format: Format,
            width: self.width,
            height: self.height,
            topology: self.topology,
            area: self.area,
            runs: runs.into_iter().map(plain).collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let cells: u64 = saved.runs.iter().map(|run| u64::from(run.0)).sum();
        if cells != u64::from(saved.width) * u64::from(saved.height) {
            return Err(D::Error::custom("the saved cells do not fill their grid"));
        }
        let run = |&(length, multiplier, solid, opaque): &(u32, _, _, _)| {
            let ground = Ground {
                solid,
                opaque,
                ..Ground::OPEN
            }
            .with_multiplier(multiplier);
            ground.map(|ground| std::iter::repeat_n(ground, length as usize))
        };
        let runs: Result<Vec<_>, _> = saved.runs.iter().map(run).collect();
        let mut grounds = runs.map_err(D::Error::custom)?.into_iter().flatten();
        Self::from_fn(saved.width, saved.height, saved.topology, |_| {
            grounds.next().unwrap_or_default()
        })
        .map(|grid| grid.with_area(saved.area))
        .map_err(D::Error::custom)
    }
}
