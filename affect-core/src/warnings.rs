//! Likely mistakes in a temperament that still compiles.

use std::collections::BTreeMap;

use crate::mood::MoodSpace;
use crate::{Emotion, KeyPath, Pad, Problems, Recovery, Table, TemperamentSpec, Vocabulary};

impl TemperamentSpec {
    /// What is allowed but probably not meant: a mood that cannot win, an emotion under two names, a reservoir that does nothing.
    pub fn warnings(&self) -> Problems {
        let mut warnings = Problems::new();
        self.crowded_moods(&mut warnings);
        self.shadowed_moods(&mut warnings);
        self.synonyms(&mut warnings);
        self.idle_reservoirs(&mut warnings);
        warnings
    }

    fn crowded_moods(&self, warnings: &mut Problems) {
        // Comparing is quadratic, and nobody places more points than this by hand.
        const MOST_POINTS: usize = 2048;
        let margin = self.mood.margin.unwrap_or(MoodSpace::MARGIN);
        let mut earlier = Vec::new();
        for (name, points) in self.moods.iter() {
            if earlier.len() + points.len() > MOST_POINTS {
                return;
            }
            let points: Vec<Pad> = points
                .iter()
                .filter_map(|&point| point.try_into().ok())
                .collect();
            let nearest = |point: &Pad| {
                let gaps = earlier
                    .iter()
                    .map(|&(other, at)| (point.distance(at), other));
                gaps.min_by(|a, b| a.0.total_cmp(&b.0))
            };
            let freest = points
                .iter()
                .filter_map(nearest)
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let path = KeyPath::root().key("moods").key(name);
            match freest {
                Some((0.0, other)) => warnings.add(
                    &path,
                    format_args!("the mood `{name}` is never the nearest: `{other}` has the same point and comes first; move one of them"),
                ),
                Some((gap, other)) if gap <= margin => warnings.add(
                    &path,
                    format_args!("the mood `{name}` never takes over from `{other}`: they are {gap:.3} apart, within the margin of {margin}; move one of them, or lower `mood.margin`"),
                ),
                _ => {}
            }
            earlier.extend(points.into_iter().map(|point| (name, point)));
        }
    }

    /// Of two everyday moods with the same emotions and depth, the later always wins.
    fn shadowed_moods(&self, warnings: &mut Problems) {
        if self.mood.everyday.is_empty() {
            return;
        }
        let mut vocabulary = Vocabulary::default();
        vocabulary.declare(&self.emotions, &KeyPath::root(), &mut Problems::new());
        let space = MoodSpace::compile(self, &vocabulary, &mut Problems::new());
        for (position, mood) in space.moods().iter().enumerate() {
            if let Some(other) = space.moods()[position + 1..]
                .iter()
                .find(|other| other.is_same_as(mood))
            {
                warnings.add(&KeyPath::root().key("moods").key(other.name()), format_args!("the mood `{}` never comes, because `{}` has the same emotions; give one of them another `depth`", mood.name(), other.name()));
            }
        }
    }

    fn synonyms(&self, warnings: &mut Problems) {
        let (mood, signals) = (KeyPath::root().key("mood"), KeyPath::root().key("signals"));
        self.mood
            .pushes
            .note_synonyms(&mood.key("pushes"), warnings);
        self.mood
            .lasting
            .note_synonyms(&mood.key("lasting"), warnings);
        self.signals
            .envelopes
            .note_synonyms(&signals.key("envelopes"), warnings);
        self.signals
            .correlations
            .note_synonyms(&signals.key("correlations"), warnings);
        for (tables, path) in [
            (&self.mood.sustains, mood.key("sustains")),
            (&self.signals.correlations, signals.key("correlations")),
        ] {
            for (name, levels) in tables.iter() {
                levels.note_synonyms(&path.key(name), warnings);
            }
        }
    }

    fn idle_reservoirs(&self, warnings: &mut Problems) {
        for (name, reservoir) in self
            .stress
            .iter()
            .flat_map(|stress| stress.reservoirs.iter())
        {
            let path = KeyPath::root().key("stress").key("reservoirs").key(name);
            if reservoir.weight == Some(0.0) {
                warnings.add(
                    &path.key("weight"),
                    format_args!("the reservoir `{name}` never drains, because its `weight` is 0; raise it, or remove the reservoir"),
                );
            }
            if reservoir.recovery == Some(0.0) && reservoir.recovers != Recovery::Refilled {
                warnings.add(
                    &path.key("recovery"),
                    format_args!("the reservoir `{name}` never recovers, because its `recovery` is 0; raise it, or say `recovers = \"refilled\"`"),
                );
            }
        }
    }
}

impl<T> Table<T> {
    /// For the table at `path`, whose names are emotions, notes each that is there under two names, as `joy` and `happiness`.
    #[doc(hidden)]
    pub fn note_synonyms(&self, path: &KeyPath, warnings: &mut Problems) {
        let mut seen = BTreeMap::new();
        for name in self.names() {
            if let Some(first) = seen.insert(Emotion::named(name.as_str()), name) {
                warnings.add(
                    &path.key(name),
                    format_args!("`{name}` and `{first}` are one emotion; keep one of them"),
                );
            }
        }
    }
}
