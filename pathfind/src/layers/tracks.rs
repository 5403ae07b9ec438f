//! What enemies have been seen to do, and where they will be (Johansson, 2012, section 5.3).
//!
//! One who passes a place again in the same direction is taken to walk a round, and to do next what he did then.
//! Otherwise he is taken to keep straight on for a few seconds.

use std::collections::VecDeque;

use affect_core::{ActorId, AreaId, GameTime, Place};
use serde::{Deserialize, Serialize};

use super::watcher::{Sight, Watcher};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Tracks(pub(super) Vec<Track>);

/// Times are in seconds of game time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Track {
    pub(super) actor: ActorId,
    cone: f32,
    sight: f32,
    latest: Pose,
    /// When he was last seen to come to where he is.
    arrived: f64,
    /// One every [`INTERVAL`] while he was in view.
    history: VecDeque<Pose>,
    /// How long his round takes.
    period: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pose {
    at: f64,
    place: Place,
    facing: [f32; 2],
    velocity: [f32; 2],
}

pub(super) const INTERVAL: f64 = 0.5;
const MOST_TRACKS: usize = 16;
const MOST_POSES: usize = 240;
/// How long one who is not known to walk a round is taken to keep on as he was.
const FORESIGHT: f64 = 6.0;
const SHORTEST_ROUND: f64 = 4.0;

pub(super) fn seconds(time: GameTime) -> f64 {
    time.since(GameTime::default()).as_secs_f64()
}

impl Tracks {
    pub(super) fn note(&mut self, watcher: Watcher, now: GameTime) {
        let Watcher {
            actor,
            place,
            facing,
            cone,
            sight,
        } = watcher;
        let pose = Pose {
            at: seconds(now),
            place,
            facing,
            velocity: [0.0; 2],
        };
        if let Some(track) = self.0.iter_mut().find(|track| track.actor == actor) {
            (track.cone, track.sight) = (cone, sight);
            return track.follow(pose);
        }
        let new = Track {
            actor,
            cone,
            sight,
            latest: pose,
            arrived: pose.at,
            history: [pose].into(),
            period: None,
        };
        if self.0.len() < MOST_TRACKS {
            self.0.push(new);
        } else if let Some(stalest) = self
            .0
            .iter_mut()
            .min_by_key(|track| track.latest.at.to_bits())
            .filter(|track| track.latest.at + INTERVAL < pose.at)
        {
            *stalest = new;
        }
    }

    pub(super) fn forget_area(&mut self, area: AreaId) {
        self.0.retain(|track| track.latest.place.area() != area);
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_sound = |pose: &Pose| {
            pose.at.is_finite()
                && pose
                    .facing
                    .iter()
                    .chain(&pose.velocity)
                    .all(|part| part.is_finite())
        };
        self.0.len() <= MOST_TRACKS
            && self.0.iter().all(|track| {
                track.history.len() <= MOST_POSES
                    && track.history.iter().chain([&track.latest]).all(is_sound)
                    && track.period.is_none_or(|period| period >= SHORTEST_ROUND)
            })
    }
}

impl Track {
    fn follow(&mut self, mut pose: Pose) {
        if pose.at <= self.latest.at {
            return;
        }
        // Over more than one interval, since steps from cell to cell are jerky.
        let recent = self
            .history
            .iter()
            .rev()
            .take_while(|old| pose.at - old.at <= 3.0 * INTERVAL);
        if let Some(old) = recent
            .last()
            .filter(|old| old.place.area() == pose.place.area())
        {
            pose.velocity = [
                pose.place.x() - old.place.x(),
                pose.place.y() - old.place.y(),
            ]
            .map(|moved| moved / (pose.at - old.at).max(INTERVAL) as f32);
        }
        if self
            .latest
            .place
            .distance(pose.place)
            .is_none_or(|moved| moved > 1e-3)
        {
            self.arrived = pose.at;
        }
        self.latest = pose;
        if self
            .history
            .back()
            .is_some_and(|last| pose.at - last.at < INTERVAL - 1e-6)
        {
            return;
        }
        let strays = |expected: &Pose| {
            expected
                .place
                .distance(pose.place)
                .is_none_or(|gap| gap > 3.0)
        };
        self.period = self.lap(&pose).or(self
            .period
            .filter(|_| !self.repeated(pose.at, INTERVAL).is_some_and(strays)));
        if self.history.len() == MOST_POSES {
            self.history.pop_front();
        }
        self.history.push_back(pose);
    }

    /// The time since he last came by here, going the same way.
    fn lap(&self, pose: &Pose) -> Option<f64> {
        let dot = |a: [f32; 2], b: [f32; 2]| a[0] * b[0] + a[1] * b[1];
        let gap = |old: &Pose| old.place.distance(pose.place).unwrap_or(f32::INFINITY);
        let is_alike = |old: &&Pose| {
            let (a, b) = (old.velocity, pose.velocity);
            gap(old) < 1.0 && dot(a, b) > 0.8 * (dot(a, a) * dot(b, b)).sqrt()
        };
        let before = self
            .history
            .iter()
            .rev()
            .skip_while(|old| gap(old) < 2.0 && pose.at - old.at < FORESIGHT * 2.0);
        let mut passes = before.filter(is_alike).peekable();
        let last = passes.peek()?.at;
        let nearest = passes
            .take_while(|old| last - old.at < SHORTEST_ROUND)
            .min_by_key(|old| gap(old).to_bits())?;
        Some(pose.at - nearest.at).filter(|&period| period >= SHORTEST_ROUND)
    }

    /// What he did a whole number of rounds before `time`, or up to `slack` later, if that was seen.
    fn repeated(&self, time: f64, slack: f64) -> Option<&Pose> {
        let period = self.period?;
        let rounds = libm::ceil((time - self.latest.at) / period).max(1.0);
        (0..3).find_map(|more| {
            let then = time - (rounds + f64::from(more)) * period;
            let pose = self.history.get(
                self.history
                    .partition_point(|pose| pose.at < then - INTERVAL / 2.0),
            )?;
            (pose.at <= then + slack).then_some(pose)
        })
    }

    /// Where he is expected at `time`, if anywhere. One who has stood for longer than `patience` is expected to stay.
    pub(super) fn expected(&self, time: f64, patience: f32, sight: Sight<'_>) -> Option<Watcher> {
        let (latest, ahead) = (self.latest, time - self.latest.at);
        let Pose { place, facing, .. } = match self.repeated(time, INTERVAL) {
            _ if ahead <= 0.0 || latest.at - self.arrived > f64::from(patience).max(FORESIGHT) => {
                latest
            }
            Some(&pose) => pose,
            // Shortly before he is due to come into view, he is close to where he does.
            None if ahead > FORESIGHT => *self.repeated(time, FORESIGHT)?,
            None => {
                let [x, y] = latest.velocity.map(|speed| speed * ahead as f32);
                let goal = Place::new(
                    latest.place.area(),
                    latest.place.x() + x,
                    latest.place.y() + y,
                )
                .and_then(|goal| goal.with_z(latest.place.z()))
                .ok()?;
                // He stops short of a wall.
                let length = latest.place.distance(goal)?;
                let stops =
                    [1.0, 0.75, 0.5, 0.25].map(|share| latest.place.towards(goal, length * share));
                let place = stops
                    .into_iter()
                    .find(|&stop| sight.is_clear(latest.place, stop));
                Pose {
                    place: place.unwrap_or(latest.place),
                    ..latest
                }
            }
        };
        Some(Watcher {
            actor: self.actor,
            place,
            facing,
            cone: self.cone,
            sight: self.sight,
        })
    }
}
