//! What editors and shells are given.

use std::path::Path;

use crate::{Folder, assert_holds};

#[test]
fn each_file_of_a_copy_points_to_its_schema_as_committed() {
    let here = Folder::new();
    here.run("new s --from ambush").ok();
    for (file, schema) in [
        ("scenario.toml", "scenario"),
        ("profiles/orc.toml", "profile"),
        ("trees/run.toml", "tree"),
    ] {
        let text = here.read(&format!("s/{file}"));
        let link = text
            .lines()
            .next()
            .unwrap()
            .strip_prefix("#:schema ")
            .unwrap();
        let pointed_to =
            std::fs::read_to_string(here.path("s").join(file).with_file_name(link)).unwrap();
        assert_holds(&pointed_to, &format!("\"title\": \"Affect {schema}\""));
    }
    for written in here.json("schemas all") {
        let file = written["file"].as_str().unwrap();
        let committed = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../docs/schemas")
            .join(Path::new(file).file_name().unwrap());
        assert!(
            here.read(file)
                == std::fs::read_to_string(committed)
                    .unwrap()
                    .replace('\r', ""),
            "{file}"
        );
    }
}

#[test]
fn json_may_name_its_schema() {
    let with_schema = |rest: &str| format!(r#"{{ "$schema": "any.schema.json", {rest} }}"#);
    let here = Folder::with(&[
        (
            "s.json",
            &with_schema(
                r#""map": { "rows": ["."] }, "characters": { "a": { "start": [0, 0], "profile": "p.json", "brain": "b.json" } }"#,
            ),
        ),
        ("p.json", &with_schema(r#""groups": ["all"]"#)),
        (
            "b.json",
            &with_schema(r#""any": { "root": { "action": "wait" } }"#),
        ),
        ("l.json", &with_schema(r#""epsilon": 0.1"#)),
    ]);
    assert_eq!(
        here.run("check s.json p.json b.json l.json")
            .ok()
            .matches(": ok (")
            .count(),
        4
    );
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_scenarios() {
    let here = Folder::new();
    here.write("complete.bash", here.run("completions bash").ok());
    for (words, offer) in [
        ("swe", "sweep"),
        ("sweep ambush --va", "--vary"),
        ("run amb", "ambush"),
        ("new x --from vil", "village"),
    ] {
        let script = format!(
            r#"source complete.bash; COMP_WORDS=(sim-harness {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            $(complete -p sim-harness | grep -o '_sim[^ ]*') sim-harness "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"; echo "${{COMPREPLY[@]}}""#
        );
        let ran = std::process::Command::new("bash")
            .current_dir(here.path(""))
            .args(["-c", &script])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&ran.stdout).trim(),
            offer,
            "{words}"
        );
    }
}
