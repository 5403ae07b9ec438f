//! The loaders that a game calls, for what is not a profile.

use std::io;
use std::path::Path;

use sim_harness::affect_core::{Tag, Vocabulary};
use sim_harness::behavior_tree::{Children, CustomNode, CustomNodes, Status};
use sim_harness::load;

fn no_files(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::NotFound.into())
}

struct First;

impl CustomNode for First {
    fn tick(&self, children: &mut Children<'_>) -> Status {
        children.tick(0)
    }
}

#[test]
fn a_tree_may_use_the_games_own_nodes() {
    let (path, tree, words) = (
        Path::new("tree.toml"),
        b"root = { custom = 'first', do.action = 'a' }",
        Vocabulary::default(),
    );
    assert!(load::brain(path, tree, &no_files, &words).is_err());
    let files = load::with_nodes(no_files, CustomNodes::new().with("first", First));
    assert!(load::brain(path, tree, &files, &words).is_ok());
}

#[test]
fn an_event_table_loads_and_its_faults_have_lines() {
    let events = |text: &str| load::events(Path::new("events.toml"), text.as_bytes(), &no_files);
    let table = events("scream = { action = 'scream', heard_within = 12 }").unwrap();
    assert_eq!(table.heard_within(Tag::new("scream")), Some(12.0));
    let fault = events("[scream]\nacton = 'scream'").unwrap_err();
    assert_eq!(
        fault.to_string(),
        "events.toml:2: unknown key `acton`; did you mean `action`?"
    );
}

#[cfg(feature = "load")]
#[test]
fn trained_strategies_load() {
    let bytes = include_bytes!("../../scenarios/skirmish/strategies.json");
    let learned =
        |bytes| load::learned::<learn_werewolf::Repository>(Path::new("strategies.json"), bytes);
    assert_eq!(
        learned(bytes).unwrap(),
        serde_json::from_slice(bytes).unwrap()
    );
    assert!(
        learned(&bytes[..100])
            .unwrap_err()
            .to_string()
            .starts_with("strategies.json")
    );
}
