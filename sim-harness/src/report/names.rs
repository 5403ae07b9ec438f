//! What the ids of a grid world are called.

use affect_core::{ActorId, Name};

use appraisal::{Actor, Dictionary, Event};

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

    pub(super) fn actor_name(&self, actor: ActorId) -> String {
        self.stage
            .piece_of(actor)
            .map_or_else(|| "someone".to_owned(), |piece| self.name(piece))
    }

    /// Such as `"steal" by Thief on Baker`.
    pub(super) fn deed(&self, event: &Event) -> String {
        let tags = &self.stage.scene.scope.tags;
        let consequence = || tags.name(Dictionary::Consequences, event.consequences().next()?.0);
        let what = event
            .action()
            .and_then(|action| tags.name(Dictionary::Actions, action))
            .or_else(consequence);
        let name = |actor: &Actor| match actor
            .name()
            .and_then(|name| tags.name(Dictionary::Characters, name))
        {
            Some(name) if actor.id() == Actor::NAME_ONLY => name.to_string(),
            _ => self.actor_name(actor.id()),
        };
        let party = |word, actor: Option<&Actor>| {
            actor
                .map(|actor| format!(" {word} {}", name(actor)))
                .unwrap_or_default()
        };
        let what = what.map_or_else(
            || "something".to_owned(),
            |what| format!("\"{}\"", what.as_str().replace('_', " ")),
        );
        format!(
            "{what}{}{}",
            party("by", event.source()),
            party("on", event.target())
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
