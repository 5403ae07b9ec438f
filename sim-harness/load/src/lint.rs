//! Likely mistakes in a brain that compiles, whatever world it is for.

use affect_character::{BrainSpec, Leaf};
use affect_core::{KeyPath, Name, Problems, Tag, Vocabulary, nearest_spelling};
use behavior_net::Network;
use behavior_tree::{Access, Argument, Status, Tree, TreeSpec, ValueSpec};
use hashbrown::{HashMap, HashSet};

use crate::diagnostic::Diagnostics;

/// What a world knows of the leaves of one character's brain.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations)]
pub struct KnownLeaves<'a> {
    /// Of these, only those that the character answers itself write to the blackboard.
    pub all: &'a [Leaf],
    /// Whether a leaf can ever succeed, or fail.
    pub can_give: &'a dyn Fn(&behavior_tree::Leaf, Status) -> bool,
}

/// The arguments under which `remembers`, `likes` and `dislikes` write what they find.
const FINDINGS: [&str; 4] = ["source", "target", "place", "who"];

/// One of the trees that share a character's blackboard.
struct Placed<'a> {
    spec: &'a TreeSpec,
    tree: Tree,
    path: KeyPath,
}

/// Notes the likely mistakes of the brain that is written at `brain`. Without `known` leaves, those that show in any world.
pub fn lint_brain(
    spec: &BrainSpec,
    known: Option<KnownLeaves<'_>>,
    vocabulary: &Vocabulary,
    brain: &KeyPath,
    warnings: &mut Problems,
) {
    let mut trees = Vec::new();
    for (part, path) in parts(spec, brain) {
        match part {
            BrainSpec::Tree(spec) => trees
                .extend(Tree::compile(spec, vocabulary).map(|tree| Placed { spec, tree, path })),
            BrainSpec::Nested(nested) => {
                for (action, spec) in nested.trees.iter() {
                    trees.extend(Tree::compile(spec, vocabulary).map(|tree| Placed {
                        spec,
                        tree,
                        path: path.key("trees").key(action),
                    }));
                }
            }
            BrainSpec::Network(spec) => {
                let found = Network::compile(spec, vocabulary)
                    .and_then(|network| network.warnings().finish(()));
                warnings.nested(&path, found);
                for (name, behavior) in spec.behaviors.iter() {
                    behavior.influences.note_synonyms(
                        &path.key("behaviors").key(name).key("influences"),
                        warnings,
                    );
                }
            }
            BrainSpec::Learned(spec) if !spec.has_strategies() => warnings.add(
                &path,
                "this brain names no `strategies`, so it acts at random; `train` writes some",
            ),
            _ => {}
        }
    }
    for Placed { tree, path, .. } in &trees {
        let dead = tree.warnings_given(|leaf, status| {
            known.is_none_or(|known| (known.can_give)(leaf, status))
        });
        warnings.nested(path, dead.finish(()));
    }
    conflicting_values(&trees, warnings);
    unset_keys(&trees, known.map(|known| known.all), brain, warnings);
}

/// The brain at `path` itself, or for a table every brain in it.
fn parts<'a>(spec: &'a BrainSpec, path: &KeyPath) -> Vec<(&'a BrainSpec, KeyPath)> {
    match spec {
        BrainSpec::ByMood(table) => table
            .iter()
            .flat_map(|(mood, brain)| parts(brain, &path.key(mood)))
            .collect(),
        BrainSpec::Nested(nested) => {
            vec![(spec, path.clone()), (&nested.chooser, path.key("chooser"))]
        }
        _ => vec![(spec, path.clone())],
    }
}

fn conflicting_values(trees: &[Placed<'_>], warnings: &mut Problems) {
    let mut first: HashMap<&Name, (&ValueSpec, &KeyPath)> = HashMap::new();
    for Placed { spec, path, .. } in trees {
        for (key, value) in spec.blackboard.iter() {
            let &mut (earlier, whose) = first.entry(key).or_insert((value, path));
            if earlier != value {
                warnings.add(
                    &path.key("blackboard").key(key),
                    format_args!("`{key}` starts with another value in `{whose}`, and a character's trees share one blackboard; give both the same value, or rename one"),
                );
            }
        }
    }
}

/// Without the `leaves` of a known world, any leaf that is handed a key may set it.
fn unset_keys(
    trees: &[Placed<'_>],
    leaves: Option<&[Leaf]>,
    brain: &KeyPath,
    warnings: &mut Problems,
) {
    let uses = || {
        trees
            .iter()
            .flat_map(|placed| placed.tree.key_uses().map(move |each| (placed, each)))
    };
    let passed = || leaves.into_iter().flatten().flat_map(keys_of);
    let initial = trees
        .iter()
        .flat_map(|placed| placed.spec.blackboard.names());
    let written = uses().filter(|(_, each)| {
        each.access == Access::Writes || each.access == Access::Passes && leaves.is_none()
    });
    let found = passed().filter(|&(leaf, argument, _)| {
        leaf.is_built_in() && FINDINGS.iter().any(|&finding| argument == finding)
    });
    let set: Vec<&Name> = initial
        .chain(written.map(|(_, each)| each.key))
        .chain(found.map(|(.., key)| key))
        .collect();

    let mut settled: HashSet<Tag> = set
        .iter()
        .map(|key| Tag::new(key.as_str().trim_start_matches('@')))
        .collect();
    let most = settled.len() + Diagnostics::ENOUGH;
    let mut read = |key: &Name, path: &dyn Fn() -> KeyPath| {
        if settled.len() < most && settled.insert(key.tag()) {
            let advice = match nearest_spelling(key.as_str(), set.iter().map(|key| key.as_str())) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if leaves.is_some() => {
                    "give it a value under `blackboard`, or `set` it".to_owned()
                }
                None => "unless the game or another tree does, give it a value under `blackboard`"
                    .to_owned(),
            };
            warnings.add(
                &path(),
                format_args!("the blackboard key `{key}` is read, but nothing sets it; {advice}"),
            );
        }
    };
    for (placed, each) in uses().filter(|(_, each)| each.access == Access::Reads) {
        read(each.key, &|| {
            placed
                .path
                .join(&placed.tree.nodes()[each.node.index()].path())
        });
    }
    for (leaf, argument, key) in passed() {
        // Alone in braces, a placeholder looks like a key.
        if argument != "text" || key != "self" && key != "target" {
            read(key, &|| brain.join(&leaf.path()).key("args").key(argument));
        }
    }
}

/// Each key that `leaf` is handed, after the name of that argument.
fn keys_of(leaf: &Leaf) -> impl Iterator<Item = (&Leaf, &Name, &Name)> {
    leaf.args()
        .iter()
        .filter_map(move |(name, argument)| match argument {
            Argument::Key(key) => Some((leaf, name, key)),
            _ => None,
        })
}
