//! No plan is written down, yet a hungry hermit fishes, cooks and eats in turn, and says why.

use std::error::Error;

use behavior_net::affect_core::{Calm, Intensity, OneOrMany, Vocabulary};
use behavior_net::{BehaviorSpec, GoalSpec, Network, NetworkSpec, Record, Scratch};

/// A behavior, what it needs, and what it brings about.
const BEHAVIORS: [(&str, &str, &str); 3] = [
    ("eat", "has_meal", "full"),
    ("cook", "has_fish", "has_meal"),
    ("fish", "!has_fish", "has_fish"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (mut spec, mut fed) = (NetworkSpec::default(), GoalSpec::default());
    fed.wants = OneOrMany::One("full".into());
    spec.goals.insert("fed", fed);
    for (name, need, effect) in BEHAVIORS {
        let mut behavior = BehaviorSpec::default();
        behavior.needs = OneOrMany::One(need.into());
        behavior.effects = OneOrMany::One(effect.into());
        spec.behaviors.insert(name, behavior);
    }
    let network = Network::compile(&spec, &Vocabulary::default())?;

    let (mut state, mut truths) = (network.new_state(), network.new_truths());
    let (mut scratch, mut record) = (Scratch::new(), Record::new());
    for _ in 0..BEHAVIORS.len() {
        let decision =
            network.decide_observed(&mut state, &mut scratch, &truths, &Calm, 50, &mut record);
        let &chosen = decision.selected().first().ok_or("nothing was chosen")?;
        println!("{}", record.explain(chosen).ok_or("nothing was heard")?);

        // The game carries the behavior out, and says what is true now.
        let (_, _, effect) = BEHAVIORS[chosen.index()];
        let effect = network.find_state(effect).ok_or("no such state")?;
        truths[effect.index()] = Intensity::FULL;
    }
    Ok(())
}
