//! Which feelings moved a mood.

use std::time::Duration;

use affect_core::{Emotion, GameTime, Mood, Pad, Temperament};

use crate::line::{Feeling, Push};
use crate::prose::roughly;

/// What one character has felt since its mood last changed, with like feelings together.
#[derive(Debug, Default)]
pub(crate) struct Pushes(Vec<Group>);

#[derive(Debug)]
struct Group {
    emotion: Emotion,
    push: Push,
    /// The intensities, each faded to the time `at` as its push on the mood has.
    left: f32,
    at: GameTime,
}

const MOST_GROUPS: usize = 64;
const MOST_TOLD: usize = 4;

impl Pushes {
    /// `feeling` is `None` for an emotion with no event behind it.
    pub(crate) fn add(
        &mut self,
        emotion: Emotion,
        intensity: f32,
        feeling: Option<&Feeling>,
        temperament: &Temperament,
        now: Duration,
    ) {
        let tag = |feeling: Option<&Feeling>| feeling.map(|feeling| feeling.cause.tag.tag());
        let is_like = |group: &Group| {
            group.emotion == emotion && tag(group.push.strongest.as_ref()) == tag(feeling)
        };
        let position = self.0.iter().position(is_like).unwrap_or_else(|| {
            if self.0.len() == MOST_GROUPS {
                self.0.sort_by(|a, b| {
                    b.left_at(temperament, now)
                        .total_cmp(&a.left_at(temperament, now))
                });
                self.0.pop();
            }
            let push = Push {
                emotion: temperament.vocabulary().name(emotion).unwrap_or("?").into(),
                count: 0,
                total: 0.0,
                share: 0.0,
                has_others: false,
                at: Some(roughly(now.as_secs_f64())),
                strongest: feeling.cloned(),
            };
            self.0.push(Group {
                emotion,
                push,
                left: 0.0,
                at: now.into(),
            });
            self.0.len() - 1
        });
        let group = &mut self.0[position];
        (group.left, group.at) = (group.left_at(temperament, now) + intensity, now.into());
        group.push.count = group.push.count.saturating_add(1);
        group.push.total += f64::from(intensity);
        if let (Some(strongest), Some(feeling)) = (&mut group.push.strongest, feeling) {
            group.push.has_others |= strongest.cause.about != feeling.cause.about;
            if feeling.intensity > strongest.intensity {
                *strongest = feeling.clone();
                group.push.at = Some(roughly(now.as_secs_f64()));
            }
        }
    }

    /// Those that lead to `mood`, or else that pushed the way that it went, most first. Those are then told, and so dropped.
    pub(crate) fn take(
        &mut self,
        mood: &Mood,
        [from, to]: [Pad; 2],
        temperament: &Temperament,
        now: Duration,
    ) -> Vec<Push> {
        let [from, to] = [from, to].map(<[f32; 3]>::from);
        let pull = |group: &Group| {
            let push = <[f32; 3]>::from(temperament.push_of(group.emotion));
            let along: f32 = match mood.emotions() {
                [] => (0..3)
                    .map(|axis| push[axis] * (to[axis] - from[axis]))
                    .sum(),
                own if own.contains(&group.emotion) => {
                    Pad::NEUTRAL.distance(temperament.push_of(group.emotion))
                }
                _ => 0.0,
            };
            along * group.left_at(temperament, now)
        };
        // What lost to an everyday mood may yet bring on another.
        let is_spent = |group: &mut Group| {
            mood.emotions().is_empty() || mood.emotions().contains(&group.emotion)
        };
        let mut pulls: Vec<_> = self
            .0
            .extract_if(.., is_spent)
            .map(|group| (pull(&group), group))
            .collect();
        pulls.retain(|&(pull, _)| pull > 0.0);
        let all: f32 = pulls.iter().map(|(pull, _)| pull).sum();
        // Pushes that account for little of the way were not what moved it.
        let way: f32 = (0..3)
            .map(|axis| (to[axis] - from[axis]) * (to[axis] - from[axis]))
            .sum();
        // An everyday mood comes the moment that it is pushed on, and otherwise because another has faded.
        let is_fresh = pulls.iter().any(|(_, group)| group.at == now.into());
        let is_everyday = temperament
            .moods()
            .iter()
            .any(|mood| !mood.emotions().is_empty());
        let are_causes =
            (is_fresh || !is_everyday) && (all >= way / 10.0 || !mood.emotions().is_empty());
        if !are_causes {
            return Vec::new();
        }
        pulls.sort_by(|a, b| b.0.total_cmp(&a.0));
        let told = |(pull, group): (f32, Group)| Push {
            total: roughly(group.push.total),
            share: roughly(pull / all),
            ..group.push
        };
        pulls.into_iter().take(MOST_TOLD).map(told).collect()
    }
}

impl Group {
    fn left_at(&self, temperament: &Temperament, now: Duration) -> f32 {
        self.left * temperament.mood_half_life().left(self.at, now.into())
    }
}
