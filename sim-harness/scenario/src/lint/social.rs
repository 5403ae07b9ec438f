//! Likely mistakes with ties, choices of target, goods, evidence, secrets and contagion.

use affect_core::{KeyPath, Name, Problems, nearest_spelling};

use hashbrown::HashSet;

use super::bounds::Bounds;
use super::findings::Findings;
use crate::definition::action::{Arguments, Binding};
use crate::definition::effect::{Effect, Influence};
use crate::definition::kind::Kind;
use crate::definition::outcome::{Evidence, Outcome};
use crate::definition::scene::Scene;
use crate::definition::spec::{CharacterSpec, Role, ScenarioSpec};
use crate::definition::target::Target;
use crate::definition::ties::Pool;

pub(crate) fn character(
    spec: &CharacterSpec,
    kind: &Kind,
    scene: &Scene,
    path: &KeyPath,
    warnings: &mut Problems,
) {
    let (profile, within) = (&spec.profile, path.key("profile"));
    if profile
        .contagion
        .within
        .is_some_and(|within| within > kind.sight)
    {
        warnings.add(&within.key("contagion").key("within"), "it catches emotions only from those whom it sees, and its `sight` is shorter than this");
    }
    let known = || {
        scene
            .scope
            .ties
            .names()
            .map(Name::as_str)
            .chain(scene.scope.kinds.spellings())
            .chain(["others", "friend", "foe", "self"])
    };
    for (name, rule) in profile.rules.iter() {
        for (key, whom) in [("source", &rule.source), ("target", &rule.target)] {
            let unknown = whom.as_ref().filter(|&whom| {
                known().all(|known| whom != known) && !whom.as_str().starts_with('@')
            });
            if let Some((whom, meant)) =
                unknown.and_then(|whom| Some((whom, nearest_spelling(whom.as_str(), known())?)))
            {
                warnings.add(
                    &within.key("rules").key(name).key(key),
                    format_args!("nobody is `{whom}`; did you mean `{meant}`?"),
                );
            }
        }
    }
}

pub(crate) fn kinds(spec: &ScenarioSpec, scene: &Scene, findings: &mut Findings) {
    let unnamed = scene.kinds.iter().filter(|(_, kind)| kind.names.is_empty());
    let mut names: HashSet<_> = unnamed.map(|(_, kind)| &kind.name).collect();
    let ties = scene.kinds.iter().flat_map(|(_, kind)| &kind.ties);
    let mutual: HashSet<_> = ties
        .filter(|tie| tie.is_mutual)
        .map(|tie| tie.name)
        .collect();
    for (id, kind) in scene.kinds.iter() {
        let path = KeyPath::root()
            .key(if spec.things.get(&kind.name).is_some() {
                "things"
            } else {
                "characters"
            })
            .key(&kind.name);
        if kind.in_a_block == 0 && !scene.spawns(id) {
            findings.unused.add(&path.key("count"), format_args!("there is no `{0}`, and nothing spawns one; unless a game does, add the effect `{{ spawn = \"{0}\" }}`", kind.name));
        }
        for name in kind.names.iter().filter(|&name| !names.insert(name)) {
            findings.warnings.add(
                &path.key("names"),
                format_args!(
                    "someone else is called `{name}` too, and stories could not tell them apart"
                ),
            );
        }
        for binding in &kind.bindings {
            if let Binding::Action(action, Arguments { target: None, .. }) = binding
                && let Some(Target::Tied(tie) | Target::OwnPlace(tie)) =
                    scene.actions[*action].target
                && !mutual.contains(&tie)
                && kind.ties.iter().all(|own| own.name != tie)
            {
                findings.warnings.add(
                    &path,
                    format_args!(
                        "`{}` has no tie `{tie}`, so its action `{}` always fails",
                        kind.name, scene.scope.actions[*action]
                    ),
                );
            }
        }
        for tie in &kind.ties {
            let Pool::Members(class) = tie.among else {
                continue;
            };
            let pool = scene.kinds.iter().filter(|(_, other)| other.is_in(class));
            let others: usize = pool
                .map(|(other, kind)| {
                    kind.in_a_block - usize::from(other == id && kind.in_a_block > 0)
                })
                .sum();
            if let Some(name) = scene
                .scope
                .ties
                .names()
                .find(|name| name.tag() == tie.name)
                .filter(|_| others < tie.count && kind.in_a_block > 0)
            {
                findings.warnings.add(&path.key("ties").key(name), format_args!("each `{}` is to have {} as `{name}`, but there are {others} to choose from", kind.name, tie.count));
            }
        }
    }
}

pub(crate) fn calendar(scene: &Scene, findings: &mut Findings) {
    if scene
        .scope
        .calendar
        .is_some_and(|calendar| calendar.day() < scene.tick * 24)
    {
        findings.warnings.add(&KeyPath::root().key("calendar").key("day"), "a tick is longer than an hour; `day` is a day's length in seconds, and `days` is the run's");
    }
}

pub(crate) fn actions(scene: &Scene, bounds: &Bounds<'_>, findings: &mut Findings) {
    for (id, action) in scene.actions.iter() {
        let (name, path) = (
            &scene.scope.actions[id],
            KeyPath::root().key("actions").key(&scene.scope.actions[id]),
        );
        for (key, condition) in [("where", &action.choice.filter), ("while", &action.during)] {
            if condition
                .as_ref()
                .is_some_and(|condition| !bounds.can_be(condition, true))
            {
                findings.warnings.add(&path.key(key), format_args!("this never holds, so `{name}` always fails; check its bounds, and that something changes what it measures"));
            }
        }
        let changes = || {
            action
                .success
                .effects
                .iter()
                .filter_map(|effect| match *effect {
                    Effect::Add(role, stat, amount) if amount.low == amount.high => {
                        Some((role, stat, amount.low))
                    }
                    _ => None,
                })
        };
        let is_moved = |&(role, stat, amount): &(Role, _, f64)| {
            amount < 0.0 && changes().any(|other| other == (role.other(), stat, -amount))
        };
        if let Some((role, stat, amount)) =
            changes().find(is_moved).filter(|_| action.during.is_none())
        {
            let (verb, stat) = (
                if role == Role::Target { "take" } else { "give" },
                &scene.scope.stats[stat],
            );
            findings.unused.add(&path.key("effects"), format_args!("one gains `{stat}` even when the other has none left; `{{ {verb} = \"{stat}\", up_to = {} }}` moves only what is there", -amount));
        }
    }
}

pub(crate) fn outcomes(spec: &ScenarioSpec, scene: &Scene, findings: &mut Findings) {
    let is_told = scene
        .effects()
        .any(|effect| matches!(effect, Effect::Mind(_, Influence::Hear(_))));
    let removes_target = |outcome: &Outcome| {
        outcome
            .effects
            .iter()
            .any(|effect| matches!(effect, Effect::Remove(Role::Target)))
    };
    for outcome in scene.outcomes() {
        if outcome.evidence == Some(Evidence::Target) && removes_target(outcome) {
            findings.warnings.add(&outcome.path.key("evidence"), "the target is removed, so nobody will see it; name a thing with `count = 0` to leave in its place");
        }
        if let Some(Evidence::Spawned(kind)) = outcome.evidence
            && let kind = &scene.kinds[kind]
            && (kind.archetype.is_some() || kind.in_a_block > 0)
        {
            findings.warnings.add(&outcome.path.key("evidence"), format_args!("this spawns another `{}`; write `target` for the one that it is done to, or name a thing with `count = 0`", kind.name));
        }
        if outcome.concerns.is_some() && outcome.evidence.is_none() && !is_told {
            findings.unused.add(&outcome.path.key("concerns"), "unless they see this or a game tells them, they never find out; add `evidence`, or an action with the effect `tell`");
        }
    }
    for (name, _) in spec
        .events
        .iter()
        .filter(|(_, parts)| !is_told && parts.as_slice().iter().any(|part| part.secret))
    {
        findings.unused.add(
            &KeyPath::root().key("events").key(name),
            "`secret` says whom this is told to, but no effect has anyone `tell` anything",
        );
    }
}
