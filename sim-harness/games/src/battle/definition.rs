//! A battle, checked and ready to be fought any number of times.

use std::sync::Arc;

use affect_core::{KeyPath, Name, Problems, Table};
use affect_runtime::{ById, Names};
use affect_scenario::{AmountSpec, Site, exactly_one};
use appraisal::EventBuilder;
use learn_werewolf::Repository;

use super::condition::Expectation;
use super::event_kind::EventKind;
use super::faction::{Faction, MOST_FIGHTERS};
use super::field::Field;
use super::ids::{FactionId, FighterId, MindId, TroopId};
use super::learning::Learning;
use super::mind::{Learned, Mind, Random, Trees};
use super::rules::Rules;
use super::scope::{BattleScope, Imposed};
use super::spec::{BattleSpec, MindSpec};
use super::state::Board;
use super::time::Steps;
use super::troop::Troop;
use super::victory::Victory;
use super::view::View;

const MOST_FACTIONS: usize = 16;
const RANDOM: &str = "random";

#[derive(Debug)]
pub struct BattleDefinition {
    pub tick: Steps,
    pub ticks: u64,
    pub seed: u64,
    pub field: Field,
    pub(crate) rules: Rules,
    pub troops: ById<TroopId, Troop>,
    pub factions: ById<FactionId, Faction>,
    pub(crate) victory: Victory,
    pub events: Arc<EventBuilder>,
    /// For each happening, the position of its kind of event, unless it raises nothing.
    pub(crate) kinds: [Option<usize>; EventKind::ALL.len()],
    pub minds: ById<MindId, Box<dyn Mind + Send + Sync>>,
    pub mind_names: Names<MindId>,
    pub learning: Option<Learning>,
    pub(crate) expectations: Vec<Expectation>,
}

/// What a scenario's other files hold. Whatever is missing has been reported, or is not needed.
#[derive(Debug)]
pub struct LoadedFiles {
    pub site: Option<Site>,
    /// By the name of the mind. One without its repository acts at random.
    pub repositories: Table<Repository>,
}

impl BattleDefinition {
    /// `Ok(None)` if there is no map to fight on.
    pub fn compile(spec: &BattleSpec, files: &LoadedFiles) -> Result<Option<Self>, Problems> {
        let mut problems = Problems::new();
        let definition = Self::assemble(spec, files, &mut problems);
        problems.finish(definition)
    }

    /// How many fighters there are.
    pub fn size(&self) -> usize {
        self.factions
            .iter()
            .map(|(_, faction)| faction.size())
            .sum()
    }

    pub(crate) fn view<'a>(&'a self, board: &'a Board, who: FighterId) -> View<'a> {
        View {
            field: &self.field,
            rules: &self.rules,
            troops: &self.troops,
            board,
            who,
            me: &board.fighters[who],
            threat: None,
        }
    }

    /// `mood`, for any faction of this battle.
    pub(crate) fn impose(
        &self,
        mood: &Name,
        from: Option<AmountSpec>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Imposed {
        let companies = self.factions.iter().flat_map(|(_, faction)| &faction.army);
        Imposed::compile(
            mood,
            from,
            companies.map(|company| &self.troops[company.troop]),
            path,
            problems,
        )
    }

    fn assemble(spec: &BattleSpec, files: &LoadedFiles, problems: &mut Problems) -> Option<Self> {
        let root = KeyPath::root();
        let tick = Steps::within(
            spec.tick.unwrap_or(0.5),
            0.1..=60.0,
            &root.key("tick"),
            problems,
        );
        let ticks = problems.within(&root.key("ticks"), spec.ticks.unwrap_or(600), 1..=1_000_000);
        let rules = Rules::compile(&spec.rules, problems);
        let events = problems.nested(&root.key("events"), EventBuilder::compile(&spec.events));
        let position = |tag| spec.events.names().position(|name| name.tag() == tag);
        let kinds = EventKind::kinds(spec, problems).map(|tag| position(tag?));
        for (kind, parts) in spec.events.iter() {
            for (_, path) in parts
                .located(&root.key("events").key(kind))
                .filter(|(part, _)| part.heard_within.is_some())
            {
                problems.add(
                    &path.key("heard_within"),
                    "in a battle, events are only seen",
                );
            }
        }
        let troops: Vec<_> = (spec
            .troops
            .checked(&root.key("troops"), problems)
            .into_iter())
        .map(|(name, troop, path)| Troop::compile(name, troop, &path, problems))
        .collect();
        let site = files.site.as_ref()?;
        let field = Field::compile(spec, site, problems)?;
        let troops: ById<TroopId, Troop> = troops.into_iter().collect::<Option<_>>()?;
        let (factions, minds) = (
            spec.factions.checked(&root.key("factions"), problems),
            declared_minds(spec, problems),
        );
        let scope = BattleScope {
            site,
            field: &field,
            troops: &troops,
            troop_names: Names::new(troops.iter().map(|(_, troop)| &troop.name)),
            faction_names: Names::new(factions.iter().map(|&(name, ..)| name)),
            mind_names: Names::new(
                [&Name::new(RANDOM)]
                    .into_iter()
                    .chain(minds.iter().map(|&(name, ..)| name)),
            ),
        };
        let factions: ById<FactionId, Faction> = (factions.iter().take(MOST_FACTIONS + 1))
            .map(|(name, faction, path)| Faction::compile(name, faction, &scope, path, problems))
            .collect();
        check_armies(&factions, &field, problems);
        let learning = spec
            .learning
            .as_ref()
            .map(|learning| Learning::compile(learning, &scope, problems));
        let minds = minds.iter().map(|(name, mind, path)| {
            let learned = learning
                .as_ref()
                .map(|learning| learning.as_ref().zip(files.repositories.get(*name)));
            compile_mind(mind, learned, &troops, path, problems).unwrap_or_else(|| Box::new(Random))
        });
        Some(Self {
            minds: [Box::new(Random) as Box<_>]
                .into_iter()
                .chain(minds)
                .collect(),
            victory: Victory::compile(spec, &scope, problems),
            expectations: (spec.expect.iter().enumerate())
                .map(|(index, expect)| {
                    Expectation::compile(expect, &scope, &root.key("expect").index(index), problems)
                })
                .collect(),
            seed: spec.seed.unwrap_or(1),

            mind_names: scope.mind_names,
            learning: learning.flatten(),
            events: events?.into(),
            tick,
            ticks,
            field,
            rules,
            troops,
            factions,
            kinds,
        })
    }
}

fn declared_minds<'a>(
    spec: &'a BattleSpec,
    problems: &mut Problems,
) -> Vec<(&'a Name, &'a MindSpec, KeyPath)> {
    let minds = spec.minds.checked(&KeyPath::root().key("minds"), problems);
    for (_, _, path) in minds.iter().filter(|&&(name, ..)| name == RANDOM) {
        problems.add(path, "`random` is built in; choose another name");
    }
    minds
}

/// `learned` is `None` without a `learning` table, and holds `None` if that or the repository is not to be had.
fn compile_mind(
    spec: &MindSpec,
    learned: Option<Option<(&Learning, &Repository)>>,
    troops: &ById<TroopId, Troop>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Box<dyn Mind + Send + Sync>> {
    exactly_one(
        &[
            ("trees", spec.trees.is_some()),
            ("strategies", spec.strategies.is_some()),
        ],
        "a mind",
        path,
        problems,
    );
    if let Some(trees) = &spec.trees {
        return Some(Box::new(Trees::compile(
            trees,
            troops,
            &path.key("trees"),
            problems,
        )?));
    }
    let path = spec.strategies.as_ref().map(|_| path.key("strategies"))?;
    let learned =
        learned.ok_or("`strategies` need a `learning` table, which gives their goals and features");
    let (learning, repository) = problems.check(&path, learned)??;
    Some(Box::new(
        problems.nested(&path, Learned::bind(repository, learning))?,
    ))
}

fn check_armies(factions: &ById<FactionId, Faction>, field: &Field, problems: &mut Problems) {
    let path = KeyPath::root().key("factions");
    if !(2..=MOST_FACTIONS).contains(&factions.len()) {
        problems.add(
            &path,
            format_args!("a battle needs from 2 to {MOST_FACTIONS} `factions`"),
        );
    }
    let fighters: usize = factions.iter().map(|(_, faction)| faction.size()).sum();
    let room = field
        .grid
        .cells()
        .filter(|&cell| field.grid.is_open(cell))
        .count()
        .saturating_sub(field.props.len());
    if fighters > MOST_FIGHTERS as usize {
        problems.add(
            &path,
            format_args!("there are {fighters} fighters, and the limit is {MOST_FIGHTERS}"),
        );
    } else if fighters > room {
        problems.add(
            &path,
            format_args!("there are {fighters} fighters, and the map has room for {room}"),
        );
    }
}
