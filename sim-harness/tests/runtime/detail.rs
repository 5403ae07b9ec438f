//! Levels of detail and the budget of turns, against the same scenes at full detail.

use std::path::Path;
use std::time::Duration;

use sim_harness::affect_core::{ActorId, Place, Vocabulary};
use sim_harness::appraisal::{EventBuilder, Profile, ProfileSpec, Query};
use sim_harness::behavior_tree::Tree;
use sim_harness::pathfind::PlaceCosts;
use sim_harness::runtime::{
    Cue, Focus, Kind, Navigator, Occurrence, Output, Population, Simulation, Space,
};
use sim_harness::{Archetype, load};

use crate::{at, commands, doing, simulation, try_scenario, until};

const ANN: ActorId = ActorId(0);

fn nowhere() -> Focus {
    Focus::new(0.0).unwrap()
}

fn tick(game: &mut Simulation) -> Output {
    let mut output = Output::default();
    game.step(game.next_tick(), &mut output);
    output
}

fn places(game: &Population) -> Vec<Place> {
    game.members().map(|member| member.place()).collect()
}

const SQUARE: &str = r#"
    tick = 0.1
    stagger = 3
    map.rows = ["........................................", "....####....####....####....####........", "........................................"]
    zones.all.area = { from = [0, 0], to = [39, 2] }
    stats.hunger = { per_second = 0.01 }
    events.hello.consequences = ["be_praised"]
    actions.roam = { verb = "wander", target = "all", duration = 5 }
    actions.greet = { target = "anyone", range = 3, event = "hello" }
    [characters.folk]
    count = 150
    start = "all"
    sight = 3
    profile.extends = "stock:person"
    brain.root.sequence = [{ action = "roam" }, { force_success.action = "greet" }]
"#;

#[test]
fn a_focus_that_holds_everyone_and_a_budget_that_is_never_spent_change_nothing() {
    let [mut plain, mut focused, mut budgeted] = [(); 3].map(|()| simulation(SQUARE));
    focused.set_focus(Focus::new(100.0).unwrap().on(ANN));
    budgeted.set_budget(50).unwrap();
    for _ in 0..300 {
        let expected = (tick(&mut plain), places(&plain));
        assert_eq!((tick(&mut focused), places(&focused)), expected);
        assert_eq!((tick(&mut budgeted), places(&budgeted)), expected);
    }
    focused.set_focus(None);
    tick(&mut focused);
    tick(&mut plain);
    assert_eq!(focused.digest(), plain.digest());
}

const ERRAND: &str = r#"
    map.rows = "........................................................................"
    stats.hunger = { per_second = 0.01 }
    events = { done = {}, bang.objects = ["danger"] }
    actions.fetch = { verb = "wander", target = "well", duration = 45, event = "done" }
    actions.bring = { verb = "go_to", target = "Bo", range = 4, duration = 7, event = "done" }
    actions.hide.duration = 1000
    zones.well.area = [70, 0]
    characters.Ann = { start = [0, 0], speed = 1.3, reaction = 1.2, profile.extends = "stock:coward", brain = { afraid.root.action = "hide", any.root.sequence = [{ action = "fetch" }, { action = "bring" }] } }
    characters.Bo.start = [10, 0]
"#;

#[test]
fn one_out_of_focus_keeps_its_times_on_a_tenth_of_the_turns() {
    let play = |is_far: bool| {
        let (mut game, mut deeds) = (simulation(ERRAND), Vec::new());
        tick(&mut game);
        game.set_focus(is_far.then(nowhere));
        while deeds.len() < 6 {
            let is_deed = |cue: &Cue| matches!(cue, Cue::Happened { .. });
            if tick(&mut game).cues.iter().any(is_deed) {
                let hunger = (game.stat(ANN, "hunger").unwrap() * 1e6).round();
                deeds.push((game.now(), places(&game), hunger));
            }
        }
        (deeds, game.workload().turns)
    };
    let ((near, many), (far, few)) = (play(false), play(true));
    assert_eq!(far, near);
    assert!(few * 10 < many, "{few} against {many}");
}

/// Nothing but its own timers, its mood and its stat tells it when to act.
const VIGIL: &str = r#"
    tick = 0.25
    stagger = 2
    map.rows = "........"
    stats.oil = { start = 1, min = 0, per_second = -0.003, when_empty.event = "dark" }
    events = { dark = {}, rang = {}, gave_up = {}, peeped = {}, bang.objects = ["danger"], joke.consequences = ["be_praised"], threat.prospects = [{ tag = "be_hurt", likelihood = 0.1, within = 20, for = "target" }] }
    actions = { ring.event = "rang", give_up.event = "gave_up", peep.event = "peeped", hide.duration = 1000, doze.duration = 1000 }
    [characters.Ann]
    start = [0, 0]
    profile.extends = "stock:coward"
    brain.afraid.root.reactive_selector = [{ cooldown = 17, do.action = "peep" }, { action = "hide" }]
    brain.any.root.sequence = [{ wait = 43.3 }, { action = "ring" }, { force_success = { timeout = 71, do.action = "doze" } }, { action = "give_up" }, { wait = 19 }]
"#;

#[test]
fn one_out_of_focus_wakes_for_its_timers_its_fading_mood_and_an_empty_stat() {
    let play = |is_far: bool| {
        let (mut game, mut story) = (simulation(VIGIL), Vec::new());
        tick(&mut game);
        game.set_focus(is_far.then(|| nowhere().with_far_turn(Duration::from_secs(3000))));
        while game.ticks() < 6000 {
            // The joke changes when the fear will have worn off.
            match game.ticks() {
                401 => game.set_stat(ANN, "oil", 0.9).unwrap(),
                3000 => game.emit(Occurrence::new("threat").to(ANN)).unwrap(),
                4000 => game.set_stat(ANN, "oil", 1.0).unwrap(),
                4050 => game.set_stat(ANN, "oil", 0.01).unwrap(),
                1001..=1003 => game.emit(Occurrence::new("bang")).unwrap(),
                1100 => game.emit(Occurrence::new("joke").to(ANN)).unwrap(),
                _ => {}
            }
            let cues = tick(&mut game).cues;
            story.extend(cues.iter().map(|cue| format!("{:?} {cue:?}", game.now())));
            let own = game.member(ANN).unwrap().outlook().unwrap();
            story.extend(
                own.mind()
                    .expectations()
                    .iter()
                    .map(|_| "dreads".to_owned()),
            );
        }
        (story, game.workload().turns)
    };
    let ((near, many), (far, few)) = (play(false), play(true));
    assert_eq!(far, near);
    for news in [
        "dark", "rang", "gave_up", "peeped", "afraid", "calm", "dreads",
    ] {
        assert!(near.iter().any(|line| line.contains(news)), "{news}");
    }
    assert!(few * 10 < many, "{few} against {many}");
}

#[test]
fn lifting_the_focus_loses_no_time() {
    let mut game = simulation(&format!("stagger = 4\n{ERRAND}"));
    game.set_focus(nowhere().with_far_turn(Duration::from_secs(600)));
    until(&mut game, 40.0);
    game.set_focus(None);
    until(&mut game, 50.0);
    assert_eq!(game.stat(ANN, "hunger").unwrap(), 0.5);
}

#[test]
fn a_turn_of_mood_an_order_and_a_finished_command_wake_it_at_once() {
    let mut game = simulation(ERRAND);
    game.set_focus(nowhere().with_far_turn(Duration::from_secs(600)));
    game.take_over_action("hide").unwrap();
    until(&mut game, 2.0);
    game.emit(Occurrence::new("bang")).unwrap();
    let output = until(&mut game, 4.5);
    assert_eq!(commands(&output), ["start hide"]);
    until(&mut game, 6.0);
    game.finish(output.commands[0].id(), true).unwrap();
    assert_eq!(commands(&until(&mut game, 8.5)), ["start hide"]);
    game.order(ANN, "bring", None).unwrap();
    until(&mut game, 16.0);
    assert_eq!(doing(&game, ANN), ["bring"]);
    assert_eq!(game.member(ANN).unwrap().place(), at(6.0, 0.0));
}

#[test]
fn nobody_in_focus_jumps_however_the_focus_moves_and_walkers_enter_at_its_edge() {
    let (mut game, mut entries) = (simulation(SQUARE), 0);
    for frame in 0..1500 {
        let centre = at([5.0, 30.0, 18.0][frame / 100 % 3], 1.0);
        game.set_focus(Focus::new(6.0).unwrap().at(centre));
        let before = places(&game);
        tick(&mut game);
        for (from, to) in before.into_iter().zip(places(&game)) {
            let [was, is] = [from, to].map(|place| place.distance(centre).unwrap());
            assert!(
                was > 6.0 || from.distance(to).unwrap() < 1.5,
                "{from} to {to}"
            );
            // A step over the edge, and the step of its first turn within.
            assert!(was <= 6.0 || is > 3.5, "{from} to {to}");
            entries += usize::from(was > 6.0 && is <= 6.0);
        }
    }
    assert!(entries > 100, "{entries}");
}

#[test]
fn no_tick_overspends_its_budget_and_all_get_their_turns() {
    for budget in [1, 10] {
        let mut game = simulation(SQUARE);
        game.set_focus(
            Focus::new(8.0)
                .unwrap()
                .at(at(0.0, 0.0))
                .with_far_turn(Duration::from_secs(3)),
        );
        game.set_budget(budget).unwrap();
        for _ in 0..800 / budget {
            let before = game.workload().turns;
            tick(&mut game);
            assert!(game.workload().turns - before <= u64::from(budget));
        }
        // A stat moves only in its owner's turn.
        let has_had_a_turn = |who| game.stat(ActorId(who), "hunger").unwrap() > 0.0;
        assert!((0..150).all(has_had_a_turn), "{budget}");
    }
}

#[test]
fn a_save_and_threads_change_nothing_under_a_focus_and_a_budget() {
    let text = format!("spotlight = 'folk'\nfocus = 9\nfar_turn = 4\nbudget = 40\n{SQUARE}")
        .replace("150", "400");
    let [mut whole, mut broken] = [(); 2].map(|()| simulation(&text));
    broken.set_executor(|job: &(dyn Fn() + Sync)| {
        std::thread::scope(|scope| _ = [scope.spawn(job), scope.spawn(job)])
    });
    for frame in 0..200 {
        assert_eq!(tick(&mut broken), tick(&mut whole));
        if frame % 37 == 0 {
            let bytes = postcard::to_stdvec(&broken.save()).unwrap();
            broken
                .restore(postcard::from_bytes(&bytes).unwrap())
                .unwrap();
        }
    }
    assert_eq!(broken.digest(), whole.digest());
}

/// Open ground, on which every route passes one place.
struct Plain;

impl Space for Plain {
    fn navigator(&self) -> Option<&dyn Navigator> {
        Some(self)
    }
}

impl Navigator for Plain {
    fn route(&self, _: Place, to: Place, _: &dyn PlaceCosts) -> Vec<Place> {
        vec![at(30.0, 40.0), to]
    }
}

/// One who walks 100 units from the middle of a focus of this `radius`, and then knocks.
pub(crate) fn walker(radius: f32) -> Population {
    let words = Vocabulary::default();
    let tree =
        "root.sequence = [{ action = 'go_to', args.target = [60, 0] }, { action = 'knock' }]";
    let tree = Tree::compile(&toml::from_str(tree).unwrap(), &words).unwrap();
    let walker = Archetype::new(
        Profile::compile(&ProfileSpec::default(), &words).unwrap(),
        tree,
    )
    .unwrap();
    let mut town = Population::new(Plain, EventBuilder::default(), 1);
    town.define("walker", Kind::character(&walker).with_speed(1.5).unwrap());
    town.spawn(ANN, "walker", at(0.0, 0.0)).unwrap();
    town.set_focus(Focus::new(radius).unwrap().at(at(0.0, 0.0)));
    town
}

/// When it knocks.
pub(crate) fn arrival(town: &mut Population) -> Duration {
    let mut output = Output::default();
    while output.commands.is_empty() && town.ticks() < 10_000 {
        town.step(town.next_tick(), &mut output);
    }
    town.now()
}

#[test]
fn one_out_of_focus_arrives_on_time_off_a_grid_too() {
    let [mut near, mut far] = [1000.0, 1.0].map(walker);
    assert_eq!(arrival(&mut far), arrival(&mut near));
    assert_eq!(near.now().as_secs(), 66);
    assert!(far.workload().turns * 20 < near.workload().turns);
}

/// `cargo xtask city` compares a whole day.
#[test]
fn the_citys_rumour_travels_as_far_out_of_focus_as_in_it() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/city/scenario.toml");
    let text = std::fs::read_to_string(&path)
        .unwrap()
        .replace("population = 100", "population = 600");
    // Fewer turns at full detail, to be quick.
    let text = text.replace("tick = 0.016666667\nstagger = 15", "tick = 2");
    let city = load::scenario(&path, text.as_bytes(), &|path: &Path| std::fs::read(path)).unwrap();
    let [near, far] = [None, Some(nowhere())].map(|focus| {
        let mut game = Simulation::new(&city, 1);
        game.set_focus(focus);
        until(&mut game, 900.0);
        let outlooks = game.members().filter_map(|member| member.outlook());
        let theft = Query::default().of_kind("steal");
        let knowing = outlooks.filter(|own| {
            own.profile()
                .memories(own.mind(), own.now())
                .any(|memory| theft.matches(memory))
        });
        knowing.count()
    });
    assert!(
        near > 150 && near.abs_diff(far) * 10 <= near,
        "{near} and {far}"
    );
}

#[test]
fn faulty_settings_are_refused_with_their_lines() {
    for (keys, fault) in [
        ("focus = 5", "s.toml:1: the focus follows the `spotlight`"),
        ("far_turn = 5", "s.toml:1: without a `focus` nobody is far"),
        ("spotlight = 'Ann'\nfocus = -1", "s.toml:2: "),
        ("spotlight = 'Ann'\nfocus = nan", "s.toml:2: "),
        ("budget = 0", "s.toml:1: "),
    ] {
        let found = try_scenario(&format!("{keys}\n{ERRAND}")).unwrap_err();
        assert!(found.starts_with(fault), "{found}");
    }
    assert!(simulation(ERRAND).set_budget(0).is_err());
}

#[test]
fn an_order_before_the_first_tick_is_obeyed_at_once() {
    let mut game = simulation(&ERRAND.replace(
        "characters.Ann",
        "characters.Cy.start = [0, 0]\ncharacters.Ann",
    ));
    game.set_focus(nowhere().with_far_turn(Duration::from_secs(600)));
    game.order(ActorId(1), "bring", None).unwrap();
    until(&mut game, 7.0);
    assert_eq!(game.member(ActorId(1)).unwrap().place(), at(6.0, 0.0));
}

#[test]
fn a_walker_out_of_focus_loses_no_time_to_a_late_focus_or_a_gate() {
    let row = ".".repeat(60);
    let arrival = |is_far: bool| {
        let mut game = simulation(&format!(
            "map.rows = ['{row}', '{row}']\nzones.gate.area = [55, 0]\ncharacters.Cy.start = [0, 1]
            characters.Ann = {{ start = [0, 0], speed = 1, brain.root = {{ action = 'go_to', args.target = [59, 0] }} }}"
        ));
        until(&mut game, 3.0);
        game.set_focus(is_far.then(|| nowhere().with_far_turn(Duration::from_secs(600))));
        until(&mut game, 40.0);
        game.set_gate("gate", true).unwrap();
        while places(&game)[1] != at(59.0, 0.0) && game.ticks() < 2000 {
            tick(&mut game);
        }
        game.now().as_secs_f64()
    };
    // At a new route, each loses up to half a step.
    assert!((arrival(true) - arrival(false)).abs() <= 0.5);
}

#[test]
fn a_budget_makes_nobody_overshoot_and_no_time() {
    let mut game = simulation(&format!(
        "stagger = 8\n{}",
        ERRAND.replace("start = [0, 0]", "count = 12, start = [60, 0]")
    ));
    game.set_focus(nowhere());
    game.set_budget(1).unwrap();
    let ids = || (0..12).map(ActorId);
    ids().for_each(|who| game.order(who, "bring", None).unwrap());
    until(&mut game, 240.0);
    assert!(
        places(&game)[..12]
            .iter()
            .all(|&place| place == at(14.0, 0.0))
    );
    assert!(ids().all(|who| (2.0..=2.4).contains(&game.stat(who, "hunger").unwrap())));
}

#[test]
fn one_look_after_a_long_pause_makes_nobody_aware() {
    let mut game = simulation(
        "map.rows = '..............................'\ncharacters.Cy.start = [0, 0]
        characters.Ann = { start = [29, 0], sight = 15, senses = { facing = 'west', notice = 15 }, brain.root.action = 'stand' }
        actions.stand.duration = 1000",
    );
    game.set_focus(Focus::new(20.0).unwrap().on(ActorId(0)));
    until(&mut game, 70.0);
    game.member_mut(ActorId(0))
        .unwrap()
        .set_place(at(19.0, 0.0));
    until(&mut game, 75.0);
    let awareness = game.member(ActorId(1)).unwrap().awareness(ActorId(0));
    assert!((awareness.get() - 0.5).abs() < 1e-3, "{awareness:?}");
}
