//! What a kind of character thinks of outcomes, deeds, things and people, and the rules that it judges by.

use affect_core::{Intensity, KeyPath, Name, OutOfRange, Problems, Table, Tag, Valence};
use hashbrown::HashMap;

use crate::{Dictionaries, Dictionary, Judged, Preset, ProfileSpec};

/// How each tag of one dictionary is rated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ratings(HashMap<Tag, Valence>);

impl Ratings {
    #[inline]
    pub(crate) fn get(&self, tag: Tag) -> Option<Valence> {
        self.0.get(&tag).copied()
    }

    /// A tag that is not rated is neutral.
    #[inline]
    pub(crate) fn of(&self, tag: Tag) -> f32 {
        self.get(tag).map_or(0.0, Valence::get)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Values {
    pub(crate) consequences: Ratings,
    pub(crate) actions: Ratings,
    pub(crate) objects: Ratings,
    pub(crate) characters: Ratings,
    pub(crate) groups: Ratings,
    pub(crate) judges: Judged,
    pub(crate) least_blame: Intensity,
    pub(crate) half_distance: Option<f32>,
}

impl Values {
    pub(crate) fn compile(
        spec: &ProfileSpec,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Self {
        let mut rate =
            |key: &str, table: &Table<f32>, dictionary, name_in: fn(&Name) -> Option<Name>| {
                let mut ratings = Ratings::default();
                // `relations` is read twice, and its faults are worth one mention.
                let mut repeated = Problems::new();
                let problems = if dictionary == Dictionary::Groups {
                    &mut repeated
                } else {
                    &mut *problems
                };
                for (written, &rating, path) in table.checked(&KeyPath::root().key(key), problems) {
                    if let (Some(rating), Some(name)) = (
                        problems.check(&path, Valence::new(rating)),
                        name_in(written),
                    ) {
                        dictionaries.add(dictionary, &name);
                        ratings.0.insert(name.tag(), rating);
                    }
                }
                ratings
            };
        let whole = |name: &Name| Some(name.clone());
        let consequences = rate(
            "consequences",
            &spec.consequences,
            Dictionary::Consequences,
            whole,
        );
        let actions = rate("actions", &spec.actions, Dictionary::Actions, whole);
        let objects = rate("objects", &spec.objects, Dictionary::Objects, whole);
        let characters = rate(
            "relations",
            &spec.relations,
            Dictionary::Characters,
            |name| group_in(name).is_none().then(|| name.clone()),
        );
        let groups = rate("relations", &spec.relations, Dictionary::Groups, group_in);

        let (settings, path) = (&spec.appraisal, KeyPath::root().key("appraisal"));
        let least_blame = problems.check(
            &path.key("least_blame"),
            Intensity::new(settings.least_blame.unwrap_or(0.5)),
        );
        let half_distance = settings
            .half_distance
            .map(|distance| OutOfRange::check(distance, 0.001..=1e9));
        Self {
            consequences,
            actions,
            objects,
            characters,
            groups,
            judges: settings.judges.unwrap_or(if spec.preset == Preset::Thesis {
                Judged::Friends
            } else {
                Judged::Everyone
            }),
            least_blame: least_blame.unwrap_or_default(),
            half_distance: half_distance
                .and_then(|distance| problems.check(&path.key("half_distance"), distance)),
        }
    }
}

/// The group that `@orcs` names.
pub(crate) fn group_in(name: &Name) -> Option<Name> {
    name.as_str().trim_start().strip_prefix('@').map(Name::new)
}
