//! What a step of 10,000 characters costs through the C functions, against the same in Rust.
//!
//! Both sides play each tick in turn, so noise strikes them alike. The figure is the median of the ticks' ratios.

use std::ffi::{CStr, CString};
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use std::{fs, mem, ptr};

use affect::*;
use sim_harness::affect_core::{ActorId, Place};
use sim_harness::load;
use sim_harness::runtime::{Command, Output, Simulation};

const FOLDER: &str = "../../scenarios/crowd";
const CHARACTERS: usize = 10_000;

fn main() {
    compare("c/scenario-walks", false);
    compare("c/game-walks", true);
}

/// In each step the game says where those who walk by it are, and reads everyone's place, mood and action.
fn compare(name: &str, game_walks: bool) {
    let (mut rust, c) = both_sides();
    if game_walks {
        rust.take_over_walking();
        check(unsafe { affect_take_over_walking(c) });
    }
    let ids = Vec::from_iter(rust.members().map(|member| member.id().0));
    let mut states = Vec::with_capacity(ids.len());
    let (mut output, mut walks) = (Output::default(), vec![None; ids.len()]);
    let (mut ratios, mut total) = (Vec::new(), 0.0);
    while !rust.is_over() {
        let (now, moves) = (rust.next_tick(), moves(&rust, &output, &mut walks));
        let poses = Vec::from_iter(moves.iter().map(|&(who, place)| AffectPose {
            who: who.0,
            place: place.into(),
            ..Default::default()
        }));
        let mut in_rust = || {
            for &(who, place) in &moves {
                rust.member_mut(who).unwrap().set_place(place);
            }
            rust.step(now, &mut output);
            for one in rust.members() {
                black_box((
                    one.place(),
                    one.mood(),
                    rust.doing(one.id()).unwrap().next(),
                ));
            }
        };
        let mut in_c = || unsafe {
            check(affect_set_poses(c, poses.as_ptr(), poses.len()));
            check(affect_step(c, now.as_secs_f64(), &mut mem::zeroed()));
            check(affect_states(
                c,
                ids.as_ptr(),
                ids.len(),
                states.as_mut_ptr(),
            ));
        };
        let (bare, bound) = if ratios.len() % 2 == 0 {
            (seconds(&mut in_rust), seconds(&mut in_c))
        } else {
            let bound = seconds(&mut in_c);
            (seconds(&mut in_rust), bound)
        };
        ratios.push(bound / bare);
        total += bare;
    }

    let mut digest = [0; 33];
    check(unsafe { affect_digest(c, digest.as_mut_ptr(), digest.len(), &mut 0) });
    let digest = unsafe { CStr::from_ptr(digest.as_ptr()) }.to_string_lossy();
    assert_eq!(digest, format!("{:032x}", rust.digest()));
    unsafe { affect_free(c) };
    ratios.sort_by(f64::total_cmp);
    let (ratio, milliseconds) = (ratios[ratios.len() / 2], 1e3 * total / ratios.len() as f64);
    println!("{name:20} {ratio:.2}× Rust's {milliseconds:.0} ms a tick  goal: at most 1.1");
}

fn both_sides() -> (Simulation, *mut AffectSimulation) {
    let read = |name: &Path| {
        let text = fs::read_to_string(Path::new(FOLDER).join(name))?;
        Ok(text
            .replace("population = 200", &format!("population = {CHARACTERS}"))
            .into_bytes())
    };
    let root = Path::new("scenario.toml");
    let rust = Simulation::new(
        &load::scenario(root, &read(root).unwrap(), &read).unwrap(),
        1,
    );
    assert_eq!(rust.members().count(), CHARACTERS);

    let names = fs::read_dir(FOLDER)
        .unwrap()
        .map(|file| file.unwrap().file_name());
    let files = Vec::from_iter(names.map(|name| {
        (
            read(name.as_ref()).unwrap(),
            CString::new(name.into_encoded_bytes()).unwrap(),
        )
    }));
    let lent = Vec::from_iter(files.iter().map(|(bytes, name)| AffectFile {
        path: name.as_ptr(),
        bytes: bytes.as_ptr(),
        length: bytes.len(),
    }));
    let (mut scenario, mut c) = (ptr::null_mut(), ptr::null_mut());
    unsafe {
        check(affect_scenario_load_files(
            c"scenario.toml".as_ptr(),
            lent.as_ptr(),
            lent.len(),
            &mut scenario,
        ));
        check(affect_new(scenario, 1, &mut c));
        affect_scenario_free(scenario);
    }
    (rust, c)
}

/// The game's own part, which is not timed: each walker goes straight for its goal.
fn moves(
    game: &Simulation,
    output: &Output,
    walks: &mut [Option<(Place, f32)>],
) -> Vec<(ActorId, Place)> {
    for command in &output.commands {
        walks[command.who().0 as usize] = match *command {
            Command::Walk { to, speed, .. } => Some((to, speed)),
            _ => None,
        };
    }
    let tick = (game.next_tick() - game.now()).as_secs_f32();
    let moves = game.members().filter_map(|one| {
        let (to, speed) = walks[one.id().0 as usize]?;
        Some((one.id(), one.place().towards(to, speed * tick)))
    });
    moves.collect()
}

fn seconds(work: &mut dyn FnMut()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn check(status: AffectStatus) {
    assert_eq!(status, AffectStatus::Ok, "{:?}", unsafe {
        CStr::from_ptr(affect_last_error())
    });
}
