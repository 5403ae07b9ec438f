//! A profile as written.

use affect_core::{
    BigFive, Convention, Format, KeyPath, MoodSpec, Name, NumberOr, Problems, SignalSpec,
    StressSpec, Table, TemperamentSpec, WrittenMoods, spec_with_moods,
};
use serde::{Deserialize, Serialize};

use crate::{
    BackstorySpec, BondingSpec, ConcernTree, ConcernsSpec, ContagionSpec, CopingSpec,
    HabituationSpec, MemorySpec, RelationshipSpec, ResponseSpec, RuleSpec,
};

spec_with_moods! {
    /// What a [`Profile`](crate::Profile) is compiled from. Every rating runs from −1 to 1.
    #[derive(Clone, Debug, Default, PartialEq, Serialize)]
    #[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    #[non_exhaustive]
    pub struct ProfileSpec {
        /// The version of this shape.
        pub(crate) format: Format<1>,
        /// Which defaults fill in the settings that are left out.
        pub preset: Preset,
        /// Emotions beyond the built-in ones.
        pub emotions: Vec<Name>,
        /// The groups that a character with this profile starts in.
        pub groups: Vec<Name>,
        /// The traits that set the resting mood.
        pub personality: BigFive,
        /// For a trait, the least and the most from which each character draws its own.
                pub personalities: Table<[f32; 2]>,
        /// How desirable each outcome is, to whomever it befalls (d).
        pub consequences: Table<f32>,
        /// How praiseworthy each deed is (p).
        pub actions: Table<f32>,
        /// How appealing each object is (a).
        pub objects: Table<f32>,
        /// For a tag, the one that it is a kind of. It is rated and matched as that one is, unless it has a rating of its own.
        pub kinds: Table<Name>,
        /// How much of a friend each character is, or with `@` each group (r).
        pub relations: Table<NumberOr<RelationshipSpec>>,
        /// The concern tree of what it wants to befall it.
        pub goals: ConcernTree,
        /// The concern tree of how it thinks anyone should act.
        pub standards: ConcernTree,
        /// The concern tree of what it likes to have around.
        pub preferences: ConcernTree,
        /// What it takes the concerns of a character, or with `@` a group, to be. It takes all others' to be its own.
        pub models: Table<ConcernsSpec>,
        /// Keywords that raise emotions directly, or make an event worth remembering.
        pub rules: Table<RuleSpec>,
        /// What it remembers from before the game.
        pub backstory: Table<BackstorySpec>,
        /// How the mood moves and gets its tag.
        pub mood: MoodSpec,
        /// How emotions rise, fade and bear on each other.
        pub signals: SignalSpec,
        /// How events are judged.
        pub appraisal: AppraisalSpec,
        /// How repeated events wear off.
        pub habituation: HabituationSpec,
        /// How relations change with what others do.
        pub bonding: BondingSpec,
        /// Which emotions it catches from those near it.
        pub contagion: ContagionSpec,
        /// How events are remembered, forgotten and relived.
        pub memory: MemorySpec,
        /// What strains it. Without this it is never startled, and always vigilant.
        pub stress: Option<StressSpec>,
        /// How it responds to stressors.
        pub response: ResponseSpec,
        /// How stress and mood bear on choosing and acting.
        pub coping: CopingSpec,
    }
}

/// A set of defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// The model as it serves games best.
    #[default]
    Standard,
    /// The model as Peña printed it: Table 4.4, only oneself and friends judged, no margin between
    /// mood tags, no habituation, fixed relations, no memory, and no decay unless a half-life is given.
    Thesis,
    /// The standard one with everyday reactions: being wronged raises anger or fear, and kindness gratitude; what is done to a foe
    /// is excused; and goodwill cannot be farmed. Everyday moods bring it with them.
    Everyday,
}

/// How events are judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AppraisalSpec {
    /// Whether events raise emotions at all. The default is true.
    pub enabled: Option<bool>,
    /// Whose deeds are praised and blamed.
    pub judges: Option<Judged>,
    /// The least weight of blame on someone who does harm or is no friend, from 0 to 1. The default is 0.5.
    pub least_blame: Option<f32>,
    /// The distance at which an event is felt half as strongly. Without it, distance does not count.
    pub half_distance: Option<f32>,
    /// The intensity below which any emotion is not felt, from 0, the default, to 1.
    pub threshold: f32,
    /// For an emotion, its own threshold.
    pub thresholds: Table<f32>,
    /// How far a pleasant mood strengthens pleasant emotions and weakens others, and the reverse, from 0, the default, to 1.
    pub mood_bias: f32,
    /// How far extraversion strengthens pleasant emotions and neuroticism unpleasant ones, from 0, the default, to 1.
    pub personality_bias: f32,
    /// Seconds after which an expectation with no time of its own counts as refuted. The default is 60.
    pub patience: Option<f64>,
    /// How far it believes a stranger, from 0 to 1. Friends are believed more and foes less. The default is 0.5.
    pub trust: Option<f32>,
    /// The least relation at which it tells someone a secret, from −1 to 1. The default is 0.5.
    pub confides: Option<f32>,
    /// Under the everyday preset, how well it copes with being wronged, from 0 to 2: at 0 it is only frightened, and from 1 only angered.
    /// The default is 0.8 + 0.3 × (extraversion − agreeableness − neuroticism).
    pub coping_potential: Option<f32>,
}

/// Whose deeds a character praises and blames, besides its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Judged {
    /// Friends for all that they do, anyone for a blameworthy deed, and anyone for harm to oneself.
    Everyone,
    /// Friends alone, as in Peña's Table 4.6.
    Friends,
}

impl ProfileSpec {
    /// What is allowed but probably not meant, such as a mood that is never the nearest.
    pub fn warnings(&self) -> Problems {
        let mut warnings = self.temperament().warnings();
        let path = KeyPath::root().key("appraisal").key("thresholds");
        self.appraisal
            .thresholds
            .note_synonyms(&path, &mut warnings);
        if self.appraisal.coping_potential.is_some() && self.defaults() != Preset::Everyday {
            warnings.add(
                &KeyPath::root().key("appraisal").key("coping_potential"),
                "this counts only with everyday moods, or with `preset = \"everyday\"`",
            );
        }
        warnings
    }

    /// The preset that applies.
    #[doc(hidden)]
    pub fn defaults(&self) -> Preset {
        match self.preset {
            Preset::Standard if !self.mood.everyday.is_empty() => Preset::Everyday,
            preset => preset,
        }
    }

    pub(crate) fn temperament(&self) -> TemperamentSpec {
        let mut spec = TemperamentSpec::default();
        spec.emotions = self.emotions.clone();
        spec.personality = self.personality;
        spec.moods = self.moods.clone();
        spec.mood = self.mood.clone();
        spec.signals = self.signals.clone();
        spec.stress = self.stress.clone();
        if self.preset == Preset::Thesis {
            spec.mood.convention.get_or_insert(Convention::Thesis);
            spec.mood.margin.get_or_insert(0.0);
            spec.mood
                .decays
                .get_or_insert(self.mood.half_life.is_some());
        }
        spec
    }
}
