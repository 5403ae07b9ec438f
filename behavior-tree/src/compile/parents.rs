//! Compiles the standard composites and decorators, and custom nodes.

use affect_core::{Name, seconds};

use super::arguments::call_summary;
use super::leaves::fixed;
use super::{Compiler, Lowered, Role, Site};
use crate::estimate::Estimate;
use crate::leaf::Argument;
use crate::outline::NodeKind;
use crate::program::{Custom, ForEach, Items, Op, Parallel, Series, Span};
use crate::spec::{Ending, NodeSpec, TimeUnit, ValueSpec};
use crate::status::Status::{self, Failure, Success};
use crate::trail::Trail;
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn sequence(
        &mut self,
        site: &Site<'a>,
        children: &'a Option<Vec<NodeSpec>>,
    ) -> Option<Lowered> {
        let parts = self.children(site, site.kind.keyword(), children)?;
        Lowered::new(
            series(site.kind, Success),
            plain_summary(site),
            Estimate::in_turn(&parts),
        )
    }

    pub(super) fn selector(
        &mut self,
        site: &Site<'a>,
        children: &'a Option<Vec<NodeSpec>>,
    ) -> Option<Lowered> {
        let parts = self.children(site, site.kind.keyword(), children)?;
        Lowered::new(
            series(site.kind, Failure),
            plain_summary(site),
            Estimate::one_of(&parts),
        )
    }

    pub(super) fn parallel(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let (keys, count) = (site.keys, site.keys.parallel.as_ref()?.len().max(1) as f64);
        let mut threshold = |key, spec: &Option<ValueSpec>, default: i32| {
            let trail = site.trail.key(key);
            let Some(spec) = spec else {
                return Some(Argument::Fixed(default.into()));
            };
            let is_from_end = self.is_btcpp
                && matches!(spec, ValueSpec::Number(number) if (-count..0.0).contains(number));
            let argument = self.number(
                spec,
                &trail,
                if is_from_end {
                    -count..=-1.0
                } else {
                    1.0..=count
                },
            )?;
            self.whole(&trail, fixed(&argument).unwrap_or(0.0))
                .and(Some(argument))
        };
        let (successes, failures) = (
            threshold("successes", &keys.successes, -1),
            threshold("failures", &keys.failures, 1),
        );
        let parts = self.children(site, "parallel", &keys.parallel)?;
        let parallel = Parallel {
            successes: successes?,
            failures: failures?,
            waits_for_all: keys.waits_for_all == Some(true),
        };
        let counted = |argument| {
            fixed(argument).map(|number| {
                if number < 0.0 {
                    count + 1.0 + number
                } else {
                    number
                }
            })
        };
        let summary = match (counted(&parallel.successes), counted(&parallel.failures)) {
            _ if parallel.waits_for_all && keys.successes.is_some() => {
                return self.faults.add(
                    &site.trail.key("successes"),
                    "with `waits_for_all`, only `failures` counts",
                );
            }
            _ if parallel.waits_for_all => {
                format!("parallel to the end, failing if {} fail", parallel.failures)
            }
            // It also fails once too few children are left to succeed.
            (Some(successes), Some(failures)) => format!(
                "parallel until {successes} succeed or {} fail",
                failures.min(count - successes + 1.0)
            ),
            _ => format!(
                "parallel until {} succeed or {} fail",
                parallel.successes, parallel.failures
            ),
        };
        Lowered::new(
            Op::Parallel(Box::new(parallel)),
            summary,
            Estimate::at_once(&parts),
        )
    }

    pub(super) fn once(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let (estimate, keeps_result) = (
            self.child(site, "once", &site.keys.once, site.role)?,
            site.keys.keeps_result == Some(true),
        );
        let summary = if keeps_result {
            "once, keeping the result"
        } else {
            "once"
        };
        Lowered::new(Op::Once { keeps_result }, summary, estimate)
    }

    pub(super) fn try_catch(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let estimate = self.child(site, "try", &site.keys.r#try, site.role);
        self.child(site, "catch", &site.keys.catch, site.role)?;
        let catches_halt = site.keys.catch_on_halt == Some(true);
        let summary = if catches_halt {
            "try, catching halts too"
        } else {
            "try"
        };
        Lowered::new(Op::Try { catches_halt }, summary, estimate?)
    }

    pub(super) fn for_each(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let (keys, trail) = (site.keys, site.trail.key("for_each"));
        let list = self.argument(keys.for_each.as_ref()?, &trail);
        let key = keys.item.as_ref().map_or(Some(None), |item| {
            self.writable_key(item, &site.trail.key("item")).map(Some)
        });
        let (estimate, list, key) = (self.child(site, "do", &keys.r#do, site.role)?, list?, key?);
        let items = match &list {
            Argument::Key(key) => Items::Key(key.clone()),
            Argument::Fixed(value) if value.items().count() > u16::MAX.into() => {
                return self
                    .faults
                    .add(&trail, "a list can have at most 65535 items");
            }
            Argument::Fixed(value) => Items::Fixed(value.items().map(|item| item()).collect()),
        };
        let afterwards = keys.otherwise.unwrap_or(Ending::Success);
        self.fingerprint.numbers([afterwards as u8]);
        let summary = format!(
            "for each {}in {list}",
            key.as_ref()
                .map(|key| format!("{key} "))
                .unwrap_or_default()
        );
        Lowered::new(
            Op::ForEach(Box::new(ForEach {
                items,
                key,
                afterwards,
            })),
            summary,
            estimate,
        )
    }

    pub(super) fn on_update(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let key = self.writable_key(site.keys.on_update.as_ref()?, &site.trail.key("on_update"));
        let (estimate, key) = (self.child(site, "do", &site.keys.r#do, site.role)?, key?);
        let (otherwise, summary) = (
            site.keys.otherwise.unwrap_or(Ending::Skipped),
            format!("on update of {key}"),
        );
        self.fingerprint.numbers([otherwise as u8]);
        Lowered::new(Op::OnUpdate(otherwise, Box::new(key)), summary, estimate)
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
            NodeKind::Invert => Op::map([Success, Failure]),
            NodeKind::ForceSuccess => Op::map([Success, Success]),
            NodeKind::ForceFailure => Op::map([Failure, Failure]),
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
        let recounts = self.is_btcpp && matches!(count, Some(Argument::Key(_)));
        let summary = format!(
            "{} {}",
            site.kind,
            count.as_ref().map_or("forever".into(), Argument::to_string)
        );
        Lowered::new(
            Op::Loop {
                goes_on,
                recounts,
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
            Argument::Key(key)
                if self.is_btcpp && site.kind == NodeKind::Timeout && unit == "ms" =>
            {
                Span::Limit(key.clone())
            }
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

/// The operation of a sequence or selector, which moves to its next child when one gives `goes_on`.
fn series(kind: NodeKind, goes_on: Status) -> Op {
    use NodeKind::*;
    let keeps_place = matches!(kind, MemorySequence | MemorySelector);
    match keeps_place || matches!(kind, AsyncSequence | AsyncSelector) {
        true => Op::Series(Series {
            goes_on,
            keeps_place,
            yields: true,
            can_skip: false,
        }),
        false => Op::Fused,
    }
}
