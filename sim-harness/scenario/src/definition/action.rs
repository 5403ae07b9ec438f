//! The actions that designers declare, compiled, and the binding of a brain's leaves to them.

use std::sync::Arc;
use std::time::Duration;

use affect_character::Leaf;
use affect_core::{Intensity, KeyPath, Name, Problems, Tag, seconds};
use affect_runtime::{ById, NEXT_TO};
use behavior_tree::{Argument, LeafKind, Value};

use super::choice::Choice;
use super::condition::Condition;
use super::condition_compiler::faulty_hours;
use super::ids::ActionId;
use super::outcome::{Outcome, phrase};
use super::privacy::Asker;
use super::scope::{self, Scope};
use super::spec::{ActionSpec, Role, Verb};
use super::target::Target;

#[derive(Clone, Debug)]
pub struct Action {
    pub(crate) verb: Verb,
    pub(crate) target: Option<Target>,
    pub(crate) range: Option<f32>,
    pub(crate) choice: Choice,
    pub(crate) needs: Condition,
    /// What must hold throughout.
    pub(crate) during: Option<Condition>,
    pub(crate) duration: Option<Duration>,
    pub(crate) chance: Intensity,
    pub(crate) pace: f32,
    intent: Option<Arc<str>>,
    /// What a player is told when its needs are not met.
    pub(crate) refusal: Option<Arc<str>>,
    pub(crate) onset: Outcome,
    pub(crate) success: Outcome,
    pub(crate) miss: Outcome,
}

/// Each verb is an action too, unless the scenario declares one of that name.
pub(crate) const VERBS: [(&str, Verb); 6] = [
    ("wait", Verb::Wait),
    ("go_to", Verb::GoTo),
    ("follow", Verb::Follow),
    ("flee", Verb::Flee),
    ("wander", Verb::Wander),
    ("say", Verb::Say),
];

impl Action {
    pub(crate) fn compile(
        spec: &ActionSpec,
        scope: &Scope,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let [onset, miss] = [("onset", &spec.onset), ("miss", &spec.miss)].map(|(key, spec)| {
            spec.as_ref()
                .map(|spec| Outcome::compile(spec.outcome(), scope, &path.key(key), problems))
                .unwrap_or_default()
        });
        let target = spec
            .target
            .as_ref()
            .map(|target| scope.target(&target.0, &path.key("target"), problems));
        let choice = Choice::compile(spec, scope, path, problems);
        if !choice.is_plain() && target.flatten().is_some_and(Target::is_place) {
            problems.add(&path.key("target"), "`where`, `most`, `least` and `margin` choose among characters or things, and this is a place");
        }
        Self {
            verb: spec.verb,
            choice,
            during: spec
                .during
                .as_ref()
                .map(|during| Condition::compile(during, scope, &path.key("while"), problems)),
            // A misspelt target stands as some target, so that it is not also reported as missing.
            target: target.map(|target| target.unwrap_or(Target::Anyone)),
            range: spec
                .range
                .and_then(|range| problems.check(&path.key("range"), scope::distance(range))),
            needs: Condition::optional(spec.needs.as_ref(), scope, &path.key("needs"), problems),
            duration: spec
                .duration
                .and_then(|duration| problems.check(&path.key("duration"), seconds(duration))),
            chance: problems
                .check(
                    &path.key("chance"),
                    Intensity::new(spec.chance.unwrap_or(1.0)),
                )
                .unwrap_or_default(),
            pace: problems.within(&path.key("pace"), spec.pace.unwrap_or(1.0), 0.01..=100.0),
            intent: spec
                .intent
                .as_ref()
                .map(|intent| phrase(intent, &path.key("intent"), problems)),
            success: Outcome::compile(spec.outcome(), scope, path, problems),
            refusal: spec
                .refusal
                .as_ref()
                .map(|refusal| phrase(refusal, &path.key("refusal"), problems)),
            onset,
            miss,
        }
    }

    /// How the story tells that someone sets about it. A verb alone speaks for itself.
    pub fn intent(&self) -> Option<&str> {
        let intent = self.intent.as_deref().or(match self.verb {
            _ if self.success.text.is_some() => None,
            Verb::GoTo => Some("heads for {target}"),
            Verb::Follow => Some("follows {target}"),
            Verb::Flee => Some("flees from {target}"),
            Verb::Wander => Some("wanders"),
            Verb::Wait | Verb::Say => None,
        });
        intent.filter(|intent| !intent.is_empty())
    }

    /// Each with its key, and whom it is asked of.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = (&'static str, &Condition, Asker)> {
        let own = [("needs", &self.needs)]
            .into_iter()
            .chain(self.during.iter().map(|during| ("while", during)));
        own.map(|(key, own)| (key, own, Asker::Own)).chain(
            self.choice
                .conditions()
                .map(|(key, each)| (key, each, Asker::Candidate)),
        )
    }

    /// Whether nothing comes of it but the verb.
    pub(crate) fn is_bare(&self) -> bool {
        self.onset.is_empty() && self.success.is_empty() && self.chance == Intensity::FULL
    }

    pub(crate) fn walks(&self) -> bool {
        !matches!(self.verb, Verb::Wait | Verb::Say)
    }

    /// For one that walks up to someone, how near it must get if the leaf or the action gives this `range`.
    pub(crate) fn reach(&self, range: Option<f32>) -> Option<f32> {
        match self.verb {
            Verb::GoTo => range.or(Some(NEXT_TO)),
            Verb::Follow => range.or(Some(2.0)),
            _ => None,
        }
    }

    pub(crate) fn needs_target(&self) -> bool {
        matches!(self.verb, Verb::GoTo | Verb::Follow | Verb::Flee)
            || !self.choice.is_plain()
            || [&self.onset, &self.success, &self.miss]
                .iter()
                .any(|outcome| outcome.touches(Role::Target))
    }
}

/// What one leaf of a brain stands for.
#[derive(Clone, Debug)]
pub(crate) enum Binding {
    Condition(Condition),
    Action(ActionId, Arguments),
    /// It never holds. Unless it is optional or built in it is also a fault, and the scene is never played.
    Unknown,
}

/// What a leaf gives its action in place of the action's own settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    pub(crate) target: Option<Given<Target>>,
    pub(crate) range: Option<Given<f32>>,
    pub(crate) duration: Option<Given<Duration>>,
    pub(crate) text: Option<Given<Arc<str>>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Given<T> {
    Fixed(T),
    /// Read from the blackboard when the action starts.
    Key(Tag),
}

impl Binding {
    /// Binds `leaf`, whose brain is at `brain`.
    pub(crate) fn of(
        leaf: &Leaf,
        brain: &KeyPath,
        scope: &Scope,
        actions: &ById<ActionId, Action>,
        problems: &mut Problems,
    ) -> Self {
        let name = leaf.name();
        let mut inner = Problems::new();
        let here = KeyPath::root();
        let binding = match (
            leaf.kind(),
            scope.actions.find(name),
            Condition::called(name, scope),
        ) {
            _ if leaf.is_built_in() => {
                let fixed = |key| {
                    leaf.args().get(key).and_then(|argument| {
                        if let Argument::Fixed(Value::Name(name)) = argument {
                            Some(name)
                        } else {
                            None
                        }
                    })
                };
                if let Some(kind) = fixed("kind") {
                    scope.memories(kind, &here.key("args").key("kind"), &mut inner);
                }
                if let Some(about) = fixed("about") {
                    scope.remembered(about, &here.key("args").key("about"), &mut inner);
                }
                Self::Unknown
            }
            (LeafKind::Action | LeafKind::Either, Some(action), _) => {
                let arguments = arguments(leaf, scope, &mut inner);
                if actions[action].needs_target()
                    && actions[action].target.is_none()
                    && leaf.args().get("target").is_none()
                    && inner.is_empty()
                {
                    inner.add(
                        &here,
                        format_args!("`{name}` needs a `target`, in its declaration or in `args`"),
                    );
                }
                Self::Action(action, arguments)
            }
            (LeafKind::Condition | LeafKind::Either, _, Some(condition)) => {
                if !leaf.args().is_empty() {
                    inner.add(
                        &here.key("args"),
                        format_args!("the condition `{name}` takes no arguments"),
                    );
                }
                Self::Condition(condition)
            }
            _ if leaf.is_optional() => Self::Unknown,
            (kind, action, condition) => {
                let (actions, conditions) = (
                    scope.actions.spellings(),
                    scope
                        .conditions
                        .spellings()
                        .chain(scope.stats.spellings())
                        .chain(affect_character::Leaf::BUILT_IN.iter().copied()),
                );
                match (kind, action, condition) {
                    (_, Some(_), _) => inner.add(
                        &here,
                        format_args!("`{name}` is an action, and a condition is needed here"),
                    ),
                    (_, _, Some(_)) => inner.add(
                        &here,
                        format_args!("`{name}` is a condition, and an action is needed here"),
                    ),
                    (LeafKind::Condition | LeafKind::Either, ..)
                        if faulty_hours(name, scope).is_some() =>
                    {
                        inner.add(&here, faulty_hours(name, scope).unwrap_or_default())
                    }
                    (LeafKind::Action, ..) => {
                        inner.unknown(&here.key("action"), "action", name.as_str(), actions)
                    }
                    (LeafKind::Condition, ..) => inner.unknown(
                        &here.key("condition"),
                        "condition",
                        name.as_str(),
                        conditions,
                    ),
                    (LeafKind::Either, ..) => inner.unknown(
                        &here,
                        "action or condition",
                        name.as_str(),
                        actions.chain(conditions),
                    ),
                }
                Self::Unknown
            }
        };
        // A leaf's path is costly to work out, so only a faulty one's is.
        if !inner.is_empty() {
            problems.nested(&brain.join(&leaf.path()), inner.finish(()));
        }
        binding
    }
}

fn arguments(leaf: &Leaf, scope: &Scope, problems: &mut Problems) -> Arguments {
    let mut arguments = Arguments::default();
    for (key, argument) in leaf.args().iter() {
        let path = KeyPath::root().key("args").key(key);
        let name = |value: &Value, problems: &mut Problems| {
            problems.check(
                &path,
                value.as_name().cloned().ok_or("expected text in quotes"),
            )
        };
        let number = |value: &Value, problems: &mut Problems| {
            problems.check(&path, value.as_number().ok_or("expected a number"))
        };
        if key == "target" {
            arguments.target = given(argument, |value| {
                let place = value.as_place().map(|place| place.to_string().into());
                let name = place.or_else(|| value.as_name().cloned());
                let name = problems.check(
                    &path,
                    name.ok_or("expected a name in quotes, or a place [x, y]"),
                )?;
                scope.target(&name, &path, problems)
            });
        } else if key == "range" {
            arguments.range = given(argument, |value| {
                number(value, problems)
                    .and_then(|range| problems.check(&path, scope::distance(range as f32)))
            });
        } else if key == "duration" {
            arguments.duration = given(argument, |value| {
                number(value, problems)
                    .and_then(|duration| problems.check(&path, seconds(duration)))
            });
        } else if key == "text" {
            arguments.text = match argument {
                // Alone in braces, a placeholder looks like a blackboard key.
                Argument::Key(key) if key == "self" || key == "target" => {
                    Some(Given::Fixed(format!("{{{key}}}").into()))
                }
                _ => given(argument, |value| {
                    name(value, problems).map(|text: Name| phrase(text.as_str(), &path, problems))
                }),
            };
        } else {
            problems.unknown(
                &path,
                "argument",
                key.as_str(),
                ["target", "range", "duration", "text"],
            );
        }
    }
    arguments
}

fn given<T>(argument: &Argument, fixed: impl FnOnce(&Value) -> Option<T>) -> Option<Given<T>> {
    match argument {
        Argument::Fixed(value) => fixed(value).map(Given::Fixed),
        Argument::Key(key) => Some(Given::Key(key.tag())),
        _ => None,
    }
}
