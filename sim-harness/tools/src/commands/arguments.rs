//! Values given on the command line as `name=value`.

use std::str::FromStr;

use affect_core::{Emotion, Intensity, Levels, Name, Vocabulary};

use crate::io::failure::Failure;

/// A name, and a value for it.
#[derive(Clone, Debug)]
pub(crate) struct Named<T>(pub(crate) Name, pub(crate) T);

impl<T: FromStr<Err: std::fmt::Display>> FromStr for Named<T> {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let (name, value) = written.rsplit_once('=').ok_or("write it as NAME=VALUE")?;
        Ok(Self(
            name.trim().into(),
            value
                .trim()
                .parse()
                .map_err(|error: T::Err| error.to_string())?,
        ))
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Degree(pub(crate) Intensity);

impl FromStr for Degree {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        written
            .replace(',', ".")
            .parse()
            .ok()
            .and_then(|number| Intensity::new(number).ok())
            .map(Self)
            .ok_or("use a number from 0 to 1")
    }
}

/// The levels that `--feel` flags give.
pub(crate) fn levels(feel: &[Named<Degree>], vocabulary: &Vocabulary) -> Result<Levels, Failure> {
    let mut levels = Levels::default();
    for Named(name, Degree(level)) in feel {
        let known = vocabulary.iter().map(|(name, _)| name);
        let emotion: Emotion = vocabulary
            .find(name.as_str())
            .ok_or_else(|| Failure::unknown("emotion", name.as_str(), known))?;
        levels.set(emotion, *level);
    }
    Ok(levels)
}
