//! A tree, a network and a dilemma, each deciding for a character who lives through random events.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use sim_harness::affect_core::{Intensity, Vocabulary};
use sim_harness::appraisal::{self, Deliberation};
use sim_harness::behavior_net::{self, BehaviorId, Network};
use sim_harness::behavior_tree::{self, Status, Tree};
use sim_harness::rand::RngExt;
use sim_harness::{Body, Call, Observer, Scratch, load};

use crate::{Dice, Digest, Outcome, feelings};

const TREE: &str = r#"
    [root]
    reactive_selector = [
      { when = { feel = "fear", above = 0.9, until_below = 0.7 }, do = { random_selector = [{ action = "flee" }, { action = "hide" }] } },
      { when = "enemy_close", do = { emotional_selector = [
          { action = "sword", risk = 0.6, time = [2, 3] },
          { action = "musket", risk = 0.2, time = [7, 10], plan = 1.7 },
      ] } },
      { cooldown = 5, do = { weighted_selector = [{ action = "sweep", weight = 3 }, { action = "nap" }] } },
      { utility_selector = [
          { action = "sing", score = [{ feel = "joy", curve = { gamma = 0.6 } }] },
          { action = "sulk", score = [{ feel = "distress", curve = { sigmoid = { midpoint = 0.5, width = 0.2 } } }] },
      ] },
    ]
"#;

const NETWORK: &str = r#"
    params = { discount_rate = 0.05, sigmoid_gain = 7 }
    goals.punctual = { importance = 0.9, wants = "at_work", relevance = "!at_work" }
    goals.safe = { importance = 0.5, wants = "!fear" }
    goals.fed = { wants = "full", relevance = "!full" }
    goals.rested = { wants = "fresh", relevance = "!fresh" }
    behaviors.eat = { needs = "has_food", effects = [{ state = "full", benevolence = 0.5, delay = 3 }] }
    behaviors.nap = { needs = "has_bed", effects = "fresh" }
    behaviors.ride = { needs = "has_bike", effects = [{ state = "at_work", probability = 0.9, benevolence = 1, delay = [7, 9] }] }
    behaviors.walk = { effects = [{ state = "at_work", probability = 0.6, delay = [20, 30] }], influences = { joy = 0.2 } }
    behaviors.borrow = { effects = [{ state = "has_bike", probability = 0.7, delay = 2 }] }
    behaviors.hide = { effects = ["!fear", { state = "!at_work", probability = 0.3 }] }
"#;

const DILEMMA: &str = r#"
    panic = { safe = "unnoticed", cower = "cower", run = "bolt" }
    stages.town = { when = "admitted", options.sell.outcomes.sold = { to.self = "be_paid" } }

    [stages.gate.options]
    bribe.outcomes.lax = { chance = 0.9, next = "town" }
    bribe.outcomes.strict = { to.self = "be_arrested" }
    fight.outcomes.won = { chance = 0.7, to.self = "be_paid", next = "town" }
    fight.outcomes.lost = { to.self = "be_hit" }
"#;

pub fn tree(digest: &mut Digest, dice: &mut Dice) -> Outcome {
    run(TREE, digest, dice)
}

pub fn network(digest: &mut Digest, dice: &mut Dice) -> Outcome {
    run(NETWORK, digest, dice)
}

pub fn dilemma(digest: &mut Digest, dice: &mut Dice) -> Outcome {
    run(DILEMMA, digest, dice)
}

fn run(text: &str, digest: &mut Digest, dice: &mut Dice) -> Outcome {
    let (path, no_files) = (Path::new("brain.toml"), |_: &Path| {
        Err(ErrorKind::NotFound.into())
    });
    let brain = load::brain(path, text.as_bytes(), &no_files, &Vocabulary::default())?;
    let mut character = feelings::character(brain)?;
    let (mut puppet, mut scratch) = (Puppet::default(), Scratch::default());
    let mut heard = 0;
    for tick in 0..feelings::TICKS {
        let (now, mut reasons) = (
            feelings::live(&mut character, tick, dice)?,
            Reasons::default(),
        );
        let status = character.think_observed(now, &mut puppet, dice, &mut scratch, &mut reasons);
        heard += reasons.0.len();
        digest.add((status, reasons.0, character.save()))?;
    }
    if puppet.started.len() < 3 || heard == 0 {
        return Err("the brain hardly chose, so its digest would prove little".into());
    }
    Ok(())
}

/// Answers at random.
#[derive(Default)]
struct Puppet {
    started: BTreeSet<usize>,
}

impl Body for Puppet {
    fn act(&mut self, mut call: Call<'_>) -> Status {
        self.started.insert(call.leaf().index());
        [Status::Running, Status::Success, Status::Failure][call.rng().random_range(..3_usize)]
    }

    fn check(&mut self, mut call: Call<'_>) -> bool {
        call.rng().random()
    }

    fn truth(&mut self, mut call: Call<'_>) -> Intensity {
        Intensity::clamped(call.rng().random())
    }
}

/// The numbers behind each choice, whose last bits would seldom show in the choice itself.
#[derive(Default)]
struct Reasons(Vec<f32>);

impl appraisal::Observer for Reasons {}

impl Observer for Reasons {
    fn ticked(&mut self, tree: &Arc<Tree>, record: &behavior_tree::Record) {
        let weighings = tree
            .nodes()
            .iter()
            .filter_map(|node| record.weighing(node.id()));
        self.0
            .extend(weighings.flat_map(|weighing| [weighing.weight, weighing.odds]));
    }

    fn cycled(&mut self, network: &Arc<Network>, record: &behavior_net::Record, _: &[BehaviorId]) {
        let weighings = network
            .behaviors()
            .iter()
            .filter_map(|behavior| record.weighing(behavior.id()));
        self.0
            .extend(weighings.map(|weighing| weighing.execution_value));
    }

    fn deliberated(&mut self, why: &Deliberation) {
        self.0
            .extend(why.table().rows().iter().map(|row| row.score));
    }
}
