//! Compiles the selectors that weigh their options.

use crate::outline::NodeId;
use crate::utility::Reading;
use affect_core::{Curve, CurveSpec, Emotion, Impact, NameOr, OneOrMany};

use super::parents::plain_summary;
use super::{Compiler, Lowered, Site, all};
use crate::emotional::Temperament;
use crate::estimate::Estimate;
use crate::program::{Draw, Lottery, MOST_OPTIONS, Op};
use crate::spec::{EmotionalSpec, Keys, NodeSpec, Preset, ScoreSpec};
use crate::trail::Trail;
use crate::utility::{Consideration, Scoring, Utility};

const DEFAULT_MARGIN: f32 = 0.1;
const MOST_WEIGHT: f32 = 1e9;

impl<'a> Compiler<'a> {
    /// A weighted selector, or a random one, whose weights are all the default.
    pub(super) fn weighted_selector(
        &mut self,
        site: &Site<'a>,
        options: &'a Option<Vec<NodeSpec>>,
    ) -> Option<Lowered> {
        let (weights, estimate) = self.options(site, options, Self::weight)?;
        let draw = Draw {
            options: self.child_numbers(site),
            by: Lottery::Weights(weights.into()),
        };
        Lowered::new(Op::Drawn(Box::new(draw)), plain_summary(site), estimate)
    }

    pub(super) fn emotional_selector(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let temperament =
            self.temperament(site.keys.emotional.as_ref(), &site.trail.key("emotional"));
        let (_, estimate) =
            self.options(site, &site.keys.emotional_selector, |_, _, _| Some(()))?;
        let draw = Draw {
            options: self.child_numbers(site),
            by: Lottery::Feelings(temperament),
        };
        Lowered::new(Op::Drawn(Box::new(draw)), plain_summary(site), estimate)
    }

    pub(super) fn utility_selector(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let margin = self.faults.optional(
            &site.trail,
            "margin",
            site.keys.margin,
            0.0..=MOST_WEIGHT,
            DEFAULT_MARGIN,
        );
        let (mut options, estimate) =
            self.options(site, &site.keys.utility_selector, Self::scoring)?;
        for (option, node) in options.iter_mut().zip(self.child_numbers(site)) {
            option.node = node;
        }
        self.fingerprint.numbers(margin);
        let utility = Utility {
            margin: margin?,
            options: options.into(),
        };
        Lowered::new(
            Op::Utility(Box::new(utility)),
            plain_summary(site),
            estimate,
        )
    }

    /// The tree's settings, changed as `spec` says. A faulty setting is noted and left as it was.
    pub(super) fn temperament(
        &mut self,
        spec: Option<&EmotionalSpec>,
        trail: &Trail,
    ) -> Temperament {
        let Some(spec) = spec else {
            return self.temperament.clone();
        };
        let mut settings = spec.preset.map_or_else(|| self.temperament.clone(), preset);
        self.fingerprint
            .numbers(spec.preset.map(|preset| preset as u8));
        for (key, given, impact) in [
            ("risk", &spec.risk, &mut settings.risk),
            ("time", &spec.time, &mut settings.time),
            ("plan", &spec.plan, &mut settings.plan),
            ("optimism", &spec.optimism, &mut settings.optimism),
        ] {
            let Some(given) = given else { continue };
            let names = given.up.iter().chain(&given.down);
            if names.clone().count() > MOST_OPTIONS {
                self.faults.add::<()>(
                    &trail.key(key),
                    format_args!("an impact can name at most {MOST_OPTIONS} emotions"),
                );
            } else if self
                .faults
                .spend(
                    names.clone().map(|name| 500 + name.as_str().len()).sum(),
                    trail,
                )
                .is_some()
            {
                self.fingerprint.text(key);
                self.fingerprint.numbers([given.up.len() as f64]);
                names.for_each(|name| self.fingerprint.text(name.as_str()));
                *impact = self
                    .faults
                    .nested(&trail.key(key), Impact::compile(given, &self.vocabulary))
                    .unwrap_or_default();
            }
        }
        for (key, given, range, setting) in [
            (
                "risk_sway",
                spec.risk_sway,
                0.0..=1.0,
                &mut settings.risk_sway,
            ),
            (
                "time_sway",
                spec.time_sway,
                0.0..=1.0,
                &mut settings.time_sway,
            ),
            (
                "plan_sway",
                spec.plan_sway,
                0.0..=1.0,
                &mut settings.plan_sway,
            ),
            (
                "optimism_sway",
                spec.optimism_sway,
                0.0..=1.0,
                &mut settings.optimism_sway,
            ),
            (
                "time_discount",
                spec.time_discount,
                0.0..=1000.0,
                &mut settings.time_discount,
            ),
            (
                "plan_discount",
                spec.plan_discount,
                0.0..=1000.0,
                &mut settings.plan_discount,
            ),
            (
                "risk_weight",
                spec.risk_weight,
                0.0..=1000.0,
                &mut settings.risk_weight,
            ),
            (
                "time_weight",
                spec.time_weight,
                0.0..=1000.0,
                &mut settings.time_weight,
            ),
            (
                "plan_weight",
                spec.plan_weight,
                0.0..=1000.0,
                &mut settings.plan_weight,
            ),
            (
                "decisiveness",
                spec.decisiveness,
                0.5..=1.0,
                &mut settings.decisiveness,
            ),
        ] {
            *setting = self
                .faults
                .optional(trail, key, given, range, *setting)
                .unwrap_or(*setting);
            self.fingerprint.numbers([*setting]);
        }
        settings
    }

    /// Adds a selector's children, and gives what `terms` reads from each.
    fn options<T>(
        &mut self,
        site: &Site<'a>,
        options: &'a Option<Vec<NodeSpec>>,
        terms: impl Fn(&mut Self, &Keys, &Trail) -> Option<T>,
    ) -> Option<(Vec<T>, Estimate)> {
        let key = site.kind.keyword();
        let (specs, trail) = (options.as_ref()?, site.trail.key(key));
        if specs.len() > MOST_OPTIONS {
            return self.faults.add(&trail, format_args!("`{key}` can weigh at most {MOST_OPTIONS} options; group them under further selectors"));
        }
        let terms = all(specs
            .iter()
            .enumerate()
            .map(|(index, spec)| terms(self, &spec.0, &trail.index(index))));
        let parts = self.children(site, key, options)?;
        Some((terms?, Estimate::one_of(&parts)))
    }

    fn weight(&mut self, option: &Keys, trail: &Trail) -> Option<f32> {
        let weight = self
            .faults
            .optional(trail, "weight", option.weight, 0.0..=MOST_WEIGHT, 1.0);
        self.fingerprint.numbers(weight);
        weight
    }

    fn scoring(&mut self, option: &Keys, trail: &Trail) -> Option<Scoring> {
        let weight = self.weight(option, trail);
        let commits = option.commit == Some(true);
        self.fingerprint.numbers([u8::from(commits)]);
        let trail = trail.key("score");
        let each = option
            .score
            .iter()
            .flat_map(OneOrMany::as_slice)
            .enumerate();
        self.faults.spend(100 * each.clone().count(), &trail)?;
        let considerations = all(each.map(|(index, spec)| match spec {
            NameOr::Table(spec) => self.consideration(spec, &trail.index(index)),
            NameOr::Name(text) => {
                self.consideration(&ScoreSpec::expression(text.as_str()), &trail.index(index))
            }
        }))?;
        Some(Scoring {
            node: 0,
            weight: weight?,
            considerations: considerations.into(),
            commits,
        })
    }

    fn consideration(&mut self, spec: &ScoreSpec, trail: &Trail) -> Option<Consideration> {
        let gauge = match (&spec.feel, &spec.value, &spec.expression) {
            (Some(_), None, None) | (None, Some(_), None) => self
                .gauge(&spec.feel, &spec.value, trail)
                .map(|(gauge, name)| (Reading::Gauge(gauge), name)),
            (None, None, Some(text)) => {
                // The options come later, so the selector is the last node so far.
                let selector = NodeId::at(self.program.nodes.len() - 1);
                self.compile_script(text, false, selector, trail)
                    .map(|script| (Reading::Expression(script), text.clone()))
            }
            _ => self.faults.add(
                trail,
                "a score reads one of `feel`, `value` and `expression`",
            ),
        };
        let shape = spec.curve.unwrap_or_default();
        let curve = self
            .faults
            .nested(&trail.key("curve"), Curve::compile(&shape));
        let range @ [zero, one] = spec.range.unwrap_or([0.0, 1.0]);
        if !(one - zero).is_normal() {
            return self.faults.add(
                &trail.key("range"),
                "a range needs two different, finite numbers",
            );
        }
        let inverted = spec.invert == Some(true);
        let (reading, name) = gauge?;
        self.fingerprint.text(&name);
        self.fingerprint
            .numbers([zero, one, u8::from(inverted).into()]);
        self.fingerprint.numbers(match shape {
            CurveSpec::Gamma(power) => [power, 0.0],
            CurveSpec::Sigmoid { midpoint, width } => [midpoint, width],
            _ => [0.0; 2],
        });
        Some(Consideration {
            reading,
            range,
            curve: curve?,
            inverted,
        })
    }
}

/// The paper gives no constants or lists. The fighter's reproduce both of its claims about that example.
pub(super) fn preset(preset: Preset) -> Temperament {
    const ANGER: Emotion = Emotion::ANGER;
    const DISTRESS: Emotion = Emotion::DISTRESS;
    const FEAR: Emotion = Emotion::FEAR;
    const JOY: Emotion = Emotion::JOY;
    let (bold, hasty, hopeful): (&[_], &[_], &[_]) = match preset {
        Preset::General => (
            &[DISTRESS, ANGER, JOY],
            &[FEAR, DISTRESS, ANGER],
            &[JOY, ANGER],
        ),
        Preset::Fighter => (&[DISTRESS], &[FEAR, DISTRESS], &[JOY]),
    };
    Temperament {
        risk: Impact::new(bold, &[FEAR]),
        time: Impact::new(hasty, &[]),
        plan: Impact::new(&[Emotion::FATIGUE], &[]),
        optimism: Impact::new(hopeful, &[FEAR, DISTRESS]),
        risk_sway: 0.9,
        time_sway: 0.5,
        plan_sway: 0.5,
        optimism_sway: 0.5,
        time_discount: 0.2,
        plan_discount: 0.2,
        risk_weight: 1.0,
        time_weight: 1.0,
        plan_weight: 1.0,
        decisiveness: 0.7,
    }
}
