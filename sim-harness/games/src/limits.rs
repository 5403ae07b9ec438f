//! What experiments and tournaments may hold.

/// Learners, opponents, lengths of training, contenders or maps. Wilcoxon's exact test is cubic in the opponents.
pub const MOST_OF_A_KIND: usize = 200;
