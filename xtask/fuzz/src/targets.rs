//! The targets: for each parser, the ways in which a file reaches it and is then used.

use std::collections::BTreeSet;
use std::fs;

use crate::commands::{commands, played, written_by};
use crate::{character, learning, saves};

pub(crate) struct Target {
    pub(crate) name: &'static str,
    /// Whether a text of the project's is worth trying as a seed.
    pub(crate) suits: fn(&str) -> bool,
    /// An input's first byte picks one.
    pub(crate) readers: &'static [Reader],
}

pub(crate) struct Reader {
    /// Uses the bytes, and tells whether they were accepted.
    read: fn(&[u8]) -> bool,
    /// Seeds that only the product can write.
    pub(crate) made: fn() -> Vec<Vec<u8>>,
}

pub(crate) const TARGETS: &[Target] = &[
    Target {
        name: "document",
        suits: |text| !text.starts_with('<') && !text.contains("factions") && text.len() < 16_000,
        readers: &[
            reader(|bytes| commands(bytes, "f", &["run f --ticks 30 --verbose"])),
            reader(|bytes| commands(bytes, "f", &["check f"])),
            reader(appraise),
            reader(tree),
            reader(|bytes| commands(bytes, "f", &["net f --cycles 3 --feel fear=0.7 --draw"])),
            reader(|bytes| commands(bytes, "f", &["duel random smart --rules f"])),
        ],
    },
    Target {
        name: "battle",
        suits: |text| text.contains("factions"),
        readers: &[reader(|bytes| {
            commands(bytes, "f", &["run f --ticks 30 --verbose"])
        })],
    },
    Target {
        name: "eep",
        suits: |text| text.starts_with('<'),
        readers: &[reader(appraise)],
    },
    Target {
        name: "btcpp",
        suits: |text| text.trim_start().starts_with('<'),
        readers: &[reader(tree)],
    },
    Target {
        name: "grid",
        suits: |text| !text.starts_with(['<', '{']),
        readers: &[
            reader(|bytes| commands(bytes, "f", &[ROUTE])),
            reader(|bytes| commands(bytes, "f", &["path rows.txt --scen f"])),
            reader(|bytes| commands(bytes, "f", &["path rows.txt --costs f --from 0,0 --to 2,0"])),
        ],
    },
    Target {
        name: "ldtk",
        suits: |text| text.starts_with('{'),
        readers: &[
            reader(|bytes| commands(bytes, "f", &[ROUTE])),
            reader(|bytes| {
                commands(
                    bytes,
                    "f",
                    &["path f --from 0,0 --to 2,0 --level Cellar --solid-tiles walls,2"],
                )
            }),
        ],
    },
    Target {
        name: "tiled",
        suits: |text| text.starts_with('<'),
        readers: &[reader(|bytes| commands(bytes, "f", &[ROUTE]))],
    },
    Target {
        name: "tiled-json",
        suits: |text| text.starts_with('{') && text.contains("tilewidth"),
        readers: &[reader(|bytes| commands(bytes, "f", &[ROUTE]))],
    },
    Target {
        name: "expression",
        suits: |_| false,
        readers: &[Reader {
            read: script,
            made: scripts,
        }],
    },
    Target {
        name: "events",
        suits: |text| text.starts_with('{'),
        readers: &[reader(|bytes| {
            commands(bytes, "f", &["appraise profile.toml f --as Otto"])
        })],
    },
    Target {
        name: "trace",
        suits: |_| false,
        readers: &[
            Reader {
                read: |bytes| commands(bytes, "f.jsonl", &["explain f.jsonl --who Otto"]),
                made: traces,
            },
            Reader {
                read: |bytes| commands(bytes, "f.jsonl", &["explain f.jsonl --who Otto --tick 2"]),
                made: traces,
            },
            Reader {
                read: |bytes| commands(bytes, "f.jsonl", &["report f.jsonl page"]),
                made: traces,
            },
        ],
    },
    Target {
        name: "learning",
        suits: |_| false,
        readers: &[
            Reader {
                read: learning::repository,
                made: learning::repositories,
            },
            Reader {
                read: learning::checkpoint,
                made: learning::checkpoints,
            },
            Reader {
                read: |bytes| commands(bytes, "f.json", &["duel f.json random"]),
                made: || {
                    written_by(
                        &["train --episodes 2 --learner sarsa --threads 1 --out f"],
                        "f",
                    )
                },
            },
            Reader {
                read: |bytes| commands(bytes, "f", &["merge f --out results"]),
                made: || {
                    let plan = "learners = ['sarsa', 'wolf']\nopponents = ['random']\nepisodes = [4]\nrepeats = 2\nduels = 2\ncurve = { points = 2, duels = 2 }";
                    fs::write("plan.toml", plan).expect("a folder to work in");
                    written_by(
                        &["experiment plan.toml --shard 1/1 --threads 1 --out f"],
                        "f",
                    )
                },
            },
        ],
    },
    Target {
        name: "save",
        suits: |_| false,
        readers: &[
            Reader {
                read: saves::resume_edited,
                made: saves::edits,
            },
            Reader {
                read: saves::resume,
                made: saves::bodies,
            },
            Reader {
                read: |bytes| commands(bytes, "f", &["check f"]),
                made: || written_by(&["run stranger --ticks 2 --save s"], "s"),
            },
        ],
    },
    Target {
        name: "character",
        suits: |_| false,
        readers: &[Reader {
            read: character::restore,
            made: character::saves,
        }],
    },
];

const ROUTE: &str = "path f --from 0,0 --to 2,0";

impl Target {
    /// Whether the input was accepted.
    pub(crate) fn feed(&self, input: &[u8]) -> bool {
        input.split_first().is_some_and(|(&first, bytes)| {
            (self.readers[usize::from(first) % self.readers.len()].read)(bytes)
        })
    }
}

const fn reader(read: fn(&[u8]) -> bool) -> Reader {
    Reader {
        read,
        made: Vec::new,
    }
}

fn appraise(bytes: &[u8]) -> bool {
    commands(bytes, "f", &["appraise f events.jsonl --as Otto"])
}

fn tree(bytes: &[u8]) -> bool {
    commands(bytes, "f", &["tree f --ticks 4 --feel fear=0.5 --draw"])
}

fn script(bytes: &[u8]) -> bool {
    let script = serde_json::json!({ "blackboard": { "x": 2, "name": "Ann" }, "root": { "script": String::from_utf8_lossy(bytes) } });
    tree(script.to_string().as_bytes())
}

fn scripts() -> Vec<Vec<u8>> {
    [
        "x += 1; y := x > 2 ? 'a' .. name : -0x1f / 2e1",
        "feel(fear) * measure(gap) <= {x} && !(1 < x < 3 || ~x & 5 ^ 1 | 2 != true)",
    ]
    .map(Vec::from)
    .into()
}

/// The start of each scenario for each of its characters, who is renamed.
fn traces() -> Vec<Vec<u8>> {
    let traces = played(&["run f --ticks 12 --trace t --quiet"], "t")
        .into_iter()
        .chain(written_by(&["duel --trace t"], "t"));
    let excerpts = |trace: Vec<u8>| {
        let trace = String::from_utf8_lossy(&trace);
        let who = |line: &str| {
            Some(
                line.split_once("\"who\":")?
                    .1
                    .split_once([',', '}'])?
                    .0
                    .to_owned(),
            )
        };
        let names: BTreeSet<_> = trace.lines().filter_map(who).collect();
        let excerpt = |name: &String| {
            let own = trace
                .lines()
                .filter(|line| who(line).is_none_or(|who| who == *name));
            own.take(40)
                .collect::<Vec<_>>()
                .join("\n")
                .replace(name, "\"Otto\"")
                .into_bytes()
        };
        names.iter().take(2).map(excerpt).collect::<Vec<_>>()
    };
    traces.flat_map(excerpts).collect()
}
