//! Peña's Algorithm 2 as printed: string-keyed maps, and a tan and an atan in every ⊕.
//! The tests check the crate against it, and `xtask/peers` times the crate against it.

#![allow(
    clippy::disallowed_methods,
    reason = "a plain transcription uses the standard library's functions"
)]

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use appraisal::affect_core::{ActorId, Name};
use appraisal::{Actor, Event, EventId, ProfileSpec, Subject};

type Vector = [f32; 3];

pub(crate) const PROFILE: &str = r#"
preset = "thesis"
personality = { openness = 0.4, conscientiousness = -0.1, extraversion = 0.4, agreeableness = 0.5, neuroticism = -0.1 }
consequences = { hit_enemy = 0.3, be_hit = -0.6, kill_enemy = 0.4, be_killed = -0.9, be_attacked = -0.05, be_healed = 0.7 }
actions = { attack = 0.2, defend = 0.3, move_away = -0.4, betray = -0.8 }
objects = { banner = 0.6, skull = -0.1 }
relations = { knight = 1.0, fighter = 0.8, orc = -0.3, boss = -0.5, wolf = -0.2 }
moods = { normal = [[0.2, -0.1, 0.3]], afraid = [[-0.2, 0.6, -0.7]], angry = [[-0.2, 0.8, 0.4], [-0.3, 0.5, 0.1]] }
mood.half_life = 20
"#;

/// The first is the one who appraises.
const PEOPLE: [&str; 6] = ["archer", "knight", "fighter", "orc", "boss", "wolf"];

pub(crate) struct Happening {
    action: String,
    source: String,
    /// Each with whom it befalls.
    consequences: Vec<(String, String)>,
    objects: Vec<String>,
}

/// A blow or the like between two of the six, in both forms. It has two consequences and an object.
pub(crate) fn happening(
    spec: &ProfileSpec,
    id: u64,
    mut below: impl FnMut(usize) -> usize,
) -> (Happening, Event) {
    let mut any = |names: Vec<&Name>| names[below(names.len())].to_string();
    let (action, object) = (
        any(spec.actions.names().collect()),
        any(spec.objects.names().collect()),
    );
    let [for_target, for_source] = [(); 2].map(|()| any(spec.consequences.names().collect()));
    let [source, target] = [(); 2].map(|()| below(PEOPLE.len()));
    let event = Event::new(EventId(id))
        .with_action(action.as_str())
        .with_source(&actor(source))
        .with_target(&actor(target))
        .with_consequence(for_target.as_str(), Subject::Target)
        .with_consequence(for_source.as_str(), Subject::Source)
        .with_object(object.as_str());
    let [source, target] = [source, target].map(|who| PEOPLE[who].to_owned());
    (
        Happening {
            consequences: vec![(for_target, target), (for_source, source.clone())],
            action,
            source,
            objects: vec![object],
        },
        event,
    )
}

pub(crate) fn actor(who: usize) -> Actor {
    Actor::new(ActorId(who as u64)).named(PEOPLE[who])
}

pub(crate) struct Naive {
    desirability: HashMap<String, f32>,
    praiseworthiness: HashMap<String, f32>,
    appeal: HashMap<String, f32>,
    relations: HashMap<String, f32>,
    pad: HashMap<String, Vector>,
    moods: Vec<(String, Vector)>,
    half_life: f32,
    pub(crate) rest: Vector,
}

impl Naive {
    pub(crate) fn new(spec: &ProfileSpec) -> Self {
        let map = |table: &appraisal::affect_core::Table<f32>| {
            table
                .iter()
                .map(|(name, &value)| (name.to_string(), value))
                .collect()
        };
        let relations = spec
            .relations
            .iter()
            .map(|(name, relation)| match relation {
                appraisal::affect_core::NumberOr::Number(relation) => (name.to_string(), *relation),
                _ => unimplemented!("the thesis has plain relations"),
            });
        let table_4_10 = [
            ("admiration", [0.5, 0.3, -0.2]),
            ("anger", [-0.51, 0.59, 0.25]),
            ("distress", [-0.4, -0.2, -0.5]),
            ("gloating", [0.3, -0.3, -0.1]),
            ("gratification", [0.6, 0.5, 0.4]),
            ("gratitude", [0.4, 0.2, -0.3]),
            ("happy_for", [0.4, 0.2, 0.2]),
            ("hate", [-0.6, 0.6, 0.3]),
            ("joy", [0.4, 0.2, 0.1]),
            ("love", [0.3, 0.1, 0.2]),
            ("pity", [-0.4, -0.2, -0.5]),
            ("pride", [0.4, 0.3, 0.3]),
            ("remorse", [-0.3, 0.1, -0.6]),
            ("reproach", [-0.3, -0.1, 0.4]),
            ("resentment", [-0.2, -0.3, -0.2]),
            ("shame", [-0.3, 0.1, -0.6]),
        ];
        let b = spec.personality;
        Self {
            desirability: map(&spec.consequences),
            praiseworthiness: map(&spec.actions),
            appeal: map(&spec.objects),
            relations: relations.collect(),
            pad: table_4_10
                .into_iter()
                .map(|(name, vector)| (name.to_owned(), vector))
                .collect(),
            moods: spec
                .moods
                .iter()
                .flat_map(|(name, points)| {
                    points.iter().map(move |&point| (name.to_string(), point))
                })
                .collect(),
            half_life: spec.mood.half_life.unwrap() as f32,
            rest: [
                0.21 * b.extraversion + 0.59 * b.agreeableness + 0.19 * b.neuroticism,
                0.15 * b.openness + 0.30 * b.agreeableness + 0.57 * b.neuroticism,
                0.25 * b.openness + 0.17 * b.conscientiousness + 0.60 * b.extraversion
                    - 0.32 * b.agreeableness,
            ],
        }
    }

    /// Lets `mood` decay for `elapsed` seconds, adds the event, and returns the tag.
    pub(crate) fn appraise(&self, mood: &mut Vector, event: &Happening, elapsed: f32) -> &str {
        let (me, mut sum) = (PEOPLE[0], [0.0; 3]);
        let rating = |map: &HashMap<String, f32>, key: &str| map.get(key).copied().unwrap_or(0.0);
        let relation = |who: &str| {
            if who == me {
                1.0
            } else {
                rating(&self.relations, who)
            }
        };
        let mut feel = |emotion: &'static str, intensity: f32| {
            let vector = self.pad[emotion].map(|axis| axis * intensity);
            sum = plus(sum, vector);
            (emotion, vector)
        };

        let (praise, closeness) = (
            rating(&self.praiseworthiness, &event.action),
            relation(&event.source),
        );
        let attribution =
            (praise != 0.0 && closeness > 0.0).then(|| match (event.source == me, praise > 0.0) {
                (true, true) => feel("pride", praise),
                (true, false) => feel("shame", -praise),
                (false, true) => feel("admiration", praise * closeness),
                (false, false) => feel("reproach", -praise * closeness),
            });
        for (consequence, subject) in &event.consequences {
            let (desirability, closeness) =
                (rating(&self.desirability, consequence), relation(subject));
            let [if_good, if_bad] = match () {
                () if subject == me => ["joy", "distress"],
                () if closeness > 0.0 => ["happy_for", "pity"],
                () => ["resentment", "gloating"],
            };
            let (emotion, vector) = feel(
                if desirability > 0.0 { if_good } else { if_bad },
                (desirability * closeness).abs(),
            );
            let Some((judgement, judged)) = attribution else {
                continue;
            };
            let compound = match (judgement, emotion) {
                ("pride", "joy") => "gratification",
                ("shame", "distress") => "remorse",
                ("admiration", "joy") => "gratitude",
                ("reproach", "distress") => "anger",
                _ => continue,
            };
            feel(compound, (norm(judged) * norm(vector)).min(1.0));
        }
        for object in &event.objects {
            let appeal = rating(&self.appeal, object);
            feel(if appeal > 0.0 { "love" } else { "hate" }, appeal.abs());
        }

        // B.29: a share of the way to rest, where a scalar multiplies in tangent space.
        let share = 1.0 - (-elapsed / self.half_life).exp2();
        let way = plus(self.rest, mood.map(|axis| -axis))
            .map(|axis| (tan(axis) * share).atan() / FRAC_PI_2);
        *mood = plus(plus(*mood, way), sum).map(|axis| axis.clamp(-0.99, 0.99));
        let distance = |point: &Vector| {
            (0..3)
                .map(|axis| (point[axis] - mood[axis]).powi(2))
                .sum::<f32>()
        };
        &self
            .moods
            .iter()
            .min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)))
            .unwrap()
            .0
    }
}

fn tan(axis: f32) -> f32 {
    (axis * FRAC_PI_2).tan()
}

/// B.13.
fn plus(u: Vector, v: Vector) -> Vector {
    [0, 1, 2].map(|axis| (tan(u[axis]) + tan(v[axis])).atan() / FRAC_PI_2)
}

/// B.20.
fn norm(u: Vector) -> f32 {
    u.iter().map(|&axis| tan(axis).powi(2)).sum::<f32>().sqrt()
}
