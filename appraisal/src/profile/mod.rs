//! The shared definition of what a kind of character values. Its methods are the way in:
//! `experience` takes events, `hearsay` stories, `anticipation` expectations, and `recollection` memories.

mod adaptation;
mod anticipation;
mod bonding;
mod contagion;
mod deliberation;
mod experience;
mod hearsay;
mod individuality;
mod judgement;
mod pressure;
mod recollection;

pub use adaptation::Adapted;
pub use deliberation::Situation;

use std::time::Duration;

use affect_core::{
    ActorId, Felt, GameTime, Intensity, KeyPath, Name, Problems, Tag, Temperament, Valence,
    Vocabulary, seconds,
};

use crate::concerns::Cares;
use crate::contagion::Contagion;
use crate::coping::Coping;
use crate::habits::Habituation;
use crate::memory::{Backstory, Remembering};
use crate::onlooker::Onlooker;
use crate::relations::{Bonding, Regard};
use crate::relationship::group_in;
use crate::response::Responding;
use crate::rules::Rule;
use crate::sensitivity::Sensitivity;
use crate::values::Values;
use crate::{Actor, Dictionaries, Dictionary, Event, Mind, ProfileSpec, Relationship};

/// A kind of character's values and temperament. Any number of characters share one, each with its own [`Mind`].
#[derive(Clone, Debug)]
pub struct Profile {
    temperament: Temperament,
    values: Values,
    cares: Cares,
    rules: Vec<Rule>,
    has_overruling_rules: bool,
    /// For each trait, what characters draw theirs from.
    personalities: [Option<[f32; 2]>; 5],
    contagion: Contagion,
    sensitivity: Sensitivity,
    habituation: Habituation,
    bonding: Bonding,
    remembering: Remembering,
    backstory: Vec<Backstory>,
    patience: Duration,
    trust: Intensity,
    confides: f32,
    groups: Vec<Name>,
    dictionaries: Dictionaries,
    is_enabled: bool,
    responding: Box<Responding>,
    coping: Box<Coping>,
}

impl Profile {
    /// Checks `spec`, which may name the emotions of `vocabulary` and those that it declares itself.
    pub fn compile(spec: &ProfileSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        let (mut found, mut dictionaries, root) =
            (Problems::new(), Dictionaries::default(), KeyPath::root());
        let problems = &mut found;
        let mut words = vocabulary.clone();
        // The temperament reports the faults of this list.
        words.declare(&spec.emotions, &root, &mut Problems::new());
        let values = Values::compile(spec, &mut dictionaries, problems);
        let cares = Cares::compile(spec, &values.taxonomy, &mut dictionaries, problems);
        let rules = Rule::compile_all(&spec.rules, &words, &mut dictionaries, problems);
        let sensitivity = Sensitivity::compile(spec, &words, problems);
        let habituation = Habituation::compile(&spec.habituation, spec.preset, problems);
        let bonding = Bonding::compile(&spec.bonding, spec.defaults(), problems);
        let remembering = Remembering::compile(&spec.memory, spec.preset, problems);
        let backstory = Backstory::compile_all(
            &spec.backstory,
            remembering.capacity,
            &mut dictionaries,
            problems,
        );
        let (settings, path) = (&spec.appraisal, root.key("appraisal"));
        let patience = problems
            .check(
                &path.key("patience"),
                seconds(settings.patience.unwrap_or(60.0)),
            )
            .unwrap_or_default();
        let trust = problems
            .check(
                &path.key("trust"),
                Intensity::new(settings.trust.unwrap_or(0.5)),
            )
            .unwrap_or_default();
        let confides = problems.within(
            &path.key("confides"),
            settings.confides.unwrap_or(0.5),
            -1.0..=1.0,
        );
        let personalities = individuality::ranges(&spec.personalities, problems);
        let contagion = Contagion::compile(&spec.contagion, &words, problems);
        let groups = spec
            .groups
            .iter()
            .map(|name| group_in(name.as_str()).map_or_else(|| name.clone(), Name::new))
            .collect();
        let Some(temperament) =
            problems.nested(&root, Temperament::compile(&spec.temperament(), vocabulary))
        else {
            return Err(found);
        };
        let responding = Box::new(Responding::compile(&spec.response, problems));
        let coping = Box::new(Coping::compile(&spec.coping, &temperament, problems));
        for stressor in temperament
            .stress()
            .iter()
            .flat_map(|stress| stress.stressors())
        {
            for kind in [
                Dictionary::Actions,
                Dictionary::Consequences,
                Dictionary::Objects,
            ] {
                dictionaries.add(kind, stressor);
            }
        }
        values
            .taxonomy
            .enter(&spec.kinds, &mut dictionaries, problems);
        let is_enabled = settings.enabled.unwrap_or(true);
        found.finish(Self {
            temperament,
            values,
            cares,
            has_overruling_rules: rules.iter().any(|rule| rule.overrules),
            rules,
            personalities,
            contagion,
            confides,
            sensitivity,
            habituation,
            bonding,
            remembering,
            backstory,
            patience,
            trust,
            groups,
            dictionaries,
            is_enabled,
            responding,
            coping,
        })
    }

    /// The mind of `actor`, calm and at its resting mood. It joins the profile's groups, and remembers its backstory.
    pub fn new_state(&self, actor: Actor) -> Mind {
        let mut mind = Mind::new(
            self.groups.iter().fold(actor, Actor::in_group),
            self.temperament.new_state(),
        );
        self.plant_backstory(&mut mind, |_| true);
        mind
    }

    /// How a character feels at `now`, leaving aside what has fallen due since it was last [updated](Self::update).
    #[inline]
    pub fn read<'a>(&'a self, mind: &'a Mind, now: Duration) -> Felt<'a> {
        self.temperament.read(&mind.feelings, now)
    }

    /// How a character stands towards `other` at `now`.
    pub fn relationship(&self, mind: &Mind, other: &Actor, now: Duration) -> Relationship {
        if other.id() != mind.actor.id() {
            return self.regard(mind, now.into()).of(other);
        }
        Relationship {
            unit: Intensity::FULL,
            familiarity: Intensity::FULL,
            ..Valence::FULL.into()
        }
    }

    /// How much a character likes `other` at `now`, less how much it dislikes them; 1 for itself.
    pub fn relation(&self, mind: &Mind, other: &Actor, now: Duration) -> Valence {
        if other.id() == mind.actor.id() {
            return Valence::FULL;
        }
        Valence::clamped(self.regard(mind, now.into()).relation(other))
    }

    /// The same, but 0 where deeds have moved it too little to notice. Above 0 `other` is a friend, and below 0 a foe.
    pub fn standing(&self, mind: &Mind, other: &Actor, now: Duration) -> Valence {
        if other.id() == mind.actor.id() {
            return Valence::FULL;
        }
        Valence::clamped(self.regard(mind, now.into()).standing(other))
    }

    /// The [standing](Self::standing) of each of its [acquaintances](Self::acquaintances).
    #[doc(hidden)]
    pub fn standings<'a>(
        &'a self,
        mind: &'a Mind,
        now: Duration,
    ) -> impl Iterator<Item = (ActorId, f32)> + 'a {
        self.regard(mind, now.into()).standings()
    }

    /// The individuals who have earned a relation of their own, or were given one.
    pub fn acquaintances<'a>(
        &'a self,
        mind: &'a Mind,
        now: Duration,
    ) -> impl Iterator<Item = (ActorId, Relationship)> + 'a {
        self.regard(mind, now.into()).acquaintances()
    }

    /// How much a leaf of the goal tree weighs at `now`, if there is one of this name.
    /// A replenishment goal weighs nothing when it has just been met.
    pub fn goal_weight(&self, mind: &Mind, goal: Tag, now: Duration) -> Option<Intensity> {
        self.cares.own.goals.leaf(goal).map(|leaf| {
            Intensity::clamped(leaf.weight * mind.fulfilments.urgency(&leaf, now.into()))
        })
    }

    /// How its emotions rise and fade, and how its mood moves.
    pub fn temperament(&self) -> &Temperament {
        &self.temperament
    }

    /// The groups that a character with this profile starts in.
    pub fn groups(&self) -> &[Name] {
        &self.groups
    }

    /// Everything that it rates or otherwise names, as it spells it.
    pub fn dictionaries(&self) -> &Dictionaries {
        &self.dictionaries
    }

    #[inline]
    fn regard<'a>(&'a self, mind: &'a Mind, now: GameTime) -> Regard<'a> {
        Regard {
            relations: &mind.relations,
            social: mind.social(),
            values: &self.values,
            bonding: &self.bonding,
            now,
        }
    }

    #[inline]
    fn onlooker<'a>(&'a self, mind: &'a Mind, event: &'a Event, now: GameTime) -> Onlooker<'a> {
        let Self {
            values,
            cares,
            temperament,
            ..
        } = self;
        Onlooker {
            me: &mind.actor,
            event,
            values,
            cares,
            fulfilments: &mind.fulfilments,
            temperament,
            regard: self.regard(mind, now),
            now,
        }
    }
}
