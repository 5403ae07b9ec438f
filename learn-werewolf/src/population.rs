//! A population of learners: who is bred from whom, and who survives.

use rand::Rng;

use crate::breeding::{Model, cross};
use crate::differential::three_besides;
use crate::knowledge::Knowledge;
use crate::learner::Learner;
use crate::spec::{EvolutionSpec, Recombination};

#[derive(Clone, Debug)]
pub(crate) struct Population {
    pub(crate) parents: Parents,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) played: u64,
}

/// The survivors of the last generation, which all trials of the next one read.
#[derive(Clone, Debug)]
pub(crate) struct Parents {
    pub(crate) spec: EvolutionSpec,
    pub(crate) members: Vec<Member>,
    /// The members' places, fittest first.
    ranking: Vec<usize>,
    model: Option<Box<Model>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) knowledge: Knowledge,
    /// `None` before the first generation.
    pub(crate) fitness: Option<f64>,
}

/// Room for one individual on trial. Nothing in it outlasts the generation.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) learner: Learner,
    pub(crate) fitness: Option<f64>,
}

impl Population {
    pub(crate) fn new(spec: EvolutionSpec, learner: Learner) -> Self {
        let size = spec.population as usize;
        let member = Member {
            knowledge: learner.knowledge.clone(),
            fitness: None,
        };
        let is_umda = spec.recombination == Recombination::Umda;
        let model = is_umda.then(|| Box::new(Model::shaped_like(&learner.knowledge)));
        Self {
            parents: Parents {
                spec,
                members: vec![member; size],
                ranking: (0..size).collect(),
                model,
            },
            candidates: vec![
                Candidate {
                    learner,
                    fitness: None
                };
                size
            ],
            played: 0,
        }
    }

    /// Ends a generation in which every candidate has earned a fitness.
    pub(crate) fn select(&mut self) {
        let all_survive = self.parents.spec.recombination == Recombination::Umda;
        for (member, candidate) in self.parents.members.iter_mut().zip(&mut self.candidates) {
            if all_survive || candidate.fitness > member.fitness {
                std::mem::swap(&mut member.knowledge, &mut candidate.learner.knowledge);
                member.fitness = candidate.fitness;
            }
        }
        self.played += self.parents.spec.generation();
        self.parents.take_stock();
    }
}

impl Parents {
    pub(crate) fn fittest(&self) -> &Member {
        &self.members[self.ranking[0]]
    }

    /// Ranks the members and fits the model to them, after they have changed.
    pub(crate) fn take_stock(&mut self) {
        let members = &self.members;
        let fitness = |place: usize| members[place].fitness.unwrap_or(f64::NEG_INFINITY);
        self.ranking
            .sort_unstable_by(|&a, &b| fitness(b).total_cmp(&fitness(a)).then(a.cmp(&b)));
        if let Some(model) = &mut self.model {
            let selected = (self.spec.selection * members.len() as f64).round() as usize;
            let places = self.ranking[..selected.max(2)].iter();
            model.fit(places.map(|&place| &members[place].knowledge));
        }
    }

    /// Writes the tables that the candidate for `place` starts its trial with.
    pub(crate) fn breed(&self, place: usize, child: &mut Knowledge, rng: &mut impl Rng) {
        match &self.model {
            Some(_) if place == 0 => child.copy_from(&self.fittest().knowledge),
            Some(model) => model.sample(child, rng),
            None => {
                child.copy_from(&self.members[place].knowledge);
                let donors = three_besides(place, self.members.len(), rng)
                    .map(|donor| &self.members[donor].knowledge);
                cross(child, donors, &self.spec, rng);
            }
        }
    }
}
