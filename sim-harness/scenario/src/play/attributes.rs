//! What a scenario adds to a character or thing, as far as others can tell.

use affect_character::Character;
use affect_core::{Intensity, Tag};
use affect_runtime::{ById, EntityId};
use behavior_tree::Value;
use smallvec::SmallVec;

use crate::definition::ids::{ActionId, StatId};
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;

/// It takes no room for what has not changed, so that a forest of things stays small.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attributes {
    /// `None` while they are all as its kind starts with.
    pub(crate) stats: Option<ById<StatId, f64>>,
    pub(crate) doing: SmallVec<[ActionId; 2]>,
    /// How often it has finished each action that it ever has, in their order.
    pub(crate) did: SmallVec<[(ActionId, u32); 4]>,
    pub(crate) attacker: Option<EntityId>,
    /// Each is an actor or a place.
    pub(crate) ties: Vec<(Tag, Value)>,
    /// A number for each measure that is published. Until its first turn it has none.
    pub(crate) published: Vec<f64>,
}

impl Attributes {
    #[inline]
    pub(crate) fn stats<'a>(&'a self, kind: &'a Kind) -> &'a ById<StatId, f64> {
        self.stats.as_ref().unwrap_or(&kind.stats)
    }

    /// Keeps `value` within the stat's bounds, and says whether that calls for its `when_empty`.
    pub(crate) fn set_stat(
        &mut self,
        id: StatId,
        value: f64,
        kind: &Kind,
        scene: &Scene,
        character: Option<&mut Character>,
    ) -> bool {
        let stat = &scene.stats[id];
        // Rounded, so that ten tenths make exactly one.
        let value = ((value * 1e9).round() / 1e9).clamp(stat.min, stat.max);
        let old = std::mem::replace(
            &mut self.stats.get_or_insert_with(|| kind.stats.clone())[id],
            value,
        );
        if let (Some(emotion), Some(character)) = (stat.feels, character) {
            let level = Intensity::clamped(value as f32);
            character.mind_mut().feelings_mut().hold_for(
                scene.scope.stats[id].tag(),
                emotion,
                level,
            );
        }
        stat.when_empty.is_some() && old > stat.min && value <= stat.min
    }

    pub(crate) fn tied(&self, name: Tag) -> impl Iterator<Item = &Value> {
        self.ties
            .iter()
            .filter(move |(known, _)| *known == name)
            .map(|(_, value)| value)
    }

    pub(crate) fn did(&self, action: ActionId) -> u32 {
        self.position(action)
            .map_or(0, |position| self.did[position].1)
    }

    pub(crate) fn count(&mut self, action: ActionId) {
        match self.position(action) {
            Ok(position) => self.did[position].1 = self.did[position].1.saturating_add(1),
            Err(position) => self.did.insert(position, (action, 1)),
        }
    }

    fn position(&self, action: ActionId) -> Result<usize, usize> {
        self.did
            .binary_search_by_key(&action, |&(action, _)| action)
    }
}
