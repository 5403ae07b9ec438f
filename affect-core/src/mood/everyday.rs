//! Everyday moods, which go by how far their own emotions have carried the point from rest.
//!
//! Where the point lies cannot name them: distress with fear lies just where shame does.

use std::f32::consts::{FRAC_PI_2, LN_2};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::pushes::Pushes;
use super::tag::Mood;
use crate::lanes::Lanes;
use crate::{Emotion, GameTime, HalfLife, Tag};

/// One emotion's part in a mood, as summed intensities at the time of the last push.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Contribution {
    pub(crate) emotion: Emotion,
    brief: f32,
    lasting: f32,
}

impl Contribution {
    /// It bounds the time to recover.
    const MOST: f32 = 30.0;
    const FAINTEST: f32 = 1e-3;

    pub(crate) fn is_sound(&self) -> bool {
        [self.brief, self.lasting]
            .iter()
            .all(|amount| (0.0..=Self::MOST).contains(amount))
    }

    pub(crate) fn amount(&self) -> f32 {
        self.brief + self.lasting
    }

    fn is_spent(&self) -> bool {
        self.amount() < Self::FAINTEST
    }

    pub(crate) fn scale(&mut self, factor: f32) {
        (self.brief, self.lasting) = (self.brief * factor, self.lasting * factor);
    }
}

pub(crate) type Contributions = SmallVec<[Contribution; 24]>;

/// How contributions grow and fade.
#[derive(Clone, Debug)]
pub(crate) struct Fading {
    pub(crate) brief: HalfLife,
    pub(crate) lasting: Vec<(Emotion, HalfLife)>,
}

impl Fading {
    /// The importance above which a growing share of an emotion lasts.
    const WEIGHTY: f32 = 0.7;

    pub(crate) fn faded(
        &self,
        all: &[Contribution],
        since: GameTime,
        now: GameTime,
    ) -> Contributions {
        let brief = self.brief.left(since, now);
        let mut left = Contributions::from_slice(all);
        for each in &mut left {
            each.brief *= brief;
            if each.lasting > 0.0 {
                let half_life = self.lasting_of(each.emotion);
                each.lasting *= half_life.map_or(brief, |half_life| half_life.left(since, now));
            }
        }
        if left.iter().any(Contribution::is_spent) {
            left.retain(|each| !each.is_spent());
        }
        left
    }

    pub(crate) fn add(
        &self,
        all: &mut Vec<Contribution>,
        emotion: Emotion,
        amount: f32,
        importance: f32,
    ) {
        let position = all
            .iter()
            .position(|known| known.emotion == emotion)
            .unwrap_or_else(|| {
                all.push(Contribution {
                    emotion,
                    brief: 0.0,
                    lasting: 0.0,
                });
                all.len() - 1
            });
        let share = self.lasting_of(emotion).map_or(0.0, |_| {
            ((importance - Self::WEIGHTY) / (1.0 - Self::WEIGHTY)).clamp(0.0, 1.0)
        });
        let Contribution { brief, lasting, .. } = &mut all[position];
        *brief = (*brief + amount * (1.0 - share)).min(Contribution::MOST);
        *lasting = (*lasting + amount * share).min(Contribution::MOST);
    }

    fn lasting_of(&self, emotion: Emotion) -> Option<HalfLife> {
        self.lasting
            .iter()
            .find(|(known, _)| *known == emotion)
            .map(|&(_, half_life)| half_life)
    }
}

/// How far `contributions` carry the point from rest, in tangent space.
pub(crate) fn offset(contributions: &[Contribution], pushes: &Pushes) -> Lanes {
    // The slope of the tangent at rest.
    contributions.iter().fold(Lanes::ZERO, |sum, each| {
        sum + pushes.of(each.emotion) * (each.amount() * FRAC_PI_2)
    })
}

/// The emotion, among those that lead to `moods`, whose push lies nearest to the way of `offset`, and how much of it that is.
pub(crate) fn likest_emotion(
    moods: &[Mood],
    offset: Lanes,
    pushes: &Pushes,
) -> Option<(Emotion, f32)> {
    let along = |emotion: Emotion| offset.dot(pushes.of(emotion)) / pushes.length(emotion);
    let emotions = moods
        .iter()
        .flat_map(Mood::emotions)
        .copied()
        .filter(|&emotion| along(emotion) > 0.0);
    let likest = emotions
        .rev()
        .max_by(|&a, &b| along(a).total_cmp(&along(b)))?;
    Some((likest, along(likest) / pushes.length(likest) / FRAC_PI_2))
}

/// Says of each emotion how much of it is left, since pleasant and unpleasant feelings undo each other.
/// Its own side counts `favour` times.
fn undoing(contributions: &[Contribution], pushes: &Pushes) -> impl Fn(Emotion, f32) -> f32 {
    let mut pleasure = [0.0_f32; 2];
    for each in contributions {
        let moved = pushes.pleasure(each.emotion) * each.amount();
        pleasure[usize::from(moved < 0.0)] += moved.abs();
    }
    move |emotion, favour| match pushes.pleasure(emotion) {
        0.0 => 1.0,
        side => (1.0
            - pleasure[usize::from(side > 0.0)] / (favour * pleasure[usize::from(side < 0.0)]))
        .max(0.0),
    }
}

pub(crate) fn depth(contributions: &[Contribution], emotion: Emotion, pushes: &Pushes) -> f32 {
    let own = contributions.iter().find(|each| each.emotion == emotion);
    own.map_or(0.0, |own| {
        own.amount() * undoing(contributions, pushes)(emotion, 1.0)
    })
}

/// What the everyday moods have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Onset {
    /// The [bits](Emotion::bit) of the emotions that lead to any.
    bits: u32,
    /// How far from rest the nearest begins.
    distance: f32,
}

impl Onset {
    pub(crate) fn of(moods: &[Mood]) -> Self {
        let everyday = moods.iter().filter(|mood| !mood.emotions.is_empty());
        Self {
            bits: moods.iter().fold(0, |bits, mood| bits | mood.bits),
            distance: everyday.fold(f32::INFINITY, |least, mood| {
                least.min(mood.distance_from_rest)
            }),
        }
    }
}

/// The everyday mood that `contributions` bring on, if any. `lean` is how far the character's rest lies from the temperament's.
///
/// The mood that is carried furthest wins, and then yields to a deeper or narrower one that makes up half of it.
/// The `held` one counts a quarter more, so that moods do not flicker.
pub(crate) fn prevailing<'a>(
    moods: &'a [Mood],
    onset: Onset,
    contributions: &[Contribution],
    held: Option<Tag>,
    lean: Option<Lanes>,
    pushes: &Pushes,
) -> Option<&'a Mood> {
    const HOLD: f32 = 1.25;

    // How far each emotion that may lead to a mood carries the point: by itself, and in the held mood.
    let mut parts = SmallVec::<[(Emotion, [f32; 2]); 24]>::new();
    let (mut bits, mut furthest) = (0, 0.0);
    for each in contributions {
        if onset.bits & each.emotion.bit() != 0 {
            let length = each.amount() * pushes.length(each.emotion);
            parts.push((each.emotion, [length; 2]));
            (bits, furthest) = (bits | each.emotion.bit(), furthest + length * HOLD);
        }
    }
    // No mood comes sooner than this, since 2⁻ˣ ≥ 1 − x ln 2. The hundredth is for rounding.
    let soonest = 0.99 - lean.map_or(0.0, |lean| lean.squared_length().sqrt() / 2.0 * LN_2);
    if furthest < onset.distance * soonest {
        return None;
    }
    let left = undoing(contributions, pushes);
    for (emotion, [plain, favoured]) in &mut parts {
        *plain *= left(*emotion, 1.0);
        *favoured = *favoured * left(*emotion, HOLD) * HOLD;
    }
    let parts = &parts[..];
    let carried = |mood: &Mood, is_held: bool| -> f32 {
        let own = parts
            .iter()
            .filter(|(emotion, _)| mood.comes_from(*emotion));
        own.map(|(_, lengths)| lengths[usize::from(is_held)]).sum()
    };

    let held = held
        .and_then(|held| moods.iter().find(|mood| mood.name().tag() == held))
        .filter(|held| !held.emotions().is_empty());
    let mut reached = SmallVec::<[(&Mood, f32); 8]>::new();
    for mood in moods.iter().filter(|mood| mood.bits & bits != 0) {
        let distance = carried(mood, held.is_some_and(|held| held.index() == mood.index()));
        let sooner = || {
            let first = mood.emotions()[0];
            lean.filter(|_| distance > 0.0).map_or(1.0, |lean| {
                libm::exp2f(-lean.dot(pushes.of(first)) / pushes.length(first) / 2.0)
            })
        };
        if distance >= mood.distance_from_rest * soonest
            && distance >= mood.distance_from_rest * sooner()
        {
            reached.push((mood, distance));
        }
    }

    if let [] | [_] = reached[..] {
        return reached.first().map(|&(mood, _)| mood);
    }
    let standing = |mood: &Mood| carried(mood, held.is_some_and(|held| held.is_within(mood)));
    let ranked = reached.iter().map(|&(mood, _)| (mood, standing(mood)));
    let (leader, _) = ranked.max_by(|a, b| {
        a.1.total_cmp(&b.1)
            .then(a.0.emotions().len().cmp(&b.0.emotions().len()))
    })?;
    let half = carried(leader, false) / 2.0;
    let within = reached
        .iter()
        .filter(|(mood, distance)| mood.is_within(leader) && *distance >= half);
    let narrowness = |mood: &Mood| std::cmp::Reverse(mood.emotions().len());
    let finest = within.max_by(|a, b| {
        a.0.depth
            .total_cmp(&b.0.depth)
            .then(narrowness(a.0).cmp(&narrowness(b.0)))
            .then(a.1.total_cmp(&b.1))
    });
    finest.map(|&(mood, _)| mood)
}
