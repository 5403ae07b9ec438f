//! Remembering, forgetting, gossip, blame, and places that bring things back.

use appraisal::affect_core::{ActorId, AreaId, Emotion, Intensity, Place};
use appraisal::{Actor, Event, Memory, Mind, Prospect, Query, Subject, Via, Whom};

use crate::{Someone, assert_felt, at, befalls, deed, event, foe, friend, me, stranger};

const VALUES: &str = r#"
consequences = { be_bitten = -0.8, be_robbed = -0.6, feast = 0.7, stub_toe = -0.1 }
actions = { steal = -0.8 }
relations = { friend = 1, foe = -1, "@ring" = 1 }
"#;

fn someone(settings: &str) -> Someone {
    Someone::new(&format!("{VALUES}{settings}"))
}

fn place(x: f32) -> Place {
    Place::new(AreaId(0), x, 0.0).unwrap()
}

fn to_me(consequence: &str) -> Event {
    befalls(event(), &me(), consequence)
}

impl Someone {
    fn recall(&self, query: Query, seconds: f64) -> Option<&Memory> {
        self.profile.recall(&self.mind, &query, at(seconds))
    }

    fn remembers(&self, kind: &str, seconds: f64) -> bool {
        self.recall(Query::default().of_kind(kind), seconds)
            .is_some()
    }

    fn hear(&mut self, teller: &Actor, story: &Memory) -> Vec<appraisal::Appraised> {
        let mut felt = Vec::new();
        self.profile
            .hear(&mut self.mind, teller, story, at(1.0), &mut felt);
        felt
    }
}

fn witnessed(event: &Event) -> Memory {
    let mut witness = someone("rules.all.importance = 1");
    witness.appraise(event, 0.0);
    witness.recall(Query::default(), 0.0).unwrap().clone()
}

#[test]
fn importance_is_the_sum_of_the_matching_rules_and_sets_the_forgetting_curve() {
    let mut someone = someone(
        "memory = { from_feeling = 0, shortest = 10, longest = 1000 }
         rules = { box = { object = 'box', importance = 0.125 }, blue = { object = 'blue', importance = 0.375 }, red = { object = 'red', importance = 1 } }",
    );
    someone.appraise(&event().with_object("box").with_object("blue"), 0.0);
    someone.appraise(&to_me("be_bitten"), 0.0);
    assert!(!someone.remembers("be_bitten", 0.0));
    let memory = someone.recall(Query::default(), 0.0).unwrap();
    // S is 10 × 100^0.5 seconds, and e⁻³ is just below the floor.
    assert_eq!(memory.importance().get(), 0.5);
    assert!((memory.retention(at(100.0)).get() - 0.367_879).abs() < 1e-5);
    assert!(someone.remembers("box", 299.0) && !someone.remembers("box", 300.0));
}

#[test]
fn the_weakest_makes_room_but_never_a_pinned_one() {
    let mut someone = someone("memory.capacity = 2");
    let toe = to_me("stub_toe");
    someone.appraise(&toe, 0.0);
    assert!(someone.mind.pin(toe.id()));
    for consequence in ["be_robbed", "be_bitten", "feast"] {
        someone.appraise(&to_me(consequence), 1.0);
    }
    assert_eq!(
        ["stub_toe", "be_robbed", "be_bitten", "feast"].map(|kind| someone.remembers(kind, 1.0)),
        [true, false, true, false]
    );
    assert!(
        someone.remembers("stub_toe", 1e9)
            && someone.mind.unpin(toe.id())
            && !someone.remembers("stub_toe", 1e9)
    );
    assert_eq!(
        someone
            .mind
            .forget(|memory| Query::default().of_kind("be_bitten").matches(memory)),
        1
    );
    assert!(!someone.remembers("be_bitten", 1.0));
}

#[test]
fn memories_are_found_by_kind_person_place_time_and_feeling() {
    let mut someone = someone("");
    let bite =
        befalls(deed(&foe().in_group("dogs"), "bite"), &me(), "be_bitten").with_place(place(0.0));
    let feast = befalls(deed(&friend(), "cook"), &me(), "feast").with_place(place(10.0));
    someone.appraise(&bite, 0.0);
    someone.appraise(&feast, 50.0);
    let all = Query::default;
    let cases = [
        (all().of_kind("cook"), Some(&feast)),
        (all().about(friend().id()), Some(&feast)),
        (all().about(Whom::named("@dogs")), Some(&bite)),
        (all().near(place(8.0), 2.0), Some(&feast)),
        (all().during(at(10.0)..=at(60.0)), Some(&feast)),
        (all().feeling(Emotion::JOY), Some(&feast)),
        (all().of_kind("cook").near(place(0.0), 2.0), None),
    ];
    for (query, expected) in cases {
        assert_eq!(
            someone.recall(query.clone(), 100.0).map(Memory::event),
            expected,
            "{query:?}"
        );
    }
}

#[test]
fn recall_favours_what_felt_like_the_present() {
    for (present, expected) in [(Emotion::JOY, "feast"), (Emotion::DISTRESS, "be_bitten")] {
        let mut someone = someone("");
        someone.appraise(&to_me("be_bitten"), 0.0);
        someone.appraise(&to_me("feast"), 0.0);
        someone.mind.feelings_mut().hold(present, Intensity::FULL);
        assert!(
            someone
                .recall(Query::default(), 100.0)
                .unwrap()
                .event()
                .is_of_kind(expected.into())
        );
    }
}

#[test]
fn a_story_is_felt_as_far_as_its_teller_is_trusted() {
    let story = witnessed(&deed(&foe(), "steal"));
    assert_felt(
        &someone("").hear(&friend(), &story),
        &[(Emotion::REPROACH, 0.8 * 0.9)],
    );
    assert_felt(
        &someone("").hear(&stranger(), &story),
        &[(Emotion::REPROACH, 0.8 * 0.45)],
    );
    assert_felt(&someone("").hear(&foe(), &story), &[]);
    assert_eq!(
        someone("").hear(&friend(), &story)[0].via,
        Via::Hearsay(friend().id())
    );
}

#[test]
fn one_event_counts_once_however_it_arrives() {
    let theft = deed(&foe(), "steal");
    let (story, mut saw_it, mut heard_it) = (
        witnessed(&theft),
        someone(""),
        someone("memory.from_feeling = 0"),
    );
    assert!(
        !saw_it.appraise(&theft, 0.0).is_empty() && !heard_it.hear(&friend(), &story).is_empty()
    );
    for someone in [&mut saw_it, &mut heard_it] {
        assert!(someone.profile.knows(&someone.mind, &story));
        assert_felt(
            &[
                someone.hear(&stranger(), &story),
                someone.appraise(&theft, 1.0),
            ]
            .concat(),
            &[],
        );
    }
}

#[test]
fn ids_may_come_in_any_order_and_still_count_once_after_a_save() {
    let numbered = |id| befalls(Event::new(appraisal::EventId(id)), &me(), "be_robbed");
    // The first keeps no memory of them, and the second has more than it keeps count of.
    for (settings, count) in [
        ("memory.from_feeling = 0", 20),
        ("memory.capacity = 100", 100),
    ] {
        let (mut victim, ids) = (
            someone(settings),
            (0..count).map(|turn| (turn * 37 + 11) % count),
        );
        assert!(
            ids.clone()
                .all(|id| !victim.appraise(&numbered(id), 0.0).is_empty())
        );
        victim.mind = postcard::from_bytes(&bytes(&victim.mind)).unwrap();
        assert!(
            ids.clone()
                .all(|id| victim.appraise(&numbered(id), 0.0).is_empty())
        );
    }
}

#[test]
fn a_rumour_in_a_ring_of_300_best_friends_dies_out() {
    // They forget at once, so that nothing but its waning credence can stop it.
    let profile = someone("rules.all.importance = 1").profile;
    let ring: Vec<Actor> = (10..310)
        .map(|id| Actor::new(ActorId(id)).in_group("ring"))
        .collect();
    let mut story = witnessed(&deed(&foe(), "steal"));
    let tellings = (0..10_000).take_while(|&turn| {
        let mut hearer = profile.new_state(ring[(turn + 1) % 300].clone());
        profile.hear(&mut hearer, &ring[turn % 300], &story, at(0.0), &mut ());
        profile
            .recall(&hearer, &Query::default(), at(0.0))
            .map(|heard| story = heard.clone())
            .is_some()
    });
    // 0.9²⁸ is the last power above the floor of 0.05.
    assert_eq!(tellings.count(), 28);
}

#[test]
fn blame_comes_later_by_a_call_or_by_gossip_and_only_once() {
    let theft = befalls(event().with_action("steal"), &me(), "be_robbed");
    let by_call = |victim: &mut Someone| {
        let mut felt = Vec::new();
        victim.profile.blame(
            &mut victim.mind,
            theft.id(),
            &stranger(),
            at(1.0),
            &mut felt,
        );
        felt
    };
    let by_gossip = |victim: &mut Someone| {
        victim.hear(
            &friend(),
            &witnessed(&theft.clone().with_source(&stranger())),
        )
    };
    for learn in [&by_call as &dyn Fn(&mut Someone) -> Vec<_>, &by_gossip] {
        let mut victim = someone("");
        assert_felt(&victim.appraise(&theft, 0.0), &[(Emotion::DISTRESS, 0.6)]);
        let felt = learn(&mut victim);
        assert_eq!(
            felt.iter()
                .map(|each| (each.emotion, each.via))
                .collect::<Vec<_>>(),
            [
                (Emotion::REPROACH, Via::Blame),
                (Emotion::ANGER, Via::Blame)
            ]
        );
        assert!(victim.relation(&stranger(), 1.0) < -0.1);
        assert_felt(&learn(&mut victim), &[]);
    }
}

#[test]
fn a_place_brings_its_memory_back_more_weakly_once_time_has_passed() {
    let mut companion = someone("memory.ecphory.after = 60");
    companion.appraise(&to_me("be_bitten").with_place(place(0.0)), 0.0);
    let mut visit = |x, seconds| {
        let mut felt = Vec::new();
        companion
            .profile
            .move_to(&mut companion.mind, place(x), at(seconds), &mut felt);
        felt
    };
    assert_felt(
        &[visit(0.0, 0.0), visit(4.0, 59.0), visit(3.1, 100.0)].concat(),
        &[],
    );
    assert_felt(&visit(3.0, 101.0), &[(Emotion::DISTRESS, 0.4)]);
    assert_felt(&visit(0.0, 160.0), &[]);
    assert_eq!(
        companion
            .profile
            .memories(&companion.mind, at(160.0))
            .count(),
        1
    );
}

#[test]
fn forty_hours_beside_a_dreaded_place_weaken_the_dread_at_any_step_size() {
    let bite = to_me("be_bitten").with_place(place(0.0));
    let after = |steps: u32| {
        let mut companion = someone("memory.ecphory = {}");
        companion
            .profile
            .move_to(&mut companion.mind, place(1.0), at(0.0), &mut ());
        companion.appraise(&bite, 0.0);
        let shudders = (1..=steps)
            .flat_map(|step| companion.update(144_000.0 * f64::from(step) / f64::from(steps)));
        let shudders: Vec<f32> = shudders.map(|felt| felt.intensity.get()).collect();
        assert!(
            shudders.len() == 14 && shudders.is_sorted_by(|earlier, later| earlier > later),
            "{shudders:?}"
        );
        assert_eq!(
            companion
                .recall(Query::default(), 144_000.0)
                .unwrap()
                .charge(at(144_000.0))
                .get(),
            0.0
        );
        assert_eq!(companion.pad(144_000.0), [0.0; 3]);
        companion.mind
    };
    assert_eq!(after(144_000), after(1));
}

#[test]
fn a_backstory_and_an_implant_are_remembered_without_being_felt() {
    let mut veteran = someone(
        "backstory.the_raid = { source = 'foe', action = 'bite', consequences = ['be_bitten'], place = [5, 0] }",
    );
    assert!(
        veteran
            .profile
            .implant(&mut veteran.mind, &to_me("feast"), None, at(0.0))
    );
    let raid = veteran
        .recall(Query::default().about(Whom::named("foe")), 1e9)
        .unwrap();
    assert_eq!(
        (
            raid.event().place(),
            raid.event().target(),
            raid.charge(at(1e9)).get()
        ),
        (Some(place(5.0)), Some(&me()), -0.8)
    );
    assert!(veteran.remembers("feast", 1.0) && veteran.pad(1.0) == [0.0; 3]);
}

fn bytes(mind: &Mind) -> Vec<u8> {
    postcard::to_stdvec(mind).unwrap()
}

#[test]
fn an_actor_who_is_removed_leaves_no_trace_but_a_name_in_a_pinned_memory() {
    let gone = Actor::new(ActorId(0x7777_7777)).named("foe");
    let mut someone = someone("");
    let [pinned, loose] = [(); 2].map(|()| befalls(deed(&gone, "bite"), &me(), "be_bitten"));
    someone.appraise(&pinned, 0.0);
    someone.appraise(
        &loose.with_prospect(Prospect::new("feast", Subject::Source, Intensity::FULL)),
        0.0,
    );
    someone.mind.pin(pinned.id());
    let id = postcard::to_stdvec(&gone.id()).unwrap();
    let has_trace = |mind: &Mind| bytes(mind).windows(id.len()).any(|window| window == id);
    assert!(has_trace(&someone.mind) && someone.level(Emotion::FEAR, 1.0) > 0.0);
    someone.mind.forget_actor(gone.id());
    assert!(!has_trace(&someone.mind) && someone.level(Emotion::FEAR, 1.0) == 0.0);
    assert_eq!(
        someone
            .recall(Query::default().about(Whom::named("foe")), 1.0)
            .map(|memory| memory.event().id()),
        Some(pinned.id())
    );
}

#[test]
fn ten_million_events_and_a_million_actors_leave_a_bounded_mind_with_its_pinned_memories() {
    let kinds =
        ["be_bitten", "be_robbed", "feast", "stub_toe"].map(appraisal::affect_core::Tag::new);
    let mut someone = someone(
        "backstory = { birth.consequences = ['feast'], exile.consequences = ['stub_toe'] }",
    );
    let mut live = |actors: std::ops::Range<u64>| {
        for id in actors {
            let passer_by = Actor::new(ActorId(id)).in_group(kinds[0]);
            for turn in 0..10 {
                let (kind, now) = (kinds[(id + turn) as usize % 4], at((id * 10 + turn) as f64));
                let event = event()
                    .with_source(&passer_by)
                    .with_target(&me())
                    .with_action(kind)
                    .with_consequence(kind, Subject::Target);
                let event = if turn == 0 {
                    event.with_prospect(Prospect::new(kind, Subject::Source, Intensity::FULL))
                } else {
                    event
                };
                someone
                    .profile
                    .appraise(&mut someone.mind, &event, now, &mut ());
            }
            // The game tells it of most departures, but not all.
            if id % 10 != 0 {
                someone.mind.forget_actor(passer_by.id());
            }
        }
    };
    let warming = allocation_counter::measure(|| live(10..500_010));
    assert_eq!(
        allocation_counter::measure(|| live(500_010..1_000_010)).count_total,
        0
    );
    assert!(
        warming.bytes_current as usize + size_of::<Mind>() <= 24 * 1024,
        "{warming:?}"
    );
    let pinned = someone
        .profile
        .memories(&someone.mind, at(2e7))
        .filter(|memory| memory.is_pinned());
    assert_eq!(pinned.count(), 2);
    assert_eq!(
        postcard::from_bytes::<Mind>(&bytes(&someone.mind)).unwrap(),
        someone.mind
    );
}

#[test]
fn witnesses_share_an_event_until_one_learns_more() {
    let theft = befalls(event().with_action("steal"), &me(), "be_robbed");
    let mut witnesses = [someone(""), someone("")];
    for witness in &mut witnesses {
        witness.appraise(&theft, 0.0);
    }
    let remembered = |Someone { profile, mind }: &Someone| {
        let memory = profile.memories(mind, at(1.0)).next();
        memory.unwrap().event().clone()
    };
    let [first, second] = witnesses.each_ref().map(remembered);
    assert!(std::ptr::eq(
        first.target().unwrap(),
        second.target().unwrap()
    ));

    let Someone { profile, mind } = &mut witnesses[0];
    assert!(profile.blame(mind, theft.id(), &foe(), at(1.0), &mut ()));
    assert_eq!(remembered(&witnesses[0]).source(), Some(&foe()));
    assert_eq!(remembered(&witnesses[1]).source(), None);
}

#[test]
fn a_slighter_event_takes_a_memorys_place_as_soon_as_that_has_faded_to_its_level() {
    let mut someone = Someone::new(
        "consequences = { loss = -0.5, scratch = -0.4 }\nhabituation.unpleasant = 0\nmemory.capacity = 1",
    );
    let kept =
        |Someone { profile, mind }: &Someone| profile.memories(mind, at(0.0)).next().cloned();
    someone.appraise(&befalls(event(), &me(), "loss"), 0.0);
    let loss = kept(&someone).unwrap();
    let seconds = || (1..10_000).map(f64::from);
    let replaced = seconds().find(|&second| {
        someone.appraise(&befalls(event(), &me(), "scratch"), second);
        kept(&someone).unwrap() != loss
    });
    let faded = seconds().find(|&second| loss.strength(at(second)).get() <= 0.4);
    assert_eq!(replaced.unwrap(), faded.unwrap());
}
