//! Combatants as data: their reserves and their moves.

use std::fmt::Display;
use std::ops::RangeInclusive;

use affect_core::{Format, KeyPath, Name, Problems, Table};
use learn_werewolf::Action;
use serde::Deserialize;

/// The longest time in a duel, in action points.
pub(super) const LONGEST: u32 = 1_000_000;
const AMOUNT: RangeInclusive<f64> = 0.0..=1e6;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const MOST_MOVES: usize = 64;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CombatantSpec {
    #[serde(default, rename = "format")]
    _format: Format<1>,
    name: Option<Name>,
    health: f64,
    energy: f64,
    rest: RestSpec,
    #[serde(default)]
    attacks: Table<AttackSpec>,
    #[serde(default)]
    defences: Table<DefenceSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RestSpec {
    time: u32,
    energy: f64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct AttackSpec {
    time: u32,
    energy: f64,
    chance: f64,
    #[serde(default)]
    damage: f64,
    #[serde(default)]
    drain: f64,
    #[serde(default)]
    stun: u32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct DefenceSpec {
    time: u32,
    energy: f64,
    chance: f64,
    reduction: f64,
    #[serde(default)]
    stops_stun: bool,
}

#[derive(Debug)]
pub(crate) struct Combatant {
    pub(crate) name: Option<Name>,
    /// HP.
    pub(crate) health: f64,
    /// EP.
    pub(crate) energy: f64,
    /// The attacks, the defences, and last the rest.
    pub(super) moves: Vec<Move>,
    /// With less energy than this he can only rest.
    pub(super) least_cost: f64,
}

#[derive(Debug)]
pub(super) struct Move {
    pub(super) name: Name,
    /// AP from its declaration to its end.
    pub(super) time: u32,
    /// The energy paid at its end; a rest's is negative.
    pub(super) cost: f64,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Attack(Attack),
    Defence(Defence),
    Rest,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    pub(super) chance: f64,
    /// To health (HD).
    pub(super) damage: f64,
    /// To energy (ED).
    pub(super) drain: f64,
    /// AP for which the target can do nothing (SD).
    pub(super) stun: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Defence {
    pub(super) chance: f64,
    /// The share of damage and drain that a block takes off (Red).
    pub(super) reduction: f64,
    pub(super) stops_stun: bool,
}

impl Combatant {
    pub(crate) fn compile(spec: &CombatantSpec) -> Result<Self, Problems> {
        let (mut problems, root) = (Problems::new(), KeyPath::root());
        let mut written = Vec::new();
        for (name, attack, path) in spec.attacks.checked(&root.key("attacks"), &mut problems) {
            let kind = Kind::Attack(Attack {
                chance: within(attack.chance, SHARE, &path.key("chance"), &mut problems),
                damage: within(attack.damage, AMOUNT, &path.key("damage"), &mut problems),
                drain: within(attack.drain, AMOUNT, &path.key("drain"), &mut problems),
                stun: within(attack.stun, 0..=LONGEST, &path.key("stun"), &mut problems),
            });
            written.push((name.clone(), attack.time, attack.energy, kind, path));
        }
        for (name, defence, path) in spec.defences.checked(&root.key("defences"), &mut problems) {
            let kind = Kind::Defence(Defence {
                chance: within(defence.chance, SHARE, &path.key("chance"), &mut problems),
                reduction: within(
                    defence.reduction,
                    SHARE,
                    &path.key("reduction"),
                    &mut problems,
                ),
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
            time: within(
                spec.rest.time,
                1..=LONGEST,
                &root.key("rest").key("time"),
                &mut problems,
            ),
            cost: -within(
                spec.rest.energy,
                AMOUNT,
                &root.key("rest").key("energy"),
                &mut problems,
            ),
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
            let time = within(time, 1..=LONGEST, &path.key("time"), &mut problems);
            let cost = within(energy, AMOUNT, &path.key("energy"), &mut problems);
            if AMOUNT.contains(&cost) && spec.energy >= 1.0 && cost > spec.energy {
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
        let [health, energy] =
            [("health", spec.health), ("energy", spec.energy)].map(|(key, amount)| {
                within(amount, 1.0..=*AMOUNT.end(), &root.key(key), &mut problems)
            });
        problems.finish(Self {
            name: spec.name.clone(),
            health,
            energy,
            moves,
            least_cost,
        })
    }

    pub(crate) fn move_name(&self, action: Action) -> &Name {
        &self.get(action).name
    }

    pub(super) fn get(&self, action: Action) -> &Move {
        &self.moves[action.index()]
    }

    pub(crate) fn is_defence(&self, action: Action) -> bool {
        matches!(self.get(action).kind, Kind::Defence(_))
    }

    pub(crate) fn rest(&self) -> Action {
        Action::new(self.moves.len() - 1)
    }

    pub(super) fn move_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.moves.iter().map(|known| known.name.as_str())
    }
}

/// `value`, after noting if it is out of range.
pub(crate) fn within<T: PartialOrd + Display>(
    value: T,
    range: RangeInclusive<T>,
    path: &KeyPath,
    problems: &mut Problems,
) -> T {
    if !range.contains(&value) {
        let (least, most) = range.into_inner();
        problems.add(
            path,
            format_args!("must be from {least} to {most}, not {value}"),
        );
    }
    value
}
