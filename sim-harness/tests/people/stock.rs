//! The stock temperaments, and building on them.

use sim_harness::load::STOCK;

use crate::{Person, actor, load};

const BLOW: &str = "stranger attack me be_hurt";

#[test]
fn under_the_same_blows_the_hothead_is_angry_the_coward_afraid_and_the_stoic_holds_out() {
    for blows in 1..=20 {
        assert_eq!(
            Person::stock("hothead").meets_often(BLOW, blows).mood(),
            "angry",
            "{blows}"
        );
        assert_eq!(
            Person::stock("coward").meets_often(BLOW, blows).mood(),
            "afraid",
            "{blows}"
        );
    }
    let endures = |name| {
        (1..20)
            .find(|&blows| Person::stock(name).meets_often(BLOW, blows).mood() != "calm")
            .unwrap()
    };
    assert!(
        endures("stoic")
            >= 3 * ["person", "hothead", "coward"]
                .map(endures)
                .into_iter()
                .max()
                .unwrap()
    );
}

#[test]
fn each_temperament_starts_calm_and_differs_from_an_ordinary_person() {
    for (name, _) in STOCK {
        assert_eq!(
            Person::new(&format!("extends = ['stock:person', '{name}']")).mood(),
            "calm"
        );
    }
    let moods = |name, event, times| {
        [name, "person"].map(|name| {
            Person::stock(name)
                .meets_often(event, times)
                .mood()
                .to_owned()
        })
    };
    assert_eq!(
        moods("saint", "stranger insult me be_insulted", 1),
        ["calm", "angry"]
    );
    assert_eq!(moods("saint", "- - foe be_hurt", 2), ["sad", "happy"]);
    assert_eq!(
        moods("bully", "me insult stranger be_insulted", 2),
        ["happy", "sad"]
    );
    assert_eq!(
        moods("coward", "stranger insult me be_insulted", 2),
        ["afraid", "angry"]
    );
    let [worrier, person] = ["worrier", "person"]
        .map(|name| Person::stock(name).meets("- - me fail").seconds_to_calm());
    assert!(worrier > 2 * person);
}

#[test]
fn a_narrower_or_deeper_mood_comes_only_from_its_own_emotions() {
    let person = Person::new(
        "extends = 'stock:person'\n[moods]\nashamed = {}\nproud = {}\npanicked = {}\ngrieving = { from = ['distress', 'pity'], depth = 2 }",
    );
    for (event, times, mood, general) in [
        ("me steal stranger be_robbed", 2, "ashamed", "sad"),
        ("me rescue stranger be_rescued", 1, "proud", "happy"),
        ("- - friend succeed", 3, "happy", "pleasant"),
        ("- - me be_hurt", 1, "sad", "unpleasant"),
        ("- - friend die", 1, "grieving", "sad"),
        ("foe threaten me", 1, "afraid", "anxious"),
        ("foe threaten me", 6, "panicked", "afraid"),
    ] {
        let mut person = person.clone();
        assert_eq!(person.meets_often(event, times).mood(), mood, "{event}");
        assert!(
            person
                .profile
                .read(&person.mind, person.now)
                .mood()
                .is_a(general)
        );
    }
}

#[test]
fn a_list_of_moods_or_a_table_of_points_replaces_the_stock_ones() {
    let moods = |written| {
        let profile = load(&format!("extends = 'stock:coward'\nmoods = {written}")).unwrap();
        Vec::from_iter(
            profile
                .temperament()
                .moods()
                .iter()
                .map(|mood| mood.name().to_string()),
        )
        .join(" ")
    };
    assert_eq!(
        moods("['calm', { shaken = { from = ['fear'] } }]"),
        "calm shaken"
    );
    assert_eq!(
        moods("{ steady = [[0, 0, 0]], low = [[-0.5, 0, 0]] }"),
        "steady low"
    );
}

#[test]
fn a_kind_of_a_stock_tag_is_felt_as_that_is_unless_it_is_rated() {
    let kinds = "extends = 'stock:person'\nkinds = { stab = 'attack', be_stabbed = 'be_cut', be_cut = 'be_hurt' }";
    let felt = |profile: &str, event| {
        Vec::from_iter(
            Person::new(profile)
                .meets(event)
                .felt
                .iter()
                .map(|felt| (felt.emotion, felt.intensity)),
        )
    };
    assert_eq!(
        felt(kinds, "stranger stab me be_stabbed"),
        felt(kinds, BLOW)
    );
    assert_eq!(
        felt(
            &format!("{kinds}\nconsequences.be_cut = -0.9"),
            "- - me be_stabbed"
        )[0]
        .1
        .get(),
        0.9
    );
}

#[test]
fn flattery_earns_no_more_than_it_is_worth_however_it_is_paced() {
    for pause in [0, 60, 3600] {
        let mut person = Person::stock("person");
        for _ in 0..500 {
            person.meets("stranger praise me be_praised").waits(pause);
        }
        let relation = person
            .profile
            .relation(&person.mind, &actor("stranger"), person.now)
            .get();
        assert!((0.15..=0.4).contains(&relation), "{relation}");
    }
}

#[test]
fn slips_are_named_with_their_line() {
    for (text, fault) in [
        (
            "extends = 'stock:cowerd'",
            "me.toml:1: unknown stock profile `stock:cowerd`; did you mean `stock:coward`?",
        ),
        (
            "\nmoods = ['calm', 'afriad']",
            "me.toml:2: `afriad` is no stock mood; did you mean `afraid`?",
        ),
        (
            "moods = ['happy']",
            "me.toml:1: none of these moods is for when nothing is felt; add `calm`",
        ),
        (
            "[moods]\ncalm = {}\nlow = { from = ['distres'] }",
            "me.toml:3: unknown emotion `distres`; did you mean `distress`?",
        ),
        (
            "moods = { calm = {}, worn.from = ['fatigue'] }",
            "me.toml:1: `fatigue` does not move the mood; give it a push, as in `mood.pushes.fatigue = [-0.3, 0.2, 0]`",
        ),
        (
            "extends = 'stock:person'\nkinds.stab = 'atack'",
            "me.toml:2: unknown tag `atack`; did you mean `attack`?",
        ),
        (
            "kinds.a = 'a'",
            "me.toml:1: the kinds above `a` run in a circle, or for more than 16 steps",
        ),
    ] {
        assert_eq!(load(text).unwrap_err().lines().next(), Some(fault));
    }
}

#[test]
fn a_mind_in_an_everyday_mood_goes_on_alike_after_a_save_with_or_without_field_names() {
    let mut widow = Person::stock("person");
    widow.meets("foe attack friend be_killed").waits(600);
    let text = serde_json::from_str(&serde_json::to_string(&widow.mind).unwrap()).unwrap();
    let bytes = postcard::from_bytes(&postcard::to_stdvec(&widow.mind).unwrap()).unwrap();
    for mind in [text, bytes] {
        let mut restored = Person {
            mind,
            ..widow.clone()
        };
        assert_eq!(restored.mood(), "sad");
        assert_eq!(restored.seconds_to_calm(), widow.clone().seconds_to_calm());
    }
}

#[test]
fn moods_read_alike_as_a_list_or_a_table_and_are_written_back() {
    let read = |text| toml::from_str::<sim_harness::appraisal::ProfileSpec>(text).unwrap();
    let listed = read("moods = ['calm', { grieving.from = ['pity'] }]");
    assert_eq!(
        listed,
        read("moods = { calm = {}, grieving.from = ['pity'] }")
    );
    assert_eq!(
        listed,
        serde_json::from_value(serde_json::json!(listed)).unwrap()
    );
}
