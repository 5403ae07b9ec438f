//! What a kind of character thinks of outcomes, deeds, things and people, and the rules that it judges by.

use affect_core::{Intensity, KeyPath, OutOfRange, Problems, Table, Tag, Valence};
use hashbrown::HashMap;

use crate::tag_map::TagMap;
use crate::taxonomy::Taxonomy;
use crate::{Dictionaries, Dictionary, Judged, Preset, ProfileSpec, Relationship, Whom};

/// How each tag of one dictionary is rated.
#[derive(Clone, Debug)]
pub(crate) struct Ratings(TagMap<Valence>);

impl Ratings {
    /// A tag that is not rated is neutral.
    #[inline]
    pub(crate) fn of(&self, tag: Tag) -> f32 {
        self.0.get(tag).map_or(0.0, |rating| rating.get())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Values {
    pub(crate) consequences: Ratings,
    pub(crate) actions: Ratings,
    pub(crate) objects: Ratings,
    pub(crate) characters: TagMap<Relationship>,
    pub(crate) groups: TagMap<Relationship>,
    pub(crate) judges: Judged,
    pub(crate) least_blame: Intensity,
    pub(crate) half_distance: Option<f32>,
    pub(crate) taxonomy: Taxonomy,
    pub(crate) has_everyday_reactions: bool,
    /// Without one, the personality decides.
    pub(crate) coping_potential: Option<f32>,
}

impl Values {
    pub(crate) fn compile(
        spec: &ProfileSpec,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Self {
        let taxonomy = Taxonomy::compile(&spec.kinds, problems);
        let mut rate = |key: &str, table: &Table<f32>, dictionary| {
            let mut ratings = HashMap::new();
            for (name, &rating, path) in table.checked(&KeyPath::root().key(key), problems) {
                dictionaries.add(dictionary, name);
                ratings.extend(
                    problems
                        .check(&path, Valence::new(rating))
                        .map(|rating| (name.tag(), rating)),
                );
            }
            taxonomy.inherit(&mut ratings);
            Ratings(Vec::from_iter(ratings).into())
        };
        let consequences = rate("consequences", &spec.consequences, Dictionary::Consequences);
        let actions = rate("actions", &spec.actions, Dictionary::Actions);
        let objects = rate("objects", &spec.objects, Dictionary::Objects);
        let (mut characters, mut groups) = (Vec::new(), Vec::new());
        for (written, relationship, path) in spec
            .relations
            .checked(&KeyPath::root().key("relations"), problems)
        {
            let relationship = Relationship::compile(relationship, &path, problems);
            match Whom::written(written, dictionaries) {
                Whom::Group(group) => groups.push((group, relationship)),
                _ => characters.push((written.tag(), relationship)),
            }
        }

        let (settings, path) = (&spec.appraisal, KeyPath::root().key("appraisal"));
        let least_blame = problems.check(
            &path.key("least_blame"),
            Intensity::new(settings.least_blame.unwrap_or(0.5)),
        );
        let half_distance = settings
            .half_distance
            .map(|distance| OutOfRange::check(distance, 0.001..=1e9));
        let coping_potential = settings
            .coping_potential
            .map(|written| problems.within(&path.key("coping_potential"), written, 0.0..=2.0));
        Self {
            taxonomy,
            has_everyday_reactions: spec.defaults() == Preset::Everyday,
            coping_potential,
            consequences,
            actions,
            objects,
            characters: characters.into(),
            groups: groups.into(),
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
