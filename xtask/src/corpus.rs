//! Conformance on files that nobody here wrote, through the command line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use xshell::Shell;

use crate::harness::{self, Build, json_lines};

struct Corpus<'a> {
    shell: &'a Shell,
    harness: PathBuf,
    scratch: &'a Path,
}

type Suite = fn(&Corpus<'_>, &Path) -> Result<String>;

const SUITES: [(&str, Suite); 5] = [
    ("movingai", moving_ai),
    ("eep", eep),
    ("btcpp", btcpp),
    ("editors", editors),
    ("levels", levels),
];

pub(crate) fn run(shell: &Shell, dir: &Path) -> Result<()> {
    let present: Vec<_> = SUITES
        .iter()
        .filter(|(folder, _)| dir.join(folder).is_dir())
        .collect();
    ensure!(
        !present.is_empty(),
        "`{}` has none of the folders movingai, eep, btcpp, editors and levels",
        dir.display()
    );
    let scratch = shell.create_temp_dir()?;
    let corpus = Corpus {
        shell,
        harness: harness::build(shell, Build::Test)?,
        scratch: scratch.path(),
    };
    let mut failed = 0;
    for (folder, suite) in present {
        let result = suite(&corpus, &dir.join(folder));
        failed += usize::from(result.is_err());
        println!(
            "{folder}: {}",
            result.unwrap_or_else(|error| format!("FAILED: {error:#}"))
        );
    }
    ensure!(failed == 0, "{failed} of the suites failed");
    Ok(())
}

impl Corpus<'_> {
    /// What a command prints with `--json`, or else what it complains of.
    fn ask(&self, arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> Result<Vec<Value>> {
        let output = self
            .shell
            .cmd(&self.harness)
            .args(arguments)
            .arg("--json")
            .quiet()
            .ignore_status()
            .output()?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        json_lines(&String::from_utf8(output.stdout)?)
    }

    fn files(&self, folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
        let mut files = self.shell.read_dir(folder)?;
        files.retain(|file| {
            file.extension()
                .is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
        });
        ensure!(
            !files.is_empty(),
            "`{}` has no such file as {extensions:?}",
            folder.display()
        );
        Ok(files)
    }

    fn plays_ambush(&self, map: &Path) -> Result<()> {
        let lines = self.ask(&[&"run", &"ambush", &"--map", &map])?;
        ensure!(
            lines.last().is_some_and(|last| last["digest"].is_string()),
            "ambush did not end on `{}`",
            map.display()
        );
        Ok(())
    }
}

fn moving_ai(corpus: &Corpus<'_>, folder: &Path) -> Result<String> {
    let (files, mut routes) = (corpus.files(folder, &["scen"])?, 0);
    for queries in &files {
        let map = queries.with_extension("");
        let text = corpus.shell.read_file(queries)?;
        let lengths: Vec<f64> = text
            .lines()
            .skip(1)
            .filter_map(|line| line.split_whitespace().last())
            .map(str::parse)
            .collect::<Result<_, _>>()?;
        let answers = corpus.ask(&[&"path", &map, &"--scen", queries])?;
        ensure!(
            answers.len() == lengths.len(),
            "{}: {} answers to {} queries",
            queries.display(),
            answers.len(),
            lengths.len()
        );
        for (answer, length) in answers.iter().zip(&lengths) {
            // Some files give two decimals.
            let is_right = answer["reached"] == true
                && answer["length"]
                    .as_f64()
                    .is_some_and(|found| (found - length).abs() <= 0.01);
            ensure!(
                is_right,
                "{}: {answer} for the optimal length {length}",
                queries.display()
            );
        }
        routes += lengths.len();
        corpus.plays_ambush(&map)?;
    }
    Ok(format!(
        "all {routes} optimal lengths on {} maps match, and ambush plays on each",
        files.len()
    ))
}

fn eep(corpus: &Corpus<'_>, folder: &Path) -> Result<String> {
    let events = corpus.scratch.join("events.jsonl");
    let blow = json!({
        "action": "attack", "source": "OrcBoss", "target": "HumanSoldier", "objects": ["OrcBoss"],
        "consequences": ["be_hit", { "tag": "hit_enemy", "for": "OrcBoss" }],
    });
    corpus
        .shell
        .write_file(&events, format!("{{}}\n{blow}\n"))?;
    // The starting moods are the thesis's; the archer's after the blow was worked out by B.13.
    let known = [
        ("orc-boss", 0, [-0.217, -0.039, 0.035]),
        ("human-archer", 0, [0.360, 0.153, 0.163]),
        ("human-archer", 1, [0.138, 0.109, -0.061]),
    ];
    let profiles = corpus.files(folder, &["xml"])?;
    for profile in &profiles {
        let answers = corpus.ask(&[&"appraise", profile, &events, &"--as", &"HumanArcher"])?;
        for (_, event, expected) in known
            .iter()
            .filter(|(name, ..)| profile.file_stem().is_some_and(|stem| stem == *name))
        {
            let pad: [f64; 3] = serde_json::from_value(
                answers.get(*event).context("an answer is missing")?["pad"].clone(),
            )?;
            ensure!(
                pad.iter()
                    .zip(expected)
                    .all(|(a, b)| (a - b).abs() <= 0.0005),
                "{}: {pad:?} is not {expected:?}",
                profile.display()
            );
        }
    }
    Ok(format!(
        "{} profiles load, with the thesis's starting moods",
        profiles.len()
    ))
}

#[derive(Deserialize)]
struct Trace {
    xml: String,
    leaves: BTreeMap<String, String>,
    ticks: Vec<Value>,
}

fn btcpp(corpus: &Corpus<'_>, folder: &Path) -> Result<String> {
    let tree = corpus.scratch.join("tree.xml");
    let mut traces = Vec::new();
    for name in ["traces.jsonl", "script-traces.jsonl"] {
        traces.extend(json_lines(&corpus.shell.read_file(folder.join(name))?)?);
    }
    for (number, trace) in (1..).zip(&traces) {
        let Trace { xml, leaves, ticks } = serde_json::from_value(trace.clone())?;
        corpus.shell.write_file(&tree, xml)?;
        let flags: Vec<String> = leaves
            .iter()
            .map(|(leaf, script)| format!("--leaf={leaf}={script}"))
            .chain([format!("--ticks={}", ticks.len())])
            .collect();
        let mut arguments: Vec<&dyn AsRef<std::ffi::OsStr>> = vec![&"tree", &tree];
        arguments.extend(flags.iter().map(|flag| flag as &dyn AsRef<std::ffi::OsStr>));
        let ours: Vec<_> = corpus
            .ask(&arguments)?
            .iter()
            .map(|tick| json!({ "status": tick["status"], "calls": tick["calls"] }))
            .collect();
        ensure!(
            ours == ticks,
            "trace {number} differs: we give {}",
            json!(ours)
        );
    }
    let mut report = format!("all {} traces match call for call", traces.len());
    for file in corpus.files(&folder.join("files"), &["xml"])? {
        let verdict = match corpus.ask(&[&"tree", &file]) {
            Ok(_) => "loads".to_owned(),
            Err(refusal) => {
                let (refusal, xml) = (refusal.to_string(), corpus.shell.read_file(&file)?);
                let quoted = refusal
                    .lines()
                    .map(|line| line.split('`').nth(1).filter(|node| xml.contains(node)));
                let mut nodes: Vec<_> = quoted
                    .collect::<Option<_>>()
                    .with_context(|| format!("a refusal names no node of the file:\n{refusal}"))?;
                nodes.sort_unstable();
                nodes.dedup();
                format!("is refused for {}", nodes.join(", "))
            }
        };
        report += &format!(
            "\n  {} {verdict}",
            file.file_name().unwrap_or_default().display()
        );
    }
    Ok(report)
}

fn editors(corpus: &Corpus<'_>, folder: &Path) -> Result<String> {
    let maps = corpus.files(folder, &["tmx", "ldtk"])?;
    maps.iter().try_for_each(|map| corpus.plays_ambush(map))?;
    // Each pair has a wall between, so the route must be longer than the straight line.
    let crossings = [
        ("desert.tmx", "--solid-tiles=Brick", "5,12", "5,18", 6.0),
        (
            "orthogonal-outside.tmx",
            "--solid-layers=Fringe",
            "21,10",
            "28,10",
            7.0,
        ),
        (
            "Typical_TopDown_example.ldtk",
            "--level=World_Level_0",
            "24,7",
            "28,7",
            4.0,
        ),
    ];
    for (name, setting, from, to, straight) in crossings
        .into_iter()
        .filter(|(name, ..)| folder.join(name).exists())
    {
        let route = corpus
            .ask(&[
                &"path",
                &folder.join(name),
                &setting,
                &"--from",
                &from,
                &"--to",
                &to,
            ])?
            .pop()
            .context("no answer")?;
        ensure!(
            route["reached"] == true && route["length"].as_f64() > Some(straight),
            "{name}: {route} does not go round the wall"
        );
    }
    Ok(format!(
        "{} levels load, routes go round their walls, and ambush plays on each",
        maps.len()
    ))
}

/// Every Tiled map at any depth.
fn levels(corpus: &Corpus<'_>, folder: &Path) -> Result<String> {
    let (mut left, mut count) = (vec![folder.to_owned()], 0);
    while let Some(path) = left.pop() {
        if path.is_dir() {
            left.extend(corpus.shell.read_dir(&path)?);
        } else if path
            .extension()
            .is_some_and(|extension| extension == "tmx" || extension == "tmj")
        {
            corpus.ask(&[&"check", &path])?;
            count += 1;
        }
    }
    ensure!(count > 0, "`{}` has no Tiled map", folder.display());
    Ok(format!("all {count} maps load"))
}
