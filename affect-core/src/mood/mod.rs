//! The mood: pushed by emotions, decaying to rest, and tagged by an everyday mood or the nearest reference point.

mod everyday;
mod map;
mod pushes;
mod stock;
mod tag;
mod written;

pub(crate) use everyday::Contribution;
use everyday::{Fading, Onset};
use map::MapCompiler;
use pushes::Pushes;
pub use tag::Mood;
pub use written::{EverydayMoodSpec, WrittenMoods};

use smallvec::SmallVec;

use crate::lanes::Lanes;
use crate::tangent::Tangent;
use crate::{
    BigFive, Convention, Emotion, GameTime, HalfLife, Intensity, KeyPath, MoodSpec, Pad, Problems,
    Tag, TemperamentSpec, Vocabulary,
};

/// Where the last push left a mood. Everything later follows from this and the time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MoodState {
    /// Less the contributions.
    pub(crate) point: Tangent,
    /// Only everyday moods keep these.
    pub(crate) contributions: Vec<Contribution>,
    pub(crate) at: GameTime,
    pub(crate) tag: Tag,
    pub(crate) individual: Option<Box<Individual>>,
}

/// A personality in place of the temperament's, and where it rests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Individual {
    pub(crate) personality: BigFive,
    rest: Tangent,
    resting_point: Pad,
}

impl Individual {
    pub(crate) fn new(personality: BigFive, rest: Tangent) -> Self {
        Self {
            personality,
            rest,
            resting_point: Pad::from_tangent(rest),
        }
    }

    pub(crate) fn rest(&self) -> Tangent {
        self.rest
    }

    pub(crate) fn resting_point(&self) -> Pad {
        self.resting_point
    }
}

#[derive(Clone, Debug)]
pub(crate) struct MoodSpace {
    /// That of all who have none of their own.
    typical: Individual,
    convention: Convention,
    fading: Fading,
    margin: f32,
    /// Never empty.
    moods: Vec<Mood>,
    onset: Onset,
    /// The reference points of the moods that no emotion need lead to, each with its mood's tag and position.
    points: Vec<(Lanes, Tag, usize)>,
    pub(crate) pushes: Pushes,
    /// Whether some mood goes by the emotions that lead to it.
    pub(crate) is_everyday: bool,
}

impl MoodSpace {
    /// A mood this near to rest has come home, and no margin keeps an old tag on it.
    const HOME: f32 = 0.005;
    pub(crate) const MARGIN: f32 = 0.05;

    pub(crate) fn compile(
        spec: &TemperamentSpec,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Self {
        let settings = &spec.mood;
        let rest = spec
            .personality
            .resting_mood(settings.convention.unwrap_or_default());
        let rest = problems
            .nested(&KeyPath::root().key("personality"), rest)
            .unwrap_or_default()
            .tangent();
        let resting_point = Pad::from_tangent(rest);
        let fading = fading(settings, vocabulary, problems);
        let margin = problems.check(
            &KeyPath::root().key("mood").key("margin"),
            Intensity::new(settings.margin.unwrap_or(Self::MARGIN)),
        );
        let pushes = Pushes::compile(&settings.pushes, vocabulary, problems);
        let moods = MapCompiler {
            rest: resting_point,
            pushes: &pushes,
            vocabulary,
            problems,
        }
        .compile(spec);
        let placed = moods.iter().filter(|mood| mood.emotions.is_empty());
        Self {
            typical: Individual::new(spec.personality, rest),
            convention: settings.convention.unwrap_or_default(),
            fading,
            margin: margin.unwrap_or_default().get(),
            points: placed
                .flat_map(|mood| {
                    mood.points
                        .iter()
                        .map(|point| (point.lanes(), mood.name().tag(), mood.index))
                })
                .collect(),
            is_everyday: moods.iter().any(|mood| !mood.emotions.is_empty()),
            onset: Onset::of(&moods),
            moods,
            pushes,
        }
    }

    pub(crate) fn moods(&self) -> &[Mood] {
        &self.moods
    }

    pub(crate) fn resting_point(&self) -> Pad {
        self.typical.resting_point
    }

    #[inline]
    pub(crate) fn individual<'a>(&'a self, state: &'a MoodState) -> &'a Individual {
        state.individual.as_deref().unwrap_or(&self.typical)
    }

    /// It stays as far from its rest as it was.
    pub(crate) fn set_personality(
        &self,
        state: &mut MoodState,
        personality: BigFive,
    ) -> Result<(), Problems> {
        let (old, new) = (
            *self.individual(state),
            Individual::new(
                personality,
                personality.resting_mood(self.convention)?.tangent(),
            ),
        );
        if old != new {
            state.point = (new.rest + (state.point.lanes() - old.rest.lanes()).into()).bounded();
            state.individual = Some(Box::new(new));
            if state.contributions.is_empty() {
                state.tag = self.tag(state.point.point(), || None, &new).0;
            }
        }
        Ok(())
    }

    /// How much of `emotion` the mood holds, less what opposite feelings have undone. Only everyday moods know.
    pub(crate) fn depth(&self, state: &MoodState, emotion: Emotion, now: GameTime) -> f32 {
        if state
            .contributions
            .iter()
            .all(|each| each.emotion != emotion)
        {
            return 0.0;
        }
        everyday::depth(
            &self.fading.faded(&state.contributions, state.at, now),
            emotion,
            &self.pushes,
        )
    }

    /// Takes away a `share` of what `emotion` has done to the mood.
    pub(crate) fn soothe(
        &self,
        state: &mut MoodState,
        emotion: Emotion,
        share: f32,
        now: GameTime,
    ) {
        let (push, length) = (self.pushes.of(emotion), self.pushes.length(emotion));
        let offset = self.decayed(state, now).lanes() - self.individual(state).rest.lanes();
        if self.is_everyday {
            self.contribute(state, Tangent::default(), &[], now);
            let own = state
                .contributions
                .iter_mut()
                .filter(|each| each.emotion == emotion);
            own.for_each(|each| each.scale(1.0 - share));
        } else if offset.dot(push) > 0.0 {
            self.push(
                state,
                (push * (-share * offset.dot(push) / (length * length))).into(),
                now,
            );
        }
    }

    pub(crate) fn half_life(&self) -> HalfLife {
        self.fading.brief
    }

    pub(crate) fn at_rest(&self) -> MoodState {
        let (tag, _) = self.tag(self.resting_point().lanes(), || None, &self.typical);
        MoodState {
            point: self.typical.rest,
            individual: None,
            contributions: Vec::new(),
            at: GameTime::START,
            tag,
        }
    }

    pub(crate) fn nearest(&self, point: Pad) -> &Mood {
        let mut contributions = Vec::new();
        let offset = point.tangent().lanes() - self.typical.rest.lanes();
        if let Some((emotion, amount)) = everyday::likest_emotion(&self.moods, offset, &self.pushes)
        {
            self.fading.add(&mut contributions, emotion, amount, 0.0);
        }
        everyday::prevailing(
            &self.moods,
            self.onset,
            &contributions,
            None,
            None,
            &self.pushes,
        )
        .unwrap_or(&self.moods[self.tag(point.lanes(), || None, &self.typical).1])
    }

    /// The mood at `now`. It reads the tag of the last push, never of the last reading, so that
    /// the answer cannot depend on how often it is asked for.
    #[inline]
    pub(crate) fn read(&self, state: &MoodState, now: GameTime) -> (Pad, &Mood) {
        if !state.contributions.is_empty() {
            return self.read_contributions(state, now);
        }
        let point = self.decayed(state, now).point();
        (
            Pad::from_lanes(point),
            &self.moods[self
                .tag(point, || Some(state.tag), self.individual(state))
                .1],
        )
    }

    fn read_contributions(&self, state: &MoodState, now: GameTime) -> (Pad, &Mood) {
        let left = self.fading.faded(&state.contributions, state.at, now);
        let point = self.point(state, &left, now);
        (Pad::from_lanes(point), self.mood(state, &left, || point))
    }

    /// Where the mood lies at `now`, when what is `left` of its contributions is known.
    fn point(&self, state: &MoodState, left: &[Contribution], now: GameTime) -> Lanes {
        (self.decayed(state, now) + everyday::offset(left, &self.pushes).into()).point()
    }

    fn mood(
        &self,
        state: &MoodState,
        left: &[Contribution],
        point: impl FnOnce() -> Lanes,
    ) -> &Mood {
        let everyday = everyday::prevailing(
            &self.moods,
            self.onset,
            left,
            (self.margin > 0.0).then_some(state.tag),
            state
                .individual
                .as_ref()
                .map(|own| own.resting_point.lanes() - self.resting_point().lanes()),
            &self.pushes,
        );
        everyday.unwrap_or_else(|| match self.points[..] {
            [(.., only)] => &self.moods[only],
            _ => {
                &self.moods[self
                    .tag(point(), || Some(state.tag), self.individual(state))
                    .1]
            }
        })
    }

    /// Moves the point alone.
    #[inline(always)]
    pub(crate) fn push(&self, state: &mut MoodState, push: Tangent, now: GameTime) {
        if !state.contributions.is_empty() {
            return self.contribute(state, push, &[], now);
        }
        let before = self.decayed(state, now);
        (state.point, state.at) = (before, now.max(state.at));
        state.point.advance(&push);
        // Without a margin, the last tag has no bearing on the next.
        if self.margin > 0.0 {
            let who = self.individual(state);
            let held = || Some(self.tag(before.point(), || Some(state.tag), who).0);
            state.tag = self.tag(state.point.point(), held, who).0;
        }
    }

    /// A push that no emotion gave counts towards everyday moods as the likest one.
    pub(crate) fn push_blindly(&self, state: &mut MoodState, push: Tangent, now: GameTime) {
        let Some((emotion, amount)) =
            everyday::likest_emotion(&self.moods, push.lanes(), &self.pushes)
        else {
            return self.push(state, push, now);
        };
        let explained = self.pushes.of(emotion) * (amount * std::f32::consts::FRAC_PI_2);
        self.contribute(
            state,
            (push.lanes() - explained).into(),
            &[(emotion, amount, 0.0)],
            now,
        );
    }

    /// Adds each emotion's amount, of which more lasts the more important its cause is.
    #[inline(never)]
    pub(crate) fn contribute(
        &self,
        state: &mut MoodState,
        push: Tangent,
        emotions: &[(Emotion, f32, f32)],
        now: GameTime,
    ) {
        let tag = |state: &MoodState, left: &[Contribution]| {
            self.mood(state, left, || self.point(state, left, now))
                .name()
                .tag()
        };
        let left = self.fading.faded(&state.contributions, state.at, now);
        state.tag = tag(state, &left);
        state.contributions.clear();
        state.contributions.extend_from_slice(&left);
        (state.point, state.at) = (self.decayed(state, now), now.max(state.at));
        state.point.advance(&push);
        for &(emotion, amount, importance) in emotions {
            self.fading
                .add(&mut state.contributions, emotion, amount, importance);
        }
        state.tag = tag(
            state,
            &self.fading.faded(&state.contributions, state.at, now),
        );
    }

    #[inline]
    fn decayed(&self, state: &MoodState, now: GameTime) -> Tangent {
        let (mut point, left) = (state.point, self.fading.brief.left(state.at, now));
        if left != 1.0 {
            point.fade(&self.individual(state).rest, left);
        }
        point
    }

    /// The tag whose reference point is nearest to `point`, and its mood's position.
    /// The `held` tag is asked for only near a border, where it can matter.
    #[inline]
    fn tag(
        &self,
        point: Lanes,
        held: impl FnOnce() -> Option<Tag>,
        who: &Individual,
    ) -> (Tag, usize) {
        if self.is_everyday && who.resting_point != self.typical.resting_point {
            return self.tag_from_own_rest(point, held, who);
        }
        self.tag_among(&self.points, point, held, who)
    }

    /// The everyday mood of rest lies wherever `who` rests.
    #[inline(never)]
    fn tag_from_own_rest(
        &self,
        point: Lanes,
        held: impl FnOnce() -> Option<Tag>,
        who: &Individual,
    ) -> (Tag, usize) {
        let mut points = SmallVec::<[_; 8]>::from_slice(&self.points);
        for (reference, ..) in &mut points {
            if Pad::from_lanes(*reference) == self.typical.resting_point {
                *reference = who.resting_point.lanes();
            }
        }
        self.tag_among(&points, point, held, who)
    }

    #[inline(always)]
    fn tag_among(
        &self,
        points: &[(Lanes, Tag, usize)],
        point: Lanes,
        held: impl FnOnce() -> Option<Tag>,
        who: &Individual,
    ) -> (Tag, usize) {
        let (mut least, mut second, mut nearest) = (f32::INFINITY, f32::INFINITY, 0);
        for (position, &(reference, ..)) in points.iter().enumerate() {
            let squared = (reference - point).squared_length();
            // Unlike `min` and `max`, each of these is one instruction.
            let further = if squared > least { squared } else { least };
            second = if further < second { further } else { second };
            nearest = if squared < least { position } else { nearest };
            least = if squared < least { squared } else { least };
        }
        let found = points.get(nearest).map_or_else(
            || (self.moods[0].name().tag(), 0),
            |&(_, tag, position)| (tag, position),
        );
        if self.margin == 0.0 || second.sqrt() - self.margin > least.sqrt() {
            return found;
        }
        let held = held().filter(|&held| held != found.0);
        let is_near = |reference: Lanes| {
            (reference - point).squared_length().sqrt() - self.margin <= least.sqrt()
        };
        let is_home = (point - who.resting_point.lanes()).squared_length().sqrt() < Self::HOME;
        points
            .iter()
            .find(|&&(reference, tag, _)| !is_home && Some(tag) == held && is_near(reference))
            .map_or(found, |&(_, tag, position)| (tag, position))
    }
}

fn fading(settings: &MoodSpec, vocabulary: &Vocabulary, problems: &mut Problems) -> Fading {
    let path = KeyPath::root().key("mood");
    let brief = problems.check(
        &path.key("half_life"),
        HalfLife::from_seconds(settings.half_life.unwrap_or(120.0)),
    );
    let brief = brief
        .filter(|_| settings.decays != Some(false))
        .unwrap_or(HalfLife::ENDLESS);
    let mut factors = Vec::new();
    for (name, &factor, path) in settings.lasting.checked(&path.key("lasting"), problems) {
        factors.extend(
            vocabulary
                .resolve(name, &path, problems)
                .map(|emotion| (emotion, problems.within(&path, factor, 1.0..=1e6))),
        );
    }
    let lasting = factors.into_iter().chain(stock::LASTING);
    Fading {
        brief,
        lasting: lasting
            .map(|(emotion, factor)| (emotion, brief.times(factor)))
            .collect(),
    }
}
