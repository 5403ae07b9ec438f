//! The shared definition of what a kind of character values, and the way in for events.

use std::time::Duration;

use affect_core::{
    Emotion, Felt, Intensity, KeyPath, Name, Problems, Temperament, Valence, Vocabulary,
};
use smallvec::SmallVec;

use crate::eep::Eep;
use crate::values::{Values, group_in};
use crate::{Actor, Dictionaries, Event, Mind, Observer, ProfileSpec};

/// A kind of character's values and temperament. Any number of characters share one, each with its own [`Mind`].
#[derive(Clone, Debug)]
pub struct Profile {
    temperament: Temperament,
    values: Values,
    groups: Vec<Name>,
    dictionaries: Dictionaries,
    is_enabled: bool,
}

impl Profile {
    /// Checks `spec`, which may name the emotions of `vocabulary` and those that it declares itself.
    pub fn compile(spec: &ProfileSpec, vocabulary: &Vocabulary) -> Result<Self, Problems> {
        let mut problems = Problems::new();
        let mut dictionaries = Dictionaries::default();
        let values = Values::compile(spec, &mut dictionaries, &mut problems);
        let groups = spec
            .groups
            .iter()
            .map(|name| group_in(name).unwrap_or_else(|| name.clone()))
            .collect();
        let is_enabled = spec.appraisal.enabled.unwrap_or(true);
        match problems.nested(
            &KeyPath::root(),
            Temperament::compile(&spec.temperament(), vocabulary),
        ) {
            Some(temperament) => problems.finish(Self {
                temperament,
                values,
                groups,
                dictionaries,
                is_enabled,
            }),
            None => Err(problems),
        }
    }

    /// The mind of `actor`, calm and at its resting mood. It joins the profile's groups.
    pub fn new_state(&self, actor: Actor) -> Mind {
        Mind::new(
            self.groups.iter().fold(actor, Actor::in_group),
            self.temperament.new_state(),
        )
    }

    /// Has a character perceive `event` at `now`, feel what its values make of it, and tell `observer` why.
    pub fn appraise(
        &self,
        mind: &mut Mind,
        event: &Event,
        now: Duration,
        observer: &mut impl Observer,
    ) {
        if !self.is_enabled {
            return;
        }
        let eep = Eep {
            values: &self.values,
            temperament: &self.temperament,
            relations: &mind.relations,
            me: &mind.actor,
            event,
            scale: event.strength.get() * self.nearness(mind, event),
        };
        let mut raised = SmallVec::<[(Emotion, Intensity); 16]>::new();
        eep.appraise(|emotion| {
            observer.felt(&emotion);
            raised.push((emotion.emotion, emotion.intensity));
        });
        self.temperament
            .feel(&mut mind.feelings, raised.iter().copied(), now);
    }

    /// How a character feels at `now`.
    #[inline]
    pub fn read<'a>(&'a self, mind: &'a Mind, now: Duration) -> Felt<'a> {
        self.temperament.read(&mind.feelings, now)
    }

    /// How much of a friend `other` is to a character: above 0 a friend, below 0 a foe, and 1 for itself.
    pub fn relation(&self, mind: &Mind, other: &Actor) -> Valence {
        if other.id() == mind.actor.id() {
            Valence::FULL
        } else {
            mind.relations.with(other, &self.values)
        }
    }

    /// How its emotions rise and fade, and how its mood moves.
    pub fn temperament(&self) -> &Temperament {
        &self.temperament
    }

    /// The groups that a character with this profile starts in.
    pub fn groups(&self) -> &[Name] {
        &self.groups
    }

    /// Everything that it rates, as it spells it.
    pub fn dictionaries(&self) -> &Dictionaries {
        &self.dictionaries
    }

    /// An event in another area can only have been told of or shown, so its distance does not count.
    #[inline]
    fn nearness(&self, mind: &Mind, event: &Event) -> f32 {
        let halvings = || Some(mind.place?.distance(event.place?)? / self.values.half_distance?);
        halvings().map_or(1.0, |halvings| libm::exp2f(-halvings))
    }
}
