//! Combatants as data: their reserves and their moves.

use std::ops::RangeInclusive;

use affect_core::{Format, KeyPath, Name, Problems, Table};
use learn_werewolf::Action;
use serde::Deserialize;

/// The longest time in a duel, in action points.
pub(crate) const LONGEST: u32 = 1_000_000;
const AMOUNT: RangeInclusive<f64> = 0.0..=1e6;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const MOST_MOVES: usize = 64;

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CombatantSpec {
    /// The version of the file format.
    #[serde(default, rename = "format")]
    _format: Format<1>,
    /// What the story calls him.
    name: Option<Name>,
    /// His health at the start.
    health: f64,
    /// His energy at the start, and at most.
    energy: f64,
    /// How he regains energy.
    rest: RestSpec,
    /// His attacks, by name.
    #[serde(default)]
    attacks: Table<AttackSpec>,
    /// His defences, by name.
    #[serde(default)]
    defences: Table<DefenceSpec>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct RestSpec {
    /// Action points that it takes.
    time: u32,
    /// The energy that it restores.
    energy: f64,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct AttackSpec {
    /// Action points from its declaration to its end.
    time: u32,
    /// The energy that it costs.
    energy: f64,
    /// The odds that it works, from 0 to 1.
    chance: f64,
    /// The health that a hit takes.
    #[serde(default)]
    damage: f64,
    /// The energy that a hit takes.
    #[serde(default)]
    drain: f64,
    /// Action points for which a hit stuns.
    #[serde(default)]
    stun: u32,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct DefenceSpec {
    /// Action points from its declaration to its end.
    time: u32,
    /// The energy that it costs.
    energy: f64,
    /// The odds that it works, from 0 to 1.
    chance: f64,
    /// The share of damage and drain that a block takes off.
    reduction: f64,
    /// Whether a block prevents stunning.
    #[serde(default)]
    stops_stun: bool,
}

#[derive(Debug)]
pub struct Combatant {
    pub name: Option<Name>,
    /// HP.
    pub health: f64,
    /// EP.
    pub energy: f64,
    /// The attacks, the defences, and last the rest.
    pub(crate) moves: Vec<Move>,
    /// With less energy than this he can only rest.
    pub(crate) least_cost: f64,
}

#[derive(Debug)]
pub(crate) struct Move {
    pub(crate) name: Name,
    /// AP from its declaration to its end.
    pub(crate) time: u32,
    /// The energy paid at its end; a rest's is negative.
    pub(crate) cost: f64,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Attack(Attack),
    Defence(Defence),
    Rest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attack {
    pub(crate) chance: f64,
    /// To health (HD).
    pub(crate) damage: f64,
    /// To energy (ED).
    pub(crate) drain: f64,
    /// AP for which the target can do nothing (SD).
    pub(crate) stun: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Defence {
    pub(crate) chance: f64,
    /// The share of damage and drain that a block takes off (Red).
    pub(crate) reduction: f64,
    pub(crate) stops_stun: bool,
}

impl Combatant {
    pub fn compile(spec: &CombatantSpec) -> Result<Self, Problems> {
        let (mut problems, root) = (Problems::new(), KeyPath::root());
        let mut written = Vec::new();
        for (name, attack, path) in spec.attacks.checked(&root.key("attacks"), &mut problems) {
            let kind = Kind::Attack(Attack {
                chance: problems.within(&path.key("chance"), attack.chance, SHARE),
                damage: problems.within(&path.key("damage"), attack.damage, AMOUNT),
                drain: problems.within(&path.key("drain"), attack.drain, AMOUNT),
                stun: problems.within(&path.key("stun"), attack.stun, 0..=LONGEST),
            });
            written.push((name.clone(), attack.time, attack.energy, kind, path));
        }
        for (name, defence, path) in spec.defences.checked(&root.key("defences"), &mut problems) {
            let kind = Kind::Defence(Defence {
                chance: problems.within(&path.key("chance"), defence.chance, SHARE),
                reduction: problems.within(&path.key("reduction"), defence.reduction, SHARE),
                stops_stun: defence.stops_stun,
            });
            written.push((name.clone(), defence.time, defence.energy, kind, path));
        }
        if written.len() >= MOST_MOVES {
            let most = MOST_MOVES - 1;
            problems.add(
                &root,
                format_args!("the limit is {most} `attacks` and `defences` in all"),
            );
            written.clear();
        }

        let rest = Move {
            name: "rest".into(),
            time: problems.within(&root.key("rest").key("time"), spec.rest.time, 1..=LONGEST),
            cost: -problems.within(&root.key("rest").key("energy"), spec.rest.energy, AMOUNT),
            kind: Kind::Rest,
        };
        let mut moves: Vec<Move> = Vec::new();
        for (name, time, energy, kind, path) in written {
            if moves.iter().chain([&rest]).any(|known| known.name == name) {
                problems.add(
                    &path,
                    format_args!("another move is already called `{name}`"),
                );
            }
            let time = problems.within(&path.key("time"), time, 1..=LONGEST);
            let cost = problems.within(&path.key("energy"), energy, AMOUNT);
            if AMOUNT.contains(&energy) && spec.energy >= 1.0 && cost > spec.energy {
                problems.add(
                    &path.key("energy"),
                    format_args!(
                        "`{name}` can never be paid for out of {} energy",
                        spec.energy
                    ),
                );
            }
            moves.push(Move {
                name,
                time,
                cost,
                kind,
            });
        }
        let least_cost = moves
            .iter()
            .map(|known| known.cost)
            .fold(f64::INFINITY, f64::min);
        moves.push(rest);
        let [health, energy] = [("health", spec.health), ("energy", spec.energy)]
            .map(|(key, amount)| problems.within(&root.key(key), amount, 1.0..=*AMOUNT.end()));
        problems.finish(Self {
            name: spec.name.clone(),
            health,
            energy,
            moves,
            least_cost,
        })
    }

    pub fn move_name(&self, action: Action) -> &Name {
        &self.get(action).name
    }

    pub(crate) fn get(&self, action: Action) -> &Move {
        &self.moves[action.index()]
    }

    pub fn is_defence(&self, action: Action) -> bool {
        matches!(self.get(action).kind, Kind::Defence(_))
    }

    pub fn rest(&self) -> Action {
        Action::new(self.moves.len() - 1)
    }

    pub fn move_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.moves.iter().map(|known| known.name.as_str())
    }
}
