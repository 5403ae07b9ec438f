//! What the ids of a grid world are called.

use affect_core::{ActorId, Name};

use appraisal::Event;

use crate::trace::describe::{self, Describer};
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

    pub(super) fn actor_name(&self, actor: ActorId) -> String {
        self.stage
            .piece_of(actor)
            .map_or_else(|| "someone".to_owned(), |piece| self.name(piece))
    }

    /// Such as `"steal" by Thief on Baker`.
    pub(super) fn deed(&self, event: &Event) -> String {
        describe::deed(event, &self.stage.scene.scope.tags, |actor| {
            self.actor_name(actor).into()
        })
        .to_string()
    }

    pub(super) fn gossip(
        &self,
        teller: PieceId,
        hearer: PieceId,
        event: &Event,
        is_believed: bool,
    ) -> String {
        let doubt = if is_believed {
            ""
        } else {
            ", who does not believe it"
        };
        format!(
            "{} tells of {} to {}{doubt}.",
            self.name(teller),
            self.deed(event),
            self.name(hearer)
        )
    }

    pub(super) fn mood_name(&self, who: PieceId, mood: usize) -> &Name {
        self.stage.kind(who).moods()[mood].name()
    }

    /// `text` with its placeholders filled. A name is not searched for further ones.
    pub(crate) fn phrase(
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
        let name_of = |actor| self.actor_name(actor);
        let archetype = self.character(who)?.archetype();
        Some(describe(&Describer {
            profile: archetype.profile(),
            leaves: archetype.leaves(),
            me: who.into(),
            name_of: &name_of,
        }))
    }
}
