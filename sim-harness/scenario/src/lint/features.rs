//! Features of a learned brain that cannot tell states apart.

use affect_character::BrainSpec;
use affect_core::{KeyPath, Problems};

use crate::definition::condition::{Condition, Test};
use crate::definition::scene::Scene;

/// Edges that a feature's number never crosses.
pub(crate) fn idle_edges(
    brain: &BrainSpec,
    scene: &Scene,
    path: &KeyPath,
    warnings: &mut Problems,
) {
    let spec = match brain {
        BrainSpec::Learned(spec) => spec,
        BrainSpec::ByMood(table) => {
            return (table.iter())
                .for_each(|(mood, brain)| idle_edges(brain, scene, &path.key(mood), warnings));
        }
        _ => return,
    };
    for (name, edges) in spec.features.iter() {
        let Some(condition) = Condition::called(name, &scene.scope) else {
            continue;
        };
        let [least, most] = span(&condition, scene);
        if let Some(edge) = edges.iter().find(|&&edge| edge <= least || edge > most) {
            let reach = match most.is_finite() {
                true => format!("runs from {least} to {most}"),
                false => format!("is never below {least}"),
            };
            warnings.add(
                &path.key("features").key(name),
                format_args!("the edge {edge} tells nothing apart, since `{name}` {reach}; a condition gives its number only if it has no bounds"),
            );
        }
    }
}

fn span(condition: &Condition, scene: &Scene) -> [f64; 2] {
    match condition {
        Condition::Named(id) => span(&scene.conditions[*id], scene),
        Condition::Of(_, inner) => span(inner, scene),
        Condition::Measured(measure, Test::Positive | Test::OwnValue, _) => measure.span(),
        _ => [0.0, 1.0],
    }
}
