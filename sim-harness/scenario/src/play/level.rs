//! The space that a scene is played in.

use std::sync::Arc;

use affect_core::Place;
use affect_runtime::Space;
use pathfind::Grid;

/// The scenario's map, and perhaps the game's own level for sight and sound.
#[derive(Debug)]
pub(crate) struct Level {
    pub(crate) grid: Arc<Grid>,
    pub(crate) own: Option<Box<dyn Space>>,
}

impl Space for Level {
    fn sees(&self, from: Place, to: Place) -> bool {
        match &self.own {
            Some(own) => own.sees(from, to),
            None => Space::sees(&*self.grid, from, to),
        }
    }

    fn hears(&self, source: Place, range: f32, listeners: &[Place], is_heard: &mut [bool]) {
        let space = self.own.as_deref().unwrap_or(&*self.grid);
        space.hears(source, range, listeners, is_heard);
    }

    fn grid(&self) -> Option<&Grid> {
        Some(&self.grid)
    }

    fn has_heights(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.has_heights())
    }
}
