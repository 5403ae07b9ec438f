//! What the ids of a grid world are called.

use affect_core::{ActorId, Name};

use super::feeling::Describer;
use crate::worlds::grid::{Aim, PieceId, World};

impl World<'_> {
    pub(super) fn name(&self, piece: PieceId) -> String {
        self.stage.kind(piece).name_of(piece)
    }

    /// The character called `name`, or else the names of all.
    pub(crate) fn character_named(&self, name: &str) -> Result<PieceId, Vec<String>> {
        let characters = || {
            self.stage
                .pieces
                .ids()
                .filter(|&piece| self.character(piece).is_some())
        };
        let wanted = Name::new(name);
        let found = characters()
            .find(|&piece| wanted == *self.name(piece) || wanted == self.stage.kind(piece).name);
        found.ok_or_else(|| {
            characters()
                .take(100)
                .map(|piece| self.name(piece))
                .collect()
        })
    }

    pub(super) fn aim_name(&self, aim: Aim) -> String {
        match aim {
            Aim::Piece(piece) => self.name(piece),
            Aim::Zone(zone) => self.stage.scene.scope.zones[zone].to_string(),
            Aim::Cell(cell) => cell.to_string(),
        }
    }

    pub(super) fn mood_name(&self, who: PieceId, mood: usize) -> &Name {
        self.stage.kind(who).moods()[mood].name()
    }

    /// `text` with its placeholders filled. A name is not searched for further ones.
    pub(super) fn phrase(
        &self,
        text: &str,
        source: Option<PieceId>,
        target: Option<Aim>,
    ) -> String {
        let source = source.map_or_else(|| "someone".to_owned(), |source| self.name(source));
        let target = target.map_or_else(|| "nobody".to_owned(), |target| self.aim_name(target));
        text.split("{self}")
            .map(|part| part.replace("{target}", &target))
            .collect::<Vec<_>>()
            .join(&source)
    }

    /// `None` for a thing.
    pub(super) fn describing<T>(
        &self,
        who: PieceId,
        describe: impl FnOnce(&Describer<'_>) -> T,
    ) -> Option<T> {
        let name_of = |actor: ActorId| {
            self.stage
                .piece_of(actor)
                .map_or_else(|| "someone".to_owned(), |piece| self.name(piece))
        };
        Some(describe(&Describer {
            profile: self.character(who)?.archetype().profile(),
            me: who.into(),
            name_of: &name_of,
        }))
    }
}
