//! What to show of a character's feelings.

use crate::{Emotion, EmotionView, Felt, GameTime, Intensity, Name};

/// Ekman's six basic faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// From any pleasant emotion.
    Happiness,
    /// From distress, pity, disappointment, shame and their like.
    Sadness,
    /// From anger, reproach and resentment.
    Anger,
    /// From fear, and a little from fears confirmed.
    Fear,
    /// From hate and disliking, and a little from reproach.
    Disgust,
    /// From any emotion that rises suddenly, for about a second.
    Surprise,
}

impl Face {
    /// The faces in the order of [`Expression::faces`].
    pub const ALL: [Self; 6] = [
        Self::Happiness,
        Self::Sadness,
        Self::Anger,
        Self::Fear,
        Self::Disgust,
        Self::Surprise,
    ];

    /// The emotions that show as this face, each with how much.
    #[rustfmt::skip]
    fn emotions(self) -> &'static [(Emotion, f32)] {
        use Emotion as E;
        match self {
            Self::Happiness => &[
                (E::JOY, 1.0), (E::GRATIFICATION, 1.0), (E::SATISFACTION, 0.9), (E::HAPPY_FOR, 0.9), (E::GRATITUDE, 0.9), (E::LOVE, 0.9),
                (E::PRIDE, 0.7), (E::RELIEF, 0.7), (E::GLOATING, 0.7), (E::LIKING, 0.6), (E::ADMIRATION, 0.5), (E::HOPE, 0.4),
            ],
            Self::Sadness => &[
                (E::DISTRESS, 0.9), (E::PITY, 0.9), (E::FEARS_CONFIRMED, 0.9), (E::REMORSE, 0.9), (E::DISAPPOINTMENT, 0.8), (E::SHAME, 0.7),
            ],
            Self::Anger => &[(E::ANGER, 1.0), (E::REPROACH, 0.6), (E::RESENTMENT, 0.6), (E::HATE, 0.4)],
            Self::Fear => &[(E::FEAR, 1.0), (E::FEARS_CONFIRMED, 0.5)],
            Self::Disgust => &[(E::HATE, 1.0), (E::DISLIKING, 1.0), (E::REPROACH, 0.4)],
            Self::Surprise => &[],
        }
    }
}

/// What a character shows: its dominant emotion, its mood and its face, steadied so that none flickers.
///
/// Keep one for each character on screen, and [`update`](Self::update) it at any rate. It need not be saved.
///
/// ```
/// # use std::time::Duration;
/// # use affect_core::*;
/// # let villager = Temperament::compile(&toml::from_str("moods = ['calm', 'afraid']")?, &Vocabulary::default())?;
/// # let mut ada = villager.new_state();
/// villager.feel(&mut ada, [(Emotion::FEAR, Intensity::FULL)], Duration::ZERO);
/// let mut shown = Expression::default();
/// shown.update(&villager.read(&ada, Duration::from_secs(1)));
/// assert_eq!((shown.emotion(), shown.face(Face::Fear)), (Some(Emotion::FEAR), Intensity::FULL));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expression {
    /// `None` until the first update.
    at: Option<GameTime>,
    /// With since when.
    dominant: Option<(Emotion, GameTime)>,
    strength: f32,
    mood: Option<Name>,
    faces: [f32; 6],
    /// The level that it has got used to. What lies above that surprises it.
    accustomed: f32,
}

impl Expression {
    /// The levels at which an emotion begins to show, and ceases to.
    const SHOWS: [f32; 2] = [0.15, 0.08];
    /// By how much another emotion must be stronger to take over, and the seconds for which one shows at least.
    const MARGIN: f32 = 0.15;
    const LEAST_TIME: f32 = 1.5;
    /// The half-lives in seconds of easing a face, and of getting used to a level.
    const EASING: f32 = 0.15;
    const ACCUSTOMING: f32 = 0.4;

    /// Brings it up to the moment of `felt`. The first update, or one that goes back in time, shows those feelings at once.
    pub fn update(&mut self, felt: &Felt<'_>) -> &Self {
        let now = felt.now();
        let elapsed = self
            .at
            .replace(now)
            .filter(|&last| last <= now)
            .map(|last| now.since(last).as_secs_f32());
        let ease = |shown: &mut f32, target: f32, half_life: f32| {
            *shown = target
                + (*shown - target)
                    * elapsed.map_or(0.0, |elapsed| libm::exp2f(-elapsed / half_life));
        };

        // Stress and fatigue are states of the body, and would always win.
        let emotions = felt
            .live_emotions()
            .filter(|emotion| ![Emotion::STRESS, Emotion::FATIGUE].contains(emotion));
        // Of equals, one that the mood comes from.
        let rank = |emotion: Emotion| {
            (
                felt.level(emotion),
                felt.mood().emotions().contains(&emotion),
                emotion,
            )
        };
        let strongest = emotions
            .map(rank)
            .reduce(|best, next| if next > best { next } else { best });
        let (peak, strongest) = strongest.map_or((0.0, None), |(level, _, emotion)| {
            (level.get(), Some(emotion))
        });
        let is_kept = |&(emotion, since): &(Emotion, GameTime)| {
            let level = felt.level(emotion).get();
            elapsed.is_some()
                && (now.since(since).as_secs_f32() < Self::LEAST_TIME
                    || level >= Self::SHOWS[1] && level + Self::MARGIN >= peak)
        };
        self.dominant = self.dominant.filter(is_kept).or(strongest
            .filter(|_| peak >= Self::SHOWS[0])
            .map(|emotion| (emotion, now)));
        let level = self
            .emotion()
            .map_or(0.0, |emotion| felt.level(emotion).get());
        ease(&mut self.strength, level, Self::EASING);

        let mut targets = Face::ALL.map(|face| {
            face.emotions()
                .iter()
                .fold(0.0, |most: f32, &(emotion, weight)| {
                    most.max(felt.level(emotion).get() * weight)
                })
        });
        ease(&mut self.accustomed, peak, Self::ACCUSTOMING);
        targets[Face::Surprise as usize] = (peak - self.accustomed).max(0.0);
        // Blend shapes that add up to more than 1 distort a face.
        let total = targets.iter().sum::<f32>().max(1.0);
        for (shown, target) in self.faces.iter_mut().zip(targets) {
            ease(shown, target / total, Self::EASING);
        }

        if self.mood.as_ref() != Some(felt.mood().name()) {
            self.mood = Some(felt.mood().name().clone());
        }
        self
    }

    /// The dominant emotion, unless all are too faint to show. Each shows for at least a second and a half.
    pub fn emotion(&self) -> Option<Emotion> {
        self.dominant.map(|(emotion, _)| emotion)
    }

    /// How strongly that shows.
    pub fn strength(&self) -> Intensity {
        Intensity::clamped(self.strength)
    }

    /// The name of the mood; empty before the first update.
    pub fn mood(&self) -> &str {
        self.mood.as_ref().map_or("", Name::as_str)
    }

    /// The weight of one face.
    pub fn face(&self, face: Face) -> Intensity {
        Intensity::clamped(self.faces[face as usize])
    }

    /// The weight of each of [`Face::ALL`]. They add up to 1 at most, and the rest is the neutral face.
    pub fn faces(&self) -> [Intensity; 6] {
        self.faces.map(Intensity::clamped)
    }
}
