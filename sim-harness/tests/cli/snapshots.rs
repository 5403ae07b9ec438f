//! What people read. Other tests prove the results; these only guard the wording.

use crate::Folder;

/// Without the digest, which changes with any change to the state's layout.
fn story(line: &str) -> String {
    Folder::new()
        .run(line)
        .ok()
        .rsplit_once(", digest")
        .unwrap()
        .0
        .to_owned()
}

#[test]
fn the_story_of_each_built_in_scenario() {
    for scenario in Folder::new().json("list") {
        let name = scenario["name"].as_str().unwrap();
        insta::assert_snapshot!(name, story(&format!("run {name}")));
    }
}
