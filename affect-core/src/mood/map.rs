//! From the moods as written to checked ones, each with its lineage and what it sustains.

use std::f32::consts::FRAC_PI_2;

use super::pushes::Pushes;
use super::stock::{STOCK_MOODS, StockMood};
use super::tag::Mood;
use super::written::WrittenMood;
use crate::tangent::Tangent;
use crate::{
    Emotion, EverydayMoodSpec, Intensity, KeyPath, MoodSpec, Name, Octant, Pad, Problems, Table,
    TemperamentSpec, Vocabulary, ontology,
};

const MOST_MOODS: usize = 256;
/// The level at which an everyday mood of depth 1 keeps its first emotion, and the most that any does.
const SUSTAINED: [f32; 2] = [0.3, 0.8];

pub(super) struct MapCompiler<'a> {
    pub(super) rest: Pad,
    pub(super) pushes: &'a Pushes,
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) problems: &'a mut Problems,
}

impl MapCompiler<'_> {
    /// The everyday moods come first. There is at least one mood that no emotion need lead to.
    pub(super) fn compile(mut self, spec: &TemperamentSpec) -> Vec<Mood> {
        let (path, settings) = (KeyPath::root().key("moods"), &spec.mood);
        let threshold = self.problems.within(
            &KeyPath::root().key("mood").key("threshold"),
            settings.threshold.unwrap_or(0.5),
            0.01..=10.0,
        );

        let everyday = settings
            .everyday
            .iter()
            .map(|(name, mood)| (name.clone(), WrittenMood::Everyday(mood.clone())));
        let placed = spec
            .moods
            .iter()
            .map(|(name, points)| (name.clone(), WrittenMood::Points(points.clone())));
        let written: Table<_> = everyday.chain(placed).collect();
        let mut written = written.checked(&path, self.problems);
        if written.len() > MOST_MOODS {
            self.problems.add(
                &path,
                format_args!("a mood map has at most {MOST_MOODS} moods"),
            );
            written.truncate(MOST_MOODS);
        }
        let compile = |(name, mood, path): (&Name, &WrittenMood, KeyPath)| match mood {
            WrittenMood::Points(points) => self.placed(name, points, &path),
            WrittenMood::Everyday(mood) => self.everyday(name, mood, threshold, &path),
        };
        let mut moods: Vec<Mood> = written.into_iter().map(compile).collect();
        if moods.iter().all(|mood| !mood.emotions.is_empty()) {
            if !moods.is_empty() {
                self.problems.add(
                    &path,
                    "none of these moods is for when nothing is felt; add `calm`",
                );
            }
            moods.extend(
                Octant::ALL.map(|octant| at_points(&octant.name().into(), vec![octant.centre()])),
            );
        }
        moods
            .iter_mut()
            .enumerate()
            .for_each(|(index, mood)| mood.index = index);
        self.relate(&mut moods, settings);
        self.sustain(&mut moods, settings);
        moods
    }

    fn placed(&mut self, name: &Name, points: &[[f32; 3]], path: &KeyPath) -> Mood {
        if points.is_empty() {
            self.problems.add(
                path,
                "a mood needs at least one point, as in `[[-0.2, 0.8, 0.4]]`",
            );
        }
        let check = |(index, &point): (usize, &[f32; 3])| {
            self.problems
                .check(&path.index(index), Pad::try_from(point))
        };
        at_points(name, points.iter().enumerate().filter_map(check).collect())
    }

    fn everyday(
        &mut self,
        name: &Name,
        spec: &EverydayMoodSpec,
        threshold: f32,
        path: &KeyPath,
    ) -> Mood {
        let stock = StockMood::named(name);
        let emotions = match (&spec.from, stock) {
            (Some(names), _) => self.emotions(names, &path.key("from")),
            (None, Some(stock)) => stock
                .from
                .iter()
                .copied()
                .filter(|&emotion| self.pushes.length(emotion) > 0.0)
                .collect(),
            (None, None) => {
                let known = || STOCK_MOODS.iter().map(|stock| stock.name);
                let advice = match crate::nearest_spelling(name.as_str(), known()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!(
                        "say what leads to it, as in `{name} = {{ from = [\"distress\"] }}`, or take one of `{}`",
                        Vec::from_iter(known()).join("`, `")
                    ),
                };
                self.problems
                    .add(path, format_args!("`{name}` is no stock mood; {advice}"));
                Vec::new()
            }
        };
        let depth = self.problems.within(
            &path.key("depth"),
            spec.depth.or(stock.map(|stock| stock.depth)).unwrap_or(1.0),
            0.01..=20.0,
        );
        let Some(&first) = emotions.first() else {
            return at_points(name, vec![self.rest]);
        };

        // One whose rest already lies that way gets there sooner.
        let lean = self.rest.lanes().dot(self.pushes.of(first)) / self.pushes.length(first);
        let distance = threshold * depth * self.pushes.length(first) * libm::exp2f(-lean / 2.0);
        let beginning = |&emotion: &Emotion| {
            let offset =
                self.pushes.of(emotion) * (distance / self.pushes.length(emotion) * FRAC_PI_2);
            Pad::from_tangent(self.rest.tangent() + Tangent::from(offset))
        };
        Mood {
            sustains: vec![(
                first,
                Intensity::clamped((SUSTAINED[0] * depth).min(SUSTAINED[1])),
            )],
            depth,
            distance_from_rest: distance,
            emotions: emotions.clone(),
            bits: emotions.iter().fold(0, |bits, each| bits | each.bit()),
            ..at_points(name, emotions.iter().map(beginning).collect())
        }
    }

    fn emotions(&mut self, names: &[Name], path: &KeyPath) -> Vec<Emotion> {
        let mut emotions = Vec::new();
        for (index, name) in names.iter().enumerate() {
            match self.vocabulary.resolve(name, &path.index(index), self.problems) {
                Some(emotion) if self.pushes.length(emotion) == 0.0 => self.problems.add(&path.index(index), format_args!("`{name}` does not move the mood; give it a push, as in `mood.pushes.{name} = [-0.3, 0.2, 0]`")),
                found => emotions.extend(found.filter(|emotion| !emotions.contains(emotion))),
            }
        }
        emotions
    }

    fn relate(&mut self, moods: &mut [Mood], settings: &MoodSpec) {
        let path = KeyPath::root().key("mood").key("parents");
        let find = |name: &Name| moods.iter().find(|mood| mood.name() == name);
        let declared = || moods.iter().map(|mood| mood.name().as_str());
        for (mood, parent, path) in settings.parents.checked(&path, self.problems) {
            let possible_parents = || declared().chain(ontology::general_tags());
            if find(mood).is_none() {
                self.problems
                    .unknown(&path, "mood", mood.as_str(), declared());
            } else if !possible_parents().any(|known| parent == known) {
                self.problems
                    .unknown(&path, "mood", parent.as_str(), possible_parents());
            }
        }

        let mut parents = settings.parents.clone();
        for mood in moods
            .iter()
            .filter(|mood| !mood.emotions.is_empty() && settings.parents.get(mood.name()).is_none())
        {
            let general = || {
                StockMood::covering(&mood.emotions)
                    .filter(|_| mood.depth >= 1.0)
                    .map(|stock| stock.name)
            };
            let parent = StockMood::named(mood.name()).map_or_else(general, |stock| stock.parent);
            parent
                .into_iter()
                .for_each(|parent| parents.insert(mood.name().clone(), parent.into()));
        }
        // An everyday mood has the octant of the way that it lies from rest.
        let point_of = |name: &Name| match find(name) {
            Some(mood) if settings.everyday.get(name).is_none() => mood.points.first().copied(),
            mood => {
                let emotions = mood
                    .map(Mood::emotions)
                    .or(StockMood::named(name).map(|stock| stock.from))?;
                Some(Pad::from_lanes(self.pushes.of(*emotions.first()?)))
            }
        };
        let lineages: Vec<_> = moods
            .iter()
            .map(|mood| ontology::lineage(mood.name(), &parents, point_of))
            .collect();
        for (mood, lineage) in moods.iter_mut().zip(lineages) {
            match lineage {
                Some(lineage) => mood.lineage = lineage,
                None => self.problems.add(
                    &path.key(mood.name()),
                    format_args!("the parents of `{}` run in a circle", mood.name()),
                ),
            }
        }
    }

    fn sustain(&mut self, moods: &mut [Mood], settings: &MoodSpec) {
        let problems = &mut *self.problems;
        for (name, levels, path) in settings
            .sustains
            .checked(&KeyPath::root().key("mood").key("sustains"), problems)
        {
            let mut sustains = Vec::new();
            for (emotion, &level, path) in levels.checked(&path, problems) {
                sustains.extend(
                    self.vocabulary
                        .resolve(emotion, &path, problems)
                        .zip(problems.check(&path, Intensity::new(level))),
                );
            }
            match moods.iter().position(|mood| mood.name() == name) {
                Some(position) => moods[position].sustains = sustains,
                None => problems.unknown(
                    &path,
                    "mood",
                    name.as_str(),
                    moods.iter().map(|mood| mood.name().as_str()),
                ),
            }
        }
    }
}

fn at_points(name: &Name, points: Vec<Pad>) -> Mood {
    Mood {
        index: 0,
        lineage: vec![name.clone()],
        points,
        sustains: Vec::new(),
        emotions: Vec::new(),
        bits: 0,
        depth: 0.0,
        distance_from_rest: 0.0,
    }
}
