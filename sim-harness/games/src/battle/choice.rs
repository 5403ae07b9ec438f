//! The three levels at which a fighter decides, and what there is to choose at each.

use affect_trace::Fact;
use learn_werewolf::Action;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Movement,
    Combat,
    Defence,
}

/// The options of one level. The first is always allowed, and serves when a mind offers nothing.
pub(crate) trait Choice: Copy + 'static {
    const LEVEL: Level;
    const ALL: &[Self];
    const NAMES: &[&str];

    fn action(self) -> Action;
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident at $level:ident { $($option:ident $word:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name { $(#[doc = concat!("`", $word, "`")] $option,)* }

        impl Choice for $name {
            const LEVEL: Level = Level::$level;
            const ALL: &[Self] = &[$(Self::$option,)*];
            const NAMES: &[&str] = &[$($word,)*];

            fn action(self) -> Action {
                Action::new(self as usize)
            }
        }
    )*};
}

choices! {
    /// What a step is for. The rules turn it into one of the six neighbouring cells.
    Intent at Movement {
        Stay "stay",
        Advance "advance",
        Obey "obey",
        Pursue "pursue",
        Rally "rally",
        Retreat "retreat",
        Escape "escape",
    }

    /// The thesis's abstract actions. Each troop's own attacks stand behind the last four.
    CombatAction at Combat {
        Rest "rest",
        Run "run",
        Quick "quick_attack",
        Soft "soft_attack",
        Hard "hard_attack",
        Dummy "dummy_attack",
    }

    /// The ways to meet a blow.
    Defence at Defence {
        None "no_defence",
        SoftBlock "soft_block",
        Block "block",
        FullBlock "full_block",
        Dodge "dodge",
    }
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Movement, Self::Combat, Self::Defence];

    pub fn name(self) -> &'static str {
        ["movement", "combat", "defence"][self as usize]
    }

    pub fn options(self) -> &'static [&'static str] {
        [Intent::NAMES, CombatAction::NAMES, Defence::NAMES][self as usize]
    }

    pub(crate) fn actions(self) -> impl Iterator<Item = Action> {
        (0..self.options().len()).map(Action::new)
    }
}

#[doc(hidden)]
impl Defence {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) fn is_block(self) -> bool {
        !matches!(self, Self::None | Self::Dodge)
    }
}

#[doc(hidden)]
impl Intent {
    /// What one does, and what several do.
    pub fn words(self) -> [&'static str; 2] {
        match self {
            Self::Escape => ["runs for safety", "run for safety"],
            Self::Pursue => ["gives chase", "give chase"],
            Self::Retreat => ["gives ground", "give ground"],
            Self::Rally => ["closes ranks", "close ranks"],
            Self::Advance => ["presses on", "press on"],
            Self::Obey => ["follows the order", "follow the order"],
            Self::Stay => ["stands fast", "stand fast"],
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// How a trace holds that a fighter takes it up.
    pub fn began(self) -> Fact {
        Fact::Began {
            action: self.name().into(),
            target: None,
            words: Some(self.words()[0].to_owned()),
        }
    }
}
