//! Who has come to like or dislike whom in a run, and why.

use std::collections::BTreeMap;

use affect_core::{ActorId, Valence};
use affect_trace::World;
use affect_trace::prose::{counted, grouped, regard};

const MOST_LINES: usize = 14;
/// A smaller change is no news, even if it crosses from one word to another.
const NOTICEABLE: f64 = 0.15;
const MOST_REASONS: usize = 8;

/// By whom they are felt towards, and then by who feels them.
#[derive(Debug, Default)]
pub(crate) struct Regards(BTreeMap<[ActorId; 2], Regard>);

#[derive(Debug)]
struct Regard {
    first: f64,
    /// As the story last had it.
    told: f64,
    /// Each with its part in the relation as it is now.
    reasons: Vec<(String, f64)>,
}

impl Regards {
    /// Notes a step, and gives the words for it, after one name and after several, if it has made `who` feel otherwise.
    pub(crate) fn note(
        &mut self,
        who: ActorId,
        other: ActorId,
        step: [Valence; 2],
        reason: &str,
    ) -> Option<[String; 2]> {
        let [from, to] = step.map(|relation| f64::from(relation.get()));
        let own = self.0.entry([other, who]).or_insert(Regard {
            first: from,
            told: from,
            reasons: Vec::new(),
        });
        // A feeling that weakens takes its reasons with it.
        let left = if from * to > 0.0 {
            (to / from).min(1.0)
        } else {
            0.0
        };
        own.reasons.iter_mut().for_each(|(_, total)| *total *= left);
        match (
            own.reasons.iter_mut().find(|(known, _)| known == reason),
            to - from * left,
        ) {
            (Some((_, total)), added) => *total += added,
            (None, added) => own.reasons.push((reason.to_owned(), added)),
        }
        own.reasons.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        own.reasons.truncate(MOST_REASONS);
        let was = own.told;
        let is_news = regard(to) != regard(was)
            && (to - was).abs() >= NOTICEABLE
            && (to - was) * (to - from) > 0.0;
        own.told = if is_news { to } else { was };
        let is_weaker = to.abs() < was.abs() && to * was > 0.0;
        is_news.then(|| match regard(to) == regard(0.0) {
            true if was < 0.0 => ["forgives", "forgive"].map(str::to_owned),
            is_over if is_over || is_weaker => regard(was).map(|verb| format!("no longer {verb}")),
            _ => regard(to).map(|verb| format!("now {verb}")),
        })
    }

    /// Those who feel otherwise than they did at first, the strongest feelings first.
    pub(crate) fn lines(&self, world: &dyn World) -> Vec<String> {
        let mut groups = BTreeMap::<(ActorId, [&str; 2], &str), (Vec<ActorId>, f64)>::new();
        for (&[other, who], own) in self.0.iter().filter(|(pair, _)| world.is_present(pair[1])) {
            let Some(outlook) = world
                .being(who)
                .character()
                .map(|character| character.outlook(world.now()))
            else {
                continue;
            };
            let known = outlook
                .profile()
                .acquaintances(outlook.mind(), world.now())
                .find(|&(id, _)| id == other);
            let Some(now) = known.map(|(_, relationship)| f64::from(relationship.relation().get()))
            else {
                continue;
            };
            let reason = own.reasons.iter().find(|(_, total)| total * now > 0.0);
            if let Some((reason, _)) = reason.filter(|_| {
                (now - own.first).abs() >= NOTICEABLE
                    && ![own.first, 0.0].map(regard).contains(&regard(now))
            }) {
                let (holders, strongest) = groups.entry((other, regard(now), reason)).or_default();
                holders.push(who);
                *strongest = strongest.max((now - own.first).abs());
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
        // Several who each did the same are named together.
        let each = groups
            .into_iter()
            .map(|((other, verb, reason), (holders, _))| {
                let deed = reason.strip_prefix(&format!("{} ", world.name(other)));
                (
                    (holders, verb, deed.is_some(), deed.unwrap_or(reason)),
                    other,
                )
            });
        let mut lines = Vec::from_iter(grouped(each).into_iter().map(
            |((holders, verb, is_theirs, deed), others)| {
                let (names, verb) = (world.names(&others), verb[usize::from(holders.len() > 1)]);
                let doer = match (is_theirs, others.len()) {
                    (false, _) => String::new(),
                    (true, 1) => format!("{names} "),
                    _ => "each ".to_owned(),
                };
                format!("  {} {verb} {names}: {doer}{deed}", world.names(&holders))
            },
        ));
        let rest = lines.split_off(lines.len().min(MOST_LINES)).len();
        lines.extend((rest > 0).then(|| format!("  (and {})", counted(rest, "slighter change"))));
        lines
    }
}
