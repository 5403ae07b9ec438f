//! Expectations, memories, gossip and grudges, from scenario files alone.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

fn play(text: &str) -> Vec<Value> {
    Folder::with(&[("s.toml", &format!("tick = 1\nticks = 60\n{text}"))]).json("run s.toml")
}

fn emotions<'a>(lines: &'a [Value], who: &str) -> Vec<(&'a str, &'a str)> {
    let felt = matching(lines, &json!({ "kind": "felt", "who": who }));
    felt.iter()
        .map(|line| {
            (
                line["emotion"].as_str().unwrap(),
                line["cause"]["via"].as_str().unwrap(),
            )
        })
        .collect()
}

#[test]
fn the_companion_shudders_on_returning_and_later_goes_round_unless_it_cannot_remember() {
    let here = Folder::new();
    let errand = |lines: &[Value]| {
        matching(lines, &json!({ "kind": "route", "target": "well" }))[0]["cost"]["length"]
            .as_f64()
            .unwrap()
    };
    let lines = here.json("run companion");
    let mut fears = matching(&lines, &json!({ "kind": "felt", "emotion": "fear" }));
    fears.retain(|line| line["cause"]["tag"] == "snakes");
    assert_eq!(
        fears
            .iter()
            .map(|line| line["cause"]["via"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["senses", "recall"]
    );
    let [first, relived] = [0, 1].map(|time| fears[time]["intensity"].as_f64().unwrap());
    assert!((relived - first / 2.0).abs() < 1e-3 && errand(&lines) > 25.0);
    let forgetful =
        here.json("run companion --set characters.pip.profile.memory.capacity=0 --set expect=[]");
    assert!(
        emotions(&forgetful, "Pip")
            .iter()
            .all(|&(_, via)| via == "senses")
            && errand(&forgetful) == 22.0
    );
}

const THEFT: &str = r#"
map.rows = ['t.v.w....', '########.', '.........']
zones.far.area = [0, 2]
events.theft = { action = "steal", consequences = ["be_robbed"] }
actions.pick_pocket = { target = "victim", event = "theft", covert = true }
actions.whisper = { verb = "go_to", target = "victim", effects.tell = "steal" }

[characters.thief]
start.mark = "t"
speed = 9
brain.root.sequence = [{ action = "pick_pocket" }, { action = "go_to", args.target = "far" }, { action = "wait", args.duration = 99 }]

[characters.witness]
start.mark = "w"
profile.actions.steal = -0.8
brain.root.sequence = [{ action = "wait", args.duration = 9 }, { action = "whisper" }]

[characters.victim]
start.mark = "v"
profile = { actions.steal = -0.8, consequences.be_robbed = -0.6, relations.witness = 1 }
brain.root.sequence = [
  { condition = "remembers", args = { kind = "steal", source = "{culprit}", place = "{scene}" } },
  { condition = "dislikes", args = { about = "{culprit}", who = "{foe}" } },
  { action = "go_to", args.target = "{foe}" },
  { action = "say", args = { target = "{foe}", text = "{target}!" } },
  { action = "go_to", args.target = "{scene}" },
  { action = "wait", args.duration = 99 },
]
"#;

#[test]
fn a_victim_learns_the_thief_by_gossip_once_and_a_tree_acts_on_whom_and_where_it_remembers() {
    let lines = play(THEFT);
    assert_eq!(
        emotions(&lines, "victim"),
        [
            ("distress", "senses"),
            ("reproach", "blame"),
            ("anger", "blame")
        ]
    );
    assert_eq!(matching(&lines, &json!({ "kind": "gossip" })).len(), 1);
    assert_eq!(
        matching(&lines, &json!({ "kind": "said" }))[0]["text"],
        "thief!"
    );
    assert!(!matching(&lines, &json!({ "who": "victim", "to": [1, 2] })).is_empty());
    assert_eq!(
        matching(&lines, &json!({ "kind": "final", "who": "victim" }))[0]["cell"],
        json!([2, 0])
    );
}

#[test]
fn a_foes_gossip_is_not_believed_and_slips_in_a_question_are_located() {
    let lines = play(&THEFT.replace("relations.witness = 1", "relations.witness = -1"));
    assert_eq!(emotions(&lines, "victim"), [("distress", "senses")]);
    let slips = THEFT
        .replace("kind = \"steal\"", "kind = \"stael\"")
        .replace("who = ", "whom = ");
    let complaint = Folder::with(&[("s.toml", &slips)])
        .run("check s.toml")
        .refused();
    assert_holds(
        &complaint,
        "s.toml:23: unknown argument `whom`; did you mean `who`?",
    );
}

#[test]
fn effects_blame_forget_and_set_a_relation_and_a_backstory_names_its_people() {
    let lines = play(
        "map.rows = '.....'
         characters.ogre.start = [4, 0]
         timeline = [
           { at = 5, source = 'ann', target = 'ogre', effects.blame = 'burn' },
           { at = 10, source = 'ann', target = 'ogre', effects = [{ relation = 1 }, { forget = 'anything' }] },
         ]
         expect = [{ who = 'ann', always = { remembers = 'anything', at_least = 2 }, by = 9 }, { who = 'ann', never.remembers = 'burn', from = 10 }]
         [characters.ann]
         start = [0, 0]
         profile = { actions.burn = -1, backstory = { fire = { action = 'burn' }, raid = { action = 'raid', source = 'ogre' } } }
         brain.root.sequence = [{ condition = 'remembers', args = { kind = 'raid', source = '{it}' } }, { action = 'go_to', args.target = '{it}' }]",
    );
    assert_eq!(emotions(&lines, "ann"), [("reproach", "blame")]);
    let relations: Vec<_> = matching(&lines, &json!({ "kind": "relation" }))
        .iter()
        .map(|line| line["relation"].clone())
        .collect();
    assert_eq!(relations, [-0.1, 1.0]);
    assert_eq!(
        matching(&lines, &json!({ "kind": "final", "who": "ann" }))[0]["cell"],
        json!([3, 0])
    );
}

#[test]
fn a_networks_choice_is_hoped_for_and_then_satisfies_or_disappoints() {
    for (chance, ending) in [(1, "satisfaction"), (0, "disappointment")] {
        let lines = play(&format!(
            "map.rows = '.'
             stats.fed = {{}}
             actions.fish = {{ duration = 5, chance = {chance}, effects = {{ stat = 'fed', set = 1 }} }}
             characters.ann.start = [0, 0]
             characters.ann.brain = {{ goals.eat.wants = 'fed', behaviors.fish = {{ needs = '!fed', effects = {{ state = 'fed', probability = 0.5, benevolence = 0.8 }} }} }}"
        ));
        assert_eq!(
            emotions(&lines, "ann")[..2],
            [("hope", "senses"), (ending, "senses")]
        );
        assert_eq!(
            matching(&lines, &json!({ "emotion": "hope" }))[0]["cause"]["tag"],
            "fed"
        );
    }
}

#[test]
fn an_actions_onset_opens_a_prospect_that_times_out_and_a_wolf_in_sight_raises_fear() {
    let lines = play(
        "map.rows = '...#.'
         events = { cast.prospects = [{ tag = 'catch', for = 'source', likelihood = 0.5, within = 20 }], glimpse.objects = ['source'] }
         actions.fish = { duration = 99, onset.event = 'cast' }
         characters.wolf = { start = [2, 0], emits = { every = 100, event = 'glimpse' } }
         characters.ann = { start = [0, 0], brain.root.action = 'fish', profile = { goals.catch = 1, rules.wolves = { object = 'wolf', feel.fear = 0.8 } } }
         characters.bob = { start = [4, 0], profile.rules.wolves = { object = 'wolf', feel.fear = 0.8 } }",
    );
    assert_eq!(
        emotions(&lines, "ann"),
        [
            ("fear", "senses"),
            ("hope", "senses"),
            ("disappointment", "timeout")
        ]
    );
    assert_eq!(
        (
            matching(&lines, &json!({ "emotion": "disappointment" }))[0]["tick"].as_u64(),
            emotions(&lines, "bob")
        ),
        (Some(20), vec![])
    );
}

#[test]
fn two_profiles_can_model_each_other() {
    let profile = |goal: &str, other: &str| {
        format!("goals.{goal} = 1\nrelations.{other} = 1\nmodels.{other} = '{other}.toml'")
    };
    let event = r#"{"target":"bob","consequences":["rain","sun"]}"#;
    let here = Folder::with(&[
        ("ann.toml", &profile("sun", "bob")),
        ("bob.toml", &profile("rain", "ann")),
        ("e.jsonl", event),
    ]);
    let felt = here.json("appraise ann.toml e.jsonl --as ann")[0]["emotions"].clone();
    assert_eq!(
        (
            felt.as_array().unwrap().len(),
            &felt[0]["name"],
            &felt[0]["cause"]["tag"]
        ),
        (1, &json!("happy_for"), &json!("rain"))
    );
}

#[test]
fn every_profile_in_the_manual_loads() {
    let pages = [
        include_str!("../../../docs/profiles.md"),
        include_str!("../../../docs/minds.md"),
    ];
    let blocks: Vec<_> = pages
        .iter()
        .flat_map(|page| page.split("```toml\n").skip(1))
        .map(|block| block.split("```").next().unwrap())
        .collect();
    assert!(blocks.len() >= 6);
    for block in blocks {
        assert_holds(
            &Folder::with(&[("p.toml", block), ("captain.toml", "format = 1")])
                .run("check p.toml")
                .ok(),
            "ok",
        );
    }
}
