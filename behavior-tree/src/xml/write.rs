//! Writes a tree as XML that behaves the same, or says what XML cannot hold.

use affect_core::{KeyPath, Name, Problems, Table, Vocabulary};

use super::element::{ENDINGS, HOOKS, value};
use super::palette::Palette;
use super::parents::PARENTS;
use super::tag::{Tag, can_hold, is_identifier};
use crate::compile::{BareNames, compile};
use crate::custom::CustomNodes;
use crate::outline::NodeKind;
use crate::script::{Form, Token, tokens};
use crate::spec::{EmotionalSpec, Ending, Keys, NodeSpec, Preset, TimeUnit, TreeSpec, ValueSpec};
use crate::status::Status;

/// The leaves that the reader takes for its own.
const RESERVED: [&str; 11] = [
    "AlwaysSuccess",
    "AlwaysFailure",
    "Sleep",
    "SetBlackboard",
    "UnsetBlackboard",
    "Script",
    "ScriptCondition",
    "WasEntryUpdated",
    "Feel",
    "AffectValue",
    "AffectChance",
];

/// The tree as a file for Groot. Read back, it behaves the same.
///
/// The problems are those of [`Tree::compile_with`](crate::Tree::compile_with), or else all that XML cannot hold.
pub fn write(
    spec: &TreeSpec,
    vocabulary: &Vocabulary,
    custom: &CustomNodes,
) -> Result<String, Problems> {
    let (_, bare_names) = compile(spec, vocabulary, custom)?;
    let (top, mut vocabulary, mut problems) =
        (KeyPath::root(), vocabulary.clone(), Problems::new());
    vocabulary.declare(&spec.emotions, &top.key("emotions"), &mut problems);
    let mut writer = Writer {
        spec,
        vocabulary,
        bare_names,
        problems,
        palette: Palette::default(),
        is_in_subtree: false,
    };
    if !spec.blackboard.is_empty() {
        writer.refuse(
            &top.key("blackboard"),
            "initial values; set them with a `script` under `once`",
        );
    }
    let mut main = (1..).map(|number| {
        if number == 1 {
            "Main".into()
        } else {
            format!("Main{number}")
        }
    });
    let main = main
        .find(|id: &String| spec.subtrees.get(id.as_str()).is_none())
        .unwrap_or_default();
    let mut trees = vec![
        Tag::new("BehaviorTree")
            .with("ID", &main)
            .over([writer.node(&spec.root, &top.key("root"))]),
    ];
    writer.is_in_subtree = true;
    for (name, node) in spec.subtrees.iter() {
        let path = top.key("subtrees").key(name);
        trees.push(
            Tag::new("BehaviorTree")
                .with("ID", writer.text(name.as_str(), &path))
                .over([writer.node(node, &path)]),
        );
    }
    let emotions: Vec<&str> = spec.emotions.iter().map(Name::as_str).collect();
    if emotions
        .iter()
        .any(|name| name.contains(';') || !can_hold(name))
    {
        writer.refuse(
            &top.key("emotions"),
            "an emotion with `;` or a control character in its name",
        );
    }
    let root = Tag::root(trees)
        .with("main_tree_to_execute", main)
        .with_some(
            "emotions",
            (!emotions.is_empty()).then(|| emotions.join(";")),
        );
    writer
        .problems
        .finish(root.over([writer.palette.model()]).to_string())
}

struct Writer<'a> {
    spec: &'a TreeSpec,
    vocabulary: Vocabulary,
    bare_names: BareNames,
    palette: Palette,
    problems: Problems,
    is_in_subtree: bool,
}

impl Writer<'_> {
    /// A node with its name, its hooks and its costs.
    fn node(&mut self, NodeSpec(keys): &NodeSpec, path: &KeyPath) -> Tag {
        let mut tag = self.plain(keys, path);
        let name = keys
            .name
            .as_ref()
            .map(|name| self.text(name.as_str(), &path.key("name")));
        tag.attributes
            .splice(0..0, name.map(|name| ("name".into(), name)));
        let hooks = keys
            .hooks()
            .into_iter()
            .filter_map(|(key, script)| Some((key, script?)));
        for (key, script) in hooks.clone() {
            let script = self.script(script, &path.key(key));
            tag = match HOOKS.iter().find(|(_, known)| *known == key) {
                Some((attribute, _)) => tag.with(attribute, script),
                None if hooks.clone().count() > 1 => self.refuse(
                    &path.key(key),
                    "`wait_until` beside other scripts; put it on a sequence round the node",
                ),
                None => Tag::new("Precondition")
                    .with("if", script)
                    .with("else", "RUNNING")
                    .over([tag]),
            };
        }
        if keys.risk.or(keys.plan).is_none() && keys.time.is_none() {
            return tag;
        }
        let [least, most] = [0, 1].map(|end| keys.time.map(|time| time[end]));
        let estimate = Tag::new("Estimate")
            .with_some("risk", keys.risk)
            .with_some("plan", keys.plan);
        estimate
            .with_some("min_seconds", least)
            .with_some("max_seconds", most)
            .over([tag])
    }

    fn plain(&mut self, keys: &Keys, path: &KeyPath) -> Tag {
        use NodeKind::*;
        if let Some(expression) = keys.expression() {
            return Tag::new("ScriptCondition").with("code", self.script(expression, path));
        }
        // It compiled, so it has exactly one.
        let kind = keys.kinds()[0];
        let (own, tag) = (path.key(kind.keyword()), Tag::new);
        let (tag, lists, singles): (_, _, &[(&str, &Option<NodeSpec>)]) = match kind {
            Sequence => (tag("Sequence"), &keys.sequence, &[]),
            ReactiveSequence => (tag("ReactiveSequence"), &keys.reactive_sequence, &[]),
            MemorySequence => (tag("SequenceWithMemory"), &keys.memory_sequence, &[]),
            AsyncSequence => (tag("AsyncSequence"), &keys.async_sequence, &[]),
            Selector => (tag("Fallback"), &keys.selector, &[]),
            ReactiveSelector => (tag("ReactiveFallback"), &keys.reactive_selector, &[]),
            MemorySelector => (tag("MemoryFallback"), &keys.memory_selector, &[]),
            AsyncSelector => (tag("AsyncFallback"), &keys.async_selector, &[]),
            RandomSelector => (tag("RandomSelector"), &keys.random_selector, &[]),
            WeightedSelector => {
                let weights: Vec<_> = keys
                    .weighted_selector
                    .iter()
                    .flatten()
                    .map(|child| child.0.weight.unwrap_or(1.0).to_string())
                    .collect();
                (
                    tag("WeightedSelector").with("weights", weights.join(";")),
                    &keys.weighted_selector,
                    &[],
                )
            }
            EmotionalSelector => (
                tag("EmotionalSelector").with("preset", self.preset(keys, path)),
                &keys.emotional_selector,
                &[],
            ),
            UtilitySelector => return self.refuse(&own, "a `utility_selector`"),
            Parallel => (self.parallel(keys, path), &keys.parallel, &[]),
            Guard => (
                tag("When"),
                &None,
                &[("when", &keys.when), ("do", &keys.r#do)],
            ),
            If => (
                tag("IfThenElse"),
                &None,
                &[
                    ("if", &keys.r#if),
                    ("then", &keys.then),
                    ("else", &keys.r#else),
                ],
            ),
            While => (
                tag("WhileDoElse"),
                &None,
                &[
                    ("while", &keys.r#while),
                    ("do", &keys.r#do),
                    ("else", &keys.r#else),
                ],
            ),
            Invert => (tag("Inverter"), &None, &[("invert", &keys.invert)]),
            ForceSuccess => (
                tag("ForceSuccess"),
                &None,
                &[("force_success", &keys.force_success)],
            ),
            ForceFailure => (
                tag("ForceFailure"),
                &None,
                &[("force_failure", &keys.force_failure)],
            ),
            KeepRunning => (
                tag("KeepRunningUntilFailure"),
                &None,
                &[("keep_running", &keys.keep_running)],
            ),
            Once => (
                tag("RunOnce").with("then_skip", keys.keeps_result != Some(true)),
                &None,
                &[("once", &keys.once)],
            ),
            Try => (
                tag("TryCatch").with_some("catch_on_halt", keys.catch_on_halt),
                &None,
                &[("try", &keys.r#try), ("catch", &keys.catch)],
            ),
            Repeat | Retry | Timeout | Delay | Cooldown | ForEach | OnUpdate => (
                self.decorator(kind, keys, &own),
                &None,
                &[("do", &keys.r#do)],
            ),
            Custom => {
                let category = if keys.r#do.is_some() {
                    "Decorator"
                } else {
                    "Control"
                };
                (
                    self.call(
                        category,
                        keys.custom.clone().unwrap_or_default().to_string(),
                        keys,
                        path,
                    ),
                    &keys.children,
                    &[("do", &keys.r#do)],
                )
            }
            _ => {
                return self
                    .leaf(kind, keys, path)
                    .unwrap_or_else(|| self.refuse(path, format_args!("a `{kind}`")));
            }
        };
        let list = if kind == Custom {
            path.key("children")
        } else {
            own
        };
        let listed = lists
            .iter()
            .flatten()
            .enumerate()
            .map(|(index, child)| (child, list.index(index)));
        let named = singles
            .iter()
            .filter_map(|(key, child)| Some((child.as_ref()?, path.key(key))));
        tag.over(
            listed
                .chain(named)
                .map(|(child, path)| self.node(child, &path)),
        )
    }

    fn leaf(&mut self, kind: NodeKind, keys: &Keys, path: &KeyPath) -> Option<Tag> {
        use NodeKind::*;
        let (own, tag) = (path.key(kind.keyword()), Tag::new);
        Some(match kind {
            Action => self.call("Action", keys.action.as_ref()?.to_string(), keys, path),
            Condition => match keys
                .condition
                .as_ref()?
                .as_str()
                .trim_start()
                .strip_prefix('!')
            {
                Some(name) => tag("Inverter").over([self.call(
                    "Condition",
                    name.trim_start().into(),
                    keys,
                    path,
                )]),
                None => self.call(
                    "Condition",
                    keys.condition.as_ref()?.to_string(),
                    keys,
                    path,
                ),
            },
            Leaf => match keys.leaf.as_ref()?.as_str() {
                name if is_identifier(name)
                    && ![
                        &RESERVED[..],
                        &PARENTS,
                        &[
                            "Main",
                            "Action",
                            "Condition",
                            "SubTree",
                            "SubTreePlus",
                            "Control",
                            "Decorator",
                        ],
                    ]
                    .concat()
                    .contains(&name)
                    && self.spec.subtrees.get(name).is_none() =>
                {
                    self.ports(tag(name), keys.args.iter().flat_map(Table::iter), path)
                }
                name => self.refuse(
                    &own,
                    format_args!("a `leaf` called `{name}`; make it an `action` or a `condition`"),
                ),
            },
            Feel => {
                let emotion = keys.feel.as_ref()?;
                let feel = tag("Feel").with("emotion", self.text(emotion.as_str(), &own));
                self.limits(
                    feel.with_some(
                        "declare",
                        self.spec.emotions.contains(emotion).then_some(true),
                    ),
                    keys,
                    path,
                )
            }
            Value => {
                let key = self.key(keys.value.as_ref()?, &own);
                self.limits(tag("AffectValue").with("key", key), keys, path)
            }
            Script => tag("Script").with("code", self.script(keys.script.as_ref()?, &own)),
            Updated => tag("WasEntryUpdated").with("entry", self.key(keys.updated.as_ref()?, &own)),
            Chance => tag("AffectChance").with("odds", self.value(keys.chance.as_ref()?, &own)),
            Always => match keys.always? {
                Status::Success => tag("AlwaysSuccess"),
                Status::Failure => tag("AlwaysFailure"),
                Status::Running => tag("KeepRunningUntilFailure").over([tag("AlwaysSuccess")]),
            },
            Set => {
                let each = keys.set.as_ref()?.iter().map(|(key, source)| {
                    tag("SetBlackboard")
                        .with("output_key", self.key(key, &own))
                        .with("value", self.value(source, &own.key(key)))
                });
                let mut writes: Vec<Tag> = each.collect();
                if writes.len() > 1 {
                    tag("Sequence").over(writes)
                } else {
                    writes.pop().unwrap_or_else(|| tag("AlwaysSuccess"))
                }
            }
            Unset if self.is_in_subtree && !self.spec.btcpp => self.refuse(
                &own,
                "an `unset` in a subtree, which would leave the caller's key set",
            ),
            Unset => tag("UnsetBlackboard").with("key", self.key(keys.unset.as_ref()?, &own)),
            Wait => tag("Sleep").with("msec", self.milliseconds(keys.wait.as_ref()?, keys, &own)),
            Subtree => {
                let (name, top) = self
                    .spec
                    .subtrees
                    .iter()
                    .find(|(name, _)| Some(*name) == keys.subtree.as_ref())?;
                let is_given = |port: &Name| {
                    keys.args
                        .as_ref()
                        .is_some_and(|args| args.get(port).is_some())
                };
                let defaults = top
                    .0
                    .params
                    .iter()
                    .flat_map(Table::iter)
                    .filter(|(port, _)| !is_given(port));
                let call = tag("SubTree")
                    .with("ID", name)
                    .with("_autoremap", keys.private != Some(true));
                self.ports(
                    call,
                    keys.args.iter().flat_map(Table::iter).chain(defaults),
                    path,
                )
            }
            _ => return None,
        })
    }

    fn decorator(&mut self, kind: NodeKind, keys: &Keys, own: &KeyPath) -> Tag {
        use NodeKind::*;
        let (id, port, setting) = match (kind, keys.otherwise) {
            (Repeat, _) => ("Repeat", "num_cycles", &keys.repeat),
            (Retry, _) => ("RetryUntilSuccessful", "num_attempts", &keys.retry),
            (Timeout, _) => ("Timeout", "msec", &keys.timeout),
            (Delay, _) => ("Delay", "delay_msec", &keys.delay),
            (Cooldown, _) => ("Cooldown", "msec", &keys.cooldown),
            (ForEach, _) => ("LoopString", "queue", &keys.for_each),
            (_, None | Some(Ending::Skipped)) => ("SkipUnlessUpdated", "entry", &None),
            (_, Some(Ending::Running)) => ("WaitValueUpdate", "entry", &None),
            _ => return self.refuse(own, "an `on_update` that otherwise succeeds or fails"),
        };
        let text = match (kind, setting) {
            (_, None) => self.key(&keys.on_update.clone().unwrap_or_default(), own),
            (Repeat | Retry | Timeout, Some(ValueSpec::Reference(_))) if !self.spec.btcpp => {
                return self.refuse(
                    own,
                    format_args!(
                        "a `{kind}` that reads a key, as BehaviorTree.CPP reads it otherwise"
                    ),
                );
            }
            (Timeout, Some(ValueSpec::Number(0.0))) => {
                return self.refuse(own, "a `timeout` of 0, which would be no limit");
            }
            (Repeat | Retry, Some(ValueSpec::Name(_))) => "-1".into(),
            (Repeat | Retry | ForEach, Some(setting)) => self.value(setting, own),
            (_, Some(length)) => self.milliseconds(length, keys, own),
        };
        let item = keys
            .item
            .as_ref()
            .map(|item| format!("{{{}}}", self.key(item, own).trim_matches(['{', '}'])));
        let ending = ENDINGS
            .iter()
            .find(|(_, ending)| kind == ForEach && Some(*ending) == keys.otherwise);
        Tag::new(id)
            .with(port, text)
            .with_some("value", item)
            .with_some("if_empty", ending.map(|(word, _)| word))
    }

    fn parallel(&mut self, keys: &Keys, path: &KeyPath) -> Tag {
        let mut count = |key, count: &Option<ValueSpec>, default: i32| {
            self.value(count.as_ref().unwrap_or(&default.into()), &path.key(key))
        };
        let failures = count("failures", &keys.failures, 1);
        match keys.waits_for_all {
            Some(true) => Tag::new("ParallelAll").with("max_failures", failures),
            _ => Tag::new("Parallel")
                .with("success_count", count("successes", &keys.successes, -1))
                .with("failure_count", failures),
        }
    }

    fn preset(&mut self, keys: &Keys, path: &KeyPath) -> &'static str {
        let mut preset = Preset::General;
        for (settings, path) in [
            (&self.spec.emotional, &KeyPath::root()),
            (&keys.emotional, path),
        ] {
            let Some(settings) = settings else { continue };
            preset = settings.preset.unwrap_or(preset);
            if *settings
                != (EmotionalSpec {
                    preset: settings.preset,
                    ..EmotionalSpec::default()
                })
            {
                self.refuse(
                    &path.key("emotional"),
                    "any setting of an emotional selector but its `preset`",
                );
            }
        }
        if preset == Preset::Fighter {
            "fighter"
        } else {
            "general"
        }
    }

    /// A node of the game's.
    fn call(&mut self, category: &'static str, id: String, keys: &Keys, path: &KeyPath) -> Tag {
        if RESERVED.contains(&id.as_str()) {
            return self.refuse(
                path,
                format_args!("a node of the game's called `{id}`, which is a built-in one"),
            );
        }
        let args = keys.args.iter().flat_map(Table::iter);
        self.palette
            .add(category, &id, args.clone().map(|(port, _)| port.as_str()));
        let tag = Tag::new(category).with("ID", self.text(&id, path));
        self.ports(tag, args, path)
    }

    fn ports<'p>(
        &mut self,
        tag: Tag,
        ports: impl Iterator<Item = (&'p Name, &'p ValueSpec)>,
        path: &KeyPath,
    ) -> Tag {
        ports.fold(tag, |tag, (port, argument)| {
            match (port.as_str(), path.key("args").key(port)) {
                (port, path) if is_identifier(port) && !matches!(port, "name" | "ID") => {
                    tag.with(port, self.value(argument, &path))
                }
                (port, path) => self.refuse(&path, format_args!("a port called `{port}`")),
            }
        })
    }

    fn limits(&mut self, tag: Tag, keys: &Keys, path: &KeyPath) -> Tag {
        let limits = [
            ("above", &keys.above),
            ("below", &keys.below),
            ("until_below", &keys.until_below),
            ("until_above", &keys.until_above),
            ("is", &keys.is),
        ];
        limits.into_iter().fold(tag, |tag, (key, limit)| {
            tag.with_some(
                key,
                limit
                    .as_ref()
                    .map(|limit| self.value(limit, &path.key(key))),
            )
        })
    }

    fn milliseconds(&mut self, length: &ValueSpec, keys: &Keys, path: &KeyPath) -> String {
        match (length, keys.unit) {
            (_, Some(TimeUnit::Milliseconds)) => return self.value(length, path),
            (ValueSpec::Number(seconds), _) if (seconds * 1000.0).round() / 1000.0 == *seconds => {
                return (seconds * 1000.0).round().to_string();
            }
            (ValueSpec::Number(_), _) => self.refuse(path, "a part of a millisecond"),
            _ => self.refuse(
                path,
                r#"a key that holds seconds; keep milliseconds in it, with `unit = "ms"`"#,
            ),
        };
        String::new()
    }

    fn value(&mut self, spec: &ValueSpec, path: &KeyPath) -> String {
        let text = match spec {
            ValueSpec::Number(number) => number.to_string(),
            ValueSpec::Flag(flag) => flag.to_string(),
            ValueSpec::Name(name) => self.text(name.as_str(), path),
            ValueSpec::Reference(key) => format!("{{{}}}", self.key(key, path)),
            ValueSpec::Place(_) => {
                self.refuse(path, "a place; give the name of a zone");
                return String::new();
            }
        };
        if text.trim().is_empty() || value("", &text) != *spec {
            self.refuse(
                path,
                format_args!("`{text}`, which would be read as something else"),
            );
        }
        text
    }

    fn key(&mut self, key: &Name, path: &KeyPath) -> String {
        if self.is_in_subtree
            && !self.spec.btcpp
            && key.as_str().trim_start_matches(['{', ' ']).starts_with('_')
        {
            self.refuse(
                path,
                format_args!(
                    "the key `{key}` in a subtree, as one that starts with `_` would not be shared"
                ),
            );
        }
        self.text(key.as_str(), path)
    }

    /// In XML a bare name is always a key, so the others are spelt out.
    fn script(&mut self, script: &str, path: &KeyPath) -> String {
        let mut text = self.text(script, path);
        for (token, span) in tokens(script).unwrap_or_default().into_iter().rev() {
            let Token::Name(name, mut form) = token else {
                continue;
            };
            if form == Form::Bare {
                form = self
                    .bare_names
                    .form(&name.into(), &self.vocabulary, self.spec.btcpp);
            }
            match form {
                Form::Feeling => text.replace_range(span, &format!("feel({name})")),
                Form::Measure => text.replace_range(span, &format!("measure({name})")),
                Form::Key | Form::Bare => drop(self.key(&name.into(), path)),
            }
        }
        text
    }

    fn text(&mut self, text: &str, path: &KeyPath) -> String {
        if !can_hold(text) {
            self.refuse(path, "a control character");
        }
        text.into()
    }

    /// Notes a problem, and gives a stand-in that is never printed.
    fn refuse(&mut self, path: &KeyPath, what: impl std::fmt::Display) -> Tag {
        self.problems
            .add(path, format_args!("XML cannot hold {what}"));
        Tag::new("")
    }
}
