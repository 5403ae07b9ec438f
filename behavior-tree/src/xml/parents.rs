//! Translates BehaviorTree.CPP's controls and decorators.

use affect_core::nearest_spelling;

use super::element::{Element, number};
use super::nodes::{LEAF_TAGS, PARENTS, Translator, elements};
use crate::spec::{NodeSpec, Preset, TimeUnit, ValueSpec};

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
            "Parallel" => self.parallel(element)?,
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
            "Timeout" if element.xml.attribute("msec").and_then(number) == Some(0.0) => {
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
        let count = elements(element.xml).count() as f64;
        // The oldest form has one threshold, and fails only when that is out of reach.
        let default_failures = element.xml.has_attribute("threshold").then_some(count);
        // Negative thresholds count back from the number of children: −1 is all of them.
        let from_end = |threshold: f64| {
            if threshold < 0.0 {
                count + 1.0 + threshold
            } else {
                threshold
            }
        };
        let successes = element.number(
            &["success_count", "success_threshold", "threshold"],
            "successes",
            self.errors,
        );
        let failures = element.number(
            &["failure_count", "failure_threshold"],
            "failures",
            self.errors,
        );
        let spec = NodeSpec::parallel(self.list(element, "parallel")?);
        Some(spec.edited(|keys| {
            (keys.successes, keys.failures) = (
                successes.map(from_end),
                failures.map(from_end).or(default_failures),
            )
        }))
    }

    fn emotional_selector(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let preset = match element.take("preset", "emotional").map(str::trim) {
            None | Some("" | "general") => Some(Preset::General),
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
                .number(&[key], key, self.errors)
                .map(|number| number as f32)
        });
        let [least, most] = ["min_seconds", "max_seconds"]
            .map(|attribute| element.number(&[attribute], "time", self.errors));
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
            _ => match nearest_spelling(id, PARENTS)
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
