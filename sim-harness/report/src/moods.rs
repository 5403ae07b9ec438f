//! Why a mood changed, as a story tells it.

use affect_core::ActorId;
use affect_trace::line::{Ground, MoodChange, Push};
use affect_trace::prose::{hyphenated, listed, quoted};
use affect_trace::{Fact, MoodFollower, Record, World};
use hashbrown::HashMap;

/// Follows the moods of those whom a story is about, as a trace does.
#[derive(Debug)]
pub struct Moods {
    followers: HashMap<ActorId, MoodFollower>,
    has_star: bool,
}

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
        Self {
            followers: followed.filter_map(follow).collect(),
            has_star: star.is_some(),
        }
    }

    /// Call it with every record, in order. It gives the change of mood that this is, if it is one.
    pub fn read(&mut self, record: &Record, world: &dyn World) -> Option<MoodChange> {
        let who = record.who?;
        if let Fact::Left { .. } = record.fact {
            self.followers.remove(&who);
        }
        let feeling = match &record.fact {
            Fact::Felt(felt) => Some(world.describer(who)?.feeling(felt)),
            Fact::Stirred { .. } | Fact::Turned { .. } => None,
            Fact::Arrived if !self.has_star => {
                let outlook = world.being(who).character()?.outlook(world.now());
                self.followers.entry(who).or_default().assume_rest(&outlook);
                return None;
            }
            _ => return None,
        };
        let outlook = world.being(who).character()?.outlook(world.now());
        self.followers
            .get_mut(&who)?
            .read(&record.fact, feeling.as_ref(), &outlook)
    }
}

/// Such as `pity ×7 and fear over "a threat" and "be hurt" ×3`.
/// What an emotion was over is told if it had several causes, or if the mood's name already says which emotion it was.
pub fn causes(change: &MoodChange) -> String {
    let count = |push: &Push| {
        if push.count > 1 {
            format!(" ×{}", push.count)
        } else {
            String::new()
        }
    };
    let cause = |push: &Push| {
        push.strongest
            .as_ref()
            .map(|feeling| quoted(&feeling.cause.tag))
    };
    let source = |push: &Push| {
        push.strongest
            .as_ref()
            .filter(|feeling| feeling.cause.kind == Ground::Contagion)?
            .cause
            .about
            .clone()
    };
    let mut emotions = Vec::<Vec<&Push>>::new();
    for push in change.causes() {
        match emotions
            .iter_mut()
            .find(|like| like[0].emotion == push.emotion)
        {
            Some(like) => like.push(push),
            None => emotions.push(vec![push]),
        }
    }
    let words = |like: &Vec<&Push>| {
        let emotion = hyphenated(&like[0].emotion);
        match like[..] {
            [only] if !change.is_led || only.strongest.is_none() => emotion + &count(only),
            _ => {
                let (caught, own): (Vec<&Push>, Vec<_>) =
                    like.iter().partition(|push| source(push).is_some());
                let each = Vec::from_iter(own.into_iter().map(|push| {
                    cause(push).unwrap_or("nothing in particular".into()) + &count(push)
                }));
                let own = (!each.is_empty()).then(|| format!("over {}", listed(&each)));
                let caught = caught
                    .first()
                    .and_then(|push| source(push))
                    .map(|other| format!("caught from {other}"));
                format!(
                    "{emotion} {}",
                    listed(&Vec::from_iter(caught.into_iter().chain(own)))
                )
            }
        }
    };
    let told = Vec::from_iter(emotions.iter().map(words));
    match &told[..] {
        // The comma keeps a list of causes apart from the next emotion.
        [rest @ .., last] if !rest.is_empty() && emotions.iter().any(|like| like.len() > 1) => {
            format!("{}, and {last}", rest.join(", "))
        }
        _ => listed(&told),
    }
}

/// Such as `pity and fear`: the same causes without their counts, which several characters are likely to share.
pub fn emotions(change: &MoodChange) -> String {
    let mut emotions = Vec::from_iter(change.causes().map(|push| hyphenated(&push.emotion)));
    emotions.sort();
    emotions.dedup();
    listed(&emotions)
}
