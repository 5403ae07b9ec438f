//! The four ways to win.

use affect_core::{KeyPath, Problems};

use super::ids::{FactionId, PlaceId};
use super::scope::BattleScope;
use super::spec::{BattleSpec, Contest};
use super::time::Steps;

/// Under each, the last faction on the field wins too, except that kills are always counted.
#[derive(Debug)]
pub(crate) enum Victory {
    /// The thesis's "kill'em all".
    Rout,
    /// "Being the best killer", at this time.
    Kills(Steps),
    /// "Take that flag!"
    Flags,
    /// "Hold on!": a fighter in each place for so long, without a break.
    Holding {
        faction: FactionId,
        places: Vec<PlaceId>,
        time: Steps,
    },
}

impl Victory {
    pub(crate) fn compile(
        battle: &BattleSpec,
        scope: &BattleScope<'_>,
        problems: &mut Problems,
    ) -> Self {
        let (spec, path) = (&battle.victory, &KeyPath::root().key("victory"));
        let is_holding = spec.by == Contest::Holding;
        let keys = [
            (
                "time",
                spec.time.is_some(),
                is_holding || spec.by == Contest::Kills,
            ),
            ("faction", spec.faction.is_some(), is_holding),
            ("places", !spec.places.as_slice().is_empty(), is_holding),
        ];
        for (key, is_given, _) in keys
            .into_iter()
            .filter(|(_, is_given, is_needed)| is_given != is_needed)
        {
            let fault = if is_given { "has no use for" } else { "needs" };
            problems.add(
                &path.key(key),
                format_args!("this kind of victory {fault} `{key}`"),
            );
        }
        let time = Steps::period(spec.time.unwrap_or(1.0), &path.key("time"), problems);
        match spec.by {
            Contest::Rout => Self::Rout,
            Contest::Kills => Self::Kills(time),
            Contest::Flags => {
                if !battle
                    .objects
                    .iter()
                    .any(|(_, object)| object.kind == super::spec::ObjectKind::Flag)
                {
                    problems.add(
                        &path.key("by"),
                        "there is no flag; add an object with `kind = \"flag\"`",
                    );
                }
                if battle
                    .factions
                    .iter()
                    .all(|(_, faction)| faction.home.is_none())
                {
                    problems.add(
                        &path.key("by"),
                        "no faction has a `home` to bring a flag to",
                    );
                }
                Self::Flags
            }
            Contest::Holding => {
                let places = (spec.places.located(&path.key("places")))
                    .filter_map(|(name, path)| {
                        scope.field.place_names.resolve(name, &path, problems)
                    })
                    .collect();
                (spec.faction.as_ref())
                    .and_then(|name| {
                        scope
                            .faction_names
                            .resolve(name, &path.key("faction"), problems)
                    })
                    .map_or(Self::Rout, |faction| Self::Holding {
                        faction,
                        places,
                        time,
                    })
            }
        }
    }
}
