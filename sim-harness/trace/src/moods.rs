//! Why a mood changed. Stories and traces both ask here, so they cannot disagree.

use affect_character::Outlook;
use affect_core::{Emotion, Intensity, Mood, Name, Pad, Table, Vocabulary};

use crate::fact::Fact;
use crate::line::{Feeling, MoodCause, MoodChange};
use crate::prose::roughly;
use crate::pushes::Pushes;

/// Follows one character's mood through what is noted of it.
#[derive(Debug, Default)]
pub struct MoodFollower {
    /// With the point at which it turned so.
    mood: Option<(Name, Pad)>,
    is_rest_assumed: bool,
    pushes: Pushes,
}

impl MoodFollower {
    /// Takes the next fact about the character whose `outlook` this is, and gives the change of mood if it is one.
    /// `feeling` is the description of a [`Fact::Felt`].
    pub fn read(
        &mut self,
        fact: &Fact,
        feeling: Option<&Feeling>,
        outlook: &Outlook<'_>,
    ) -> Option<MoodChange> {
        let (emotion, intensity) = match *fact {
            Fact::InMood { mood, pad } | Fact::Turned { to: mood, pad, .. } => {
                return self.finds(mood, pad, outlook);
            }
            Fact::Felt(felt) => (felt.emotion, felt.intensity.get()),
            Fact::Stirred {
                emotion, amount, ..
            } if amount.get() > 0.0 => (emotion, amount.get()),
            _ => return None,
        };
        self.pushes.add(
            emotion,
            intensity,
            feeling,
            outlook.profile().temperament(),
            outlook.now(),
        );
        None
    }

    pub(crate) fn mood(&self) -> Option<&Name> {
        self.mood.as_ref().map(|(name, _)| name)
    }

    /// One who feels something before its mood is first known is taken to have been at rest, so that this can account for the mood.
    pub fn assume_rest(&mut self, outlook: &Outlook<'_>) -> Option<MoodChange> {
        let rest = outlook.profile().resting_mood(outlook.mind());
        let found = self.finds(resting_mood(outlook), Some(rest), outlook);
        self.is_rest_assumed = true;
        found
    }

    /// It is found in the mood at this position, at the point `pad` unless that is imposed.
    fn finds(
        &mut self,
        mood: usize,
        pad: Option<Pad>,
        outlook: &Outlook<'_>,
    ) -> Option<MoodChange> {
        let temperament = outlook.profile().temperament();
        let was_assumed = std::mem::take(&mut self.is_rest_assumed);
        let mood = temperament
            .moods()
            .get(mood)
            .filter(|mood| Some(mood.name()) != self.mood())?;
        let (is_imposed, pad) = (pad.is_none(), pad.unwrap_or(outlook.felt().pad()));
        let others = temperament
            .moods()
            .iter()
            .filter(|other| other.index() != mood.index());
        let runner_up = others.min_by(|a, b| a.distance(pad).total_cmp(&b.distance(pad)));
        let distance = |mood: &Mood| (mood.name().clone(), roughly(mood.distance(pad)));
        let before = self.mood.replace((mood.name().clone(), pad));
        let from = before.as_ref().map_or(pad, |&(_, from)| from);
        let pushes = self
            .pushes
            .take(mood, [from, pad], temperament, outlook.now());
        let is_resting = resting_mood(outlook) == mood.index();
        let by = match before {
            _ if is_imposed => MoodCause::Decree,
            None if is_resting => MoodCause::Temperament,
            Some(_) if !pushes.is_empty() => MoodCause::Feelings,
            Some(_) if !was_assumed => MoodCause::Fading,
            _ => MoodCause::Unknown,
        };
        let is_everyday = temperament
            .moods()
            .iter()
            .any(|mood| !mood.emotions().is_empty());
        Some(MoodChange {
            by,
            rest: is_everyday.then(|| {
                <[f32; 3]>::from(outlook.profile().resting_mood(outlook.mind())).map(roughly)
            }),
            is_led: !mood.emotions().is_empty(),
            mood: mood.name().clone(),
            was: before.map(|(name, _)| name),
            pad: <[f32; 3]>::from(pad).map(roughly),
            distances: [mood]
                .into_iter()
                .chain(runner_up)
                .filter(|_| !is_everyday)
                .map(distance)
                .collect(),
            sustains: levels(temperament.vocabulary(), |emotion| mood.sustained(emotion)),
            pushes: if by == MoodCause::Feelings {
                pushes
            } else {
                Vec::new()
            },
        })
    }
}

/// The position of the mood that the character is in at rest.
fn resting_mood(outlook: &Outlook<'_>) -> usize {
    let (profile, temperament) = (outlook.profile(), outlook.profile().temperament());
    let mut unmoved = temperament.new_state();
    // It is a personality that a mind already has.
    let _ = temperament.set_personality(&mut unmoved, profile.personality(outlook.mind()));
    temperament.read(&unmoved, outlook.now()).mood().index()
}

/// The emotions that are above 0, by name.
pub(crate) fn levels(vocabulary: &Vocabulary, level: impl Fn(Emotion) -> Intensity) -> Table<f64> {
    let levels = vocabulary
        .iter()
        .map(|(name, emotion)| (name, emotion, roughly(level(emotion).get())));
    // Some emotions have two names.
    let levels = levels
        .filter(|&(name, emotion, level)| level > 0.0 && vocabulary.name(emotion) == Some(name));
    levels.map(|(name, _, level)| (name, level)).collect()
}
