//! Compiles nodes that have no children.

use affect_core::{Emotion, KeyPath, Name, Problems};

use super::arguments::call_summary;
use super::{Compiler, Lowered, Role, Site, all};
use crate::estimate::Estimate;
use crate::leaf::{Argument, Leaf, LeafKind};
use crate::outline::NodeKind;
use crate::program::Op;
use crate::spec::ValueSpec;
use crate::status::Status;
use crate::threshold::{Bound, Gauge, Threshold};
use crate::trail::Trail;

/// One side of a threshold: its two keys, and which way is inwards.
struct Side {
    enter: &'static str,
    leave: &'static str,
    sign: f64,
}

const ABOVE: Side = Side {
    enter: "above",
    leave: "until_below",
    sign: 1.0,
};
const BELOW: Side = Side {
    enter: "below",
    leave: "until_above",
    sign: -1.0,
};

impl<'a> Compiler<'a> {
    pub(super) fn leaf(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let keys = site.keys;
        let (written, kind) = match site.kind {
            NodeKind::Action => (&keys.action, LeafKind::Action),
            NodeKind::Leaf if site.role != Role::Condition => (&keys.leaf, LeafKind::Either),
            NodeKind::Leaf => (&keys.leaf, LeafKind::Condition),
            _ => (&keys.condition, LeafKind::Condition),
        };
        let written = written.as_ref()?;
        let args = self.arguments(&keys.args, &site.trail.key("args"));
        let trail = if keys.is_bare {
            site.trail.clone()
        } else {
            site.trail.key(site.kind.keyword())
        };
        self.faults.spend(written.as_str().len(), &trail)?;
        let negated = written
            .as_str()
            .trim_start()
            .strip_prefix('!')
            .map(|name| Name::new(name.trim_start()));
        let name = negated.as_ref().unwrap_or(written).clone();
        if name.is_blank() {
            return self.faults.add(&trail, "a name cannot be blank");
        } else if name.as_str().starts_with('!') {
            return self.faults.add(&trail, "a name takes one `!` at most");
        }

        let leaf = self.program.leaves.len() as u16;
        let (op, estimate) = match (kind, negated.is_some()) {
            (LeafKind::Condition, is_negated) => (
                Op::Condition {
                    leaf,
                    wanted: (!is_negated).into(),
                },
                Estimate::default(),
            ),
            (_, false) => (Op::Action { leaf }, Estimate::ACTION),
            (_, true) => {
                return self.faults.add(
                    &trail,
                    "only a `condition` takes `!`; put anything else under `invert`",
                );
            }
        };
        let args = args?;
        let summary = call_summary(format_args!("{}{name}", negated.map_or("", |_| "!")), &args);
        self.program.leaves.push(Leaf {
            index: leaf,
            node: site.id,
            name,
            kind,
            args,
            trail: site.trail.clone(),
        });
        Lowered::new(op, summary, estimate)
    }

    /// A `feel` or `value` condition.
    pub(super) fn test(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let keys = site.keys;
        let gauge = self.gauge(&keys.feel, &keys.value, &site.trail);
        let above = self.bound(site, &ABOVE, &keys.above, &keys.until_below);
        let below = self.bound(site, &BELOW, &keys.below, &keys.until_above);
        let other = keys
            .is
            .as_ref()
            .map(|other| self.argument(other, &site.trail.key("is")));
        let ((gauge, mut summary), above, below) = (gauge?, above?, below?);

        if above.is_none() && below.is_none() {
            let Gauge::Value(subject) = gauge else {
                return self
                    .faults
                    .add(&site.trail, "`feel` needs `above` or `below`");
            };
            let other = other.map_or(Some(None), |other| other.map(Some))?;
            summary.extend(other.as_ref().map(|other| format!(" is {other}")));
            return Lowered::new(
                Op::Is(Box::new((subject, other))),
                summary,
                Estimate::default(),
            );
        } else if other.is_some() {
            return self.faults.add(
                &site.trail.key("is"),
                "`is` does not go with `above` or `below`",
            );
        }
        let limits =
            [&above, &below].map(|bound| bound.as_ref().and_then(|bound| fixed(&bound.enter)));
        if matches!(limits, [Some(above), Some(below)] if above >= below) {
            return self.faults.add(
                &site.trail.key("below"),
                "nothing is both above `above` and below this",
            );
        }
        for (side, bound) in [(ABOVE, &above), (BELOW, &below)] {
            if let Some(Bound { enter, leave }) = bound {
                summary += &format!(" {} {enter}", side.enter);
                summary.extend(
                    leave
                        .as_ref()
                        .map(|leave| format!(" {} {leave}", side.leave.replace('_', " "))),
                );
            }
        }
        Lowered::new(
            Op::Threshold(Box::new(Threshold {
                gauge,
                above,
                below,
            })),
            summary,
            Estimate::default(),
        )
    }

    /// What the `feel` or else the `value` key at `trail` reads, and what to call it.
    pub(super) fn gauge(
        &mut self,
        feel: &Option<Name>,
        value: &Option<Name>,
        trail: &Trail,
    ) -> Option<(Gauge, String)> {
        if let Some(name) = feel {
            let emotion = self.emotion(name, &trail.key("feel"))?;
            return Some((
                Gauge::Feeling(emotion),
                self.vocabulary.name(emotion)?.into(),
            ));
        }
        let subject = self.key(value.as_ref()?, &trail.key("value"))?;
        let name = subject.to_string();
        Some((Gauge::Value(subject), name))
    }

    pub(super) fn emotion(&mut self, name: &Name, trail: &Trail) -> Option<Emotion> {
        self.faults.spend(name.as_str().len(), trail)?;
        if self.is_btcpp && self.vocabulary.find(name.as_str()).is_none() {
            let unknown = Problems::of_unknown(
                "emotion",
                name.as_str(),
                self.vocabulary.iter().map(|(name, _)| name),
            );
            return self.faults.add(
                trail,
                format_args!(r#"{unknown} (to add one, give its `Feel` declare="true")"#),
            );
        }
        self.faults.under(trail, |problems| {
            self.vocabulary.resolve(name, &KeyPath::root(), problems)
        })
    }

    pub(super) fn updated(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let key = self.writable_key(site.keys.updated.as_ref()?, &site.trail.key("updated"))?;
        let summary = format!("{key} updated");
        Lowered::new(Op::Updated(Box::new(key)), summary, Estimate::default())
    }

    pub(super) fn chance(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let odds = self.number(
            site.keys.chance.as_ref()?,
            &site.trail.key("chance"),
            0.0..=1.0,
        )?;
        let summary = format!("chance {odds}");
        Lowered::new(Op::Chance(Box::new(odds)), summary, Estimate::default())
    }

    pub(super) fn always(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let status = site.keys.always?;
        if status == Status::Running && site.role == Role::Condition {
            return self.faults.add(
                &site.trail.key("always"),
                "a condition under `when` cannot be running",
            );
        }
        Lowered::new(
            Op::Always(status),
            format_args!("always {status}"),
            Estimate::default(),
        )
    }

    pub(super) fn set(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let trail = site.trail.key("set");
        let each = self
            .faults
            .entries(&trail, site.keys.set.as_ref()?)
            .into_iter();
        let entries = all(each.map(|(key, source)| {
            let trail = trail.name(key);
            self.writable_key(key, &trail)
                .zip(self.argument(source, &trail))
        }))?;
        let summary = call_summary("set", &entries.iter().cloned().collect());
        Lowered::new(Op::Set(entries.into()), summary, Estimate::default())
    }

    pub(super) fn unset(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let written = site.keys.unset.as_ref()?;
        if self.is_btcpp && self.subtrees.is_the_callers(written) {
            return Lowered::new(
                Op::Always(Status::Success),
                format_args!("leave the caller's {written} set"),
                Estimate::default(),
            );
        }
        let key = self.writable_key(written, &site.trail.key("unset"))?;
        let summary = format!("unset {key}");
        Lowered::new(Op::Unset(Box::new(key)), summary, Estimate::default())
    }

    fn bound(
        &mut self,
        site: &Site<'a>,
        side: &Side,
        enter: &Option<ValueSpec>,
        leave: &Option<ValueSpec>,
    ) -> Option<Option<Bound>> {
        let range = if site.kind == NodeKind::Feel {
            0.0..=1.0
        } else {
            f64::MIN..=f64::MAX
        };
        let mut limit = |key, spec: &Option<ValueSpec>| match spec {
            Some(spec) => self
                .number(spec, &site.trail.key(key), range.clone())
                .map(Some),
            None => Some(None),
        };
        let (enter, leave) = (limit(side.enter, enter), limit(side.leave, leave));
        let Side {
            enter: enter_key,
            leave: leave_key,
            sign,
        } = side;
        let trail = site.trail.key(leave_key);
        match (enter?, leave?) {
            (None, None) => Some(None),
            (None, Some(_)) => self.faults.add(&trail, format_args!("`{leave_key}` needs `{enter_key}`")),
            (Some(enter), leave) => match (fixed(&enter), leave.as_ref().and_then(fixed)) {
                (Some(enter), Some(leave)) if sign * leave > sign * enter => {
                    self.faults.add(&trail, format_args!("`{leave_key}` cannot be {enter_key} {enter}, where the condition begins to hold"))
                }
                _ => Some(Some(Bound { enter, leave })),
            },
        }
    }
}

/// The number, if it is written in the tree.
pub(crate) fn fixed(argument: &Argument) -> Option<f64> {
    match argument {
        Argument::Fixed(value) => value.as_number(),
        Argument::Key(_) => None,
    }
}
