//! One sentence of an explanation.

use serde::Serialize;

use crate::line::Line;

/// One sentence of an explanation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sentence {
    /// Its words, which may change between releases.
    pub text: String,
    /// It gives the particulars of the one before.
    #[serde(rename = "detail", skip_serializing_if = "std::ops::Not::not")]
    pub is_detail: bool,
    /// The tick that it speaks of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<u64>,
}

impl Sentence {
    pub(crate) fn about(line: &Line, text: String) -> Self {
        Self {
            text,
            is_detail: false,
            tick: Some(line.tick),
        }
    }

    pub(crate) fn plain(text: String) -> Self {
        Self {
            text,
            is_detail: false,
            tick: None,
        }
    }

    pub(crate) fn detail(text: String) -> Self {
        Self {
            text,
            is_detail: true,
            tick: None,
        }
    }
}
