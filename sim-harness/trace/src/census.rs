//! Counting the moods of a whole crowd.

use std::collections::BTreeMap;

use affect_core::Name;

use crate::line::Census;
use crate::world::World;

/// With fewer, each can be seen on the map.
const CROWD: usize = 40;
const SQUARES_A_SIDE: f32 = 24.0;

/// `None` if they are no crowd.
pub(crate) fn take(world: &dyn World) -> Option<Census> {
    let mut moods: Vec<(Name, u64)> = Vec::new();
    let present = world.actors().filter(|&who| world.is_present(who));
    let everyone = Vec::from_iter(present.filter_map(|who| {
        let (mood, place) = (world.mood(who)?.name(), world.place(who)?);
        let position = moods
            .iter()
            .position(|(known, _)| known == mood)
            .unwrap_or_else(|| {
                moods.push((mood.clone(), 0));
                moods.len() - 1
            });
        moods[position].1 += 1;
        Some(([place.x(), place.y()], position))
    }));
    if everyone.len() < CROWD {
        return None;
    }
    let farthest = everyone
        .iter()
        .flat_map(|(place, _)| place)
        .fold(1.0_f32, |most, along| most.max(along.abs()));
    let block = ((farthest / SQUARES_A_SIDE).ceil() as u32).next_power_of_two();
    let mut squares = BTreeMap::<[i64; 2], Vec<i64>>::new();
    for (place, mood) in everyone {
        let square = place.map(|along| (along.round() as i64).div_euclid(block.into()));
        squares
            .entry(square)
            .or_insert_with(|| vec![0; moods.len()])[mood] += 1;
    }
    let squares = squares.into_iter().map(|([column, row], counts)| {
        let commonest = (0..)
            .zip(&counts)
            .max_by_key(|&(_, count)| count)
            .map_or(0, |(mood, _)| mood);
        [column, row, counts.iter().sum(), commonest]
    });
    Some(Census {
        squares: squares.collect(),
        moods,
        block,
    })
}
