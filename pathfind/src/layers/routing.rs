//! A way of routing, checked and compiled.

use std::ops::RangeInclusive;

use affect_core::{
    Curve, Emotion, EmotionView, Intensity, KeyPath, Name, Problems, Table, Vocabulary, seconds,
};

use super::brush::Brush;
use super::fade::HalfLife;
use super::marks::MARK_BYTES;
use super::spec::{
    EmotionMapsSpec, GaitSpec, RoutingSpec, SightingsSpec, VisitedSpec, WatchersSpec, WeightSpec,
};
use super::stain::TILE_BYTES;
use super::stains::Staining;
use super::timing::LONGEST_WAIT;
use crate::search::EXCESSES;

/// A compiled [`RoutingSpec`], which any number of characters can share.
/// The default heeds no layer, and so finds the cheapest routes over terrain.
#[derive(Clone, Debug)]
pub struct Routing {
    pub(super) floor: f32,
    pub(super) excess: f32,
    pub(super) emotion_maps: Option<EmotionMaps>,
    pub(super) visited: Option<Visited>,
    pub(super) memories: Option<Weight>,
    pub(super) probability: Option<Weight>,
    pub(super) exposure: Option<Weight>,
    pub(super) watchers: Option<Watchers>,
    pub(super) scouting: Scouting,
    pub(super) gait: GaitSpec,
    pub(super) shared: Vec<(Name, Weight)>,
}

#[derive(Clone, Debug)]
pub(super) struct Weight {
    base: f32,
    follows: Vec<(Emotion, f32)>,
}

#[derive(Clone, Debug)]
pub(super) struct EmotionMaps {
    pub(super) weight: Weight,
    /// Scaled so that neither the attracting nor the repelling weights add up to more than 1.
    pub(super) maps: Vec<(Emotion, f32)>,
    pub(super) congruence: f32,
    pub(super) filter: Curve,
    /// The least level that is painted.
    pub(super) faintest: Intensity,
    pub(super) staining: Staining,
}

#[derive(Clone, Debug)]
pub(super) struct Visited {
    pub(super) weight: Weight,
    pub(super) staining: Staining,
}

#[derive(Clone, Debug)]
pub(super) struct Scouting {
    pub(super) brush: Brush,
    pub(super) threshold: f32,
    pub(super) range: f32,
    pub(super) falloff: f32,
    pub(super) half_life: HalfLife,
    pub(super) most_marks: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Watchers {
    pub(super) weight: Weight,
    /// In seconds.
    pub(super) patience: f32,
}

pub(super) const MOST_MAPS: usize = 16;
const WEIGHTS: RangeInclusive<f32> = -1e6..=1e6;

impl Routing {
    /// Checks `spec` and reports every fault in it.
    pub fn compile(spec: &RoutingSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        let mut compiler = Compiler {
            vocabulary: vocabulary.clone(),
            problems: Problems::new(),
        };
        let routing = compiler.routing(spec);
        compiler.problems.finish(routing)
    }

    /// Reports each layer under `shared` that is not among those that the game `offers`.
    pub fn check_shared<'a>(
        &self,
        offers: impl IntoIterator<Item = &'a Name>,
    ) -> Result<(), Problems> {
        let offers: Vec<&Name> = offers.into_iter().collect();
        let mut problems = Problems::new();
        for (name, _) in self
            .shared
            .iter()
            .filter(|(name, _)| !offers.contains(&name))
        {
            let path = KeyPath::root().key("shared").key(name);
            problems.unknown(
                &path,
                "layer",
                name.as_str(),
                offers.iter().map(|name| name.as_str()),
            );
        }
        problems.finish(())
    }

    /// Whether any layer reads [`Sightings`](crate::Sightings). If none does, they need not be recorded.
    pub fn heeds_sightings(&self) -> bool {
        self.probability.is_some() || self.exposure.is_some() || self.heeds_watchers()
    }

    /// Whether it reads the [watchers](crate::Sightings::track) among those.
    #[doc(hidden)]
    pub fn heeds_watchers(&self) -> bool {
        self.watchers.is_some()
    }

    /// Whether it reads [memories](crate::Impressions::set_memories). If not, they need not be given.
    pub fn heeds_memories(&self) -> bool {
        self.memories.is_some()
    }
}

impl Default for Routing {
    fn default() -> Self {
        Compiler::default().routing(&RoutingSpec::default())
    }
}

impl EmotionMaps {
    /// −w (1 − a + a × the present level): the sign is turned, as a cost is the opposite of appeal.
    pub(super) fn aversion(
        &self,
        (emotion, weight): (Emotion, f32),
        feelings: &dyn EmotionView,
    ) -> f32 {
        -weight * (1.0 - self.congruence + self.congruence * feelings.level(emotion).get())
    }
}

impl Weight {
    pub(super) fn given(&self, feelings: &dyn EmotionView) -> f32 {
        self.follows
            .iter()
            .fold(self.base, |sum, &(emotion, gain)| {
                sum + gain * feelings.level(emotion).get()
            })
    }
}

#[derive(Default)]
struct Compiler {
    vocabulary: Vocabulary,
    problems: Problems,
}

/// The settings that emotion maps and the visited area have in common.
struct StainingSpec {
    radius: f32,
    imprint: f64,
    half_life: Option<f64>,
    longest_gap: f64,
    bytes: u32,
}

impl Compiler {
    fn routing(&mut self, spec: &RoutingSpec) -> Routing {
        let at = |key| KeyPath::root().key(key);
        self.vocabulary
            .declare(&spec.emotions, &at("emotions"), &mut self.problems);
        let shared = spec.shared.checked(&at("shared"), &mut self.problems);
        Routing {
            floor: self.problems.within(&at("floor"), spec.floor, 0.001..=1.0),
            excess: self.problems.within(&at("excess"), spec.excess, EXCESSES),
            emotion_maps: spec
                .emotion_maps
                .as_ref()
                .map(|spec| self.emotion_maps(spec, &at("emotion_maps"))),
            visited: spec
                .visited
                .as_ref()
                .map(|spec| self.visited(spec, &at("visited"))),
            memories: spec
                .memories
                .as_ref()
                .map(|spec| self.plain(spec, &at("memories"))),
            probability: spec
                .probability
                .as_ref()
                .map(|spec| self.plain(spec, &at("probability"))),
            exposure: spec
                .exposure
                .as_ref()
                .map(|spec| self.plain(spec, &at("exposure"))),
            watchers: spec
                .watchers
                .as_ref()
                .map(|spec| self.watchers(spec, &at("watchers"))),
            scouting: self.scouting(&spec.sightings, &at("sightings")),
            gait: GaitSpec {
                hurry: self.problems.within(
                    &at("gait").key("hurry"),
                    spec.gait.hurry,
                    0.01..=100.0,
                ),
                crouch_above: self.problems.within(
                    &at("gait").key("crouch_above"),
                    spec.gait.crouch_above,
                    0.0..=1.0,
                ),
            },
            shared: shared
                .into_iter()
                .map(|(name, spec, path)| (name.clone(), self.plain(spec, &path)))
                .collect(),
        }
    }

    fn emotion_maps(&mut self, spec: &EmotionMapsSpec, path: &KeyPath) -> EmotionMaps {
        let mut maps = self.by_emotion(&spec.maps, &path.key("maps"));
        if spec.maps.is_empty() {
            self.problems.add(
                path,
                "say which emotions to map, as in `maps = { fear = -1, joy = 0.5 }`",
            );
        } else if maps.len() > MOST_MAPS {
            self.problems.add(
                &path.key("maps"),
                format_args!("at most {MOST_MAPS} emotions can be mapped"),
            );
        }
        let total = |sign: f32| {
            maps.iter()
                .map(|(_, weight)| (weight * sign).max(0.0))
                .sum::<f32>()
        };
        let greater = total(1.0).max(total(-1.0)).max(f32::MIN_POSITIVE);
        maps.iter_mut().for_each(|(_, weight)| *weight /= greater);
        let filter = self
            .problems
            .nested(&path.key("filter"), Curve::compile(&spec.filter))
            .unwrap_or_default();
        let &EmotionMapsSpec {
            radius,
            imprint,
            half_life,
            longest_gap,
            bytes,
            ..
        } = spec;
        EmotionMaps {
            weight: self.weight(spec.weight, &spec.follows, path),
            maps,
            congruence: self
                .problems
                .within(&path.key("congruence"), spec.congruence, 0.0..=1.0),
            filter,
            faintest: faintest(&filter),
            staining: self.staining(
                StainingSpec {
                    radius,
                    imprint,
                    half_life,
                    longest_gap,
                    bytes,
                },
                path,
            ),
        }
    }

    fn visited(&mut self, spec: &VisitedSpec, path: &KeyPath) -> Visited {
        let &VisitedSpec {
            radius,
            imprint,
            half_life,
            longest_gap,
            bytes,
            ..
        } = spec;
        Visited {
            weight: self.weight(spec.weight, &spec.follows, path),
            staining: self.staining(
                StainingSpec {
                    radius,
                    imprint,
                    half_life,
                    longest_gap,
                    bytes,
                },
                path,
            ),
        }
    }

    fn staining(&mut self, spec: StainingSpec, path: &KeyPath) -> Staining {
        let (brush, bytes) = (self.brush(spec.radius, path), self.bytes(spec.bytes, path));
        Staining {
            brush,
            imprint: self
                .problems
                .within(&path.key("imprint"), spec.imprint, 0.001..=1e9)
                as f32,
            half_life: self.half_life(spec.half_life, path),
            longest_gap: self
                .problems
                .check(&path.key("longest_gap"), seconds(spec.longest_gap))
                .unwrap_or_default(),
            most_tiles: bytes / TILE_BYTES,
            most_marks: bytes / MARK_BYTES,
        }
    }

    fn scouting(&mut self, spec: &SightingsSpec, path: &KeyPath) -> Scouting {
        Scouting {
            brush: self.brush(spec.radius, path),
            threshold: self
                .problems
                .within(&path.key("threshold"), spec.threshold, 0.0..=1.0),
            range: self
                .problems
                .within(&path.key("range"), spec.range, 1.0..=16384.0),
            falloff: self
                .problems
                .within(&path.key("falloff"), spec.falloff, 0.0..=1.0),
            half_life: self.half_life(spec.half_life, path),
            most_marks: self.bytes(spec.bytes, path) / MARK_BYTES,
        }
    }

    fn watchers(&mut self, spec: &WatchersSpec, path: &KeyPath) -> Watchers {
        Watchers {
            weight: self.weight(spec.weight, &spec.follows, path),
            patience: self.problems.within(
                &path.key("patience"),
                spec.patience,
                0.0..=LONGEST_WAIT,
            ),
        }
    }

    fn bytes(&mut self, bytes: u32, path: &KeyPath) -> usize {
        self.problems
            .within(&path.key("bytes"), bytes, 1 << 10..=64 << 20) as usize
    }

    fn brush(&mut self, radius: f32, path: &KeyPath) -> Brush {
        Brush::new(
            self.problems
                .within(&path.key("radius"), radius, 0.0..=32.0),
        )
    }

    fn half_life(&mut self, seconds: Option<f64>, path: &KeyPath) -> HalfLife {
        HalfLife(seconds.map(|seconds| {
            self.problems
                .within(&path.key("half_life"), seconds, 0.1..=1e9)
        }))
    }

    fn plain(&mut self, spec: &WeightSpec, path: &KeyPath) -> Weight {
        self.weight(spec.weight, &spec.follows, path)
    }

    fn weight(&mut self, base: f32, follows: &Table<f32>, path: &KeyPath) -> Weight {
        Weight {
            base: self.problems.within(&path.key("weight"), base, WEIGHTS),
            follows: self.by_emotion(follows, &path.key("follows")),
        }
    }

    fn by_emotion(&mut self, table: &Table<f32>, path: &KeyPath) -> Vec<(Emotion, f32)> {
        let mut weights: Vec<(Emotion, f32)> = Vec::new();
        for (name, &weight, path) in table.checked(path, &mut self.problems) {
            let weight = self.problems.within(&path, weight, WEIGHTS);
            match self.vocabulary.resolve(name, &path, &mut self.problems) {
                Some(emotion) if weights.iter().any(|&(known, _)| known == emotion) => {
                    self.problems.add(
                        &path,
                        format_args!("`{name}` is already here under its other name"),
                    );
                }
                Some(emotion) => weights.push((emotion, weight)),
                None => {}
            }
        }
        weights
    }
}

/// The level at which `filter` reaches a hundredth, by bisection. Less is not worth a tile.
fn faintest(filter: &Curve) -> Intensity {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..20 {
        let middle = (low + high) / 2.0;
        if filter.at(Intensity::clamped(middle)).get() < 0.01 {
            low = middle
        } else {
            high = middle
        }
    }
    Intensity::clamped(high)
}
