//! Finds the trees and node models in a set of files, and picks the main tree.

use std::collections::{BTreeMap, BTreeSet};

use affect_core::{Name, Tag, nearest_spelling};
use roxmltree::{Document, Node};

use super::element::Defaults;
use super::files::{MOST_PORTS, Source};
use super::location::{Errors, Origin};
use super::nodes::{Model, Translator, elements};
use crate::custom::CustomNodes;
use crate::spec::TreeSpec;

/// A `<BehaviorTree>`.
struct Definition<'a> {
    id: &'a str,
    xml: Node<'a, 'a>,
    source: &'a Source,
}

pub(super) fn translate(
    sources: &[Source],
    custom: &CustomNodes,
    errors: &mut Errors,
) -> Option<(TreeSpec, Origin)> {
    let documents = sources
        .iter()
        .map(|source| source.parse(errors))
        .collect::<Option<Vec<_>>>()?;
    let top = (documents.first()?.root_element(), sources.first()?);
    let mut definitions = Vec::new();
    let mut models = BTreeMap::new();
    for (document, source) in documents.iter().zip(sources) {
        for xml in elements(document.root_element()) {
            match xml.tag_name().name() {
                "BehaviorTree" => definitions.push(Definition {
                    id: xml.attribute("ID").unwrap_or("BehaviorTree"),
                    xml,
                    source,
                }),
                "TreeNodesModel" => models
                    .extend(elements(xml).filter_map(|model| self::model(model, source, errors))),
                "include" => {}
                other => {
                    let message = format_args!(
                        "`<root>` holds `BehaviorTree`, `TreeNodesModel` and `include`, not `{other}`"
                    );
                    errors.add::<()>(source.locate(xml), message);
                }
            }
        }
    }
    check_ids(&definitions, errors);

    let mut translator = Translator {
        trees: definitions.iter().map(|definition| definition.id).collect(),
        used: BTreeSet::new(),
        current_tree: "",
        defaults_filled: 0,
        emotions: declared_emotions(&documents),
        models,
        custom,
        errors,
    };
    let trees: Vec<_> = definitions
        .iter()
        .map(|tree| translator.tree(tree.id, tree.xml, tree.source))
        .collect();
    let (used, emotions) = (translator.used, translator.emotions);
    let main = main_tree(top, &definitions, &used, errors)?;
    let trees = trees.into_iter().collect::<Option<Vec<_>>>()?;

    let mut spec = TreeSpec::new(trees[main].0.clone());
    (spec.btcpp, spec.emotions) = (true, emotions.into_values().collect());
    let mut origin = Origin::new(top.1.locate(top.0));
    origin.put(&["root"], trees[main].1.clone());
    let mut subtrees = Vec::new();
    for (position, (definition, (top, its_origin))) in definitions.iter().zip(trees).enumerate() {
        if position != main || used.contains(&Tag::new(definition.id)) {
            origin.put(&["subtrees", definition.id], its_origin);
            subtrees.push((definition.id, top));
        }
    }
    spec.subtrees = subtrees.into_iter().collect();
    Some((spec, origin))
}

/// Those in `<root emotions="hunger;thirst">`.
fn declared_emotions(documents: &[Document<'_>]) -> BTreeMap<Tag, Name> {
    let lists = documents
        .iter()
        .filter_map(|document| document.root_element().attribute("emotions"));
    let names = lists
        .flat_map(|list| list.split(';'))
        .map(|name| Name::new(name.trim()));
    names
        .filter(|name| !name.is_blank())
        .map(|name| (name.tag(), name))
        .collect()
}

fn model<'a>(
    xml: Node<'a, 'a>,
    source: &Source,
    errors: &mut Errors,
) -> Option<(&'a str, Model<'a>)> {
    let defaults: Defaults<'a> = elements(xml)
        .filter_map(|port| {
            let (name, default) = (port.attribute("name")?, port.attribute("default")?);
            (!default.is_empty()).then_some((name, default))
        })
        .collect();
    if defaults.len() > MOST_PORTS {
        return errors.add(
            source.locate(xml),
            format_args!("a node can have at most {MOST_PORTS} ports"),
        );
    }
    Some((
        xml.attribute("ID")?,
        Model {
            category: xml.tag_name().name(),
            defaults,
        },
    ))
}

fn check_ids(definitions: &[Definition<'_>], errors: &mut Errors) {
    let mut seen = BTreeMap::new();
    for definition in definitions {
        let location = definition.source.locate(definition.xml);
        if let Some((id, first)) =
            seen.insert(Tag::new(definition.id), (definition.id, location.clone()))
        {
            errors.add::<()>(
                location,
                format_args!(
                    "there is already a tree `{id}`, at {first}; give this one another `ID`"
                ),
            );
        }
    }
}

/// The tree that `main_tree_to_execute` names, or else the one that no other uses, looking in the top file first.
fn main_tree(
    (root, source): (Node<'_, '_>, &Source),
    definitions: &[Definition<'_>],
    used: &BTreeSet<Tag>,
    errors: &mut Errors,
) -> Option<usize> {
    let ids = definitions.iter().map(|definition| definition.id);
    if let Some(wanted) = root.attribute("main_tree_to_execute") {
        let tag = Tag::new(wanted);
        return ids.clone().position(|id| Tag::new(id) == tag).or_else(|| {
            let advice =
                nearest_spelling(wanted, ids).map(|nearest| format!("; did you mean `{nearest}`?"));
            errors.add(
                source.locate(root),
                format_args!(
                    "there is no tree `{wanted}` to execute{}",
                    advice.unwrap_or_default()
                ),
            )
        });
    }
    let own = definitions
        .iter()
        .take_while(|definition| std::ptr::eq(definition.source, source))
        .count();
    let candidates = 0..if own > 0 { own } else { definitions.len() };
    let unused: Vec<usize> = candidates
        .clone()
        .filter(|&position| !used.contains(&Tag::new(definitions[position].id)))
        .collect();
    match unused[..] {
        [main] => Some(main),
        [] if candidates.is_empty() => {
            errors.add(source.locate(root), "there is no `<BehaviorTree>` to run")
        }
        // Every tree is used by another. If that is a cycle, compiling names it.
        [] => Some(0),
        _ => {
            let ids: Vec<&str> = unused
                .iter()
                .map(|&position| definitions[position].id)
                .collect();
            errors.add(
                source.locate(root),
                format_args!(
                    "say which of `{}` is the `main_tree_to_execute`",
                    ids.join("`, `")
                ),
            )
        }
    }
}
