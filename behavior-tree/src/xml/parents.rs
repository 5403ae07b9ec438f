//! Translates BehaviorTree.CPP's controls and decorators.

use affect_core::nearest_spelling;

use super::element::Element;
use super::nodes::{LEAF_TAGS, Translator, elements};
use crate::spec::{Ending, NodeSpec, Preset, TimeUnit, ValueSpec};
use crate::status::Status;
use crate::value::spelt_number;

/// The parent nodes whose bare tag is an error without children.
pub(super) const PARENTS: [&str; 19] = [
    "Sequence",
    "ReactiveSequence",
    "SequenceWithMemory",
    "Fallback",
    "ReactiveFallback",
    "Parallel",
    "IfThenElse",
    "WhileDoElse",
    "Inverter",
    "ForceSuccess",
    "ForceFailure",
    "Repeat",
    "RetryUntilSuccessful",
    "KeepRunningUntilFailure",
    "Timeout",
    "Delay",
    "Cooldown",
    "EmotionalSelector",
    "Estimate",
];

/// The other parent nodes. Without children, a stored tree may use their names for its leaves.
const PARENTS_IF_NOT_EMPTY: [&str; 21] = [
    "AsyncSequence",
    "AsyncFallback",
    "ParallelAll",
    "TryCatch",
    "RunOnce",
    "Precondition",
    "Switch2",
    "Switch3",
    "Switch4",
    "Switch5",
    "Switch6",
    "LoopInt",
    "LoopDouble",
    "LoopBool",
    "LoopString",
    "SkipUnlessUpdated",
    "WaitValueUpdate",
    "When",
    "MemoryFallback",
    "RandomSelector",
    "WeightedSelector",
];

impl<'a> Translator<'a, '_> {
    pub(super) fn parent(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let in_ms = |spec: NodeSpec| spec.edited(|keys| keys.unit = Some(TimeUnit::Milliseconds));
        Some(match element.id {
            id if self.custom.0.get(id).is_some() => {
                let args = self.args(element);
                NodeSpec::custom(id, self.list(element, "children")?)
                    .edited(|keys| keys.args = args)
            }
            "Sequence" => NodeSpec::sequence(self.list(element, "sequence")?),
            "ReactiveSequence" => {
                NodeSpec::reactive_sequence(self.list(element, "reactive_sequence")?)
            }
            "SequenceWithMemory" | "SequenceStar" => {
                NodeSpec::memory_sequence(self.list(element, "memory_sequence")?)
            }
            "Fallback" => NodeSpec::selector(self.list(element, "selector")?),
            "ReactiveFallback" => {
                NodeSpec::reactive_selector(self.list(element, "reactive_selector")?)
            }
            "AsyncSequence" => NodeSpec::async_sequence(self.list(element, "async_sequence")?),
            "AsyncFallback" => NodeSpec::async_selector(self.list(element, "async_selector")?),
            "MemoryFallback" => NodeSpec::memory_selector(self.list(element, "memory_selector")?),
            "RandomSelector" => NodeSpec::random_selector(self.list(element, "random_selector")?),
            "WeightedSelector" => self.weighted_selector(element)?,
            "Parallel" => self.parallel(element)?,
            "ParallelAll" => {
                let failures = element.optional_port("max_failures", "failures");
                NodeSpec::parallel(self.list(element, "parallel")?)
                    .edited(|keys| (keys.failures, keys.waits_for_all) = (failures, Some(true)))
            }
            "Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6" => self.switch(element)?,
            "TryCatch" => self.try_catch(element)?,
            "Precondition" => self.precondition(element)?,
            "When" => {
                let counted = self.count(element, 2..=2, "a condition and a child");
                let mut children = self
                    .children(element, |position| {
                        vec![["when", "do"][position.min(1)].into()]
                    })
                    .filter(|_| counted)?;
                children.pop()?.when(children.pop()?)
            }
            "RunOnce" => {
                let keeps_result =
                    element.flag("then_skip", "keeps_result", self.errors) == Some(false);
                self.only(element, "once")?
                    .once()
                    .edited(|keys| keys.keeps_result = keeps_result.then_some(true))
            }
            "LoopInt" | "LoopDouble" | "LoopBool" | "LoopString" => {
                let (list, item) = (
                    element.port("queue", "for_each", self.errors),
                    element.optional("value", "item"),
                );
                let otherwise = element.ending("if_empty", "otherwise", self.errors);
                let item = item.map(|item| {
                    if matches!(item.trim(), "=" | "{=}") {
                        "value"
                    } else {
                        item
                    }
                    .into()
                });
                self.only(element, "do")?
                    .for_each(list?)
                    .edited(|keys| (keys.item, keys.otherwise) = (item, otherwise))
            }
            id @ ("SkipUnlessUpdated" | "WaitValueUpdate") => {
                let key = element.require("entry", "on_update", self.errors);
                self.only(element, "do")?.on_update(key?).edited(|keys| {
                    keys.otherwise = (id == "WaitValueUpdate").then_some(Ending::Running)
                })
            }
            "IfThenElse" => self.branch(element, ["if", "then", "else"], NodeSpec::if_then)?,
            "WhileDoElse" => self.branch(element, ["while", "do", "else"], NodeSpec::while_do)?,
            "Inverter" => self.only(element, "invert")?.invert(),
            "ForceSuccess" => self.only(element, "force_success")?.force_success(),
            "ForceFailure" => self.only(element, "force_failure")?.force_failure(),
            "KeepRunningUntilFailure" => self.only(element, "keep_running")?.keep_running(),
            "Repeat" => self.decorator(element, "num_cycles", "repeat", NodeSpec::repeat)?,
            // Format 3 first shipped with the second spelling.
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                self.decorator(element, "num_attempts", "retry", NodeSpec::retry)?
            }
            "Timeout" if element.xml.attribute("msec").and_then(spelt_number) == Some(0.0) => {
                // There, 0 turns the limit off.
                element.take("msec", "timeout");
                self.decorator_as_sequence(element)?
            }
            "Timeout" => in_ms(self.decorator(element, "msec", "timeout", NodeSpec::timeout)?),
            "Delay" => in_ms(self.decorator(element, "delay_msec", "delay", NodeSpec::delay)?),
            "Cooldown" => in_ms(self.decorator(element, "msec", "cooldown", NodeSpec::cooldown)?),
            "EmotionalSelector" => self.emotional_selector(element)?,
            "Estimate" => self.estimate(element)?,
            _ => return self.unknown_parent(element),
        })
    }

    fn parallel(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        // The oldest form has one threshold, and fails only when that is out of reach.
        let default_failures = element.xml.has_attribute("threshold").then(|| (-1).into());
        let mut first = |ports: &[&str], key| {
            ports
                .iter()
                .find_map(|port| element.optional_port(port, key))
        };
        let successes = first(
            &["success_count", "success_threshold", "threshold"],
            "successes",
        );
        let failures =
            first(&["failure_count", "failure_threshold"], "failures").or(default_failures);
        Some(
            NodeSpec::parallel(self.list(element, "parallel")?)
                .edited(|keys| (keys.successes, keys.failures) = (successes, failures)),
        )
    }

    /// A chain of `while`s, with the last child as the last `else`.
    fn switch(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let cases: usize = element.id.strip_prefix("Switch")?.parse().ok()?;
        let key = match element.port("variable", "while", self.errors) {
            Some(ValueSpec::Reference(key)) => Some(key),
            Some(_) => self.errors.add(
                element.location(),
                "`variable` must be a key in braces, such as `{state}`",
            ),
            None => None,
        };
        let values: Vec<_> = (1..=cases)
            .map(|case| element.optional_port(&format!("case_{case}"), "while"))
            .collect();
        let counted = self.count(
            element,
            cases + 1..=cases + 1,
            &format!("{} children, the last for no case", cases + 1),
        );
        let steps = |position: usize| {
            std::iter::repeat_n("else", position.min(cases))
                .chain((position < cases).then_some("do"))
                .map(String::from)
                .collect()
        };
        let (mut children, key) = (self.children(element, steps).filter(|_| counted)?, key?);
        let last = children.pop()?;
        Some(
            children
                .into_iter()
                .zip(values)
                .rfold(last, |otherwise, (child, value)| {
                    // `==` takes 1, true and '1' for the same, as the switch does.
                    let test = match value {
                        Some(ValueSpec::Number(number)) => {
                            NodeSpec::test(format!("{{{key}}} == {number}"))
                        }
                        Some(ValueSpec::Flag(flag)) => {
                            NodeSpec::test(format!("{{{key}}} == {flag}"))
                        }
                        Some(value) => NodeSpec::value(key.clone()).is(value),
                        None => NodeSpec::always(Status::Failure),
                    };
                    NodeSpec::while_do(test, child).or_else(otherwise)
                }),
        )
    }

    fn try_catch(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let catch_on_halt = element.flag("catch_on_halt", "catch_on_halt", self.errors);
        let (counted, count) = (
            self.count(element, 2..=usize::MAX, "at least two children"),
            elements(element.xml).count(),
        );
        let steps = |position: usize| match position + 1 < count {
            true => vec!["try".into(), "sequence".into(), position.to_string()],
            false => vec!["catch".into()],
        };
        let mut children = self.children(element, steps).filter(|_| counted)?;
        let catch = children.pop()?;
        Some(
            NodeSpec::try_catch(NodeSpec::sequence(children), catch)
                .edited(|keys| keys.catch_on_halt = catch_on_halt),
        )
    }

    fn precondition(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let test = element.require("if", "if", self.errors);
        let ending = element
            .ending("else", "else", self.errors)
            .unwrap_or(Ending::Failure);
        if matches!(ending, Ending::Failure | Ending::Success) {
            let branch = NodeSpec::if_then(
                NodeSpec::test(test.unwrap_or_default()),
                self.only(element, "then")?,
            );
            return test.map(|_| {
                branch.edited(|keys| {
                    keys.r#else =
                        (ending == Ending::Success).then(|| NodeSpec::always(Status::Success))
                })
            });
        }
        // It becomes a hook, on a node apart from the one that gets the element's own.
        let depth = 1 + usize::from(element.has_hooks());
        let counted = self.count(element, 1..=1, "one child");
        let children = self.children(element, |_| {
            ["sequence", "0"]
                .repeat(depth)
                .into_iter()
                .map(String::from)
                .collect()
        });
        let (inner, test) = (NodeSpec::sequence(children.filter(|_| counted)?), test?);
        let inner = inner.edited(|keys| match ending {
            Ending::Running => keys.wait_until = Some(test.into()),
            _ => keys.skip_if = Some(format!("!({test})").into()),
        });
        Some(if depth > 1 {
            NodeSpec::sequence([inner])
        } else {
            inner
        })
    }

    fn weighted_selector(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let (written, children) = (
            element.require("weights", "weights", self.errors),
            self.list(element, "weighted_selector"),
        );
        let (written, children) = (written?, children?);
        let weights: Option<Vec<f64>> = written.split_terminator(';').map(spelt_number).collect();
        let Some(weights) = weights.filter(|weights| weights.len() == children.len()) else {
            return self.errors.add(element.location(), format_args!("`weights` must be {} numbers between semicolons, one for each child, not `{written}`", children.len()));
        };
        Some(NodeSpec::weighted_selector(
            children
                .into_iter()
                .zip(weights)
                .map(|(child, weight)| child.with_weight(weight as f32)),
        ))
    }

    fn emotional_selector(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let preset = match element.optional("preset", "emotional").map(str::trim) {
            None | Some("general") => Some(Preset::General),
            Some("fighter") => Some(Preset::Fighter),
            Some(other) => self.errors.add(
                element.location(),
                format_args!("unknown preset `{other}`; known: `general`, `fighter`"),
            ),
        };
        Some(
            NodeSpec::emotional_selector(self.list(element, "emotional_selector")?)
                .with_emotional(preset?),
        )
    }

    fn estimate(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let [risk, plan] = ["risk", "plan"].map(|key| {
            element
                .number(key, key, self.errors)
                .map(|number| number as f32)
        });
        let [least, most] = ["min_seconds", "max_seconds"]
            .map(|attribute| element.number(attribute, "time", self.errors));
        let time = least.or(most).zip(most.or(least)).map(<[f64; 2]>::from);
        Some(
            self.decorator_as_sequence(element)?
                .edited(|keys| (keys.risk, keys.plan, keys.time) = (risk, plan, time)),
        )
    }

    pub(super) fn unknown_parent(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let id = element.id;
        let message = match element.xml.tag_name().name() {
            tag if LEAF_TAGS.contains(&tag) => {
                format!("the {tag} `{id}` cannot have children")
            }
            _ => match nearest_spelling(id, PARENTS.into_iter().chain(PARENTS_IF_NOT_EMPTY))
                .filter(|nearest| nearest.len().abs_diff(id.len()) <= 2)
            {
                Some(nearest) => format!("unknown parent node `{id}`; did you mean `{nearest}`?"),
                None => format!(
                    "unknown parent node `{id}`; the game would have to add it as a custom node"
                ),
            },
        };
        self.errors.add::<()>(element.location(), message);
        self.children(element, |_| Vec::new());
        None
    }

    fn branch(
        &mut self,
        element: &mut Element<'a>,
        keys: [&str; 3],
        build: fn(NodeSpec, NodeSpec) -> NodeSpec,
    ) -> Option<NodeSpec> {
        let counted = self.count(element, 2..=3, "two or three children");
        let mut children = self
            .children(element, |position| vec![keys[position.min(2)].into()])
            .filter(|_| counted)?
            .into_iter();
        let spec = build(children.next()?, children.next()?);
        Some(spec.edited(|keys| keys.r#else = children.next()))
    }

    fn decorator(
        &mut self,
        element: &mut Element<'a>,
        port: &str,
        key: &str,
        build: fn(NodeSpec, ValueSpec) -> NodeSpec,
    ) -> Option<NodeSpec> {
        let setting = element.port(port, key, self.errors);
        Some(build(self.only(element, "do")?, setting?))
    }

    /// For a decorator that leaves its child's behavior as it is.
    fn decorator_as_sequence(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let counted = self.count(element, 1..=1, "one child");
        self.children(element, |_| vec!["sequence".into(), "0".into()])
            .filter(|_| counted)
            .map(NodeSpec::sequence)
    }

    fn only(&mut self, element: &mut Element<'a>, key: &str) -> Option<NodeSpec> {
        let counted = self.count(element, 1..=1, "one child");
        self.children(element, |_| vec![key.into()])
            .filter(|_| counted)?
            .pop()
    }

    fn list(&mut self, element: &mut Element<'a>, key: &str) -> Option<Vec<NodeSpec>> {
        let counted = self.count(element, 1..=usize::MAX, "at least one child");
        self.children(element, |position| vec![key.into(), position.to_string()])
            .filter(|_| counted)
    }

    fn count(
        &mut self,
        element: &Element<'a>,
        allowed: std::ops::RangeInclusive<usize>,
        in_words: &str,
    ) -> bool {
        let count = elements(element.xml).count();
        if !allowed.contains(&count) {
            self.errors.add::<()>(
                element.location(),
                format_args!("`{}` needs {in_words}, not {count}", element.id),
            );
        }
        allowed.contains(&count)
    }

    /// Translates every child, even past an error. `steps` says where in the spec each one goes.
    fn children(
        &mut self,
        element: &mut Element<'a>,
        steps: impl Fn(usize) -> Vec<String>,
    ) -> Option<Vec<NodeSpec>> {
        let mut children = Vec::new();
        for (position, child) in elements(element.xml).enumerate() {
            children.push(self.node(child, element.source).map(|(spec, origin)| {
                element.origin.put(&steps(position), origin);
                spec
            }));
        }
        children.into_iter().collect()
    }
}
