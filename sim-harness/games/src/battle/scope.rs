//! What the later parts of a battle may name, and the moods that they may impose.

use affect_core::{KeyPath, Mood, Name, Problems};
use affect_runtime::{ById, Id, Names};
use affect_scenario::{AmountSpec, Site};

use super::field::Field;
use super::ids::{FactionId, MindId, TroopId};
use super::time::Steps;
use super::troop::Troop;

/// What the later parts of a scenario may name.
pub(crate) struct BattleScope<'a> {
    pub(crate) site: &'a Site,
    pub(crate) field: &'a Field,
    pub(crate) troops: &'a ById<TroopId, Troop>,
    pub(crate) troop_names: Names<TroopId>,
    pub(crate) faction_names: Names<FactionId>,
    pub(crate) mind_names: Names<MindId>,
}

impl BattleScope<'_> {
    /// By default the first that is declared, or else `random`.
    pub(crate) fn mind(
        &self,
        name: Option<&Name>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> MindId {
        let first = MindId::at(self.mind_names.spellings().take(2).count() - 1);
        name.and_then(|name| self.mind_names.resolve(name, path, problems))
            .unwrap_or(first)
    }

    /// `name`, after noting if no troop has such a mood.
    pub(crate) fn mood(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Name {
        let moods = || self.troops.iter().flat_map(|(_, troop)| troop.moods());
        if !moods().any(|mood| mood.is_a(name)) {
            let mut known: Vec<&str> = moods().map(Mood::name).map(Name::as_str).collect();
            known.sort_unstable();
            known.dedup();
            problems.unknown(path, "mood", name.as_str(), known);
        }
        name.clone()
    }
}

/// A mood that a faction's fighters are put in and kept in, whatever they feel.
#[derive(Clone, Debug)]
pub struct Imposed {
    pub mood: Name,
    /// Each takes it on at a time between these.
    pub(crate) from: [Steps; 2],
}

impl Imposed {
    /// Each of `troops` must have the mood. `path` is that of the table with `mood` and `mood_from`.
    pub(crate) fn compile<'a>(
        mood: &Name,
        from: Option<AmountSpec>,
        troops: impl IntoIterator<Item = &'a Troop>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        if let Some(troop) = troops.into_iter().find(|troop| troop.mood(mood).is_none()) {
            let known = troop.moods().iter().map(|mood| mood.name().as_str());
            problems.unknown(
                &path.key("mood"),
                &format!("{} mood", troop.name),
                mood.as_str(),
                known,
            );
        }
        let mut from = from
            .map_or([0.0; 2], |span| span.0)
            .map(|time| Steps::moment(time, &path.key("mood_from"), problems));
        from.sort_unstable();
        Self {
            mood: mood.clone(),
            from,
        }
    }
}
