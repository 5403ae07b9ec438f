//! Cues, as C has them.

use std::collections::BTreeMap;
use std::ffi::c_char;

use sim_harness::affect_core::Emotion;
use sim_harness::runtime::Cue;

use crate::place::{AFFECT_NOBODY, AffectPlace, or_nobody};
use crate::texts::{EMPTY, Texts};

/// What a cue tells of, and which of its fields apply.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffectCueKind {
    /// `who` has turned from the mood `previous` to the mood `text`.
    Turned = 0,
    /// The emotion `text` of `who` has crossed the watched `level`, upwards if `flag`.
    Crossed = 1,
    /// `who` has become fully aware of `other`.
    Noticed = 2,
    /// `who` sees that the thing `other` is not where it was.
    Missed = 3,
    /// The event `text` took place, done by `who` to `other`. Either may be `AFFECT_NOBODY`.
    Happened = 4,
    /// `who` says `text`.
    Said = 5,
    /// The scenario has added `who`, of the kind `text`, at `place`.
    Spawned = 6,
    /// The scenario has taken away `who`, whom it had added.
    Despawned = 7,
    /// The scenario has put `who` at `place`.
    Placed = 8,
    /// `who` has left the scene, and can be asked about until the game despawns them.
    Left = 9,
    /// `who` is done with an order, and has succeeded if `flag`.
    Obeyed = 10,
    /// The zone `text` has been blocked if `flag`, or else opened.
    Gate = 11,
}

/// Something to show, which needs no answer. A field that does not apply is `AFFECT_NOBODY`, "" or zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the kind tells of each")]
pub struct AffectCue {
    pub kind: AffectCueKind,
    pub who: u64,
    pub other: u64,
    pub text: *const c_char,
    pub previous: *const c_char,
    pub place: AffectPlace,
    pub level: f32,
    pub flag: bool,
}

/// A list of cues, with all that they point to.
#[derive(Debug, Default)]
pub(crate) struct Cues {
    list: Vec<AffectCue>,
    texts: Texts,
    /// The game's own spelling of each emotion that it watches.
    pub(crate) watched: BTreeMap<Emotion, String>,
}

impl Cues {
    pub(crate) fn lend(&mut self, cues: &[Cue]) -> &[AffectCue] {
        self.list.clear();
        self.texts.clear();
        cues.iter().for_each(|cue| self.add(cue));
        &self.list
    }

    fn add(&mut self, cue: &Cue) {
        use AffectCueKind as Kind;
        let mut flat = AffectCue {
            kind: Kind::Turned,
            who: AFFECT_NOBODY,
            other: AFFECT_NOBODY,
            text: EMPTY,
            previous: EMPTY,
            place: AffectPlace::default(),
            level: 0.0,
            flag: false,
        };
        let mut lend = |text| self.texts.lend(text);
        (flat.kind, flat.who) = match cue {
            Cue::Turned { who, from, to, .. } => {
                (flat.previous, flat.text) = (lend(from.as_str()), lend(to.as_str()));
                (Kind::Turned, who.0)
            }
            Cue::Crossed {
                who,
                emotion,
                level,
                is_rising,
                ..
            } => {
                flat.text = self.watched.get(emotion).map_or(EMPTY, |name| lend(name));
                (flat.level, flat.flag) = (level.get(), *is_rising);
                (Kind::Crossed, who.0)
            }
            Cue::Noticed { who, other, .. } => {
                flat.other = other.0;
                (Kind::Noticed, who.0)
            }
            Cue::Missed { who, thing, .. } => {
                flat.other = thing.0;
                (Kind::Missed, who.0)
            }
            Cue::Happened {
                event,
                source,
                target,
                ..
            } => {
                (flat.text, flat.other) = (lend(event.as_str()), or_nobody(*target));
                (Kind::Happened, or_nobody(*source))
            }
            Cue::Said { who, text } => {
                flat.text = lend(text);
                (Kind::Said, who.0)
            }
            Cue::Spawned { who, kind, place } => {
                (flat.text, flat.place) = (lend(kind.as_str()), (*place).into());
                (Kind::Spawned, who.0)
            }
            Cue::Despawned { who } => (Kind::Despawned, who.0),
            Cue::Placed { who, to } => {
                flat.place = (*to).into();
                (Kind::Placed, who.0)
            }
            Cue::Left { who } => (Kind::Left, who.0),
            Cue::Obeyed { who, has_succeeded } => {
                flat.flag = *has_succeeded;
                (Kind::Obeyed, who.0)
            }
            Cue::Gate { zone, is_solid } => {
                (flat.text, flat.flag) = (lend(zone.as_str()), *is_solid);
                (Kind::Gate, AFFECT_NOBODY)
            }
            _ => return,
        };
        self.list.push(flat);
    }
}
