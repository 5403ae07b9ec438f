//! Compiles the standard composites and decorators, and custom nodes.

use affect_core::{Name, seconds};

use super::arguments::call_summary;
use super::leaves::fixed;
use super::{Compiler, Lowered, Role, Site};
use crate::estimate::Estimate;
use crate::leaf::Argument;
use crate::outline::NodeKind;
use crate::program::{Custom, Op, Span};
use crate::spec::{NodeSpec, TimeUnit, ValueSpec};
use crate::status::Status::{Failure, Success};
use crate::trail::Trail;
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn sequence(
        &mut self,
        site: &Site<'a>,
        children: &'a Option<Vec<NodeSpec>>,
    ) -> Option<Lowered> {
        let parts = self.children(site, site.kind.keyword(), children)?;
        let op = match site.kind {
            NodeKind::MemorySequence => Op::Memory { goes_on: Success },
            _ => Op::Fused,
        };
        Lowered::new(op, plain_summary(site), Estimate::in_turn(&parts))
    }

    pub(super) fn selector(
        &mut self,
        site: &Site<'a>,
        children: &'a Option<Vec<NodeSpec>>,
    ) -> Option<Lowered> {
        let parts = self.children(site, site.kind.keyword(), children)?;
        let op = match site.kind {
            NodeKind::MemorySelector => Op::Memory { goes_on: Failure },
            _ => Op::Fused,
        };
        Lowered::new(op, plain_summary(site), Estimate::one_of(&parts))
    }

    pub(super) fn parallel(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let count = site.keys.parallel.as_ref()?.len().clamp(1, u16::MAX.into()) as u16;
        let mut threshold = |key, number: Option<f64>, default: u16| {
            let (trail, number) = (site.trail.key(key), number.unwrap_or(default.into()));
            self.faults.within(&trail, number, 1.0..=count.into())?;
            self.whole(&trail, number).map(|number| number as u16)
        };
        let successes = threshold("successes", site.keys.successes, count);
        let failures = threshold("failures", site.keys.failures, 1);
        let parts = self.children(site, "parallel", &site.keys.parallel)?;
        let successes = successes?;
        // It also fails once too few children are left to succeed.
        let failures = failures?.min(count - successes + 1);
        let summary = format_args!("parallel until {successes} succeed or {failures} fail");
        Lowered::new(
            Op::Parallel {
                successes,
                failures,
            },
            summary,
            Estimate::at_once(&parts),
        )
    }

    pub(super) fn guard(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let condition = self.child(site, "when", &site.keys.when, Role::Condition);
        let body = self.child(site, "do", &site.keys.r#do, site.role);
        Lowered::new(
            Op::Guard(Box::default()),
            "when",
            Estimate::in_turn(&[condition?, body?]),
        )
    }

    /// An if or a while.
    pub(super) fn branch(
        &mut self,
        site: &Site<'a>,
        condition: &'a Option<NodeSpec>,
        then: (&'static str, &'a Option<NodeSpec>),
    ) -> Option<Lowered> {
        let asking = if site.role > Role::Question {
            site.role
        } else {
            Role::Question
        };
        let condition = self.child(site, site.kind.keyword(), condition, asking);
        let then = self.child(site, then.0, then.1, site.role);
        let branches = match site.keys.r#else {
            Some(_) => {
                let otherwise = self.child(site, "else", &site.keys.r#else, site.role);
                Estimate::one_of(&[then?, otherwise?])
            }
            None => then?,
        };
        let op = if site.kind == NodeKind::If {
            Op::Fused
        } else {
            Op::While
        };
        Lowered::new(op, site.kind, Estimate::in_turn(&[condition?, branches]))
    }

    /// A decorator whose key holds its child.
    pub(super) fn wrapper(
        &mut self,
        site: &Site<'a>,
        child: &'a Option<NodeSpec>,
    ) -> Option<Lowered> {
        let estimate = self.child(site, site.kind.keyword(), child, site.role)?;
        let op = match site.kind {
            NodeKind::Invert => Op::Map([Success, Failure]),
            NodeKind::ForceSuccess => Op::Map([Success, Success]),
            NodeKind::ForceFailure => Op::Map([Failure, Failure]),
            _ => Op::KeepRunning,
        };
        Lowered::new(op, plain_summary(site), estimate)
    }

    /// A repeat or a retry.
    pub(super) fn repeat(&mut self, site: &Site<'a>, count: &Option<ValueSpec>) -> Option<Lowered> {
        let count = self.count(count.as_ref()?, &site.trail.key(site.kind.keyword()));
        let child = self.child(site, "do", &site.keys.r#do, site.role)?;
        let count = count?;
        let (goes_on, estimate) = match (site.kind, count.as_ref().and_then(fixed)) {
            (NodeKind::Repeat, Some(times)) => (Success, child.times(times as f32)),
            (NodeKind::Repeat, None) => (Success, child),
            _ => (Failure, child),
        };
        let summary = format!(
            "{} {}",
            site.kind,
            count.as_ref().map_or("forever".into(), Argument::to_string)
        );
        Lowered::new(
            Op::Loop {
                goes_on,
                count: count.map(Box::new),
            },
            summary,
            estimate,
        )
    }

    /// A wait, timeout, delay or cooldown.
    pub(super) fn timer(&mut self, site: &Site<'a>, length: &Option<ValueSpec>) -> Option<Lowered> {
        let (per_second, unit) = match site.keys.unit {
            Some(TimeUnit::Milliseconds) => (1000.0, "ms"),
            Some(TimeUnit::Seconds) | None => (1.0, "s"),
        };
        let trail = site.trail.key(site.kind.keyword());
        let length = self.number(length.as_ref()?, &trail, 0.0..=1e9 * per_second);
        let child = match site.kind {
            NodeKind::Wait => Estimate::default(),
            _ => self.child(site, "do", &site.keys.r#do, site.role)?,
        };
        let length = length?;
        let known = fixed(&length).map(|length| length / per_second);
        let span = Box::new(match &length {
            Argument::Key(key) => Span::Key {
                key: key.clone(),
                per_second,
            },
            Argument::Fixed(_) => Span::Fixed(
                seconds(known?).map_or_else(|error| self.faults.add(&trail, error), Some)?,
            ),
        });
        let known = known.map(|seconds| seconds as f32);
        let after_pause = Estimate::in_turn(&[Estimate::pause(known.unwrap_or(0.0)), child]);
        let (op, estimate) = match site.kind {
            NodeKind::Wait => (Op::Wait(span), after_pause),
            NodeKind::Delay => (Op::Delay(span), after_pause),
            NodeKind::Timeout => (
                Op::Timeout(span),
                child.cut_off_at(known.unwrap_or(f32::MAX)),
            ),
            _ => (Op::Cooldown(span), child),
        };
        Lowered::new(op, format_args!("{} {length} {unit}", site.kind), estimate)
    }

    pub(super) fn custom(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let (keys, known) = (site.keys, &self.custom.0);
        let name = keys.custom.as_ref()?;
        let trail = site.trail.key("custom");
        let node = known.get(name).or_else(|| {
            self.faults.unknown(
                &trail,
                "custom node",
                name.as_str(),
                known.names().map(Name::as_str),
            )
        });
        let args = self.arguments(&keys.args, &site.trail.key("args"));
        let parts = match (&keys.r#do, &keys.children) {
            (Some(_), None) => vec![self.child(site, "do", &keys.r#do, site.role)?],
            (None, Some(_)) => self.children(site, "children", &keys.children)?,
            _ => {
                return self
                    .faults
                    .add(&site.trail, "`custom` needs either `children` or `do`");
            }
        };
        let (node, args) = (node?.clone(), args?);
        if let Err(message) = node.check(&args, parts.len()) {
            return self
                .faults
                .add(&site.trail, format_args!("`{name}`: {message}"));
        }
        let summary = call_summary(name, &args);
        let custom = Custom {
            node,
            args,
            children: self.child_numbers(site),
        };
        Lowered::new(
            Op::Custom(Box::new(custom)),
            summary,
            Estimate::one_of(&parts),
        )
    }

    /// How many rounds a loop has; none for `"forever"`.
    fn count(&mut self, spec: &ValueSpec, trail: &Trail) -> Option<Option<Argument>> {
        match self.argument(spec, trail)? {
            Argument::Fixed(Value::Name(name)) if name == *"forever" => Some(None),
            Argument::Fixed(Value::Number(count)) if count.get() == -1.0 => Some(None),
            Argument::Fixed(value) => {
                let Some(count) = value.as_number() else {
                    return self.faults.add(
                        trail,
                        format_args!(
                            r#"`{value}` is not a count; write a number, "forever" or a "{{key}}""#
                        ),
                    );
                };
                self.faults.within(trail, count, 0.0..=u32::MAX.into())?;
                self.whole(trail, count)
                    .map(|_| Some(Argument::Fixed(value)))
            }
            key => Some(Some(key)),
        }
    }

    fn whole(&mut self, trail: &Trail, number: f64) -> Option<f64> {
        if number.fract() == 0.0 {
            Some(number)
        } else {
            self.faults
                .add(trail, format_args!("{number} is not a whole number"))
        }
    }
}

pub(super) fn plain_summary(site: &Site<'_>) -> String {
    site.kind.keyword().replace('_', " ")
}
