//! A guard hears the player, and says why he calls out.

use bevy_affect::sim_harness::{runtime::Cue, trace::Trace};
use bevy_affect::{Affect, AffectPlugin, Cued, Play, Started};
use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::TimePlugin;

fn main() -> AppExit {
    let assets = AssetPlugin {
        file_path: "../../scenarios".into(),
        ..Default::default()
    };
    let runner = ScheduleRunnerPlugin::run_loop(std::time::Duration::from_millis(16));
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, runner, assets))
        .add_plugins(AffectPlugin)
        .add_systems(Startup, load)
        .add_observer(begin)
        .add_systems(Update, listen)
        .run()
}

fn load(assets: Res<AssetServer>, mut commands: Commands) {
    commands.insert_resource(Play::new(assets.load("heist/scenario.toml")));
}

fn begin(_: On<Started>, mut affect: ResMut<Affect>) -> Result {
    affect.trace_all(Trace::new());
    let player = affect.named("Thief").next().ok_or("no thief")?.id();
    Ok(affect.order(player, "hide", None)?) // She runs over the gravel.
}

fn listen(
    mut cues: MessageReader<Cued>,
    affect: If<Res<Affect>>,
    mut exit: MessageWriter<AppExit>,
) {
    for Cued { cue, .. } in cues.read() {
        if let Cue::Said { who, text } = cue
            && let Some(why) = affect.why(*who)
        {
            println!("{text}\n{why}");
            exit.write(AppExit::Success);
        }
    }
}
