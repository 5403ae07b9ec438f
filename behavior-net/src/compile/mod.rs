//! Checks a spec and resolves its names.

mod fingerprint;
mod implications;
mod resources;
mod states;

use affect_core::{
    Emotion, KeyPath, Name, NameOr, OutOfRange, Problems, Table, Valence, Vocabulary, seconds,
};

use crate::argument::Argument;
use crate::delay::Delay;
use crate::layout::{MOST_BEHAVIORS, MOST_GOALS};
use crate::model::{Behavior, BehaviorId, Effect, Goal, GoalId, Model};
use crate::parameters::Tuning;
use crate::spec::{BehaviorSpec, DelaySpec, EffectSpec, GoalSpec, NetworkSpec};
use resources::Resources;
use states::{Role, States};

pub(crate) use fingerprint::fingerprint;

pub(crate) fn compile(spec: &NetworkSpec, vocabulary: &Vocabulary) -> Result<Model, Problems> {
    let root = KeyPath::root();
    let mut problems = Problems::new();
    let mut vocabulary = vocabulary.clone();
    vocabulary.declare(&spec.emotions, &root.key("emotions"), &mut problems);
    let tuning = Tuning::compile(spec, &vocabulary, &mut problems);
    let mut compiler = Compiler {
        vocabulary: &vocabulary,
        states: States::new(&vocabulary),
        resources: Resources::declared(&spec.resources, &mut problems),
        effects: Vec::new(),
        problems,
    };
    let goals = compiler.all("goals", &spec.goals, MOST_GOALS, Compiler::goal);
    let behaviors = compiler.all(
        "behaviors",
        &spec.behaviors,
        MOST_BEHAVIORS,
        Compiler::behavior,
    );
    let Compiler {
        mut states,
        resources,
        effects,
        mut problems,
        ..
    } = compiler;
    let written = implications::read(&spec.implications, &mut states, &mut problems);
    states.mark_internal(&spec.internal, &mut problems);
    let (states, inputs) = states.finish();
    let (implications, consequences) = implications::settle(written, &states, &mut problems);
    problems.finish(Model {
        tuning,
        goals,
        behaviors,
        effects,
        resources: resources.finish(),
        states,
        inputs,
        implications,
        consequences,
    })
}

struct Compiler<'a> {
    vocabulary: &'a Vocabulary,
    states: States<'a>,
    resources: Resources,
    effects: Vec<Effect>,
    problems: Problems,
}

impl Compiler<'_> {
    fn all<Spec, Part>(
        &mut self,
        key: &str,
        table: &Table<Spec>,
        most: usize,
        one: fn(&mut Self, u32, &Name, &Spec, KeyPath) -> Part,
    ) -> Vec<Part> {
        let (path, count) = (KeyPath::root().key(key), table.iter().len());
        if !(1..=most).contains(&count) {
            let message = format!("a network takes from 1 to {most} {key}, and this has {count}");
            self.problems.add(&path, message);
        }
        let entries = table.checked(&path, &mut self.problems);
        (0..)
            .zip(entries)
            .map(|(id, (name, spec, path))| one(self, id, name, spec, path))
            .collect()
    }

    fn goal(&mut self, id: u32, name: &Name, spec: &GoalSpec, path: KeyPath) -> Goal {
        let (states, problems) = (&mut self.states, &mut self.problems);
        let importance = OutOfRange::check(spec.importance, 0.0..=1.0);
        problems.check(&path.key("importance"), importance);
        if spec.wants.as_slice().is_empty() {
            problems.add(&path, "a goal needs a state to aim at; list one in `wants`");
        }
        Goal {
            id: GoalId(id),
            name: name.clone(),
            importance: spec.importance,
            wants: states.list(&spec.wants, &path.key("wants"), Role::Aim, problems),
            relevance: states.list(
                &spec.relevance,
                &path.key("relevance"),
                Role::Read,
                problems,
            ),
            path,
        }
    }

    fn behavior(&mut self, id: u32, name: &Name, spec: &BehaviorSpec, path: KeyPath) -> Behavior {
        let (states, problems) = (&mut self.states, &mut self.problems);
        if spec.action.as_ref().is_some_and(Name::is_blank) {
            problems.add(&path.key("action"), "a name cannot be blank");
        }
        for (_, argument, path) in spec.args.checked(&path.key("args"), problems) {
            if matches!(argument, Argument::Number(number) if !number.is_finite()) {
                problems.add(&path, format_args!("{argument} is not a finite number"));
            }
            if let Argument::Place(numbers) = argument {
                problems.check(&path, affect_core::Place::from_written(numbers));
            }
        }
        let needs = states.list(&spec.needs, &path.key("needs"), Role::Read, problems);
        let first_effect = self.effects.len();
        for (effect, path) in spec.effects.located(&path.key("effects")) {
            match effect {
                NameOr::Name(state) => self.effect(&EffectSpec::new(state.clone()), &path, &path),
                NameOr::Table(effect) => self.effect(effect, &path, &path.key("state")),
            }
        }
        Behavior {
            id: BehaviorId(id),
            name: name.clone(),
            action: spec.action.as_ref().unwrap_or(name).clone(),
            args: spec.args.clone(),
            needs,
            effects: first_effect..self.effects.len(),
            influences: self.influences(&spec.influences, &path.key("influences")),
            claims: self
                .resources
                .claims(&spec.resources, &path, &mut self.problems),
            path,
        }
    }

    fn effect(&mut self, spec: &EffectSpec, path: &KeyPath, state_path: &KeyPath) {
        let (states, problems) = (&mut self.states, &mut self.problems);
        let literal = states.literal(&spec.state, state_path, Role::Aim, problems);
        let probability = OutOfRange::check(spec.probability, 0.0..=1.0);
        let probability = problems.check(&path.key("probability"), probability);
        let benevolence = problems.check(&path.key("benevolence"), Valence::new(spec.benevolence));
        let delay = problems.check(&path.key("delay"), delay(spec.delay));
        if let (Some(literal), Some(probability), Some(benevolence), Some(delay)) =
            (literal, probability, benevolence, delay)
        {
            self.effects.push(Effect {
                literal,
                path: path.clone(),
                probability,
                benevolence,
                delay,
            });
        }
    }

    fn influences(&mut self, table: &Table<f32>, path: &KeyPath) -> Vec<(Emotion, f32)> {
        let problems = &mut self.problems;
        let entries = table.checked(path, problems).into_iter();
        entries
            .filter_map(|(name, &strength, path)| {
                let emotion = self.vocabulary.resolve(name, &path, problems);
                emotion.zip(problems.check(&path, OutOfRange::check(strength, -10.0..=10.0)))
            })
            .collect()
    }
}

fn delay(DelaySpec(earliest, latest): DelaySpec) -> Result<Delay, String> {
    let span = |value| seconds(value).map_err(|error| error.to_string());
    let (start, end) = (span(earliest)?, span(latest)?);
    if start > end {
        return Err(format!(
            "the earliest delay comes first; write [{latest}, {earliest}]"
        ));
    }
    Ok(Delay::between(start, end))
}
