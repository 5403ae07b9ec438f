//! The enums that hold any kind of brain. A trait object would not do, since thinking is generic and states are saved.

/// Takes each kind as `field: Variant(Brain, Spec, State)`. Large states are boxed, or every tree's would take as much room.
macro_rules! brain_kinds {
    ($($field:ident: $variant:ident($kind:ty, $spec:ty, $state:ty),)*) => {
        /// Each kind's, in the order listed.
        pub const BRAIN_FORMS: &[BrainForm] = &[$(<$kind>::FORM),*];

        #[derive(Clone, Debug)]
        pub(crate) enum AnyBrain {
            $($variant($kind),)*
        }

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum BrainState {
            $($variant($state),)*
        }

        /// Working memory for thinking. Keep one for each thread, and use it for any characters.
        #[derive(Debug, Default)]
        pub struct Scratch {
            $($field: <$kind as BrainKind>::Scratch,)*
            pub(crate) prospects: Vec<ProspectUpdate>,
        }

        /// A brain as written.
        #[derive(Debug, PartialEq)]
        #[allow(missing_docs)]
        pub enum BrainSpec {
            $($variant(Box<$spec>),)*
            ByMood(Table<BrainSpec>),
        }

        impl BrainSpec {
            /// Reads the kind of this `name`, and under any other a table of brains.
            fn read<'de, D: Deserializer<'de>>(name: &str, rest: D) -> Result<Self, D::Error> {
                $(if name == <$kind>::FORM.name {
                    return Deserialize::deserialize(rest).map(Self::$variant);
                })*
                Deserialize::deserialize(rest).map(Self::ByMood)
            }

            /// A faulty brain is noted, and stands as none.
            pub fn compile(&self, scope: BrainScope<'_>, path: &KeyPath, problems: &mut Problems) -> Brain {
                let brain = match self {
                    $(Self::$variant(spec) => <$kind>::compile(spec, scope).map(AnyBrain::$variant),)*
                    Self::ByMood(table) => return compile_by_mood(table, scope, path, problems),
                };
                problems.nested(path, brain).map_or(Brain::None, AnyBrain::into_brain)
            }

            /// Visits each list of emotions that it declares.
            pub fn each_emotion_list(&self, visit: &mut dyn FnMut(&[Name])) {
                match self {
                    $(Self::$variant(spec) => <$kind>::each_emotion_list(spec, visit),)*
                    Self::ByMood(table) => table.iter().for_each(|(_, brain)| brain.each_emotion_list(visit)),
                }
            }
        }

        /// It holds every kind's definition. The tools add the choice between them.
        #[cfg(feature = "unstable-schemas")]
        impl schemars::JsonSchema for BrainSpec {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                "BrainSpec".into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $(generator.subschema_for::<$spec>();)*
                true.into()
            }
        }

        impl AnyBrain {
            pub(crate) fn is_same(&self, other: &Self) -> bool {
                $(matches!((self, other), (Self::$variant(a), Self::$variant(b)) if a.is_same(b)))||*
            }

            pub(crate) fn check(&self, profile: &Profile, moods: &[&Mood]) -> Result<(), Problems> {
                match self {
                    $(Self::$variant(brain) => brain.check(profile, moods),)*
                }
            }

            pub(crate) fn add_leaves(&self, path: &KeyPath, leaves: &mut Vec<Leaf>) {
                match self {
                    $(Self::$variant(brain) => brain.add_leaves(path, leaves),)*
                }
            }

            pub(crate) fn new_state(&self, blackboard: &mut Blackboard) -> BrainState {
                match self {
                    $(Self::$variant(brain) => BrainState::$variant(brain.new_state(blackboard).into()),)*
                }
            }

            pub(crate) fn fits(&self, state: &BrainState) -> bool {
                $(matches!((self, state), (Self::$variant(brain), BrainState::$variant(state)) if brain.fits(state)))||*
            }

            pub(crate) fn retune(&self, state: &mut BrainState) {
                match (self, state) {
                    $((Self::$variant(brain), BrainState::$variant(state)) => brain.retune(state),)*
                    _ => {}
                }
            }

            pub(crate) fn reset_cooldown(&self, state: &mut BrainState, name: Tag) -> bool {
                match (self, state) {
                    $((Self::$variant(brain), BrainState::$variant(state)) => brain.reset_cooldown(state, name),)*
                    _ => false,
                }
            }

            pub(crate) fn next_timer(&self, state: &BrainState, now: Duration) -> Option<Duration> {
                match (self, state) {
                    $((Self::$variant(brain), BrainState::$variant(state)) => brain.next_timer(state, now),)*
                    _ => None,
                }
            }

            pub(crate) fn think(
                &self,
                state: &mut BrainState,
                context: &mut Context<'_, impl Body, impl Rng, impl Observer>,
                scratch: &mut Scratch,
            ) -> Status {
                match (self, state) {
                    $((Self::$variant(brain), BrainState::$variant(state)) => brain.think(state, context, &mut scratch.$field),)*
                    // A character only ever holds states that fit.
                    _ => Status::Failure,
                }
            }

            pub(crate) fn halt(&self, state: &mut BrainState, context: &mut Context<'_, impl Body, impl Rng, impl Observer>) {
                match (self, state) {
                    $((Self::$variant(brain), BrainState::$variant(state)) => brain.halt(state, context),)*
                    _ => {}
                }
            }
        }
    };
}

pub(crate) use brain_kinds;
