//! What a game tells a character of its stress, and what it can read back.

use std::time::Duration;

use affect_core::Strain;
use appraisal::{CopingMode, Performance, Response, Stimulus};

use super::{Character, Outlook};

impl Character {
    /// Changes what strains it from `now` on: its deadline, the loads on its reservoirs, and its rest.
    /// Stressors come with the events that it [perceives](Self::perceive).
    pub fn strain(&mut self, now: Duration) -> Strain<'_> {
        self.archetype.profile().strain(&mut self.mind, now)
    }

    /// Says whether it has no way out, which turns its flight into a fight.
    pub fn set_cornered(&mut self, is_cornered: bool) {
        self.archetype
            .profile()
            .set_cornered(&mut self.mind, is_cornered);
    }
}

impl Outlook<'_> {
    /// Where it is in responding to a stressor.
    pub fn response(&self) -> Response {
        self.profile().response(self.mind(), self.now())
    }

    /// What it is responding to, unless it is calm.
    pub fn stimulus(&self) -> Option<Stimulus> {
        self.profile().stimulus(self.mind(), self.now())
    }

    /// How it copes.
    pub fn coping(&self) -> CopingMode {
        self.profile().coping(self.felt())
    }

    /// The factors that the game should put on the reaction time, error rate and duration of its actions.
    pub fn performance(&self) -> Performance {
        self.profile().performance(self.felt())
    }
}
