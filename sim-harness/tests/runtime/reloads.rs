//! Going on under an edited scenario, and from saves.

use sim_harness::Dropped;
use sim_harness::affect_core::ActorId;
use sim_harness::runtime::{Error, Loss, Occurrence, Simulation};
use sim_harness::trace::Trace;

use crate::{at, commands, scenario, simulation, until};

const CAMP: &str = "
    map.rows = '....F.....'
    zones.fire.area.mark = 'F'
    stats = { wood = {}, water = {} }
    events.howl.objects = ['danger']
    actions = { chop = { duration = 4, effects = { stat = 'wood', add = 1 } }, hide = { duration = 9 } }
    things.axe.start = [9, 0]

    [characters.scout]
    start = [0, 0]
    profile.extends = 'stock:person'
    brain.any.root.action = 'chop'
    brain.afraid.root.sequence = [{ action = 'hide' }, { wait = 3 }]";

const SCOUT: ActorId = ActorId(0);

fn edited(old: &str, new: &str) -> sim_harness::runtime::Scenario {
    assert!(CAMP.contains(old));
    scenario(&CAMP.replace(old, new))
}

/// He has chopped twice, and the game is hiding him.
fn frightened() -> Simulation {
    let mut game = simulation(CAMP);
    game.take_over_action("hide").unwrap();
    until(&mut game, 9.0);
    game.emit(Occurrence::new("howl")).unwrap();
    assert_eq!(commands(&until(&mut game, 10.0)), ["start hide"]);
    game
}

#[test]
fn an_edit_that_leaves_the_running_brain_its_shape_disturbs_nothing() {
    for (old, new) in [
        ("wait = 3", "wait = 5"),
        ("stock:person", "stock:worrier"),
        ("wood = {}, water = {}", "oil = {}, water = {}, wood = {}"),
        ("actions = { ", "actions = { nap = {}, "),
        (
            "[characters.scout]",
            "[characters.cook]\nstart = [1, 0]\n[characters.scout]",
        ),
        ("....F.....", "..F......."),
    ] {
        let mut game = frightened();
        let hide = game.running().next().unwrap().id();
        assert_eq!(game.reload(&edited(old, new)), []);
        assert_eq!(commands(&until(&mut game, 11.0)), [""; 0], "{new}");
        assert_eq!(
            (game.stat(SCOUT, "wood"), game.member(SCOUT).unwrap().name()),
            (Ok(2.0), "scout".to_owned())
        );
        game.finish(hide, true).unwrap();
    }
}

#[test]
fn what_has_no_place_any_more_is_named_and_halted() {
    let brain = |mood: &str| Loss::State(SCOUT, Dropped::Brain(mood.into()));
    for (old, new, loss, then) in [
        (
            "{ wait = 3 }",
            "{ action = 'chop' }",
            brain("afraid"),
            &["halt", "start hide"][..],
        ),
        (
            "any.root.action = 'chop'",
            "any.root.sequence = [{ action = 'chop' }, { action = 'chop' }]",
            brain("any"),
            &[],
        ),
        (", water = {}", "", Loss::Stat("water".into()), &[]),
        (
            "things.axe",
            "things.saw",
            Loss::Actor(ActorId(1), "axe".into()),
            &[],
        ),
        (
            "characters.scout",
            "characters.ranger",
            Loss::Actor(SCOUT, "scout".into()),
            &["halt"],
        ),
    ] {
        let mut game = frightened();
        game.trace_all(Trace::new());
        assert_eq!(game.reload(&edited(old, new)), [loss]);
        assert_eq!(commands(&until(&mut game, 11.0)), then, "{new}");
    }
}

#[test]
fn one_whom_an_edit_walls_in_steps_aside() {
    let mut game = simulation(CAMP);
    game.reload(&edited("start = [0, 0]", "start = [5, 0]"));
    assert_eq!(game.member(SCOUT).unwrap().place(), at(0.0, 0.0));
    game.reload(&scenario(
        &CAMP
            .replace("start = [0, 0]", "start = [5, 0]")
            .replace("....F", "##..F"),
    ));
    assert_eq!(game.member(SCOUT).unwrap().place(), at(2.0, 0.0));
}

#[test]
fn no_change_to_one_byte_of_a_save_leads_to_a_panic() {
    let (mut game, mut refused) = (frightened(), 0);
    let (bytes, whole) = (postcard::to_stdvec(&game.save()).unwrap(), game.save());
    for (position, change) in
        (0..bytes.len()).flat_map(|position| [(position, 1), (position, 0x40)])
    {
        let mut damaged = bytes.clone();
        damaged[position] ^= change;
        let Ok(saved) = postcard::from_bytes(&damaged) else {
            continue;
        };
        game.restore(whole.clone()).unwrap();
        let before = game.digest();
        if let Err(error) = game.restore(saved) {
            assert!(matches!(error, Error::Damaged(_)) && game.digest() == before);
            refused += 1;
        }
        for _ in 0..3 {
            game.step(game.next_tick(), &mut Default::default());
        }
    }
    assert!(refused > 10);
}

#[test]
fn an_ending_keeps_its_name_and_a_gate_that_is_gone_is_a_loss() {
    let ending = |name: &str, second: u8| {
        format!(
            "\n[[endings]]\nname = '{name}'\nwhen = {{ clock = 'seconds', at_least = {second} }}"
        )
    };
    let mut game = simulation(&format!("{CAMP}{}{}", ending("won", 1), ending("lost", 9)));
    game.set_gate("fire", true).unwrap();
    until(&mut game, 2.0);
    assert_eq!(
        game.reload(&scenario(&format!(
            "{CAMP}{}{}",
            ending("lost", 9),
            ending("won", 1)
        ))),
        []
    );
    assert_eq!(game.ending().as_deref(), Some("won"));
    let losses = game.reload(&edited("zones.fire", "zones.hearth"));
    assert_eq!(
        losses,
        [Loss::Gate("fire".into()), Loss::Ending("won".into())]
    );
}

#[test]
fn a_restore_takes_out_of_a_wall_only_those_whom_a_patch_has_walled_in() {
    let (mut game, place) = (simulation(CAMP), |game: &Simulation| {
        game.member(SCOUT).unwrap().place()
    });
    let mut patched = Simulation::empty(&edited("'....F.....'", "'..#.F.....'"), 1);
    game.member_mut(SCOUT).unwrap().set_place(at(2.0, 0.0));
    patched.restore(game.save()).unwrap();
    assert_eq!((place(&patched).x() - 2.0).abs(), 1.0);

    patched.member_mut(SCOUT).unwrap().set_place(at(2.0, 0.0));
    patched.restore(patched.save()).unwrap();
    assert_eq!(place(&patched), at(2.0, 0.0));
}
