//! That the manual's tables of figures are the code's.

use sim_harness::affect_core::{Convention, Emotion, Pad};

use crate::personality;

fn rows(header: &str) -> Vec<Vec<String>> {
    let manual = include_str!("../../../docs/moods.md")
        .replace('−', "-")
        .replace('`', "");
    let lines = manual
        .lines()
        .skip_while(|line| !line.starts_with(header))
        .skip(2);
    let cells = |line: &str| {
        line.trim_matches('|')
            .split('|')
            .map(|cell| cell.trim().to_owned())
            .collect()
    };
    lines
        .take_while(|line| line.starts_with('|'))
        .map(cells)
        .collect()
}

#[test]
fn the_pushes_are_as_printed() {
    let cells = rows("| Pleasant |").concat();
    assert_eq!(cells.len(), 48);
    for pair in cells.chunks(2) {
        let push = Vec::from_iter(pair[1].split(", ").map(|axis| axis.parse::<f32>().unwrap()));
        assert_eq!(
            push,
            <[f32; 3]>::from(Pad::of(Emotion::named(&pair[0]))),
            "{pair:?}"
        );
    }
}

#[test]
fn the_weights_of_personality_are_as_printed() {
    let rows = rows("| At rest |");
    for position in 0..5 {
        let traits = personality(std::array::from_fn(|other| f32::from(other == position)));
        let weights = Vec::from_iter(
            rows.iter()
                .map(|row| row[position + 1].parse::<f32>().unwrap()),
        );
        assert_eq!(
            weights,
            <[f32; 3]>::from(traits.resting_mood(Convention::Mehrabian).unwrap())
        );
    }
}
