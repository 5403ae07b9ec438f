//! The `play` command.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use affect_core::{ActorId, Name, nearest_spelling};
use affect_load::{Diagnostic, Limit, Setting, Source};
use affect_report::length::Length;
use affect_runtime::Member;
use affect_scenario::{ActionId, Order, Refusal, Simulation};
use affect_trace::Log;
use clap::Args;
use serde_json::json;

use crate::io::built_in::{self, locate};
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::{self, Output};
use crate::recognise;
use crate::world::narrator::Narrator;
use crate::world::summary;
use crate::worlds::grid::{self, surroundings};

#[derive(Debug, Args)]
pub(crate) struct Play {
    /// A scenario file, its folder, or the name of a built-in scenario
    scenario: PathBuf,
    /// The character to play [default: the scenario's `player`]
    #[arg(long = "as", value_name = "NAME")]
    player: Option<String>,
    /// Read the commands from a file, one to a line, instead of standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The source of all chance [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Change one value of the scenario
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
}

/// An action that has not ended after so many ticks, such as following someone, is broken off.
const PATIENCE: u64 = 2000;

struct Game<'a> {
    world: Simulation,
    player: ActorId,
    narrator: Narrator,
    output: &'a mut Output,
}

enum Reply {
    Done,
    Quit,
    /// The command made no sense, and why.
    Puzzled(String),
}

impl Play {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let scenario = recognise::load_grid(
            &locate(&self.scenario)?,
            built_in::changes(&self.settings, None),
        )?;
        output::warn(&scenario.info.warnings);
        let seed = self.seed.unwrap_or(scenario.scene.seed);
        let mut world = Simulation::new(&scenario, seed);
        let own = scenario
            .scene
            .player
            .map(|kind| scenario.scene.kinds[kind].name.to_string());
        let name = self.player.or(own).ok_or_else(|| {
            Failure::new("this scenario has no `player`; choose a character with `--as NAME`")
        })?;
        let player = world.character_named(&name).map_err(|known| {
            Failure::unknown("character", &name, known.iter().map(String::as_str))
        })?;
        world.take_control(player).map_err(Failure::new)?;
        world.extend_to(u64::MAX);
        let script = self
            .input
            .as_ref()
            .map(|path| Source::decode(path, &files::read(path)?, Limit::HandWritten))
            .transpose()?;
        let is_typed = script.is_none() && io::stdin().is_terminal();
        let mut lines: Box<dyn Iterator<Item = io::Result<String>>> = match &script {
            Some(script) => Box::new(script.text.lines().map(|line| Ok(line.to_owned()))),
            None => Box::new(io::stdin().lock().lines()),
        };

        let mut game = Game {
            narrator: Narrator::new(Length::Live, None, &world),
            world,
            player,
            output,
        };
        summary::headings(&scenario.info, game.output)?;
        game.output.say(format_args!(
            "You are {name}. Type `help` to see what you can do."
        ))?;
        for number in 1.. {
            if game.is_over() || game.output.is_closed() {
                break;
            }
            if is_typed {
                game.output.flush()?;
                let _ = write!(io::stderr(), "> ");
            }
            let Some(line) = lines
                .next()
                .transpose()
                .map_err(|error| Failure::new(format_args!("cannot read the commands: {error}")))?
            else {
                break;
            };
            let command = line
                .trim_start_matches('\u{FEFF}')
                .split('#')
                .next()
                .unwrap_or_default()
                .trim();
            if !is_typed && !command.is_empty() {
                game.output.say(format_args!("> {command}"))?;
            }
            match (game.take(command)?, &script) {
                (Reply::Done, _) => {}
                (Reply::Quit, _) => break,
                (Reply::Puzzled(why), Some(script)) => {
                    return Err(Diagnostic::new(&script.path, number, why).into());
                }
                (Reply::Puzzled(why), None) => game.refuse(command, &why)?,
            }
        }
        game.output.say("")?;
        let world = &game.world;
        grid::close(world, Some(&game.narrator), game.output)?;
        summary::sign(
            world.digest(),
            seed,
            world.ticks(),
            world.ending(),
            game.output,
        )
        .map(|()| Exit::Success)
    }
}

impl Game<'_> {
    fn me(&self) -> Result<Member<'_>, Failure> {
        self.world.member(self.player).map_err(Failure::new)
    }

    fn tick(&mut self) -> Result<(), Failure> {
        let mut log = Log::listening(None);
        self.world.step_aloud(&mut log, &mut Default::default());
        self.narrator.tell(&log.take(), &self.world, self.output)
    }

    fn is_over(&self) -> bool {
        self.world.ending_position().is_some() || !self.me().is_ok_and(Member::is_present)
    }

    fn take(&mut self, command: &str) -> Result<Reply, Failure> {
        let words: Vec<&str> = command.split_whitespace().collect();
        // The longest run of words that names an action, since names may hold spaces.
        let named = |length: usize| {
            self.action_named(&words[..length].join(" "))
                .map(|action| (action, words[length..].join(" ")))
        };
        let action = (1..=words.len().min(8)).rev().find_map(named);
        let pause = |written: &str| {
            written
                .parse()
                .ok()
                .and_then(|seconds| affect_core::seconds(seconds).ok())
        };
        match (
            words.first().map(|word| word.to_lowercase()).as_deref(),
            action,
        ) {
            (None, _) => {}
            (Some("wait"), _) if words.len() == 1 || pause(words[1]).is_some() => {
                self.pass(
                    words
                        .get(1)
                        .copied()
                        .and_then(pause)
                        .unwrap_or(Duration::from_secs(1)),
                )?;
            }
            (_, Some((action, target))) => return self.order(command, action, &target),
            (Some("quit" | "exit"), _) => return Ok(Reply::Quit),
            (Some("look"), _) => self.describe(surroundings::look)?,
            (Some("map"), _) => self.describe(surroundings::map)?,
            (Some("help" | "?"), _) => self.describe(surroundings::help)?,
            (Some(first), None) => {
                let (scope, repertoire) = (
                    &self.world.scene().scope,
                    self.world.repertoire(self.player),
                );
                let known = repertoire
                    .iter()
                    .map(|&action| scope.actions[action].as_str())
                    .chain(["wait", "look", "map", "help", "quit"]);
                return Ok(Reply::Puzzled(
                    Failure::unknown("command", first, known).lines().concat(),
                ));
            }
        }
        Ok(Reply::Done)
    }

    fn describe(
        &mut self,
        lines: fn(&Simulation, Member<'_>) -> Vec<String>,
    ) -> Result<(), Failure> {
        let lines = lines(&self.world, self.me()?);
        self.output.say_all(lines)
    }

    fn action_named(&self, name: &str) -> Option<ActionId> {
        let names = &self.world.scene().scope.actions;
        self.world
            .repertoire(self.player)
            .into_iter()
            .find(|&action| names[action] == *name)
    }

    fn order(&mut self, command: &str, action: ActionId, written: &str) -> Result<Reply, Failure> {
        let scope = &self.world.scene().scope;
        let targets = || scope.kinds.spellings().chain(scope.zones.spellings());
        // One word of a name will do, if only one name has it.
        let wanted = Name::new(written);
        let partly: Vec<_> = targets()
            .filter(|name| name.split([' ', '_', '-']).any(|word| wanted == *word))
            .collect();
        let target = match partly[..] {
            [only] if targets().all(|name| wanted != *name) => Name::new(only),
            _ => wanted,
        };
        let name = &scope.actions[action];
        let refusal = match self.world.consider(
            self.player,
            action,
            Some(&target).filter(|_| !written.is_empty()),
        ) {
            Ok(order) => return self.carry_out(command, order).map(|()| Reply::Done),
            Err(Refusal::NeedsTarget) => {
                return Ok(Reply::Puzzled(format!("`{name}` needs a target")));
            }
            Err(Refusal::TakesNoTarget) => {
                return Ok(Reply::Puzzled(format!("`{name}` takes no target")));
            }
            Err(Refusal::UnknownTarget) if partly.len() > 1 => {
                return Ok(Reply::Puzzled(format!(
                    "`{written}` could be `{}`",
                    partly.join("` or `")
                )));
            }
            Err(Refusal::UnknownTarget) => {
                let advice = nearest_spelling(written, targets())
                    .map(|nearest| format!("; did you mean `{nearest}`?"))
                    .unwrap_or_default();
                return Ok(Reply::Puzzled(format!(
                    "unknown target `{written}`{advice}"
                )));
            }
            Err(Refusal::Impossible(words)) => words,
        };
        self.refuse(command, &refusal).map(|()| Reply::Done)
    }

    fn carry_out(&mut self, command: &str, order: Order) -> Result<(), Failure> {
        let (player, last) = (self.player, self.world.ticks() + PATIENCE);
        self.world
            .reassign(player, true, Some(order))
            .map_err(Failure::new)?;
        let is_busy = |world: &Simulation| {
            world
                .doing(player)
                .is_ok_and(|mut doing| doing.next().is_some())
        };
        while is_busy(&self.world) && !self.is_over() && self.world.ticks() < last {
            self.tick()?;
        }
        if self.world.was_stuck(player) {
            self.refuse(command, "There is no way to do that from here.")?;
        }
        self.world.take_control(player).map_err(Failure::new)
    }

    fn pass(&mut self, time: Duration) -> Result<(), Failure> {
        for _ in 0..time.as_nanos().div_ceil(self.world.scene().tick.as_nanos()) {
            if self.is_over() {
                break;
            }
            self.tick()?;
        }
        Ok(())
    }

    fn refuse(&mut self, command: &str, why: &str) -> Result<(), Failure> {
        self.output.say(format_args!("{:9}{why}", ""))?;
        self.output
            .emit(|| json!({ "kind": "refused", "command": command, "text": why }))
    }
}
