//! Likely mistakes in a battle, which show without fighting it.

use affect_core::{KeyPath, Problems, Vocabulary};
use affect_scenario::unrated_tags;
use appraisal::Dictionaries;
use behavior_tree::{Leaf, Status, Tree};

use super::choice::Level;
use super::definition::BattleDefinition;
use super::faction::Faction;
use super::spec::BattleSpec;
use super::troop::Troop;
use super::victory::Victory;

impl BattleDefinition {
    /// `spec` is what compiled to this.
    pub fn lint(&self, spec: &BattleSpec) -> Problems {
        let (mut warnings, mut rated) = (Problems::new(), Dictionaries::default());
        for (_, troop) in self.troops.iter() {
            rated.merge(troop.archetype.profile().dictionaries());
            unaffordable(troop, &mut warnings);
        }
        unrated_tags(&spec.events, &rated, &mut warnings);
        if let Victory::Kills(time) | Victory::Holding { time, .. } = self.victory
            && time.0 > self.tick.0.saturating_mul(self.ticks)
        {
            warnings.add(
                &KeyPath::root().key("victory").key("time"),
                "the battle is over before this `time`; raise `ticks`",
            );
        }
        if matches!(self.victory, Victory::Rout | Victory::Kills(_)) {
            self.factions
                .iter()
                .for_each(|(_, faction)| self.harmless(faction, &mut warnings));
        }
        if spec.minds.is_empty()
            && spec
                .factions
                .iter()
                .any(|(_, faction)| faction.mind.is_none())
        {
            warnings.add(
                &KeyPath::root().key("factions"),
                "there are no `minds`, so everyone acts at random; declare one, or say `mind = \"random\"`",
            );
        }
        dead_branches(spec, &mut warnings);
        warnings
    }

    /// Where only wounds decide, a faction must be able to deal one.
    fn harmless(&self, faction: &Faction, warnings: &mut Problems) {
        let enemies = self
            .factions
            .iter()
            .filter(|(_, other)| other.name != faction.name);
        let enemies: Vec<_> = enemies.flat_map(|(_, other)| &other.army).collect();
        let armour = enemies
            .iter()
            .map(|company| self.troops[company.troop].armour)
            .min();
        let attacks = || {
            faction
                .army
                .iter()
                .flat_map(|company| self.troops[company.troop].attacks.iter())
        };
        let can_meet = || {
            faction.army.iter().any(|own| {
                let starts = enemies.iter().flat_map(|company| &company.region);
                let ends = [own.region.first(), own.region.last()];
                starts.take(MOST_STARTS).any(|&start| {
                    ends.iter()
                        .flatten()
                        .any(|&&end| self.field.grid.connected(start, end))
                })
            })
        };
        // An open-ended roll could bring any amount of `extra`, but five times it comes in fewer than one of 400 blows.
        let fault = if attacks().next().is_none() {
            "none of its troops has an attack"
        } else if attacks().all(|(_, attack)| Some(attack.damage.1 + 5 * attack.extra.1) <= armour)
        {
            "its attacks are too weak for every enemy's `armour`"
        } else if attacks().all(|(_, attack)| attack.range.is_none()) && !can_meet() {
            "it has no projectiles, and no way to reach an enemy"
        } else {
            return;
        };
        warnings.add(
            &KeyPath::root().key("factions").key(&faction.name),
            format_args!("`{}` can harm nobody: {fault}", faction.name),
        );
    }
}

/// How many of the enemies' starting cells are asked about.
const MOST_STARTS: usize = 4_096;

fn unaffordable(troop: &Troop, warnings: &mut Problems) {
    for (_, attack) in troop
        .attacks
        .iter()
        .filter(|(_, attack)| attack.energy > troop.energy)
    {
        let table = attack.range.map_or("melee", |_| "projectiles");
        let path = KeyPath::root()
            .key("troops")
            .key(&troop.name)
            .key(table)
            .key(&attack.name);
        warnings.add(
            &path.key("energy"),
            format_args!(
                "`{}` is never made: it takes {} energy, and `{}` has {}",
                attack.name, attack.energy, troop.name, troop.energy
            ),
        );
    }
}

fn dead_branches(spec: &BattleSpec, warnings: &mut Problems) {
    let can_give = |leaf: &Leaf, status| {
        status != Status::Failure
            || Level::ALL
                .iter()
                .all(|level| *leaf.name() != *level.options()[0])
    };
    for (name, mind) in spec.minds.iter() {
        for (mood, trees) in mind.trees.iter().flat_map(|trees| trees.iter()) {
            for (level, written) in Level::ALL.into_iter().zip(trees.each()) {
                let Some(Ok(tree)) = written
                    .as_ref()
                    .map(|tree| Tree::compile(tree, &Vocabulary::default()))
                else {
                    continue;
                };
                let path = KeyPath::root()
                    .key("minds")
                    .key(name)
                    .key("trees")
                    .key(mood)
                    .key(level.name());
                warnings.nested(&path, tree.warnings_given(can_give).finish(()));
                let flees = tree.leaves().iter().any(|leaf| *leaf.name() == *"escape");
                if flees && spec.escape.as_slice().is_empty() {
                    warnings.add(
                        &path,
                        "this tree has `escape`, but the battle has no `escape` zone",
                    );
                }
            }
        }
    }
}
