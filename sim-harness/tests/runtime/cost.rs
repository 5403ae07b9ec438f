//! What a step costs, counted in allocations and questions.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sim_harness::affect_core::Place;
use sim_harness::runtime::{Command, Output, Simulation, Space};

use crate::{scenario, simulation, until};

const SHUTTLE: &str = "
    tick = 1
    population = 140
    map.rows = ['A.#..B#', '......#', '#######']
    zones = { a.area.mark = 'A', b = { area.mark = 'B', emits = { every = 2, event = 'hail' } } }
    events.hail = { consequences = ['be_hailed'], heard_within = 9 }
    actions.hail = { target = 'anyone', event = 'hail', duration = 1 }
    [characters.walker]
    count = 2
    start = 'a'
    senses = {}
    profile = { consequences.be_hailed = 0.9, habituation.pleasant = 0, memory.capacity = 4 }
    routes.emotion_maps.maps.joy = 1
    brain.root.sequence = [
      { action = 'go_to', args.target = 'b' }, { action = 'hail' }, { action = 'go_to', args.target = 'a' },
    ]";

#[test]
fn a_steady_step_allocates_nothing() {
    for is_hosted in [false, true] {
        let (mut game, mut output) = (simulation(SHUTTLE), Output::default());
        if is_hosted {
            game.take_over_walking();
            game.take_over_action("hail").unwrap();
        }
        let mut play = |steps| {
            let mut cues = 0;
            for _ in 0..steps {
                game.step(game.next_tick(), &mut output);
                cues += output.cues.len();
                for command in &output.commands {
                    match *command {
                        Command::Walk { who, to, .. } => {
                            game.member_mut(who).unwrap().set_place(to);
                        }
                        Command::Start { id, .. } => game.finish(id, true).unwrap(),
                        _ => {}
                    }
                }
            }
            cues
        };
        play(200);
        assert_eq!(
            allocation_counter::measure(|| assert!(play(40) > 500)).count_total,
            0
        );
    }
}

struct Counting(Arc<AtomicUsize>);

impl Space for Counting {
    fn sees(&self, _: Place, _: Place) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed);
        true
    }
}

#[test]
fn a_question_of_yes_or_no_stops_at_the_answer() {
    for (condition, each) in [
        ("sees = 'anyone'", 1),
        ("seen_by = 'anyone', at_least = 3", 4),
        ("sees = '@wolves'", 1),
    ] {
        let mut game = simulation(&format!(
            "map.rows = ['....', '....']
            conditions.c = {{ {condition} }}
            characters.wolf = {{ groups = ['wolves'], start = [0, 0] }}
            characters.sheep = {{ count = 500, start = {{ from = [0, 0], to = [3, 1] }}, brain.root.condition = 'c' }}"
        ));
        let lines = Arc::new(AtomicUsize::new(0));
        game.set_space(Counting(lines.clone()));
        until(&mut game, 0.0);
        assert_eq!(lines.load(Ordering::Relaxed), 500 * each, "{condition}");
    }
}

#[test]
fn a_thing_takes_no_room_for_actions_and_stats() {
    let bytes = |count| {
        let each = |prefix| {
            String::from_iter((0..count).map(|number| format!("{prefix}{number}x = {{}}\n")))
        };
        let forest = scenario(&format!(
            "map.rows = '.'\nthings.tree = {{ count = 1000, start = [0, 0] }}\n[actions]\n{}[stats]\n{}",
            each("a"),
            each("s")
        ));
        allocation_counter::measure(|| drop(Simulation::new(&forest, 1))).bytes_max
    };
    // The first on a thread also makes what that keeps for all.
    bytes(1);
    assert_eq!(bytes(1), bytes(100));
}
