//! Populations: repeated maps, the budget of searches, threads, and the story of a crowd.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

fn of_kind<'a>(lines: &'a [Value], kind: &str) -> Vec<&'a Value> {
    matching(lines, &json!({ "kind": kind }))
}

fn scene(text: &str) -> Folder {
    Folder::with(&[("s.toml", &format!("tick = 1\n{text}"))])
}

#[test]
fn the_scare_passes_from_person_to_person_and_wears_off() {
    let afraid = |flags: &str| -> Vec<u64> {
        let told = Folder::new()
            .run(&format!("run crowd --json {flags}"))
            .stdout;
        let lines: Vec<Value> = told.lines().map(|line| line.parse().unwrap()).collect();
        let counts = of_kind(&lines, "census").into_iter();
        counts
            .map(|census| census["moods"]["afraid"].as_u64().unwrap_or(0))
            .collect()
    };
    let (heard, unheard) = (afraid(""), afraid("--set events.scream.strength=0"));
    assert!(
        *heard.iter().max().unwrap() > 100 && *heard.last().unwrap() < 20,
        "{heard:?}"
    );
    assert!(
        (1..20).contains(unheard.iter().max().unwrap()),
        "{unheard:?}"
    );
}

#[test]
fn threads_change_no_record_no_trace_and_no_digest() {
    let (folder, run) = (Folder::new(), "run crowd --characters 300 --ticks 56");
    let whole = folder.run(&format!("{run} --json -v --threads 1")).ok();
    assert!(whole == folder.run(&format!("{run} --json -v --threads 3")).ok());
    for flags in ["-q --threads 1", "-q --threads 2", "--threads 4"] {
        assert_holds(&whole, &folder.digest(&format!("{run} {flags}")));
    }
    let traces = [1, 3].map(|threads| {
        let flags = format!("-q --threads {threads} --trace t.jsonl --who Sexton --who Gossip_2");
        assert_holds(&whole, &folder.digest(&format!("{run} {flags}")));
        folder.read("t.jsonl")
    });
    assert!(traces[0] == traces[1]);
}

/// A log that hears everything makes each appraisal happen at once, and a deaf one puts them off.
#[test]
fn putting_appraisals_off_changes_nothing_whatever_comes_between() {
    let folder = scene(
        "ticks = 30
         population = 140
         map.rows = ['....#...', '..G.#...', '........', '....#..C']
         zones = { all.area = { from = [0, 0], to = [7, 3] }, cell.area.mark = 'C', gate.area.mark = 'G' }
         stats.dread = { min = 0, max = 1, feels = 'fear' }
         stats.life = { start = 3, min = 0, when_empty = { event = 'hit', effects = [{ remove = 'target' }] } }
         events.hit = { action = 'hit', consequences = ['be_hit'] }
         timeline = [
           { at = 5, every = 6, event = 'hit', effects = [{ block = 'gate' }] },
           { at = 7, every = 6, target = 'rowdy', needs = { mood = 'anxious' }, event = 'hit', effects = [{ open = 'gate' }] },
         ]
         [actions]
         hit = { target = 'anyone', event = 'hit', effects = [{ stat = 'life', add = -1, on = 'target' }] }
         sneak = { target = 'anyone', event = 'hit', covert = true, effects = [{ stat = 'dread', add = 0.2, on = 'target' }] }
         scare = { target = 'anyone', effects = [{ feel = 'anger', add = 0.5, on = 'target' }] }
         jail = { target = 'anyone', effects = [{ move_to = 'cell', on = 'target' }] }
         chat = { target = 'anyone', effects = [{ tell = 'anything' }, { blame = 'hit' }] }
         [characters.rowdy]
         count = 7
         start = 'all'
         sight = 3
         profile = { consequences.be_hit = -0.6, actions.hit = -0.4, memory = { capacity = 3, ecphory.after = 2 } }
         brain.root.random_selector = [{ action = 'hit' }, { action = 'sneak' }, { action = 'scare' }, { action = 'jail' }, { action = 'chat' }, { action = 'wander' }]",
    );
    let same = |run: &str| {
        let [deaf, hearing] = ["-q", "-v"].map(|flag| {
            let told = folder.run(&format!("{run} {flag} --threads 2")).stdout;
            told.rsplit_once("digest").unwrap().1.to_owned()
        });
        assert_eq!(deaf, hearing, "{run}");
    };
    same("run s.toml");
    for name in ["ambush", "startle", "checkpoint"] {
        same(&format!("run {name} --characters 130 --ticks 30"));
    }
}

const BLOCK: &str = "ticks = 12
    map.rows = ['W.....', '......']
    zones.well.area.mark = 'W'
    things.tree.start = [2, 1]
    characters.ann = { count = 3, start = [4, 0], brain.root = { action = 'go_to', args.target = 'well' } }
    characters.bob.start = [1, 1]";

#[test]
fn a_population_is_dealt_out_to_copies_of_the_map_in_the_proportions_of_one() {
    let lines = scene(BLOCK).json("run s.toml --characters 18");
    let cells = |kind: &str| -> Value {
        let all = of_kind(&lines, "final").into_iter();
        let named = all.filter(|line| line["who"].as_str().unwrap().starts_with(kind));
        named.map(|line| line["cell"].clone()).collect()
    };
    // Five blocks lie in two columns. Two characters are left for the last, and neither is a bob.
    assert_eq!(cells("bob"), json!([[1, 1], [7, 1], [1, 3], [7, 3]]));
    assert_eq!(
        cells("tree"),
        json!([[2, 1], [8, 1], [2, 3], [8, 3], [2, 5]])
    );
    // The nearest well is the next block's, where there is one.
    let (top, middle, last) = (vec![[6, 0]; 6], vec![[6, 2]; 6], vec![[6, 2]; 2]);
    assert_eq!(cells("ann"), json!([top, middle, last].concat()));
}

#[test]
fn a_population_that_cannot_be_is_refused_by_name() {
    let folder = scene(BLOCK);
    let wide = format!("--set map.rows='W{}'", ".".repeat(8000));
    for (flags, complaint) in [
        ("--characters 0", "a whole number from 1"),
        ("--characters 1000001", "a million characters"),
        ("--set population=99999999999", "a million characters"),
        ("--characters 1000000", "a million characters and things"),
        (
            &format!("--characters 40000 {wide}"),
            "--characters: `population`: this many characters need 10000 copies",
        ),
        (
            "--characters 9 --set map.neighbours=hex --set map.rows='W.....'",
            "even number of rows",
        ),
        ("--threads 0", "--threads"),
        ("--set searches=-1", "searches"),
        ("--set spotlight=tree", "`tree` is a thing"),
    ] {
        assert_holds(
            &folder.run(&format!("run s.toml {flags}")).refused(),
            complaint,
        );
    }
}

#[test]
fn searches_beyond_the_budget_wait_their_turn_and_none_is_lost() {
    let folder = scene(
        "ticks = 9
         map.rows = '..'
         zones.end.area = [1, 0]
         characters.ann = { count = 1000, start = [0, 0], brain.root = { action = 'go_to', args.target = 'end' } }",
    );
    let waits = |flags: &str| {
        let lines = folder.json(&format!("run s.toml -q --stats {flags}"));
        of_kind(&lines, "stats")[0]["waits"].clone()
    };
    assert_eq!(waits(""), json!(vec![125; 8]));
    assert_eq!(waits("--set searches=0.4"), json!([400, 400, 200]));
    assert_eq!(waits("--characters 100"), json!([64, 36]));
}

#[test]
fn a_save_keeps_the_queue_for_routes() {
    let (folder, run) = (Folder::new(), "run crowd --characters 400 -q");
    let saved = folder.json(&format!("{run} --ticks 2 --stats --save s.save"));
    // Two ticks answer 64 each. The rest wait, but for the odd one whose errand is where it stands.
    let stats = of_kind(&saved, "stats")[0];
    assert_eq!(stats["routes"], 2 * 64);
    assert!(stats["unanswered"].as_u64().unwrap() > 4 * 64);
    assert_eq!(
        folder.digest("run --resume s.save -q --ticks 12 --threads 3"),
        folder.digest(&format!("{run} --ticks 12 --threads 1"))
    );
}

#[test]
fn a_name_means_the_nearest_of_many_even_out_of_sight() {
    let lines = scene(
        "ticks = 1
         map.rows = ['B.B.B.B.B.......................', '............................#..A', 'B.B.B.B.B.B.....................']
         things.bell = { count = 200, start.mark = 'B' }
         characters.ann = { start.mark = 'A', sight = 2, brain.root = { action = 'go_to', args.target = 'bell' } }",
    )
    .json("run s.toml");
    let nearest = matching(&lines, &json!({ "kind": "final", "cell": [10, 2] }))[0];
    assert_eq!(of_kind(&lines, "began")[0]["target"], nearest["who"]);
}

#[test]
fn a_spotlight_keeps_all_of_one_character_and_counts_the_rest() {
    let (folder, run) = (Folder::new(), "run crowd --ticks 61");
    let (lit, whole) = (folder.json(run), folder.json(&format!("{run} -v")));
    let star = json!({ "who": "Gossip 1" });
    assert_eq!(matching(&lit, &star), matching(&whole, &star));
    assert!(lit.len() * 20 < whole.len());
    let counts = of_kind(&lit, "census").into_iter();
    let screams: u64 = counts
        .filter_map(|census| census["events"]["scream"].as_u64())
        .sum();
    assert_eq!(
        screams as usize,
        matching(&whole, &json!({ "event": "scream" })).len()
    );
}
