//! Characters who can do nothing.

use std::time::Duration;

use affect_core::ActorId;
use affect_trace::prose::quoted;
use affect_trace::{Fact, World};
use hashbrown::HashMap;

/// A shorter wait, as for a target to come into sight, is part of any scene.
const LONG_ENOUGH: Duration = Duration::from_secs(5);

/// For each character, since when and until when its brain has started nothing, or `None` once that has been told.
#[derive(Debug, Default)]
pub(crate) struct Impasses(HashMap<ActorId, Option<[Duration; 2]>>);

impl Impasses {
    /// The sentence, if `fact` shows that `who` has been able to do nothing for a while. It comes once for each.
    pub(crate) fn read(&mut self, who: ActorId, fact: &Fact, world: &dyn World) -> Option<String> {
        let (Fact::Thwarted { action, why, turn }, now) = (fact, world.now()) else {
            return None;
        };
        let entry = self.0.entry(who).or_insert(Some([now; 2]));
        let [since, until] = entry.as_mut()?;
        if now > *until + *turn {
            *since = now;
        }
        *until = now;
        entry.take_if(|[since, _]| now >= *since + LONG_ENOUGH)?;
        Some(format!(
            "{} can do nothing: {} {why}.",
            world.name(who),
            quoted(action)
        ))
    }
}
