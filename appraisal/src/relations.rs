//! A character's own relations: what was set during play, and what others' deeds have made of it.

use affect_core::{ActorId, GameTime, HalfLife, Intensity, KeyPath, Name, Problems, Tag, Valence};
use serde::{Deserialize, Serialize};

use crate::social::{GroupGrudge, Social};
use crate::values::Values;
use crate::{Actor, Preset, Relationship, Whom, bounded};

/// How relations change with what others do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BondingSpec {
    /// How far a deed that is felt fully moves the relation with its doer, from 0 to 1. The default is 0.2.
    pub rate: Option<f32>,
    /// Seconds in which a grudge fades by half. The default is 3600.
    pub forgiveness: Option<f64>,
    /// Seconds in which goodwill that was earned fades by half. By default it lasts.
    pub fading: Option<f64>,
    /// With how many individuals it keeps count, from 1 to 1024; the faintest bond goes first. The default is 32.
    pub capacity: Option<usize>,
    /// Whether a deed can earn no more goodwill than it feels good, however often it is done. The default is true under the everyday preset.
    pub saturates: Option<bool>,
    /// The deeds that mend a grudge by the share that they feel good, and earn nothing beyond that.
    pub mends: Vec<Name>,
    /// The share of a grudge that it also bears against the doer's groups, unless it is in them, from 0, the default, to 1.
    pub generalises: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Bonding {
    pub(crate) rate: f32,
    forgiveness: HalfLife,
    fading: HalfLife,
    capacity: usize,
    saturates: bool,
    pub(crate) mends: Vec<Tag>,
    generalises: f32,
}

impl Bonding {
    /// How much of what is left to learn about someone each of their deeds teaches.
    const ACQUAINTANCE: f32 = 0.05;
    /// The least relation by which deeds make a friend or a foe.
    const NOTICEABLE: f32 = 0.05;
    const MOST_GROUPS: usize = 16;

    pub(crate) fn compile(settings: &BondingSpec, preset: Preset, problems: &mut Problems) -> Self {
        let path = KeyPath::root().key("bonding");
        let rate = settings
            .rate
            .unwrap_or(if preset == Preset::Thesis { 0.0 } else { 0.2 });
        let mut half_life = |key: &str, written: Option<f64>| {
            written
                .and_then(|seconds| problems.check(&path.key(key), HalfLife::from_seconds(seconds)))
                .unwrap_or(HalfLife::ENDLESS)
        };
        Self {
            saturates: settings.saturates.unwrap_or(preset == Preset::Everyday),
            forgiveness: half_life("forgiveness", settings.forgiveness.or(Some(3600.0))),
            fading: half_life("fading", settings.fading),
            rate: problems
                .check(&path.key("rate"), Intensity::new(rate))
                .unwrap_or_default()
                .get(),
            capacity: problems.within(
                &path.key("capacity"),
                settings.capacity.unwrap_or(32),
                1..=1024,
            ),
            mends: settings.mends.iter().map(Name::tag).collect(),
            generalises: problems.within(&path.key("generalises"), settings.generalises, 0.0..=1.0),
        }
    }

    /// How far a deed that felt as good as `feeling` moves what its doer has `earned`, if they are seen as an `agent` so far.
    /// `freshness` is what habit has left of its pleasure.
    pub(crate) fn step(
        &self,
        [feeling, freshness]: [f32; 2],
        is_mending: bool,
        earned: f32,
        agent: f32,
    ) -> f32 {
        match feeling > 0.0 {
            true if is_mending => (feeling * self.rate.max(-earned) * agent)
                .min(-earned)
                .max(0.0),
            true if self.saturates => {
                (feeling - earned.max(0.0)).max(0.0) * freshness * self.rate * agent
            }
            _ => feeling * self.rate * agent,
        }
    }

    /// The groups of `doer` that `me` is not in.
    pub(crate) fn blamed_groups<'a>(
        &self,
        me: &'a Actor,
        doer: &'a Actor,
    ) -> impl Iterator<Item = Tag> + use<'a> {
        let groups = if self.generalises > 0.0 {
            doer.groups()
        } else {
            &[]
        };
        groups
            .iter()
            .copied()
            .filter(|group| !me.groups().contains(group))
    }

    /// Passes on to `group` its share of a `step` in the relation with one of its members.
    pub(crate) fn generalise(
        &self,
        grudges: &mut Vec<GroupGrudge>,
        group: Tag,
        step: f32,
        now: GameTime,
    ) {
        let old = grudges
            .extract_if(.., |grudge| grudge.group == group)
            .last();
        let depth = Intensity::clamped(
            old.map_or(0.0, |old| self.left(&old, now)) - step * self.generalises,
        );
        grudges.extend((depth > Intensity::ZERO).then_some(GroupGrudge {
            group,
            depth,
            at: now,
        }));
        if grudges.len() > Self::MOST_GROUPS {
            grudges.sort_by(|a, b| self.left(b, now).total_cmp(&self.left(a, now)));
            grudges.pop();
        }
    }

    fn left(&self, grudge: &GroupGrudge, now: GameTime) -> f32 {
        grudge.depth.get() * self.forgiveness.left(grudge.at, now)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Relations {
    set: Vec<(Whom, Relationship)>,
    bonds: Vec<Bond>,
}

/// What one individual has earned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Bond {
    actor: Actor,
    /// Half the shift of the relation, which can cross its whole range.
    half_shift: Valence,
    familiarity: Intensity,
    at: GameTime,
}

impl Bond {
    /// The faintest is the first to go.
    fn weight(&self, bonding: &Bonding, now: GameTime) -> f32 {
        self.shift(bonding, now).abs() + self.familiarity.get() / 10.0
    }

    #[inline]
    fn shift(&self, bonding: &Bonding, now: GameTime) -> f32 {
        let half_life = if self.half_shift < Valence::ZERO {
            bonding.forgiveness
        } else {
            bonding.fading
        };
        2.0 * self.half_shift.get() * half_life.left(self.at, now)
    }
}

/// One character's relations at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Regard<'a> {
    pub(crate) relations: &'a Relations,
    pub(crate) social: Option<&'a Social>,
    pub(crate) values: &'a Values,
    pub(crate) bonding: &'a Bonding,
    pub(crate) now: GameTime,
}

impl<'a> Regard<'a> {
    /// The relation alone, which is much less work than [all of it](Self::of).
    #[inline(always)]
    pub(crate) fn relation(&self, other: &Actor) -> f32 {
        let base = self.base_relation(other);
        match self.relations.bonds.is_empty() && self.social.is_none() {
            true => base,
            false => self.with_deeds(base, other),
        }
    }

    #[inline]
    fn with_deeds(&self, base: f32, other: &Actor) -> f32 {
        let bond = self.relations.bond(other);
        let earned = bond.map_or(0.0, |bond| bond.shift(self.bonding, self.now));
        Valence::clamped(base + (earned + self.prejudice(other))).get()
    }

    /// Most are straight from the profile.
    #[inline(always)]
    fn base_relation(&self, other: &Actor) -> f32 {
        let name = other.name().filter(|_| self.relations.set.is_empty());
        match name.and_then(|name| self.values.characters.get(name)) {
            Some(relationship) => relationship.liking.get() - relationship.disliking.get(),
            None => self.base(other).relation().get(),
        }
    }

    /// The relation, unless deeds alone have put it on its side of 0, and too faintly to notice.
    #[inline]
    pub(crate) fn standing(&self, other: &Actor) -> f32 {
        let relation = self.relation(other);
        let is_faint = relation != 0.0 && relation.abs() < Bonding::NOTICEABLE;
        if is_faint && relation * self.base_relation(other) <= 0.0 {
            0.0
        } else {
            relation
        }
    }

    pub(crate) fn standings(self) -> impl Iterator<Item = (ActorId, f32)> + 'a {
        let bonded = self
            .relations
            .bonds
            .iter()
            .map(move |bond| (bond.actor.id(), self.standing(&bond.actor)));
        bonded.chain(
            self.set_alone()
                .map(|(id, relationship)| (id, relationship.relation().get())),
        )
    }

    pub(crate) fn of(&self, other: &Actor) -> Relationship {
        let base = self.base(other);
        let Some(bond) = self.relations.bond(other) else {
            return match self.prejudice(other) {
                0.0 => base,
                prejudice => base.shifted(prejudice),
            };
        };
        let familiarity = Intensity::clamped(
            1.0 - (1.0 - base.familiarity.get()) * (1.0 - bond.familiarity.get()),
        );
        Relationship {
            familiarity,
            ..base.shifted(bond.shift(self.bonding, self.now) + self.prejudice(other))
        }
    }

    /// What the worst of their groups has earned, unless it has a relation with them by name.
    #[inline]
    fn prejudice(&self, other: &Actor) -> f32 {
        self.social
            .map_or(0.0, |social| self.prejudice_from(&social.grudges, other))
    }

    /// Few hold grudges against groups, and inlining this would slow the rest.
    #[inline(never)]
    fn prejudice_from(&self, grudges: &[GroupGrudge], other: &Actor) -> f32 {
        let deepest = grudges
            .iter()
            .filter(|grudge| other.groups().contains(&grudge.group))
            .map(|grudge| self.bonding.left(grudge, self.now))
            .reduce(f32::max);
        deepest
            .filter(|_| self.own(other).is_none())
            .map_or(0.0, |deepest| -deepest)
    }

    /// How far the deeds of each have moved the relation with them.
    pub(crate) fn earned(self) -> impl Iterator<Item = (ActorId, f32)> + 'a {
        self.relations
            .bonds
            .iter()
            .map(move |bond| (bond.actor.id(), bond.shift(self.bonding, self.now)))
    }

    #[inline]
    fn own(&self, other: &Actor) -> Option<Relationship> {
        self.relations
            .get(Whom::Actor(other.id()))
            .or_else(|| self.with(Whom::Name(other.name()?)))
    }

    /// That with the actor itself, else with its name, else the mean over its rated groups.
    #[inline]
    fn base(&self, other: &Actor) -> Relationship {
        self.own(other).unwrap_or_else(|| {
            Relationship::mean(
                other
                    .groups()
                    .iter()
                    .filter_map(|&group| self.with(Whom::Group(group))),
            )
        })
    }

    #[inline]
    pub(crate) fn with(&self, whom: Whom) -> Option<Relationship> {
        self.relations.get(whom).or_else(|| match whom {
            Whom::Name(name) => self.values.characters.get(name).copied(),
            Whom::Group(group) => self.values.groups.get(group).copied(),
            Whom::Actor(_) => None,
        })
    }

    /// Each individual that it has a relation of its own with.
    pub(crate) fn acquaintances(self) -> impl Iterator<Item = (ActorId, Relationship)> + 'a {
        let bonded = self
            .relations
            .bonds
            .iter()
            .map(move |bond| (bond.actor.id(), self.of(&bond.actor)));
        bonded.chain(self.set_alone())
    }

    /// The individuals whose relation was set, and who have earned nothing since.
    fn set_alone(self) -> impl Iterator<Item = (ActorId, Relationship)> + 'a {
        let set = self
            .relations
            .set
            .iter()
            .filter_map(|&(whom, relationship)| {
                if let Whom::Actor(id) = whom {
                    Some((id, relationship))
                } else {
                    None
                }
            });
        set.filter(move |&(id, _)| {
            self.relations
                .bonds
                .iter()
                .all(|bond| bond.actor.id() != id)
        })
    }
}

impl Relations {
    /// What those concerned had earned no longer counts.
    pub(crate) fn set(&mut self, whom: Whom, relationship: Relationship) {
        self.set.retain(|(known, _)| *known != whom);
        self.set.push((whom, relationship));
        self.bonds.retain(|bond| !whom.includes(&bond.actor));
    }

    pub(crate) fn forget(&mut self, actor: ActorId) {
        self.set.retain(|(known, _)| *known != Whom::Actor(actor));
        self.bonds.retain(|bond| bond.actor.id() != actor);
    }

    /// Keeps the strongest bonds that there is room for, and says how many went.
    pub(crate) fn trim(&mut self, bonding: &Bonding) -> usize {
        let excess = self.bonds.len().saturating_sub(bonding.capacity);
        if excess > 0 {
            let now = self
                .bonds
                .iter()
                .map(|bond| bond.at)
                .max()
                .unwrap_or_default();
            self.bonds
                .sort_by(|a, b| b.weight(bonding, now).total_cmp(&a.weight(bonding, now)));
            self.bonds.truncate(bonding.capacity);
        }
        excess
    }

    /// Moves the relation with `doer`, and returns the old one and the new, without any grudge against their groups.
    /// `step` is given what they have earned so far, and how far they are seen as an agent.
    #[inline]
    pub(crate) fn credit(
        &mut self,
        doer: &Actor,
        step: impl FnOnce(f32, f32) -> f32,
        values: &Values,
        bonding: &Bonding,
        now: GameTime,
    ) -> [Valence; 2] {
        let base = Regard {
            relations: self,
            social: None,
            values,
            bonding,
            now,
        }
        .base(doer);
        let known = self
            .bonds
            .iter()
            .position(|bond| bond.actor.id() == doer.id());
        let (old, familiarity) = known.map_or((0.0, 0.0), |known| {
            (
                self.bonds[known].shift(bonding, now),
                self.bonds[known].familiarity.get(),
            )
        });

        // Nothing is stored beyond the ends, or a saint could do harm for a long time unnoticed.
        let start = base.relation().get();
        let relation = Valence::clamped(start + old + step(old, base.agent.get()));
        let familiarity =
            Intensity::clamped(familiarity + (1.0 - familiarity) * Bonding::ACQUAINTANCE);
        let half_shift = Valence::clamped((relation.get() - start) / 2.0);
        let bond = || Bond {
            actor: doer.clone(),
            half_shift,
            familiarity,
            at: now,
        };
        let weight = |bond: &Bond| bond.weight(bonding, now);
        let has_room = self.bonds.len() < bonding.capacity;
        match known.map(|known| &mut self.bonds[known]) {
            // Cloning an actor writes to a count that other threads may share.
            Some(old) if old.actor == *doer => {
                (old.half_shift, old.familiarity, old.at) = (half_shift, familiarity, now);
            }
            Some(old) => *old = bond(),
            None if has_room => bounded::push(&mut self.bonds, bond(), bonding.capacity),
            None => {
                let bond = bond();
                let faintest = self
                    .bonds
                    .iter_mut()
                    .map(|bond| (weight(bond), bond))
                    .min_by(|a, b| a.0.total_cmp(&b.0));
                match faintest.filter(|(faintest, _)| *faintest <= weight(&bond)) {
                    Some((_, faintest)) => *faintest = bond,
                    None => return [base.relation(); 2],
                }
            }
        }
        [Valence::clamped(start + old), relation]
    }

    #[inline]
    fn bond(&self, with: &Actor) -> Option<&Bond> {
        self.bonds.iter().find(|bond| bond.actor.id() == with.id())
    }

    #[inline]
    fn get(&self, whom: Whom) -> Option<Relationship> {
        self.set
            .iter()
            .find(|(known, _)| *known == whom)
            .map(|&(_, relationship)| relationship)
    }
}
