//! A character's `senses`, compiled.

use affect_core::{KeyPath, Problems, seconds};
use affect_runtime::{Facing, Senses};

use super::scope::{Scope, one_of};
use super::spec::SensesSpec;

const COMPASS: [(&str, f32, f32); 8] = [
    ("north", 0.0, -1.0),
    ("north_east", 1.0, -1.0),
    ("east", 1.0, 0.0),
    ("south_east", 1.0, 1.0),
    ("south", 0.0, 1.0),
    ("south_west", -1.0, 1.0),
    ("west", -1.0, 0.0),
    ("north_west", -1.0, -1.0),
];

pub(crate) fn compile(
    spec: &SensesSpec,
    scope: &Scope,
    path: &KeyPath,
    problems: &mut Problems,
) -> Senses {
    let mut senses = Senses::default();
    if let Some(degrees) = spec.field_of_view {
        senses = problems
            .check(
                &path.key("field_of_view"),
                senses.with_field_of_view(degrees),
            )
            .unwrap_or_default();
    }
    if let Some(name) = &spec.facing {
        let point = one_of(
            &COMPASS,
            |(name, ..)| name,
            "direction",
            name,
            &path.key("facing"),
            problems,
        );
        senses = senses.with_facing(
            point
                .and_then(|(_, x, y)| Facing::along(x, y))
                .unwrap_or_default(),
        );
    }
    let mut time = |written: Option<f64>, key| problems.check(&path.key(key), seconds(written?));
    if let Some(notice) = time(spec.notice, "notice") {
        senses = senses.with_notice(notice);
    }
    if let Some(fade) = time(spec.fade, "fade") {
        senses = senses.with_fade(fade);
    }
    for (name, path) in spec.heeds.located(&path.key("heeds")) {
        scope.members(name, &path, problems);
        senses = senses.heeding(name.as_str());
    }
    senses
}
