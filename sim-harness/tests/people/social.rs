//! Secrets, lies, apologies, prejudice, jealousy, soothing and contagion.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sim_harness::affect_core::{ActorId, Emotion, Valence};
use sim_harness::appraisal::{Actor, Event, EventId, Mind, Profile, Query, Story, Subject};

use crate::{Person, actor, load};

const NOW: Duration = Duration::ZERO;
const VICTIM: usize = 0;
const THIEF: usize = 1;
const WITNESS: usize = 2;
const SCAPEGOAT: usize = 3;
const GOSSIP: usize = 4;

/// Five who share a profile. The witness has seen the thief rob the victim, who has not seen by whom.
struct Village {
    profile: Profile,
    minds: Vec<Mind>,
    theft: Event,
}

impl Village {
    fn new(mark: fn(Event) -> Event) -> Self {
        let profile = load("extends = 'stock:person'\nbonding.rate = 0.5").unwrap();
        let mut minds = Vec::from_iter((0..5).map(|id| profile.new_state(Actor::new(ActorId(id)))));
        let unsigned = mark(
            Event::new(EventId(1))
                .with_action("steal")
                .with_target(minds[VICTIM].actor())
                .with_consequence("be_robbed", Subject::Target),
        );
        let theft = unsigned.clone().with_source(minds[THIEF].actor());
        profile.appraise(&mut minds[VICTIM], &unsigned, NOW, &mut ());
        profile.appraise(&mut minds[WITNESS], &theft, NOW, &mut ());
        Self {
            profile,
            minds,
            theft,
        }
    }

    fn befriend(&mut self, who: usize, other: usize, relation: f32) {
        self.minds[who].set_relation(ActorId(other as u64), Valence::clamped(relation));
    }

    /// `None` if there is nothing to tell.
    fn tell(&mut self, teller: usize, hearer: usize) -> Option<bool> {
        let query = Query::default().of_kind("steal");
        let story = self.profile.story_for(
            &self.minds[teller],
            &query,
            (&self.profile, &self.minds[hearer]),
            NOW,
        )?;
        Some(self.say(teller, hearer, &story))
    }

    fn lie_to(&mut self, hearer: usize) -> bool {
        self.say(
            THIEF,
            hearer,
            &Story::lie(&self.theft, self.minds[SCAPEGOAT].actor(), NOW),
        )
    }

    /// The hearer is saved and loaded first, which must change nothing.
    fn say(&mut self, teller: usize, hearer: usize, story: &Story) -> bool {
        let (teller, mind) = (self.minds[teller].actor().clone(), &mut self.minds[hearer]);
        let from_text: Mind = serde_json::from_str(&serde_json::to_string(mind).unwrap()).unwrap();
        assert_eq!(from_text, *mind);
        *mind = postcard::from_bytes(&postcard::to_stdvec(mind).unwrap()).unwrap();
        self.profile.listen(mind, &teller, story, NOW, &mut ())
    }

    fn relation(&self, who: usize, other: usize) -> f32 {
        self.profile
            .relation(&self.minds[who], self.minds[other].actor(), NOW)
            .get()
    }

    fn trust(&self, who: usize, other: usize) -> f32 {
        self.profile
            .trust(&self.minds[who], self.minds[other].actor(), NOW)
            .get()
    }
}

#[test]
fn a_secret_is_told_only_to_the_trusted_and_stays_one() {
    let mut village = Village::new(Event::secret);
    village.befriend(WITNESS, GOSSIP, 0.4);
    assert_eq!(village.tell(WITNESS, GOSSIP), None);
    village.befriend(WITNESS, GOSSIP, 0.5);
    assert_eq!(village.tell(WITNESS, GOSSIP), Some(true));
    assert_eq!(village.tell(GOSSIP, SCAPEGOAT), None);
    assert_eq!(
        Village::new(|open| open).tell(WITNESS, SCAPEGOAT),
        Some(true)
    );
}

#[test]
fn a_lie_holds_until_a_more_trusted_account_comes_and_then_costs_the_liar_his_trust() {
    let mut village = Village::new(|open| open);
    village.befriend(VICTIM, THIEF, 0.4);
    assert!(village.lie_to(VICTIM));
    // 0.6 for the robbery × 0.7 trust × 0.9 for a telling × 0.5 rate.
    assert!((village.relation(VICTIM, SCAPEGOAT) + 0.189).abs() < 1e-3);
    assert_eq!(village.tell(WITNESS, VICTIM), None);

    village.befriend(VICTIM, WITNESS, 0.8);
    assert_eq!(village.tell(WITNESS, VICTIM), Some(true));
    assert!(village.relation(VICTIM, SCAPEGOAT).abs() < 1e-6);
    assert!(village.relation(VICTIM, THIEF) < 0.0 && village.trust(VICTIM, THIEF) < 0.1);
    assert_eq!(village.tell(WITNESS, VICTIM), None);
    assert!(!village.lie_to(VICTIM));
}

#[test]
fn a_lie_to_a_witness_or_to_the_accused_is_found_out_once() {
    for hearer in [WITNESS, SCAPEGOAT] {
        let mut village = Village::new(|open| open);
        assert!(!village.lie_to(hearer));
        let (trust, relation) = (
            village.trust(hearer, THIEF),
            village.relation(hearer, THIEF),
        );
        assert!(trust < 0.1 && relation < 0.0);
        assert!(!village.lie_to(hearer));
        assert_eq!(village.relation(hearer, THIEF), relation);
    }
}

#[test]
fn one_who_passes_a_lie_on_in_good_faith_is_no_liar() {
    let mut village = Village::new(|open| open);
    village.lie_to(VICTIM);
    assert_eq!(village.tell(VICTIM, GOSSIP), Some(true));
    assert_eq!(village.tell(VICTIM, SCAPEGOAT), Some(false));
    assert_eq!(village.tell(VICTIM, SCAPEGOAT), None);
    assert!(village.relation(GOSSIP, SCAPEGOAT) < 0.0);
    for who in [GOSSIP, VICTIM] {
        assert_eq!(
            village
                .profile
                .expose(&mut village.minds[who], &Query::default(), NOW, &mut ()),
            1
        );
        assert!(village.relation(who, SCAPEGOAT).abs() < 1e-6);
    }
    assert_eq!(
        [
            village.trust(GOSSIP, VICTIM),
            village.trust(SCAPEGOAT, VICTIM)
        ],
        [0.5; 2]
    );
    assert!(village.trust(VICTIM, THIEF) < 0.1);
}

fn relation(person: &Person, other: &Actor) -> f32 {
    person
        .profile
        .relation(&person.mind, other, person.now)
        .get()
}

#[test]
fn apologies_mend_a_grudge_and_earn_nothing_more() {
    let (mut person, stranger) = (Person::stock("person"), actor("stranger"));
    assert_eq!(
        relation(
            person.meets_often("stranger apologise me get_apology", 5),
            &stranger
        ),
        0.0
    );
    let grudge = relation(
        person.meets_often("stranger betray me be_betrayed", 3),
        &stranger,
    );
    let eased = relation(person.meets("stranger apologize me get_apology"), &stranger);
    assert!(
        grudge < -0.4 && grudge * 0.9 < eased && eased < 0.0,
        "{grudge} {eased}"
    );
    assert!(
        relation(
            person.meets_often("stranger apologise me get_apology", 99),
            &stranger
        )
        .abs()
            < 1e-6
    );
}

#[test]
fn a_grudge_spreads_to_the_doers_group_but_not_to_ones_own_or_to_those_known_by_name() {
    let profile = load(
        "extends = 'stock:person'\ngroups = ['town']\nbonding.generalises = 0.5\nrelations.Ugg = 0",
    )
    .unwrap();
    let (mut mind, member) = (
        profile.new_state(Actor::new(ActorId(0))),
        |id, group: &str| Actor::new(ActorId(id)).in_group(group),
    );
    let doer = member(1, "orcs").in_group("town");
    let deed = |id, action, outcome| {
        Event::new(EventId(id))
            .with_source(&doer)
            .with_action(action)
            .with_consequence(outcome, Subject::Onlooker)
    };
    profile.appraise(&mut mind, &deed(1, "betray", "be_betrayed"), NOW, &mut ());
    let stands = |mind: &Mind, other: Actor, hours: u64| {
        profile
            .relation(mind, &other, Duration::from_secs(3600 * hours))
            .get()
    };
    // 0.9 × the rate of 0.5 × 0.5, and half of that after `forgiveness`.
    assert!(
        (stands(&mind, member(2, "orcs"), 0) + 0.225).abs() < 1e-6
            && (stands(&mind, member(2, "orcs"), 1) + 0.1125).abs() < 1e-6
    );
    assert_eq!(
        [member(3, "town"), member(4, "orcs").named("Ugg")].map(|other| stands(&mind, other, 0)),
        [0.0; 2]
    );
    (2..40).for_each(|id| {
        profile.appraise(
            &mut mind,
            &deed(id, "apologise", "get_apology"),
            NOW,
            &mut (),
        )
    });
    assert!(stands(&mind, member(2, "orcs"), 0).abs() < 1e-6);
}

#[test]
fn a_lover_resents_a_rival_whom_a_friend_is_happy_for() {
    let courtship = "stranger court friend be_courted";
    let (mut friend, mut lover) = (Person::stock("person"), Person::stock("person"));
    lover.mind.set_tie("beloved", &[actor("friend").id()]);
    assert!(
        !lover
            .clone()
            .meets("me court friend be_courted")
            .has_felt("resentment")
    );
    assert!(friend.meets(courtship).has_felt("happy_for") && !friend.has_felt("resentment"));
    assert!(lover.meets(courtship).has_felt("resentment") && !lover.has_felt("happy_for"));
    assert!(relation(&lover, &actor("stranger")) < 0.0);
}

#[test]
fn a_rule_tells_ones_own_deeds_from_those_of_others_friends_and_foes() {
    for (source, matching) in [
        ("self", "me"),
        ("others", "friend foe stranger"),
        ("friend", "friend"),
        ("foe", "foe"),
    ] {
        let person = Person::new(&format!(
            "rules.a = {{ action = 'sing', source = '{source}', feel.hope = 1 }}"
        ));
        let doers = ["me", "friend", "foe", "stranger"].into_iter();
        let found = doers.filter(|doer| {
            person
                .clone()
                .meets(&format!("{doer} sing -"))
                .has_felt("hope")
        });
        assert_eq!(Vec::from_iter(found).join(" "), matching);
    }
}

#[test]
fn a_friends_rallying_cry_soothes_fear_and_does_nothing_for_the_unafraid() {
    let mut afraid = Person::stock("coward");
    assert_eq!(
        afraid.meets("foe threaten me be_threatened").mood(),
        "afraid"
    );
    assert_eq!(afraid.clone().meets("stranger rally -").mood(), "afraid");
    assert_eq!(afraid.meets("friend rally -").mood(), "calm");
    assert!(
        afraid.has_felt("relief")
            && !Person::stock("coward")
                .meets("friend rally -")
                .has_felt("relief")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn contagion_never_outgrows_its_source_and_dies_out(is_everyday: bool, share in 0.3_f32..=0.95, frights in 1..12_u64, count in 2..9_u64) {
        let base = if is_everyday { "extends = 'stock:coward'\nmoods.panicked = {}" } else { "rules.a = { object = 'danger', feel.fear = 1 }" };
        let profile = load(&format!("{base}\nappraisal.mood_bias = 1\nmood.half_life = 30\ncontagion = {{ catches.fear = {share}, every = 0.5 }}")).unwrap();
        let mut minds = Vec::from_iter((0..count).map(|id| profile.new_state(Actor::new(ActorId(id)))));
        (0..frights).for_each(|id| profile.appraise(&mut minds[0], &Event::new(EventId(id)).with_object("danger"), NOW, &mut ()));
        let (mut most, mut caught) = (f32::INFINITY, 0.0_f32);
        for now in (1..1600).map(|tick| Duration::from_millis(500 * tick)) {
            let shown = Vec::from_iter(minds.iter().map(|mind| profile.shown(mind, Emotion::FEAR, now)));
            let next = shown.iter().copied().fold(0.0, f32::max);
            prop_assert!(next <= most, "{next} after {most}");
            (most, caught) = (next, caught.max(shown[1]));
            minds.iter_mut().for_each(|mind| profile.catch(mind, &actor("other"), (Emotion::FEAR, most), now, &mut ()));
        }
        prop_assert!(caught > 0.1 && most == 0.0, "{caught} {most}");
    }
}
