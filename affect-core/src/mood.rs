//! The mood: pushed by emotions, decaying to rest, and tagged by the nearest reference point.

use crate::emotion::BUILT_IN;
use crate::lanes::Lanes;
use crate::tangent::Tangent;
use crate::{
    Emotion, GameTime, HalfLife, Intensity, KeyPath, MoodSpec, Name, Octant, Pad, Problems, Table,
    Tag, TemperamentSpec, Vocabulary, ontology,
};

/// A mood tag of a [`Temperament`](crate::Temperament), such as `afraid`.
#[derive(Clone, Debug)]
pub struct Mood {
    index: usize,
    /// Its own name first.
    lineage: Vec<Name>,
    points: Vec<Pad>,
    sustains: Vec<(Emotion, Intensity)>,
}

impl Mood {
    /// The tag as it was declared.
    pub fn name(&self) -> &Name {
        &self.lineage[0]
    }

    /// Its position among [`Temperament::moods`](crate::Temperament::moods).
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its name and ever more general ones: `afraid`, `anxious`, `unpleasant`, `aroused`, `submissive`, `any`.
    pub fn lineage(&self) -> &[Name] {
        &self.lineage
    }

    /// Whether `tag` is this mood or a more general name for it.
    pub fn is_a(&self, tag: impl Into<Tag>) -> bool {
        let tag = tag.into();
        self.lineage.iter().any(|name| name.tag() == tag)
    }

    /// The distance from `point` to the nearest of this mood's reference points.
    #[inline]
    pub fn distance(&self, point: Pad) -> f32 {
        self.points.iter().fold(f32::INFINITY, |least, reference| {
            least.min(reference.distance(point))
        })
    }

    /// The level that this mood keeps `emotion` at or above.
    #[inline]
    pub fn sustained(&self, emotion: Emotion) -> Intensity {
        self.sustains
            .iter()
            .find(|(known, _)| *known == emotion)
            .map_or(Intensity::ZERO, |&(_, level)| level)
    }
}

/// Where the last push left a mood. Everything later follows from this and the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MoodState {
    pub(crate) point: Tangent,
    pub(crate) at: GameTime,
    pub(crate) tag: Tag,
}

#[derive(Clone, Debug)]
pub(crate) struct MoodSpace {
    rest: Tangent,
    resting_point: Pad,
    pub(crate) half_life: HalfLife,
    margin: f32,
    /// Never empty.
    moods: Vec<Mood>,
    /// Every reference point, with its mood's tag and position.
    points: Vec<(Lanes, Tag, usize)>,
    built_in_pushes: Box<[Lanes; BUILT_IN]>,
    other_pushes: Vec<(Emotion, Pad)>,
}

impl MoodSpace {
    /// A mood this near to rest has come home, and no margin keeps an old tag on it.
    const HOME: f32 = 0.005;
    const MOST_MOODS: usize = 256;
    pub(crate) const MARGIN: f32 = 0.05;

    pub(crate) fn compile(
        spec: &TemperamentSpec,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Self {
        let settings = &spec.mood;
        let path = KeyPath::root().key("mood");
        let rest = spec
            .personality
            .resting_mood(settings.convention.unwrap_or_default());
        let rest = problems
            .nested(&KeyPath::root().key("personality"), rest)
            .unwrap_or_default()
            .tangent();
        let half_life = problems.check(
            &path.key("half_life"),
            HalfLife::from_seconds(settings.half_life.unwrap_or(120.0)),
        );
        let margin = problems.check(
            &path.key("margin"),
            Intensity::new(settings.margin.unwrap_or(Self::MARGIN)),
        );
        let mut pushes = Vec::new();
        for (name, &push, path) in settings.pushes.checked(&path.key("pushes"), problems) {
            pushes.extend(
                vocabulary
                    .resolve(name, &path, problems)
                    .zip(problems.check(&path, Pad::try_from(push))),
            );
        }
        let moods = compile_moods(
            &reference_points(spec, problems),
            settings,
            vocabulary,
            problems,
        );
        let mut built_in_pushes = Box::new([Lanes::ZERO; BUILT_IN]);
        for (emotion, push) in vocabulary
            .iter()
            .map(|(_, emotion)| (emotion, Pad::of(emotion)))
            .chain(pushes.iter().copied())
        {
            emotion
                .slot()
                .into_iter()
                .for_each(|slot| built_in_pushes[slot] = push.lanes());
        }
        Self {
            rest,
            resting_point: Pad::from_tangent(rest),
            half_life: half_life
                .filter(|_| settings.decays != Some(false))
                .unwrap_or(HalfLife::ENDLESS),
            margin: margin.unwrap_or_default().get(),
            points: moods
                .iter()
                .flat_map(|mood| {
                    mood.points
                        .iter()
                        .map(|point| (point.lanes(), mood.name().tag(), mood.index))
                })
                .collect(),
            moods,
            built_in_pushes,
            other_pushes: pushes,
        }
    }

    pub(crate) fn moods(&self) -> &[Mood] {
        &self.moods
    }

    pub(crate) fn resting_point(&self) -> Pad {
        self.resting_point
    }

    #[inline]
    pub(crate) fn push_of(&self, emotion: Emotion) -> Lanes {
        let other = || {
            self.other_pushes
                .iter()
                .find(|(known, _)| *known == emotion)
                .map_or(Lanes::ZERO, |(_, push)| push.lanes())
        };
        emotion
            .slot()
            .map_or_else(other, |slot| self.built_in_pushes[slot])
    }

    pub(crate) fn at_rest(&self) -> MoodState {
        MoodState {
            point: self.rest,
            at: GameTime::START,
            tag: self.nearest(self.resting_point).name().tag(),
        }
    }

    pub(crate) fn nearest(&self, point: Pad) -> &Mood {
        &self.moods[self.tag(point.lanes(), None).1]
    }

    /// The mood at `now`. It reads the tag of the last push, never of the last reading, so that
    /// the answer cannot depend on how often it is asked for.
    #[inline]
    pub(crate) fn read(&self, state: &MoodState, now: GameTime) -> (Pad, &Mood) {
        let point = self.decayed(state, now).point();
        (
            Pad::from_lanes(point),
            &self.moods[self.tag(point, Some(state.tag)).1],
        )
    }

    #[inline]
    pub(crate) fn push(&self, state: &mut MoodState, push: Tangent, now: GameTime) {
        let before = self.decayed(state, now);
        (state.point, state.at) = ((before + push).bounded(), now.max(state.at));
        // Without a margin, the last tag has no bearing on the next.
        if self.margin > 0.0 {
            let (held, _) = self.tag(before.point(), Some(state.tag));
            (state.tag, _) = self.tag(state.point.point(), Some(held));
        }
    }

    #[inline]
    fn decayed(&self, state: &MoodState, now: GameTime) -> Tangent {
        match self.half_life.left(state.at, now) {
            1.0 => state.point,
            left => state.point.faded(self.rest, left),
        }
    }

    /// The tag of `point`, and its mood's position.
    #[inline]
    fn tag(&self, point: Lanes, held: Option<Tag>) -> (Tag, usize) {
        let nearest = |only: Option<Tag>| {
            let mut best = (f32::INFINITY, (self.moods[0].name().tag(), 0));
            for &(reference, tag, position) in self
                .points
                .iter()
                .filter(|(_, tag, _)| only.is_none_or(|only| only == *tag))
            {
                let squared = (reference - point).squared_length();
                if squared < best.0 {
                    best = (squared, (tag, position));
                }
            }
            best
        };
        let (least, found) = nearest(None);
        if self.margin == 0.0 || held.is_none_or(|held| held == found.0) {
            return found;
        }
        let (own, kept) = nearest(held);
        let is_home = (point - self.resting_point.lanes()).squared_length().sqrt() < Self::HOME;
        if !is_home && own.sqrt() - self.margin <= least.sqrt() {
            kept
        } else {
            found
        }
    }
}

fn reference_points(spec: &TemperamentSpec, problems: &mut Problems) -> Table<Vec<Pad>> {
    let path = KeyPath::root().key("moods");
    let mut written = spec.moods.checked(&path, problems);
    if written.len() > MoodSpace::MOST_MOODS {
        problems.add(
            &path,
            format_args!("a mood map has at most {} moods", MoodSpace::MOST_MOODS),
        );
        written.truncate(MoodSpace::MOST_MOODS);
    }
    if written.is_empty() {
        return Octant::ALL
            .into_iter()
            .map(|octant| (octant.name(), vec![octant.centre()]))
            .collect();
    }
    let checked = written.into_iter().map(|(name, points, path)| {
        if points.is_empty() {
            problems.add(
                &path,
                "a mood needs at least one point, as in `[[-0.2, 0.8, 0.4]]`",
            );
        }
        let check = |(index, &point): (usize, &[f32; 3])| {
            problems.check(&path.index(index), Pad::try_from(point))
        };
        (
            name.clone(),
            points.iter().enumerate().filter_map(check).collect(),
        )
    });
    checked.collect()
}

fn compile_moods(
    map: &Table<Vec<Pad>>,
    settings: &MoodSpec,
    vocabulary: &Vocabulary,
    problems: &mut Problems,
) -> Vec<Mood> {
    let path = KeyPath::root().key("mood");
    let declared = || map.names().map(Name::as_str);
    for (mood, parent, path) in settings.parents.checked(&path.key("parents"), problems) {
        let possible_parents = || declared().chain(ontology::general_tags());
        if map.get(mood).is_none() {
            problems.unknown(&path, "mood", mood.as_str(), declared());
        } else if !possible_parents().any(|known| parent == known) {
            problems.unknown(&path, "mood", parent.as_str(), possible_parents());
        }
    }
    let mut moods = Vec::new();
    for (index, (name, points)) in map.iter().enumerate() {
        let lineage = ontology::lineage(name, &settings.parents, |name| {
            map.get(name)?.first().copied()
        });
        let lineage = lineage.ok_or_else(|| format!("the parents of `{name}` run in a circle"));
        let lineage = problems
            .check(&path.key("parents").key(name), lineage)
            .unwrap_or_else(|| vec![name.clone()]);
        moods.push(Mood {
            index,
            lineage,
            points: points.clone(),
            sustains: Vec::new(),
        });
    }
    for (name, levels, path) in settings.sustains.checked(&path.key("sustains"), problems) {
        let mut sustains = Vec::new();
        for (emotion, &level, path) in levels.checked(&path, problems) {
            sustains.extend(
                vocabulary
                    .resolve(emotion, &path, problems)
                    .zip(problems.check(&path, Intensity::new(level))),
            );
        }
        match moods.iter_mut().find(|mood| mood.name() == name) {
            Some(mood) => mood.sustains = sustains,
            None => problems.unknown(&path, "mood", name.as_str(), declared()),
        }
    }
    moods
}
