//! How much a story tells.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Short,
    /// For a player, who must see every deed and what it stirs.
    Live,
    Whole,
}
