//! Every name that a scenario declares, and the targets that they make.

use affect_character::Archetype;
use affect_core::{Calendar, KeyPath, Name, OutOfRange, Problems, Stress, Table, Tag, Vocabulary};
use affect_runtime::{Class, KindId, Names, ZoneId};
use appraisal::{Dictionaries, Dictionary, Query};

use pathfind::Cell;

use super::forms::TargetSpec;
use super::ids::{ActionId, ConditionId, EventKindId, StatId, TeamId};
use super::target::{KEYWORDS, LAST_KNOWN, Quarry, Target};

#[derive(Debug)]
pub struct Scope {
    pub vocabulary: Vocabulary,
    pub kinds: Names<KindId>,
    pub zones: Names<ZoneId>,
    pub stats: Names<StatId>,
    pub conditions: Names<ConditionId>,
    pub actions: Names<ActionId>,
    pub events: Names<EventKindId>,
    pub(crate) teams: Names<TeamId>,
    /// Each with its `@`, and by that.
    pub(crate) groups: Table<Tag>,
    /// The targets that anyone's ties make.
    pub(crate) ties: Table<Target>,
    pub calendar: Option<Calendar>,
    /// Those that have no fault.
    pub(crate) archetypes: Vec<Archetype>,
    /// Whether anyone has `senses`.
    pub(crate) has_senses: bool,
    /// The columns and rows of the map as written, unless that is faulty or another is played on.
    pub(crate) map_size: Option<[u32; 2]>,
    /// Every mood of every profile, and the more general names for them. `None` if a profile is faulty.
    pub(crate) moods: Option<Vec<Name>>,
    pub(crate) stress: StressNames,
    /// What the events and all profiles name.
    pub(crate) tags: Dictionaries,
}

impl Scope {
    pub(crate) fn find_target(&self, name: &Name) -> Option<Target> {
        let declared = self
            .kinds
            .find(name)
            .map(Target::Kind)
            .or_else(|| self.zones.find(name).map(Target::Zone));
        declared
            .or_else(|| self.groups.get(name).copied().map(Target::Group))
            .or_else(|| self.ties.get(name).copied())
            .or_else(|| {
                KEYWORDS
                    .into_iter()
                    .find(|(keyword, _)| name == *keyword)
                    .map(|(_, target)| target)
            })
            .or_else(|| {
                self.find_target(&last_known(name)?)?
                    .quarry()
                    .map(Target::LastKnown)
            })
            .or_else(|| TargetSpec::place(name).map(Target::Place))
    }

    /// Those among whom `target` picks, unless it means a certain one or a place.
    #[inline]
    pub(crate) fn class(&self, target: Target) -> Option<Class> {
        Some(match target.quarry()? {
            Quarry::Foe | Quarry::Friend | Quarry::Anyone => Class::Anyone,
            Quarry::Group(group) => Class::Group(group),
            Quarry::Kind(kind) => Class::Named(self.kinds[kind].tag()),
        })
    }

    /// A target that a character with senses can keep track of.
    pub(crate) fn quarry(
        &self,
        name: &Name,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Quarry> {
        if !self.has_senses {
            problems.add(
                path,
                "only a character with `senses` keeps track of others, and nobody here has any",
            );
        }
        let quarry = self.target(name, path, problems)?.quarry();
        let refusal = || {
            format!(
                "`{name}` cannot stand here; name a character, a thing, a `@group`, `foe`, `friend` or `anyone`"
            )
        };
        problems.check(path, quarry.ok_or_else(refusal))
    }

    pub(crate) fn target(
        &self,
        name: &Name,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Target> {
        let found = self.find_target(name);
        if let (None | Some(Target::LastKnown(_)), Some(quarry)) = (found, last_known(name)) {
            return self.quarry(&quarry, path, problems).map(Target::LastKnown);
        }
        if let (Some(Target::Place(place)), Some([width, height])) = (found, self.map_size) {
            let Cell { x, y, .. } = Cell::at(place);
            if place.area().0 == 0 && (x as u32 >= width || y as u32 >= height) {
                problems.add(
                    path,
                    format_args!("{place} is off the map, which is {width} × {height}"),
                );
            }
        }
        if found.is_none() {
            let groups = self
                .groups
                .names()
                .chain(self.ties.names())
                .map(Name::as_str);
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

    /// A target that is characters or things, not a place.
    pub(crate) fn someone(
        &self,
        name: &Name,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Target> {
        let target = self.target(name, path, problems)?;
        let noun = if matches!(target, Target::Zone(_)) {
            "zone"
        } else {
            "place"
        };
        let refusal = || format!("`{name}` is a {noun}, and a character or thing is needed here");
        problems.check(
            path,
            if target.is_place() {
                Err(refusal())
            } else {
                Ok(target)
            },
        )
    }

    /// A target that means the same whoever is looking.
    pub(crate) fn members(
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
    pub(crate) fn memories(&self, kind: &Name, path: &KeyPath, problems: &mut Problems) -> Query {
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
            .chain(["anything", "lie", "be_deceived"])
            .collect();
        if !known.iter().any(|&known| kind == known) {
            problems.unknown(path, "action, consequence or object", kind.as_str(), known);
        }
        Query::default().of_kind(kind)
    }

    /// Checks that memories can be about `whom`: someone of the scenario, or of a backstory.
    pub(crate) fn remembered(&self, whom: &Name, path: &KeyPath, problems: &mut Problems) {
        if self.tags.name(Dictionary::Characters, whom.tag()).is_none() {
            self.members(whom, path, problems);
        }
    }

    pub(crate) fn goal(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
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

    pub(crate) fn mood(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
        if let Some(moods) = self.moods.as_ref().filter(|moods| !moods.contains(name)) {
            problems.unknown(path, "mood", name.as_str(), moods.iter().map(Name::as_str));
        }
        name.tag()
    }
}

/// Whose last known place `name` means, if it has that form.
fn last_known(name: &Name) -> Option<Name> {
    let (prefix, quarry) = name.as_str().split_once(':')?;
    (Tag::new(prefix) == Tag::new(LAST_KNOWN) && !quarry.contains(':'))
        .then(|| quarry.trim().into())
}

/// A distance in cells.
pub(crate) fn distance(written: f32) -> Result<f32, OutOfRange> {
    OutOfRange::check(written, 0.0..=100_000.0)
}

/// A stat's value, or a change to one.
pub(crate) fn amount(written: f64) -> Result<f64, OutOfRange> {
    OutOfRange::check(written, -AMOUNT_LIMIT..=AMOUNT_LIMIT)
}

pub(crate) const AMOUNT_LIMIT: f64 = 1e12;

/// The stressors and the reservoirs of all profiles, unless one of those is faulty.
#[derive(Debug, Default)]
pub(crate) struct StressNames(Option<[Vec<Name>; 2]>);

impl StressNames {
    pub(crate) fn of<'a>(archetypes: impl Iterator<Item = Option<&'a Archetype>>) -> Self {
        Self(archetypes.collect::<Option<Vec<_>>>().map(|all| {
            let stresses = || {
                all.iter()
                    .filter_map(|archetype| archetype.profile().temperament().stress())
            };
            [
                stresses().flat_map(Stress::stressors).cloned().collect(),
                stresses().flat_map(Stress::reservoirs).cloned().collect(),
            ]
        }))
    }

    pub(crate) fn stressor(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
        declared(
            name,
            "stressor",
            self.0.as_ref().map(|[known, _]| known.iter()),
            path,
            problems,
        )
    }

    pub(crate) fn reservoir(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
        declared(
            name,
            "reservoir",
            self.0.as_ref().map(|[_, known]| known.iter()),
            path,
            problems,
        )
    }
}

pub(crate) fn declared<'a>(
    name: &Name,
    noun: &str,
    known: Option<impl Iterator<Item = &'a Name> + Clone>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Tag {
    if let Some(known) = known.filter(|known| !known.clone().any(|known| known == name)) {
        problems.unknown(path, noun, name.as_str(), known.map(Name::as_str));
    }
    name.tag()
}

/// The one of `all` that is spelt `name`.
pub(crate) fn one_of<T: Copy>(
    all: &[T],
    spelling: fn(T) -> &'static str,
    noun: &str,
    name: &Name,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<T> {
    let found = all.iter().copied().find(|&each| name == spelling(each));
    if found.is_none() {
        problems.unknown(
            path,
            noun,
            name.as_str(),
            all.iter().map(|&each| spelling(each)),
        );
    }
    found
}
