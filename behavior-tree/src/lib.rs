//! Behavior trees that many characters share, with emotional and utility selectors.
