//! Emotions passing between those who see each other.

use affect_character::Character;
use affect_core::Valence;

use crate::ids::Id;
use crate::kind::Class;
use crate::turn::Turn;

/// Less than this is not worth catching.
const FAINTEST: f32 = 0.05;

impl Turn<'_> {
    /// Catches what it is due to from those near.
    #[inline(never)]
    pub(crate) fn catch_emotions(&mut self, character: &mut Character) {
        let (roster, me, (profile, mind)) = (
            self.roster,
            self.roster.marker(self.me),
            character.inner_life(),
        );
        let (now, (within, every)) = (roster.clock.now, profile.contagion());
        // Each has its own moment, so that neighbours do not all turn on one tick.
        let phase = now.as_nanos()
            + roster.clock.turn().as_nanos()
                * (self.me.position() as u128 / u128::from(roster.clock.stagger));
        let is_due = phase % every.as_nanos() < self.elapsed.as_nanos();
        for emotion in profile.contagious_emotions().filter(|_| is_due) {
            let mut most = (profile.shown(mind, emotion, now), None);
            roster.each_near(Some(Class::Anyone), me.place, within, |other, _| {
                let entity = &roster.entities[other.entity];
                if let Some((_, shown)) = entity.shown.filter(|&(shown, _)| shown == emotion)
                    && (shown > most.0 || shown == most.0 && Some(other.entity) < most.1)
                    && other.entity != me.entity
                    && profile.standing(mind, &entity.actor, now) >= Valence::ZERO
                    && roster.sees(&me, other.place)
                {
                    most = (shown, Some(other.entity));
                }
            });
            if let (shown, Some(other)) = most {
                self.log.observe(self.id, |notes| {
                    profile.catch(
                        mind,
                        &roster.entities[other].actor,
                        (emotion, shown),
                        now,
                        notes,
                    )
                });
            }
        }
    }

    /// Leaves word of what it shows.
    pub(crate) fn show_emotion(&mut self, character: &mut Character) {
        let (roster, now, (profile, mind)) =
            (self.roster, self.roster.clock.now, character.inner_life());
        let each = roster
            .contagious
            .iter()
            .map(|&emotion| (emotion, profile.shown(mind, emotion, now)));
        let shown = each
            .filter(|&(_, shown)| shown >= FAINTEST)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        if shown != roster.entities[self.me].shown {
            self.chunk.shown.push((self.me, shown));
        }
    }
}
