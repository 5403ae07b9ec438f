//! Reservoirs that a scenario never drains, or never lets recover.

use affect_core::{KeyPath, Problems, Recovery};

use super::findings::ENOUGH;
use crate::definition::effect::{Effect, Influence};
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;
use crate::definition::spec::CharacterSpec;

pub(crate) fn one_way(
    character: &CharacterSpec,
    kind: &Kind,
    scene: &Scene,
    path: &KeyPath,
    warnings: &mut Problems,
) {
    let (who, stress) = (&kind.name, character.profile.stress.iter());
    for (name, reservoir) in stress
        .flat_map(|stress| stress.reservoirs.iter())
        .take(ENOUGH)
    {
        let loads = || {
            character
                .loads
                .as_slice()
                .iter()
                .zip(&kind.stress.loads)
                .filter(|(load, _)| load.reservoir == *name)
        };
        let heaviest: f32 = loads().map(|(_, (_, load, _))| load).sum();
        let lightest: f32 = loads()
            .filter(|(load, _)| load.during.is_none())
            .map(|(_, (_, load, _))| load)
            .sum();
        let is_refilled = || {
            scene.effects().any(|effect| matches!(effect, Effect::Mind(_, Influence::Refill(tag)) if *tag == name.tag()))
        };
        let (fault, advice) = match reservoir.recovers {
            _ if loads().next().is_none() => {
                ("drains", "add it to that character's `loads`".to_owned())
            }
            _ if heaviest <= reservoir.threshold => (
                "drains",
                format!(
                    "its loads come to {heaviest} at most, so raise them above its `threshold` of {}",
                    reservoir.threshold
                ),
            ),
            _ if is_refilled() => continue,
            Recovery::Unloaded if lightest > reservoir.threshold => (
                "recovers",
                "its load never lets up, so give that a `while`".to_owned(),
            ),
            Recovery::Resting if character.rests.is_none() => {
                ("recovers", "say when that character `rests`".to_owned())
            }
            Recovery::Refilled => (
                "recovers",
                format!("add the effect `{{ refill = \"{name}\" }}` to some outcome"),
            ),
            _ => continue,
        };
        warnings.add(
            &path
                .key("profile")
                .key("stress")
                .key("reservoirs")
                .key(name),
            format_args!("the reservoir `{name}` of `{who}` never {fault}; {advice}"),
        );
    }
}
