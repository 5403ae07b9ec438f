//! Why a mood changed, as a story tells it.

use affect_core::ActorId;
use affect_trace::line::{MoodChange, Push};
use affect_trace::prose::{hyphenated, listed, quoted};
use affect_trace::{Fact, MoodFollower, Record, World};
use hashbrown::HashMap;

/// Follows the moods of those whom a story is about, as a trace does.
#[derive(Debug)]
pub struct Moods(HashMap<ActorId, MoodFollower>);

impl Moods {
    /// Of the `star` if there is one, and otherwise of everyone.
    pub fn new(world: &dyn World, star: Option<ActorId>) -> Self {
        let follow = |who| {
            let (mut follower, outlook) = (
                MoodFollower::default(),
                world.being(who).character()?.outlook(world.now()),
            );
            follower.read(&world.first_mood(who)?, None, &outlook);
            Some((who, follower))
        };
        let followed = world
            .actors()
            .filter(|&who| star.is_none_or(|star| star == who));
        Self(followed.filter_map(follow).collect())
    }

    /// Call it with every record, in order. It gives the change of mood that this is, if it is one.
    pub fn read(&mut self, record: &Record, world: &dyn World) -> Option<MoodChange> {
        let who = record.who?;
        let feeling = match &record.fact {
            Fact::Felt(felt) => Some(world.describer(who)?.feeling(felt)),
            Fact::Stirred { .. } | Fact::Turned { .. } => None,
            _ => return None,
        };
        let outlook = world.being(who).character()?.outlook(world.now());
        self.0
            .get_mut(&who)?
            .read(&record.fact, feeling.as_ref(), &outlook)
    }
}

/// Such as `pity ×7 and fear`. An emotion that has several causes is told with each.
pub fn causes(change: &MoodChange) -> String {
    let words = |push: &Push| {
        let count = (push.count > 1).then(|| format!(" ×{}", push.count));
        let is_repeated = change
            .causes()
            .filter(|other| other.emotion == push.emotion)
            .count()
            > 1;
        let over = push
            .strongest
            .as_ref()
            .filter(|_| is_repeated)
            .map(|feeling| format!(" over {}", quoted(&feeling.cause.tag)));
        format!(
            "{}{}{}",
            hyphenated(&push.emotion),
            count.unwrap_or_default(),
            over.unwrap_or_default()
        )
    };
    listed(&Vec::from_iter(change.causes().map(words)))
}

/// Such as `pity and fear`: the same causes without their counts, which several characters are likely to share.
pub fn emotions(change: &MoodChange) -> String {
    let mut emotions = Vec::from_iter(change.causes().map(|push| hyphenated(&push.emotion)));
    emotions.sort();
    emotions.dedup();
    listed(&emotions)
}
