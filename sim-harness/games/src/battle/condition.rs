//! What orders and `expect` lines can ask about one fighter.

use std::ops::RangeInclusive;

use affect_core::{KeyPath, Name, Problems};
use affect_scenario::{Watch, exactly_one};

use super::ids::{FactionId, PlaceId, TroopId};
use super::scope::BattleScope;
use super::spec::{ConditionSpec, ExpectSpec, Standing};
use super::state::{Fate, Fighter};
use super::view::{Gauge, View};
use crate::choosing::passing;

#[derive(Debug)]
pub(crate) enum FighterCondition {
    Is(Standing),
    Mood(Name),
    Was(Name),
    At(PlaceId),
    Reading(Gauge, RangeInclusive<f64>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
}

#[derive(Debug)]
pub(crate) struct Expectation {
    /// Whom it is asked of. `None` is any.
    faction: Option<FactionId>,
    troop: Option<TroopId>,
    pub(crate) condition: FighterCondition,
    pub(crate) watch: Watch,
}

impl FighterCondition {
    /// One that is absent or faulty always holds.
    pub(crate) fn optional(
        spec: Option<&ConditionSpec>,
        scope: &BattleScope<'_>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        spec.and_then(|spec| Self::compile(spec, scope, path, problems))
            .unwrap_or(Self::All(Vec::new()))
    }

    fn compile(
        spec: &ConditionSpec,
        scope: &BattleScope<'_>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Self> {
        let keys = [
            ("is", spec.is.is_some()),
            ("mood", spec.mood.is_some()),
            ("was", spec.was.is_some()),
            ("at", spec.at.is_some()),
            ("reading", spec.reading.is_some()),
            ("all", spec.all.is_some()),
            ("any", spec.any.is_some()),
            ("not", spec.not.is_some()),
        ];
        exactly_one(&keys, "a condition", path, problems);
        let limits = [spec.above, spec.below, spec.at_least, spec.at_most];
        if spec.reading.is_none() && limits.iter().any(Option::is_some) {
            problems.add(
                path,
                "`above`, `below`, `at_least` and `at_most` go with a `reading`",
            );
        }
        let at = &path.key(keys.into_iter().find(|&(_, is_given)| is_given)?.0);
        let mut each = |parts: &[ConditionSpec]| {
            let parts = parts.iter().enumerate();
            parts
                .map(|(index, part)| Self::optional(Some(part), scope, &at.index(index), problems))
                .collect()
        };
        Some(if let Some(standing) = spec.is {
            Self::Is(standing)
        } else if let Some(mood) = &spec.mood {
            Self::Mood(scope.mood(mood, at, problems))
        } else if let Some(mood) = &spec.was {
            Self::Was(scope.mood(mood, at, problems))
        } else if let Some(place) = &spec.at {
            Self::At(scope.field.place_names.resolve(place, at, problems)?)
        } else if let Some(name) = &spec.reading {
            Self::Reading(Gauge::named(name, at, problems)?, passing(limits))
        } else if let Some(parts) = &spec.all {
            Self::All(each(parts))
        } else if let Some(parts) = &spec.any {
            Self::Any(each(parts))
        } else {
            let part = Self::optional(spec.not.as_deref(), scope, at, problems);
            Self::Not(Box::new(part))
        })
    }

    pub(crate) fn holds(&self, view: View<'_>) -> bool {
        let (me, moods) = (view.me, view.troop().moods());
        let winner = view.board.result.and_then(|result| result.winner);
        match self {
            Self::Is(Standing::Present) => me.is_present(),
            Self::Is(Standing::Fleeing) => me.is_fleeing(),
            Self::Is(Standing::Fled) => me.fate == Fate::Fled,
            Self::Is(Standing::Dead) => me.fate == Fate::Dead,
            Self::Is(Standing::Winner) => winner == Some(me.faction),
            Self::Is(Standing::Loser) => winner.is_some_and(|winner| winner != me.faction),
            Self::Mood(name) => moods[me.mood].is_a(name),
            Self::Was(name) => me.past_moods.iter().any(|&mood| moods[mood].is_a(name)),
            Self::At(place) => me.is_present() && view.field.places[*place].contains(me.cell),
            Self::Reading(gauge, range) => me.is_present() && range.contains(&gauge.read(view)),
            Self::All(parts) => parts.iter().all(|part| part.holds(view)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(view)),
            Self::Not(part) => !part.holds(view),
        }
    }
}

impl Expectation {
    pub(crate) fn compile(
        spec: &ExpectSpec,
        scope: &BattleScope<'_>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let modes = [&spec.sometime, &spec.always, &spec.never, &spec.finally];
        let (watch, condition, within) =
            Watch::compile(modes, [spec.from, spec.by], path, problems);
        let who = spec
            .who
            .as_ref()
            .and_then(|who| audience(who, scope, &path.key("who"), problems));
        let (faction, troop) = who.unwrap_or_default();
        Self {
            faction,
            troop,
            condition: FighterCondition::optional(condition, scope, &within, problems),
            watch,
        }
    }

    pub(crate) fn concerns(&self, fighter: &Fighter) -> bool {
        self.faction
            .is_none_or(|faction| faction == fighter.faction)
            && self.troop.is_none_or(|troop| troop == fighter.troop)
    }
}

/// A faction, a troop, or both, as in `blue archer`.
fn audience(
    who: &Name,
    scope: &BattleScope<'_>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<(Option<FactionId>, Option<TroopId>)> {
    use affect_runtime::Id;
    let factions = (0..)
        .map(FactionId::at)
        .map(Some)
        .zip(scope.faction_names.spellings());
    let troops = || {
        (0..)
            .map(TroopId::at)
            .map(Some)
            .zip(scope.troop_names.spellings())
    };
    let mut known = Vec::new();
    for (faction, side) in factions.chain([(None, "")]) {
        let named = |(troop, kind)| ((faction, troop), format!("{side} {kind}").trim().to_owned());
        known.extend(troops().chain(faction.map(|_| (None, ""))).map(named));
    }
    let found = known.iter().find(|(_, name)| *who == **name);
    if found.is_none() {
        problems.unknown(
            path,
            "faction or troop",
            who.as_str(),
            known.iter().map(|(_, name)| name.as_str()),
        );
    }
    found.map(|&(ids, _)| ids)
}
