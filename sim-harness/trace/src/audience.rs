//! Which characters a trace is about.

use affect_core::Name;

/// Which characters to trace.
#[derive(Clone, Copy, Debug)]
pub enum Audience<'a> {
    Everyone,
    /// No more than so many, spread evenly over all.
    Sample(usize),
    /// Each is one character, all of a kind, or else all who have that word in their names.
    Named(&'a [Name]),
    /// The same, with all gossip, so that a rumour can be followed back.
    WithGossip(&'a [Name]),
}

/// `written` is nobody's name. `known` are the first that are.
#[derive(Clone, Debug)]
pub struct UnknownCharacter {
    pub written: Name,
    pub known: Vec<Name>,
}

impl UnknownCharacter {
    pub const ENOUGH: usize = 100;

    /// The one whose name has what was written as a word, if only one has.
    pub fn meant(&self) -> Option<&Name> {
        let mut fitting = self
            .known
            .iter()
            .filter(|name| has_word(name, &self.written));
        fitting
            .next()
            .filter(|_| fitting.next().is_none() && self.known.len() < Self::ENOUGH)
    }
}

fn has_word(name: &Name, word: &Name) -> bool {
    name.as_str()
        .split([' ', '_', '-'])
        .any(|part| *word == *part)
}

impl Audience<'_> {
    /// Those of `all` that are meant. Each comes with its own name and that of its kind.
    pub(crate) fn among<T: Copy>(self, all: &[(T, [Name; 2])]) -> Result<Vec<T>, UnknownCharacter> {
        let (step, wanted) = match self {
            Self::Everyone => (1, &[][..]),
            Self::Sample(most) => (all.len().div_ceil(most).max(1), &[][..]),
            Self::Named(wanted) | Self::WithGossip(wanted) => (1, wanted),
        };
        let is_anyones = |name: &Name| all.iter().any(|(_, names)| names.contains(name));
        let (whole, parts): (Vec<_>, Vec<_>) = wanted.iter().partition(|name| is_anyones(name));
        if let Some(&written) = parts
            .iter()
            .find(|part| !all.iter().any(|(_, [name, _])| has_word(name, part)))
        {
            let known = all
                .iter()
                .take(UnknownCharacter::ENOUGH)
                .map(|(_, [name, _])| name.clone());
            return Err(UnknownCharacter {
                written: written.clone(),
                known: known.collect(),
            });
        }
        // One who is alone of its kind is likely to be the hero.
        let is_sampled =
            |position: usize, [own, kind]: &[Name; 2]| position.is_multiple_of(step) || own == kind;
        let meant = all
            .iter()
            .enumerate()
            .filter(|(position, (_, names))| match wanted {
                [] => is_sampled(*position, names),
                _ => {
                    names.iter().any(|name| whole.contains(&name))
                        || parts.iter().any(|part| has_word(&names[0], part))
                }
            });
        Ok(meant.map(|(_, (id, _))| *id).collect())
    }
}
