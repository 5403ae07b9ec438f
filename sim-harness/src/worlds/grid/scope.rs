//! Every name that a scenario declares, and the targets that they make.

use affect_core::{KeyPath, Name, OutOfRange, Problems, Tag, Vocabulary};

use appraisal::{Dictionaries, Dictionary, Query};

use super::ids::{ActionId, ConditionId, EventKindId, KindId, Names, StatId, ZoneId};
use super::nerves::StressNames;

#[derive(Debug)]
pub(crate) struct Scope {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) kinds: Names<KindId>,
    pub(crate) zones: Names<ZoneId>,
    pub(crate) stats: Names<StatId>,
    pub(crate) conditions: Names<ConditionId>,
    pub(crate) actions: Names<ActionId>,
    pub(crate) events: Names<EventKindId>,
    /// Each with its `@`.
    pub(super) groups: Vec<(Name, Tag)>,
    /// Every mood of every profile, and the more general names for them. `None` if a profile is faulty.
    pub(super) moods: Option<Vec<Name>>,
    pub(super) stress: StressNames,
    /// What the events and all profiles name.
    pub(crate) tags: Dictionaries,
}

/// Who or where a name points to, for whoever is looking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Me,
    Foe,
    Friend,
    Anyone,
    Attacker,
    /// Whoever caused the stressor that it is responding to.
    Startler,
    /// The target of the action whose needs are being checked.
    Aimed,
    Group(Tag),
    Kind(KindId),
    Zone(ZoneId),
}

pub(super) const KEYWORDS: [(&str, Target); 7] = [
    ("self", Target::Me),
    ("foe", Target::Foe),
    ("friend", Target::Friend),
    ("anyone", Target::Anyone),
    ("attacker", Target::Attacker),
    ("startler", Target::Startler),
    ("target", Target::Aimed),
];

impl Scope {
    pub(super) fn find_target(&self, name: &Name) -> Option<Target> {
        let declared = self
            .kinds
            .find(name)
            .map(Target::Kind)
            .or_else(|| self.zones.find(name).map(Target::Zone));
        declared
            .or_else(|| {
                self.groups
                    .iter()
                    .find(|(written, _)| written == name)
                    .map(|&(_, group)| Target::Group(group))
            })
            .or_else(|| {
                KEYWORDS
                    .into_iter()
                    .find(|(keyword, _)| name == *keyword)
                    .map(|(_, target)| target)
            })
    }

    pub(super) fn target(
        &self,
        name: &Name,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Target> {
        let found = self.find_target(name);
        if found.is_none() {
            let groups = self.groups.iter().map(|(written, _)| written.as_str());
            let known = self
                .kinds
                .spellings()
                .chain(self.zones.spellings())
                .chain(groups);
            problems.unknown(
                path,
                "target",
                name.as_str(),
                known.chain(KEYWORDS.map(|(keyword, _)| keyword)),
            );
        }
        found
    }

    /// A target that is characters or things, not a zone.
    pub(super) fn someone(
        &self,
        name: &Name,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Target> {
        let target = self.target(name, path, problems)?;
        let refusal = || format!("`{name}` is a zone, and a character or thing is needed here");
        problems.check(
            path,
            if matches!(target, Target::Zone(_)) {
                Err(refusal())
            } else {
                Ok(target)
            },
        )
    }

    /// A target that means the same whoever is looking.
    pub(super) fn members(
        &self,
        name: &Name,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Target> {
        let target = self.target(name, path, problems)?;
        let is_plain = matches!(target, Target::Kind(_) | Target::Group(_) | Target::Anyone);
        let refusal = || {
            format!("`{name}` cannot stand here; name a character, a thing, a `@group` or `anyone`")
        };
        problems.check(path, if is_plain { Ok(target) } else { Err(refusal()) })
    }

    /// Memories with this action, consequence or object, or of `anything`.
    pub(super) fn memories(&self, kind: &Name, path: &KeyPath, problems: &mut Problems) -> Query {
        if kind == "anything" {
            return Query::default();
        }
        let tags = [
            Dictionary::Actions,
            Dictionary::Consequences,
            Dictionary::Objects,
        ]
        .into_iter()
        .flat_map(|dictionary| self.tags.names(dictionary));
        let known: Vec<&str> = tags
            .map(Name::as_str)
            .chain(self.kinds.spellings())
            .chain(["anything"])
            .collect();
        if !known.iter().any(|&known| kind == known) {
            problems.unknown(path, "action, consequence or object", kind.as_str(), known);
        }
        Query::default().of_kind(kind)
    }

    pub(super) fn goal(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
        if self.moods.is_some() && self.tags.name(Dictionary::Concerns, name.tag()).is_none() {
            problems.unknown(
                path,
                "goal",
                name.as_str(),
                self.tags.names(Dictionary::Concerns).map(Name::as_str),
            );
        }
        name.tag()
    }

    pub(super) fn mood(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
        if let Some(moods) = self.moods.as_ref().filter(|moods| !moods.contains(name)) {
            problems.unknown(path, "mood", name.as_str(), moods.iter().map(Name::as_str));
        }
        name.tag()
    }
}

/// A distance in cells.
pub(super) fn distance(written: f32) -> Result<f32, OutOfRange> {
    OutOfRange::check(written, 0.0..=100_000.0)
}

/// A stat's value, or a change to one.
pub(super) fn amount(written: f64) -> Result<f64, OutOfRange> {
    OutOfRange::check(written, -AMOUNT_LIMIT..=AMOUNT_LIMIT)
}

pub(super) const AMOUNT_LIMIT: f64 = 1e12;

/// Notes a fault unless exactly one of `keys` is given.
pub(crate) fn exactly_one(
    keys: &[(&str, bool)],
    noun: &str,
    path: &KeyPath,
    problems: &mut Problems,
) {
    let given: Vec<&str> = keys
        .iter()
        .filter(|(_, is_given)| *is_given)
        .map(|&(key, _)| key)
        .collect();
    match given[..] {
        [_] => {}
        [] => {
            let all: Vec<&str> = keys.iter().map(|&(key, _)| key).collect();
            problems.add(
                path,
                format_args!("{noun} needs one of `{}`", all.join("`, `")),
            );
        }
        [first, second, ..] => problems.add(
            &path.key(second),
            format_args!("{noun} cannot have both `{first}` and `{second}`"),
        ),
    }
}
