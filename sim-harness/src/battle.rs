//! The battle of Peña's thesis, as a test bed for a game's own [`CustomMind`].
//!
//! ```
//! use std::path::Path;
//! use sim_harness::battle::{CombatAction, CustomMind, Defence, Fighter, Intent};
//!
//! #[derive(Debug)]
//! struct Jabber;
//!
//! impl CustomMind for Jabber {
//!     fn movement(&self, _: &mut Fighter<'_>, _: &[Intent]) -> Intent {
//!         Intent::Advance
//!     }
//!
//!     fn combat(&self, fighter: &mut Fighter<'_>, _: &[CombatAction]) -> CombatAction {
//!         match fighter.reading("in_reach") {
//!             Some(1.0) => CombatAction::Quick,
//!             _ => CombatAction::Rest,
//!         }
//!     }
//!
//!     fn defence(&self, _: &mut Fighter<'_>, _: &[Defence]) -> Defence {
//!         Defence::Block
//!     }
//! }
//!
//! let file = b"world = 'battle'
//!     map.rows = ['W....E', 'W....E']
//!     troops.Spear.melee.thrust = { energy = 8, damage = [8, 14] }
//!     factions.West = { army.Spear = 2, deploy.mark = 'W' }
//!     factions.East = { army.Spear = 2, deploy.mark = 'E' }";
//! let mut battle = sim_harness::load::battle(Path::new("duel.toml"), file, &|path: &Path| std::fs::read(path))?;
//! battle.set_mind("jabber", Jabber);
//! assert!(battle.fight("jabber", "random", 0..20)?.won >= 18);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use affect_games::battle::load::BattleScenario;
pub use affect_games::battle::{CombatAction, CustomMind, Defence, Fighter, Intent, Score};
