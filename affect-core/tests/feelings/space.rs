//! The algebra of the mood space (Peña's B.1 to B.20).

use std::f64::consts::FRAC_PI_2;

use affect_core::{Emotion, Octant, Pad};
use proptest::prelude::*;

use crate::{assert_near, seeded};

fn pad(reach: f32) -> impl Strategy<Value = Pad> {
    prop::array::uniform3(-reach..=reach).prop_map(|point| Pad::try_from(point).unwrap())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn composing_is_the_printed_formula(u in pad(0.97), v in pad(0.97)) {
        let [a, b]: [[f32; 3]; 2] = [u.into(), v.into()];
        let tan = |x: f32| libm::tan(f64::from(x) * FRAC_PI_2);
        let printed = [0, 1, 2].map(|axis| (libm::atan(tan(a[axis]) + tan(b[axis])) / FRAC_PI_2) as f32);
        assert_near(u.compose(v), printed, 1e-5);
    }

    #[test]
    fn composing_is_closed_and_commutative(u in pad(1.0), v in pad(1.0)) {
        prop_assert_eq!(u.compose(v), v.compose(u));
        assert_near(u.compose(v), Pad::NEUTRAL, 0.99);
    }

    #[test]
    fn neutral_is_the_identity_and_negation_the_inverse(u in pad(0.99)) {
        assert_near(u.compose(Pad::NEUTRAL), u, 1e-6);
        assert_near(u.compose(-u), Pad::NEUTRAL, 0.0);
    }

    #[test]
    fn composing_is_associative_short_of_the_edge(u in pad(0.9), v in pad(0.9), w in pad(0.9)) {
        assert_near(u.compose(v).compose(w), u.compose(v.compose(w)), 5e-5);
    }

    #[test]
    fn the_norm_obeys_the_triangle_inequality(u in pad(0.9), v in pad(0.9)) {
        prop_assert!(u.compose(v).norm() <= u.norm() + v.norm() + 1e-4);
    }
}

#[test]
fn emotions_lie_in_the_octants_of_table_4_10() {
    let table = [
        (Octant::Dependent, &["admiration", "gratitude"][..]),
        (Octant::Hostile, &["anger", "hate"]),
        (Octant::Bored, &["distress", "pity", "resentment"]),
        (Octant::Docile, &["gloating"]),
        (
            Octant::Exuberant,
            &["gratification", "happy_for", "joy", "love", "pride"],
        ),
        (Octant::Anxious, &["remorse", "shame"]),
        (Octant::Disdainful, &["reproach"]),
    ];
    for (octant, emotions) in table {
        for name in emotions {
            assert_eq!(Octant::of(Pad::of(Emotion::named(name))), octant, "{name}");
        }
    }
    assert_near(Pad::of(Emotion::FEAR), [-0.64, 0.6, -0.43], 0.0);
    assert_near(Pad::of(Emotion::DISLIKING), [-0.4, 0.2, 0.1], 0.0);
    assert_eq!(Pad::of(Emotion::STRESS), Pad::NEUTRAL);
}
