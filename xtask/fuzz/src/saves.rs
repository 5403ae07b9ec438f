//! Saves that are damaged beneath their checksum.

use std::fs;
use std::io::{Read, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rmpv::Value;

use crate::commands::{commands, played};
use crate::seeds;

const OPENINGS: [&[u8]; 2] = [b"Affect save, format 1\n", b"Affect save, format 2\n"];

/// The recipe and the state of each built-in scenario, early and later, and of the saves that are kept from format 1.
static SAVES: LazyLock<Vec<[Value; 2]>> = LazyLock::new(|| {
    let lines = [
        "run f --ticks 4 --save s --quiet",
        "run f --ticks 25 --save s --quiet",
    ];
    let files = lines.into_iter().flat_map(|line| played(&[line], "s"));
    let kept = seeds::files(&seeds::project("sim-harness/tests/stored/format-1"));
    let kept = kept
        .iter()
        .filter(|file| file.extension().is_some_and(|ending| ending == "save"));
    let unpacked = files
        .chain(kept.map(|file| fs::read(file).expect("a sample")))
        .map(|file| {
            let mut body = Vec::new();
            GzDecoder::new(&file[OPENINGS[0].len()..])
                .read_to_end(&mut body)
                .expect("gzip");
            let mut rest = &body[..];
            [(); 2].map(|()| rmpv::decode::read_value(&mut rest).expect("MessagePack"))
        });
    unpacked.collect()
});

/// The first byte picks a save, and each further six are an edit of its state.
pub(crate) fn resume_edited(bytes: &[u8]) -> bool {
    let Some((&choice, edits)) = bytes.split_first() else {
        return false;
    };
    let [recipe, mut state] = SAVES[usize::from(choice) % SAVES.len()].clone();
    for &[a, b, c, d, how, number] in edits.as_chunks().0.iter().take(8) {
        let size = count(&state);
        let [place, other] =
            [[a, b], [c, d]].map(|bytes| usize::from(u16::from_le_bytes(bytes)) % size);
        let other = nth(&mut state, other).clone();
        edit(nth(&mut state, place), other, how, number);
    }
    resume(&packed(&[recipe, state]))
}

pub(crate) fn edits() -> Vec<Vec<u8>> {
    (0..SAVES.len() as u8)
        .map(|choice| vec![choice, 0, 0, 0, 0, 0, 0])
        .collect()
}

/// `body` is what a save holds once unzipped.
pub(crate) fn resume(body: &[u8]) -> bool {
    OPENINGS.iter().any(|opening| {
        let mut file = GzEncoder::new(opening.to_vec(), Compression::none());
        file.write_all(body).expect("memory");
        commands(
            &file.finish().expect("memory"),
            "f",
            &["run --resume f --ticks 35 --verbose"],
        )
    })
}

pub(crate) fn bodies() -> Vec<Vec<u8>> {
    SAVES.iter().step_by(5).map(packed).collect()
}

fn packed(parts: &[Value; 2]) -> Vec<u8> {
    let mut body = Vec::new();
    parts
        .iter()
        .for_each(|part| rmpv::encode::write_value(&mut body, part).expect("memory"));
    body
}

fn edit(value: &mut Value, other: Value, how: u8, number: u8) {
    const REALS: [f64; 8] = [0.0, -1.0, 1e-40, 1e9, 3e38, -3e38, f64::INFINITY, f64::NAN];
    let position = usize::from(number);
    match (how % 8, &mut *value) {
        (0, _) => *value = other,
        (1, _) => *value = Value::Nil,
        (2..5, Value::Array(items)) if !items.is_empty() => {
            drop(items.remove(position % items.len()))
        }
        (_, Value::Array(items)) => items.push(
            items
                .get(position % items.len().max(1))
                .cloned()
                .unwrap_or(other),
        ),
        (_, Value::Map(entries)) if !entries.is_empty() => {
            drop(entries.remove(position % entries.len()))
        }
        (_, Value::Boolean(flag)) => *flag = !*flag,
        (_, Value::F32(_) | Value::F64(_)) => *value = REALS[position % REALS.len()].into(),
        (2..5, _) => *value = (number % 16).into(),
        (5, _) => *value = (i64::MIN >> (number % 64)).into(),
        (6, _) => *value = (u64::MAX >> (number % 64)).into(),
        _ => *value = (u64::MAX >> [0, 1, 32, 33, 48, 56][position % 6]).into(),
    }
}

fn count(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count).sum(),
        Value::Map(entries) => entries.iter().map(|(_, value)| count(value)).sum(),
        _ => 0,
    }
}

/// Counting `value` itself as 0, and going depth first.
fn nth(value: &mut Value, mut position: usize) -> &mut Value {
    if position == 0 {
        return value;
    }
    let inner: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Map(entries) => entries.iter_mut().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    };
    for child in inner {
        match count(child) {
            size if position <= size => return nth(child, position - 1),
            size => position -= size,
        }
    }
    unreachable!("the position is below the count")
}
