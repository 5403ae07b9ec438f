//! A kind of fighter: its body, its attacks and its temper.

use affect_character::{Archetype, Brain};
use affect_core::{KeyPath, Mood, Name, Problems, Table, Valence, Vocabulary};
use affect_runtime::ById;
use affect_scenario::AmountSpec;
use appraisal::{Profile, ProfileSpec};
use smallvec::SmallVec;

use super::choice::CombatAction;
use super::dice::Span;
use super::ids::{AttackId, TroopId};
use super::rules::{FARTHEST, MOST_POINTS, bonus, points};
use super::spec::{AttackSpec, TroopSpec};
use super::time::Steps;

#[derive(Debug)]
pub struct Troop {
    pub name: Name,
    pub health: u32,
    pub(crate) energy: u32,
    pub(crate) armour: u32,
    /// The time of a step on plain ground (BMR).
    pub(crate) step_time: Steps,
    pub(crate) leadership: i32,
    pub(crate) discipline: i32,
    pub(crate) attack: i32,
    pub(crate) block: i32,
    pub(crate) dodge: i32,
    pub(crate) sight: u32,
    pub attacks: ById<AttackId, Attack>,
    pub(crate) melee: Repertoire,
    pub(crate) projectiles: Repertoire,
    pub archetype: Archetype,
    /// Its relation with its own faction, and with any other.
    pub(crate) allies: Valence,
    pub(crate) enemies: Valence,
}

#[derive(Debug)]
pub struct Attack {
    pub name: Name,
    pub(crate) time: Steps,
    pub(crate) modifier: i32,
    pub(crate) energy: u32,
    /// A melee attack has none, and reaches the next cell.
    pub range: Option<u32>,
    pub(crate) damage: Span,
    /// Rolled once for each damage category.
    pub(crate) extra: Span,
}

/// Which of some attacks stand behind each abstract one.
#[derive(Debug, Default)]
pub(crate) struct Repertoire {
    quick: Option<AttackId>,
    soft: Option<AttackId>,
    hard: Option<AttackId>,
    others: SmallVec<[AttackId; 2]>,
    /// The longest; 0 without projectiles.
    pub(crate) range: u32,
}

impl Troop {
    /// `None` if its profile is faulty.
    pub(crate) fn compile(
        name: &Name,
        spec: &TroopSpec,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<Self> {
        let attacks = attacks(spec, path, problems);
        let mut skill = |written, key| bonus(written, &path.key(key), problems);
        let [leadership, discipline] = [
            skill(spec.leadership, "leadership"),
            skill(spec.discipline.unwrap_or(15), "discipline"),
        ];
        let [attack, block, dodge] = [
            skill(spec.attack, "attack"),
            skill(spec.block, "block"),
            skill(spec.dodge, "dodge"),
        ];
        let mut relation = |written, key| {
            problems
                .check(&path.key(key), Valence::new(written))
                .unwrap_or_default()
        };
        Some(Self {
            name: name.clone(),
            allies: relation(spec.allies.unwrap_or(0.6), "allies"),
            enemies: relation(spec.enemies.unwrap_or(-0.5), "enemies"),
            health: problems.within(
                &path.key("health"),
                spec.health.unwrap_or(100),
                1..=MOST_POINTS,
            ),
            energy: problems.within(
                &path.key("energy"),
                spec.energy.unwrap_or(100),
                1..=MOST_POINTS,
            ),
            armour: points(spec.armour, &path.key("armour"), problems),
            step_time: Steps::period(
                spec.step_time.unwrap_or(1.0),
                &path.key("step_time"),
                problems,
            ),
            sight: problems.within(&path.key("sight"), spec.sight.unwrap_or(8), 0..=FARTHEST),
            leadership,
            discipline,
            attack,
            block,
            dodge,
            melee: Repertoire::of(&attacks, |attack| attack.range.is_none()),
            projectiles: Repertoire::of(&attacks, |attack| attack.range.is_some()),
            attacks,
            archetype: problems.nested(&path.key("profile"), archetype(spec.profile.as_ref()))?,
        })
    }

    pub fn moods(&self) -> &[Mood] {
        self.archetype.profile().temperament().moods()
    }

    /// The mood of this name, or else one that falls back to it.
    pub(crate) fn mood(&self, name: &Name) -> Option<&Mood> {
        let exact = self.moods().iter().find(|mood| mood.name() == name);
        exact.or_else(|| self.moods().iter().find(|mood| mood.is_a(name)))
    }
}

/// Without a profile, a troop has the one mood `normal`.
fn archetype(spec: Option<&ProfileSpec>) -> Result<Archetype, Problems> {
    let mut stolid = ProfileSpec::default();
    stolid.moods.insert("normal", vec![[0.0; 3]]);
    Archetype::new(
        Profile::compile(spec.unwrap_or(&stolid), &Vocabulary::default())?,
        Brain::None,
    )
}

fn attacks(spec: &TroopSpec, path: &KeyPath, problems: &mut Problems) -> ById<AttackId, Attack> {
    let mut attacks = Vec::new();
    for (key, table, is_shot) in [
        ("melee", &spec.melee, false),
        ("projectiles", &spec.projectiles, true),
    ] {
        for (name, spec, path) in table.checked(&path.key(key), problems) {
            match (is_shot, spec.range) {
                (true, None) => problems.add(
                    &path,
                    format_args!("the projectile `{name}` needs a `range`"),
                ),
                (false, Some(_)) => {
                    problems.add(&path.key("range"), "only `projectiles` have a `range`")
                }
                _ => {}
            }
            attacks.push(Attack::compile(name, spec, &path, problems));
        }
    }
    attacks.into_iter().collect()
}

impl Attack {
    fn compile(name: &Name, spec: &AttackSpec, path: &KeyPath, problems: &mut Problems) -> Self {
        if spec.damage.is_none() {
            problems.add(path, format_args!("the attack `{name}` needs `damage`"));
        }
        let mut span = |written: Option<AmountSpec>, key| {
            let [a, b] = written.map_or([0.0; 2], |span| span.0).map(|end| {
                if end.fract() != 0.0 {
                    problems.add(
                        &path.key(key),
                        format_args!("must be a whole number, not {end}"),
                    );
                }
                problems.within(&path.key(key), end, 0.0..=MOST_POINTS.into()) as u32
            });
            Span(a.min(b), a.max(b))
        };
        Self {
            name: name.clone(),
            damage: span(spec.damage, "damage"),
            extra: span(spec.extra, "extra"),
            time: Steps::period(spec.time.unwrap_or(1.0), &path.key("time"), problems),
            modifier: bonus(spec.modifier, &path.key("modifier"), problems),
            energy: points(spec.energy, &path.key("energy"), problems),
            range: spec
                .range
                .map(|range| problems.within(&path.key("range"), range, 1..=FARTHEST)),
        }
    }
}

impl Repertoire {
    /// Quick is the fastest, hard the most damaging, and soft the first that is neither, or else the first.
    fn of(attacks: &ById<AttackId, Attack>, belongs: fn(&Attack) -> bool) -> Self {
        let ids = || attacks.ids().filter(|&id| belongs(&attacks[id]));
        let quick = ids().min_by_key(|&id| attacks[id].time);
        let hard =
            ids().min_by_key(|&id| std::cmp::Reverse(attacks[id].damage.0 + attacks[id].damage.1));
        let mut others = ids().filter(|&id| Some(id) != quick && Some(id) != hard);
        Self {
            quick,
            hard,
            soft: others.next().or_else(|| ids().next()),
            others: others.collect(),
            range: ids().filter_map(|id| attacks[id].range).max().unwrap_or(0),
        }
    }

    pub(crate) fn behind(&self, deed: CombatAction) -> &[AttackId] {
        match deed {
            CombatAction::Quick => self.quick.as_slice(),
            CombatAction::Soft => self.soft.as_slice(),
            CombatAction::Hard => self.hard.as_slice(),
            CombatAction::Dummy => &self.others,
            CombatAction::Rest | CombatAction::Run => &[],
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.soft.is_none()
    }
}

/// For each mood of each troop, the entry of `table` that serves it: its own, or a more general mood's.
pub(crate) fn serving<T>(
    table: &Table<T>,
    troops: &ById<TroopId, Troop>,
    noun: &str,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<ById<TroopId, Vec<usize>>> {
    let moods = || troops.iter().flat_map(|(_, troop)| troop.moods());
    let entry = |mood: &Mood| {
        mood.lineage()
            .iter()
            .find_map(|name| table.names().position(|key| key == name))
    };
    let mut gaps: Vec<&Name> = moods()
        .filter(|mood| entry(mood).is_none())
        .map(Mood::name)
        .collect();
    gaps.sort_by_key(|name| name.as_str());
    gaps.dedup();
    // A mind may serve other scenarios, so an idle entry counts only when a mood lacks one.
    let idle: Vec<&Name> = table
        .names()
        .filter(|&key| !moods().any(|mood| mood.is_a(key)))
        .collect();
    for gap in &gaps {
        match idle
            .iter()
            .find(|key| affect_core::nearest_spelling(key.as_str(), [gap.as_str()]).is_some())
        {
            Some(key) => problems.unknown(&path.key(key), "mood", key.as_str(), [gap.as_str()]),
            None => problems.add(
                path,
                format_args!(
                    "the mood `{gap}` has no {noun}; add an entry under `{gap}`, or under `any`"
                ),
            ),
        }
    }
    troops
        .iter()
        .map(|(_, troop)| troop.moods().iter().map(entry).collect())
        .collect()
}
