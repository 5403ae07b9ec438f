//! All that is fixed before a duel: who meets, for how long, and what a learner sees and wants.

use affect_core::{ActorId, Format, KeyPath, Problems};
use learn_werewolf::{Feature, Goal, GoalSpec, Space, State};
use serde::Deserialize;

use super::combatant::{Combatant, CombatantSpec, LONGEST};

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RulesSpec {
    /// The version of the file format.
    #[serde(default, rename = "format")]
    _format: Format<1>,
    /// The first fighter's body: a file, or the combatant itself.
    challenger: CombatantSpec,
    /// The second fighter's body.
    opponent: CombatantSpec,
    /// Action points until a draw.
    time_limit: u32,
    /// Energy regained in each action point.
    recovery: f64,
    /// The bounds by which a learner tells the enemy's remaining times apart.
    time_bins: Vec<u32>,
    /// What a learner is rewarded for.
    goal: GoalSpec,
}

#[derive(Debug)]
pub struct Rules {
    pub(crate) corners: [Corner; 2],
    /// AP until a draw.
    pub(crate) time_limit: u32,
    /// Energy regained in each AP.
    pub(crate) recovery: f64,
    pub(crate) goal: Goal,
}

/// One side's combatant, and the duel as a learner on that side knows it.
#[derive(Debug)]
pub(crate) struct Corner {
    pub(crate) combatant: Combatant,
    pub(crate) space: Space,
    pub(crate) exhausted: State,
    pub(crate) enemy_exhausted: State,
}

impl Rules {
    pub fn compile(spec: &RulesSpec) -> Result<Self, Problems> {
        const MOST_BINS: usize = 64;
        let (mut problems, root) = (Problems::new(), KeyPath::root());
        let challenger = problems.nested(
            &root.key("challenger"),
            Combatant::compile(&spec.challenger),
        );
        let opponent = problems.nested(&root.key("opponent"), Combatant::compile(&spec.opponent));
        let time_limit = problems.within(&root.key("time_limit"), spec.time_limit, 1..=LONGEST);
        let recovery = problems.within(&root.key("recovery"), spec.recovery, 0.0..=1e6);
        if spec.time_bins.len() > MOST_BINS || !spec.time_bins.is_sorted_by(|a, b| a < b) {
            problems.add(
                &root.key("time_bins"),
                format_args!("must be at most {MOST_BINS} times, each above the last"),
            );
        }
        let goal = problems.nested(
            &root.key("goal"),
            Goal::compile(&spec.goal, &MEASURES).map_err(Problems::from),
        );
        let (Some(challenger), Some(opponent), Some(goal), true) =
            (challenger, opponent, goal, problems.is_empty())
        else {
            return Err(problems);
        };
        let spaces = [(&challenger, &opponent), (&opponent, &challenger)]
            .map(|(own, enemy)| space(own, enemy, &spec.time_bins).map_err(Problems::from));
        let [first, second] = spaces;
        let corners = [
            Corner::new(challenger, first?),
            Corner::new(opponent, second?),
        ];
        Ok(Self {
            corners,
            time_limit,
            recovery,
            goal,
        })
    }

    pub fn combatant(&self, side: Side) -> &Combatant {
        &self.corners[side as usize].combatant
    }

    pub fn space(&self, side: Side) -> &Space {
        &self.corners[side as usize].space
    }
}

impl Corner {
    fn new(combatant: Combatant, space: Space) -> Self {
        let [exhausted, enemy_exhausted] =
            [2, 1].map(|from_end| State::new(space.states().len() - from_end));
        Self {
            combatant,
            space,
            exhausted,
            enemy_exhausted,
        }
    }
}

/// For the thesis's combatant, 9 × 7 × 4 × 2 + 4 = 508 states. Nobody chooses in the two final ones.
fn space(
    own: &Combatant,
    enemy: &Combatant,
    time_bins: &[u32],
) -> Result<Space, learn_werewolf::Problems> {
    let features = [
        Feature::labels("enemy_move", enemy.move_names()),
        Feature::bins("enemy_time", time_bins.iter().copied().map(f64::from)),
        Feature::bins("health", [25.0, 50.0, 75.0]),
        Feature::flag("ahead"),
    ];
    Space::new("duel", features, own.move_names())?.with_special_states([
        "dead",
        "enemy_dead",
        "exhausted",
        "enemy_exhausted",
    ])
}

/// The challenger is the learner's side. When both are free he declares last, having seen the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Challenger,
    Opponent,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Challenger, Self::Opponent];

    pub fn other(self) -> Self {
        match self {
            Self::Challenger => Self::Opponent,
            Self::Opponent => Self::Challenger,
        }
    }
}

/// What a goal can weigh. Health and energy count in percent of the full amount. A kill or a death
/// counts 1 at the start of the duel, and falls to 0 at the time limit.
pub(crate) const MEASURES: [&str; 6] = [
    "health",
    "enemy_health",
    "energy",
    "enemy_energy",
    "kill",
    "death",
];

impl From<Side> for ActorId {
    fn from(side: Side) -> Self {
        Self(side as u64)
    }
}
