//! The plugin in a headless app.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use bevy_affect::sim_harness::affect_core::ActorId;
use bevy_affect::sim_harness::runtime::{Command, Cue, Facing, Loss, Output, Simulation};
use bevy_affect::sim_harness::{load, trace::Trace};
use bevy_affect::*;
use bevy_app::prelude::*;
use bevy_asset::{AssetLoadFailedEvent, prelude::*};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_transform::prelude::*;

const SCENARIOS: &str = "../../scenarios";
const HEIST: &str = "heist/scenario.toml";
const THIEF: ActorId = ActorId(0);
const ALDO: ActorId = ActorId(1);

#[test]
fn heist_ends_as_in_the_harness_however_the_map_lies() {
    // At these sizes, some cells do not survive the way to a translation and back.
    for (plane, cell) in [(Plane::Xz, 0.7), (Plane::Xy, 33.3)] {
        let mut game = Game::new(SCENARIOS);
        game.0.insert_resource(Layout { plane, cell });
        assert_eq!(game.start(HEIST, Play::new).play_out(), digest_of_heist());
    }
}

#[test]
fn a_save_ends_the_same_in_another_app() {
    let mut game = Game::heist();
    let bytes = postcard::to_stdvec(&game.run(30.0).affect().save()).unwrap();

    let mut later = Game::new(SCENARIOS);
    later
        .0
        .add_observer(move |_: On<Started>, mut affect: ResMut<Affect>| {
            affect
                .restore(postcard::from_bytes(&bytes).unwrap())
                .unwrap();
        });
    later.start(HEIST, |heist| Play::empty(heist).with_seed(99));
    assert_eq!(later.count(), 4);
    assert_eq!(later.play_out(), digest_of_heist());
}

#[test]
fn a_restore_puts_the_entities_back() {
    let mut game = Game::heist();
    let (saved, thief) = (game.affect().save(), game.entity(THIEF));
    let start = *game.transform(ALDO);
    game.0.world_mut().despawn(thief);
    let newcomer = game.spawn("Berta", 3.0, 2.0);
    game.run(5.0).transform(ALDO).translation.z += 1.0;

    game.affect().restore(saved).unwrap();
    game.0.update();
    assert!(game.0.world().get_entity(newcomer).is_err());
    assert_eq!((game.count(), *game.transform(ALDO)), (4, start));
    assert_eq!(game.play_out(), digest_of_heist());
}

#[test]
fn a_guard_hears_the_gravel_and_says_why() {
    let mut game = Game::heist();
    game.affect().trace_all(Trace::new());
    let speaker =
        game.until(|Cued { entity, cue }| matches!(cue, Cue::Said { .. }).then_some(entity));
    assert_eq!(speaker, Some(game.entity(ALDO)));
    assert!(
        game.affect()
            .why(ALDO)
            .unwrap()
            .to_string()
            .contains("odd sound")
    );
}

#[test]
fn transforms_follow_the_scenario_in_game_time() {
    let mut game = Game::heist();
    let start = game.transform(THIEF).translation;
    let place = game.run(3.0).affect().member(THIEF).unwrap().place();
    let transform = *game.transform(THIEF);
    assert!(transform.translation.x > start.x + 1.0 && transform.forward().x > 0.5);
    assert_eq!(transform.translation, Vec3::new(place.x(), 0.0, place.y()));

    let ticks = game.affect().ticks();
    game.0.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(game.run(1.0).affect().ticks(), ticks);
}

#[test]
fn in_2d_north_is_up_and_the_layer_and_rotation_stay() {
    let mut game = Game::new(SCENARIOS);
    game.0.insert_resource(Layout {
        plane: Plane::Xy,
        cell: 16.0,
    });
    assert_eq!(
        game.start(HEIST, Play::new)
            .transform(ActorId(3))
            .translation,
        Vec3::new(26.0, -6.0, 0.0) * 16.0
    );
    game.transform(THIEF).translation = Vec3::new(32.0, -192.0, 5.0);
    let transform = *game.run(2.0).transform(THIEF);
    assert!(transform.translation.x > 32.0 && transform.translation.z == 5.0);
    assert_eq!(transform.rotation, Transform::IDENTITY.rotation);
}

#[test]
fn the_game_moves_a_newcomer_and_removes_it() {
    let mut game = Game::heist();
    game.affect().take_over_walking();
    let guard = game.spawn("Aldo", 3.0, 2.0);
    let walk =
        game.until(|Commanded { entity, command }| (entity == Some(guard)).then_some(command));
    let id = game.0.world().get::<Actor>(guard).unwrap().id();
    assert!(matches!(walk, Command::Walk { who, speed: 1.5, .. } if who == id));

    *game.transform(id) = Transform::from_xyz(4.5, 0.0, 2.0).looking_to(Vec3::NEG_Z, Vec3::Y);
    let affect = game.run(0.5).affect();
    let member = affect.member(id).unwrap();
    assert_eq!((member.place().x(), member.facing()), (4.5, Facing::NORTH));

    game.0.world_mut().despawn(guard);
    let halt = game.until(|Commanded { entity, command }| entity.is_none().then_some(command));
    assert!(matches!(halt, Command::Halt { id, .. } if id == walk.id()));
    assert!(game.affect().member(id).is_err());
}

#[test]
fn entities_follow_what_is_done_to_the_simulation() {
    let mut game = Game::heist();
    let (thief, place) = (
        game.entity(THIEF),
        game.affect().member(THIEF).unwrap().place(),
    );
    game.affect().despawn(THIEF).unwrap();
    game.affect().spawn(ActorId(9), "jewel", place).unwrap();
    game.0.update();
    let jewel = game.entity(ActorId(9));
    assert_eq!(
        game.0.world().get::<Character>(jewel).unwrap().kind(),
        "jewel"
    );
    assert!(game.0.world().get_entity(thief).is_err());
}

#[test]
fn an_unknown_kind_or_a_wild_transform_is_refused() {
    let mut game = Game::heist();
    let stranger = game.spawn("Aldoo", 3.0, 2.0);
    let refused: Refused = game.until(Some);
    assert!(refused.entity == stranger && refused.reason.contains("did you mean `Aldo`"));
    assert_eq!(game.count(), 4);

    game.transform(ALDO).translation.x = f32::NAN;
    assert!(
        game.until::<Refused, _>(Some)
            .reason
            .contains("translation")
    );
}

#[test]
fn another_play_starts_afresh_and_none_leaves_nobody() {
    let mut game = Game::heist();
    let play = game.run(3.0).0.world().resource::<Play>().clone();
    game.0.insert_resource(play).update();
    assert_eq!((game.affect().ticks(), game.count()), (1, 4));
    game.0.world_mut().remove_resource::<Play>();
    assert_eq!(game.run(0.1).count(), 0);
    assert!(!game.0.world().contains_resource::<Affect>());
}

#[test]
fn the_task_pool_changes_no_result() {
    let mut game = Game::new(SCENARIOS);
    let affect = game
        .start("crowd/scenario.toml", Play::new)
        .run(3.0)
        .affect();
    let mut alone = bare("crowd/scenario.toml");
    alone.step(affect.now(), &mut Output::default());
    assert_eq!(affect.digest(), alone.digest());
}

#[test]
fn an_edit_is_taken_up_and_a_bad_one_gives_its_line() {
    const INN: &str =
        "map.rows = '...'\ncharacters.Ann = { start = [0, 0], profile = '../ann.toml' }";
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("inn")).unwrap();
    write(
        "inn/inn.toml",
        &format!("{INN}\ncharacters.Bob.start = [2, 0]"),
    );
    write("ann.toml", "moods = ['calm']");
    let mut game = Game::watching(folder.path(), true);
    game.start("inn/inn.toml", Play::new);

    write("ann.toml", "moods = ['calm']\npersonality.opennes = 0.4");
    assert!(
        game.load_error()
            .contains("ann.toml:2: unknown key `opennes`")
    );
    write("ann.toml", "moods.serene = [[0, 0, 0]]");
    game.until::<Reloaded, _>(Some);
    assert_eq!(
        game.affect().member(ActorId(0)).unwrap().mood().unwrap(),
        "serene"
    );

    write("inn/inn.toml", INN);
    let loss = game.until(|Reloaded { losses }| losses.into_iter().next());
    assert_eq!(
        (loss, game.count()),
        (Loss::Actor(ActorId(1), "Bob".into()), 1)
    );
}

#[test]
fn a_file_that_is_missing_or_outside_the_assets_is_a_fault_of_its_line() {
    for (profile, words) in [("ann.toml", "not found"), ("../ann.toml", "outside")] {
        let folder = tempfile::tempdir().unwrap();
        let inn = format!(
            "map.rows = '...'\ncharacters.Ann = {{ start = [0, 0], profile = '{profile}' }}"
        );
        fs::write(folder.path().join("inn.toml"), inn).unwrap();
        let error = Game::new(folder.path())
            .load("inn.toml", Play::new)
            .load_error();
        assert!(
            error.contains("inn.toml:2:") && error.contains(words),
            "{error}"
        );
    }
}

fn bare(path: &str) -> Simulation {
    let path = Path::new(SCENARIOS).join(path);
    let scenario = load::scenario(&path, &fs::read(&path).unwrap(), &|path: &Path| {
        fs::read(path)
    })
    .unwrap();
    Simulation::new(&scenario, scenario.seed())
}

/// `cargo xtask engines` says what `sim-harness run` prints. Under plain `cargo test`, a bare simulation stands in.
fn digest_of_heist() -> String {
    env::var("HEIST_DIGEST").unwrap_or_else(|_| {
        let mut heist = bare(HEIST);
        while !heist.is_over() {
            heist.step(heist.next_tick(), &mut Output::default());
        }
        format!("{:032x}", heist.digest())
    })
}

/// An app whose frames are a 30th of a second of game time.
struct Game(App);

impl Game {
    fn new(assets: impl AsRef<Path>) -> Self {
        Self::watching(assets.as_ref(), false)
    }

    fn watching(assets: &Path, is_watching: bool) -> Self {
        let assets = AssetPlugin {
            file_path: assets.display().to_string(),
            watch_for_changes_override: Some(is_watching),
            ..Default::default()
        };
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            TransformPlugin,
            assets,
            AffectPlugin,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 30,
        ));
        Self(app)
    }

    fn heist() -> Self {
        let mut game = Self::new(SCENARIOS);
        game.start(HEIST, Play::new);
        game
    }

    fn load(&mut self, path: &'static str, play: fn(Handle<ScenarioAsset>) -> Play) -> &mut Self {
        let handle = self.0.world().resource::<AssetServer>().load(path);
        self.0.insert_resource(play(handle));
        self
    }

    fn start(&mut self, path: &'static str, play: fn(Handle<ScenarioAsset>) -> Play) -> &mut Self {
        self.load(path, play)
            .wait(|world| world.contains_resource::<Affect>().then_some(()));
        self
    }

    fn run(&mut self, seconds: f32) -> &mut Self {
        (0..(seconds * 30.0) as u32).for_each(|_| self.0.update());
        self
    }

    fn play_out(&mut self) -> String {
        // Long frames, to be done sooner, but still shorter than a tick.
        self.0
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                90,
            )));
        while !self.affect().is_over() {
            self.0.update();
        }
        format!("{:032x}", self.affect().digest())
    }

    /// Plays until there is a message that `pick` takes.
    fn until<M: Message, T>(&mut self, pick: impl Fn(M) -> Option<T>) -> T {
        self.wait(|world| world.resource_mut::<Messages<M>>().drain().find_map(&pick))
    }

    fn load_error(&mut self) -> String {
        self.until::<AssetLoadFailedEvent<ScenarioAsset>, _>(Some)
            .error
            .to_string()
    }

    fn wait<T>(&mut self, look: impl Fn(&mut World) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.0.update();
            if let Some(found) = look(self.0.world_mut()) {
                return found;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "it never came");
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn spawn(&mut self, kind: &str, x: f32, z: f32) -> Entity {
        self.0
            .world_mut()
            .spawn((Character::new(kind), Transform::from_xyz(x, 0.0, z)))
            .id()
    }

    fn affect(&mut self) -> Mut<'_, Affect> {
        self.0.world_mut().resource_mut()
    }

    fn entity(&self, id: ActorId) -> Entity {
        self.0.world().resource::<Affect>().entity(id).unwrap()
    }

    fn transform(&mut self, id: ActorId) -> Mut<'_, Transform> {
        let entity = self.entity(id);
        self.0.world_mut().get_mut(entity).unwrap()
    }

    fn count(&mut self) -> usize {
        let world = self.0.world_mut();
        world.query::<&Character>().iter(world).count()
    }
}
