//! The places and others that are dealt out to characters and things as their own.

use affect_core::{KeyPath, Name, NameOr, Problems, Table, Tag, Valence};
use affect_runtime::{Class, ZoneId};

use super::declared::Entry;
use super::scope::Scope;
use super::spec::{ScenarioSpec, TieSpec};
use super::target::Target;

#[derive(Clone, Debug)]
pub(crate) struct Tie {
    pub(crate) name: Tag,
    pub(crate) among: Pool,
    pub(crate) count: usize,
    pub(crate) is_mutual: bool,
    pub(crate) relation: Option<Valence>,
    pub(crate) shared_with: Option<Tag>,
}

/// What is dealt out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pool {
    Cells(ZoneId),
    Members(Class),
}

fn among(spec: &NameOr<TieSpec>) -> &Name {
    match spec {
        NameOr::Name(among) | NameOr::Table(TieSpec { among, .. }) => among,
    }
}

/// Each name that a tie has, once, with the target that it makes.
pub(crate) fn declared<'a>(
    spec: &'a ScenarioSpec,
    problems: &mut Problems,
) -> Vec<(&'a Name, Target, KeyPath)> {
    let characters = spec
        .characters
        .iter()
        .map(|(name, kind)| ("characters", name, &kind.ties));
    let mut all = Vec::<(&Name, Target, KeyPath)>::new();
    for (list, kind, ties) in characters.chain(
        spec.things
            .iter()
            .map(|(name, kind)| ("things", name, &kind.ties)),
    ) {
        for (name, tie, path) in
            ties.checked(&KeyPath::root().key(list).key(kind).key("ties"), problems)
        {
            let target = if spec.zones.get(among(tie)).is_some() {
                Target::OwnPlace(name.tag())
            } else {
                Target::Tied(name.tag())
            };
            match all.iter().find(|(known, ..)| *known == name) {
                None => all.push((name, target, path)),
                Some((_, first, _)) if *first == target => {}
                Some((.., first)) => problems.add(&path, format_args!("`{name}` is to a zone here or in `{first}`, and must be in both or in neither")),
            }
        }
    }
    all
}

/// In the order written.
pub(crate) fn compile(
    specs: &Table<NameOr<TieSpec>>,
    scope: &Scope,
    path: &KeyPath,
    problems: &mut Problems,
) -> Vec<Tie> {
    let mut ties = Vec::new();
    for (name, spec) in specs.iter() {
        ties.extend(tie((name, spec, path.key(name)), &ties, scope, problems));
    }
    ties
}

fn tie(
    (name, spec, path): Entry<'_, NameOr<TieSpec>>,
    earlier: &[Tie],
    scope: &Scope,
    problems: &mut Problems,
) -> Option<Tie> {
    let pool = match scope.zones.find(among(spec)) {
        Some(zone) => Pool::Cells(zone),
        None => Pool::Members(scope.class(scope.members(among(spec), &path, problems)?)?),
    };
    let mut tie = Tie {
        name: name.tag(),
        among: pool,
        count: 1,
        is_mutual: false,
        relation: None,
        shared_with: None,
    };
    let NameOr::Table(spec) = spec else {
        return Some(tie);
    };
    if matches!(pool, Pool::Cells(_)) && (spec.mutual || spec.relation.is_some()) {
        problems.add(
            &path,
            "`mutual` and `relation` go with a tie to characters, and this is to a zone",
        );
    }
    tie.count = problems.within(&path.key("count"), spec.count.unwrap_or(1), 1..=32) as usize;
    tie.is_mutual = spec.mutual;
    tie.relation = spec
        .relation
        .and_then(|relation| problems.check(&path.key("relation"), Valence::new(relation)));
    tie.shared_with = spec.shared_with.as_ref().and_then(|other| {
        let known = earlier
            .iter()
            .find(|known| known.name == other.tag() && matches!(known.among, Pool::Members(_)));
        problems.check(
            &path.key("shared_with"),
            known.map(|known| known.name).ok_or_else(|| {
                format!("`{other}` must be a tie to characters, written before this one")
            }),
        )
    });
    Some(tie)
}
