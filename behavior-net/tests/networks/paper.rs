//! The results of Johansson's papers, and her formulas worked by hand.

use behavior_net::affect_core::Emotion;

use crate::{Subject, assert_near};

fn commuter(discount_rate: f32, walk: u32) -> Subject {
    Subject::new(&format!(
        r#"
        params = {{ discount_rate = {discount_rate} }}
        goals.work = {{ wants = "at_work" }}
        behaviors.walk = {{ effects = {{ state = "at_work", delay = {walk} }} }}
        behaviors.fetch_bike = {{ effects = {{ state = "has_bike", delay = 2 }} }}
        behaviors.ride = {{ needs = "has_bike", effects = {{ state = "at_work", delay = 8 }} }}
        "#
    ))
}

#[test]
fn the_bike_wins_once_time_counts() {
    assert_eq!(commuter(0.0, 30).settled_choice(), "walk");
    assert_eq!(commuter(0.05, 30).settled_choice(), "fetch_bike");
    assert_eq!(commuter(0.05, 30).decide(20).0, "fetch_bike");
    let mut mounted = commuter(0.05, 30).believing("has_bike", 1.0);
    assert_eq!(mounted.settled_choice(), "ride");
}

#[test]
fn a_second_saved_is_not_worth_a_further_step() {
    assert_eq!(commuter(0.05, 11).settled_choice(), "walk");
}

#[test]
fn the_sad_take_the_cookie_and_the_happy_the_carrot() {
    let snack = r#"
        params = { discount_rate = 0.05 }
        goals = { pleasure = { wants = "satisfied" }, health = { wants = "healthy" } }
        behaviors.cookie = { effects = ["satisfied", { state = "!healthy", delay = 20 }] }
        behaviors.carrot = { effects = { state = "satisfied", probability = 0.6 } }
    "#;
    let choice = |emotion| Subject::new(snack).feeling(emotion, 1.0).settled_choice();
    assert_eq!(choice(Emotion::DISTRESS), "cookie");
    assert_eq!(choice(Emotion::JOY), "carrot");
}

/// It gives 0.12 a cycle.
const FAINT_WISH: &str = r#"
    params = { discount_rate = 0.05 }
    goals.fed = { importance = 0.15, wants = "full" }
    behaviors.graze = { effects = "full" }
"#;

#[test]
fn fear_lengthens_the_gaps_between_decisions() {
    let gap = |fear| {
        let mut animal = Subject::new(FAINT_WISH).feeling(Emotion::FEAR, fear);
        animal.settled_choice();
        animal.decide(100).1
    };
    assert_eq!([gap(0.0), gap(0.5), gap(1.0)], [7, 8, 10]);
}

#[test]
fn joy_lowers_inertia_so_that_the_mind_changes_sooner() {
    let cycles_to_switch = |joy| {
        let mut subject = Subject::new(
            r#"
            params = { beta = 0.9, theta = 0.1 }
            goals.rest = { wants = "rested", relevance = "night" }
            goals.earn = { wants = "paid", relevance = "!night" }
            behaviors = { sleep = { effects = "rested" }, work = { effects = "paid" } }
            "#,
        )
        .feeling(Emotion::JOY, joy);
        assert_near(
            subject.network.parameters(&subject.feelings).beta,
            0.9 * (1.0 - joy),
        );
        assert_eq!(subject.settled_choice(), "work");
        subject = subject.believing("night", 1.0);
        (1..).find(|_| subject.cycle() == "sleep").unwrap()
    };
    // The first n with βⁿ < 1/2.
    assert_eq!([0.0, 0.2, 0.8].map(cycles_to_switch), [7, 3, 1]);
}

#[test]
fn fear_shortens_foresight_unless_time_is_discounted() {
    let afraid = |subject: Subject| {
        let subject = subject.feeling(Emotion::FEAR, 0.75);
        subject.network.parameters(&subject.feelings)
    };
    let (timeless, timed) = (afraid(commuter(0.0, 30)), afraid(commuter(0.05, 30)));
    assert_near(timeless.gamma, 0.8 * 0.75);
    assert_near(timeless.delta, 0.7 * 0.75);
    assert_eq!((timed.gamma, timed.delta), (0.8, 0.7));
    assert_near(timed.discount_rate, 0.05 * 1.25);
}

#[test]
fn feelings_raise_no_parameter_past_the_cap_and_their_lists_can_be_replaced() {
    let subject = Subject::new(&format!(
        "emotions = ['wine']\nemotional.gamma = {{ up = ['wine'] }}\nemotional.beta = {{}}\n{FAINT_WISH}"
    ));
    let subject = subject
        .feeling(Emotion::named("wine"), 1.0)
        .feeling(Emotion::JOY, 1.0);
    let parameters = subject.network.parameters(&subject.feelings);
    assert_eq!((parameters.gamma, parameters.beta), (0.95, 0.5));
}

#[test]
fn the_four_kinds_of_link_give_what_the_formulas_say() {
    let mut subject = Subject::new(
        r#"
        params = { beta = 0 }
        goals.win = { importance = 0.9, wants = "won", relevance = "playing" }
        behaviors.shoot = { needs = "has_ball", effects = { state = "won", probability = 0.8 } }
        behaviors.resign = { effects = { state = "!won", probability = 0.6 } }
        behaviors.tackle = { effects = { state = "has_ball", probability = 0.5 } }
        behaviors.fumble = { effects = { state = "!has_ball", probability = 0.4 } }
        "#,
    )
    .believing("playing", 0.5)
    .believing("has_ball", 0.25);
    subject.cycle();
    assert_eq!(subject.activation("tackle"), 0.0);
    subject.cycle();
    let printed = |x: f32| 1.0 / (1.0 + libm::expf(5.0 * (0.55 - x)));
    let passed = (printed(0.288) - printed(0.0)) / (printed(1.0) - printed(0.0));
    assert_near(subject.activation("shoot"), 0.8 * 0.45 * 0.8);
    assert_near(subject.activation("resign"), -0.7 * 0.45 * 0.6);
    assert_near(subject.activation("tackle"), 0.8 * passed * 0.5 * 0.75);
    assert_near(subject.activation("fumble"), -0.7 * passed * 0.4 * 0.25);
}

#[test]
fn an_emotional_goal_reads_and_seeks_the_emotion() {
    let text = r#"
        goals.safe = { wants = "!fear", relevance = "fear" }
        goals.glad = { importance = 0.5, wants = "happiness" }
        behaviors = { hide = { effects = "!fear" }, dance = { effects = "joy" } }
    "#;
    assert!(Subject::new(text).network.states().is_empty());
    assert_eq!(Subject::new(text).settled_choice(), "dance");
    let mut afraid = Subject::new(text).feeling(Emotion::FEAR, 0.9);
    assert_eq!(afraid.settled_choice(), "hide");
}

#[test]
fn an_implication_lends_truth_and_costs_no_step() {
    let text = r#"
        implications = { has_blade = "armed", has_sword = "has_blade", bound = "!armed" }
        goals.win = { wants = "won" }
        behaviors.fight = { needs = "armed", effects = "won" }
        behaviors.draw_sword = { effects = "has_sword" }
        behaviors.grab_anything = { effects = "armed" }
    "#;
    let mut unarmed = Subject::new(text);
    assert_eq!(unarmed.settled_choice(), "draw_sword");
    assert_eq!(
        unarmed.activation("draw_sword"),
        unarmed.activation("grab_anything")
    );
    assert!(unarmed.network.find_state("armed").unwrap().is_implied());

    let executability = |mut subject: Subject| {
        subject.cycle();
        subject
            .record
            .weighing(subject.id("fight"))
            .unwrap()
            .executability
    };
    let armed = || Subject::new(text).believing("has_sword", 0.75);
    assert_eq!(executability(armed()), 0.75);
    assert_eq!(executability(armed().believing("bound", 0.5)), 0.5);
}
