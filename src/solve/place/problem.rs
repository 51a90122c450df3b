//! A placement question as the search sees it: constraints, their symmetries and a layout hint.
//!
//! A *spot* is a piece of one army in one place, and spot `s` is variable `s + 1`. The gates come
//! after the spots, and a placement fixes every one of them.

use std::ops::Range;
use std::sync::Arc;

use crate::kernel::constraint::{Assignment, Constraint, Lit, System, Var};
use crate::kernel::graph::{Element, Layout, Permutations, Subset};
use crate::kernel::lower::place::{Gate, Role, Spot};
use crate::kernel::question::place::{Limits, Scoring};

/// Pieces that are not told apart.
#[derive(Clone)]
pub struct Army {
    pub spots: Range<Spot>,
    /// How many pieces, as the constraints of [`Role::Count`] say.
    pub limits: Limits,
    /// An earlier army that has as many pieces.
    pub as_many_as: Option<usize>,
    /// What each piece adds to the score. It is 0 unless [`Problem::scores_by_army`].
    pub weight: i64,
    /// A hint: whether its constraints run along long lines, as a rider's do.
    pub rides: bool,
    /// A hint: steps in the layout by which a piece is worth moving.
    pub leaps: Vec<(i32, i32)>,
}

#[derive(Clone)]
pub struct Problem {
    pub system: System,
    /// The role of each constraint.
    pub roles: Vec<Role>,
    /// Each reads earlier variables only. Its constraints have [`Role::Gate`].
    pub gates: Vec<Gate>,
    pub armies: Vec<Army>,
    /// What a score stands for, if the best solutions are wanted. Otherwise every score is 0.
    pub goal: Option<Scoring>,
    /// How symmetries act on the spots. Its members map the question, apart from `demanded`, to
    /// itself.
    pub permutations: Arc<Permutations<'static>>,
    /// A hint: whether there may be more symmetries than those, as on a torus or a graph.
    pub may_hide_symmetries: bool,
    /// The subgroup that must fix every solution.
    pub demanded: Subset,
    /// Where the spots lie. Row by row is a good order for a sweep.
    pub layout: Arc<Layout<'static>>,
}

pub fn variable(spot: Spot) -> Var {
    Var::FIRST.offset(spot)
}

impl Problem {
    pub fn spot_count(&self) -> u32 {
        self.armies.last().map_or(0, |army| army.spots.end)
    }

    pub fn spots(&self) -> Range<Spot> {
        0..self.spot_count()
    }

    /// The spot of a variable, unless it is a gate.
    pub fn spot(&self, variable: Var) -> Option<Spot> {
        Some(variable.number() - 1).filter(|&spot| spot < self.spot_count())
    }

    /// The gate of a variable, unless it is a spot.
    pub fn definition(&self, variable: Var) -> Option<&Gate> {
        self.gates.get(variable.index().checked_sub(self.spot_count() as usize + 1)?)
    }

    /// The inputs of a variable, if it is their OR.
    pub fn gate(&self, variable: Var) -> Option<&[Lit]> {
        self.definition(variable).filter(|gate| gate.is_or()).map(|gate| &gate.inputs[..])
    }

    /// The value that a placement gives to every variable.
    pub fn assignment(&self, placement: &[Spot]) -> Assignment {
        let mut values = vec![false; self.spot_count() as usize];
        placement.iter().for_each(|&spot| values[spot as usize] = true);
        for gate in &self.gates {
            values.push(
                gate.evaluate(|input| values[input.var().index() - 1] == input.is_positive()),
            );
        }
        values.into_iter().collect()
    }

    /// The place of a spot's army in `armies`.
    pub fn army(&self, spot: Spot) -> usize {
        self.armies.partition_point(|army| army.spots.end <= spot)
    }

    /// Each constraint with its number and role.
    pub fn constraints(&self) -> impl Iterator<Item = (u32, Role, &Constraint)> {
        let numbered = (0..).zip(&self.roles).zip(&self.system.constraints);
        numbered.map(|((number, &role), constraint)| (number, role, constraint))
    }

    /// The score's terms, if it is not a weight for each army.
    fn single_weights(&self) -> &[(Var, i64)] {
        self.goal.as_ref().map_or(&[], |scoring| &scoring.terms)
    }

    /// Whether the armies' weights are the whole score.
    pub fn scores_by_army(&self) -> bool {
        self.single_weights().is_empty()
    }

    /// What a variable adds to the score when it is true.
    pub fn coefficient(&self, variable: Var) -> i64 {
        let terms = self.single_weights();
        match terms.binary_search_by_key(&variable, |term| term.0) {
            Ok(place) => terms[place].1,
            Err(_) => self.spot(variable).map_or(0, |spot| self.armies[self.army(spot)].weight),
        }
    }

    pub fn weight(&self, spot: Spot) -> i64 {
        self.coefficient(variable(spot))
    }

    pub fn score(&self, placement: &[Spot]) -> i64 {
        if self.scores_by_army() {
            return placement.iter().map(|&spot| self.weight(spot)).sum();
        }
        let values = self.assignment(placement);
        self.objective().filter(|term| values.holds(term.0)).map(|term| term.1).sum()
    }

    /// The terms of the score.
    pub fn objective(&self) -> impl Iterator<Item = (Var, i64)> {
        let terms = |army: &Army| {
            let weight = army.weight;
            army.spots.clone().map(move |spot| (variable(spot), weight))
        };
        let weighted = self.armies.iter().filter(|_| self.scores_by_army());
        weighted.flat_map(terms).chain(self.single_weights().iter().copied())
    }

    /// The constraint "the score is at least `floor`".
    pub fn demand(&self, floor: i64) -> Constraint {
        Constraint::new(self.objective(), Some(floor), None)
    }

    /// The constraints of the placements that score at least `floor`, if one is given.
    pub fn system_with(&self, floor: Option<i64>) -> System {
        let mut system = self.system.clone();
        system.constraints.extend(floor.map(|floor| self.demand(floor)));
        system
    }

    /// The question with no goal, whose solutions score at least `floor`.
    pub fn reaching(mut self, floor: i64) -> Self {
        self.system.constraints.push(self.demand(floor));
        self.roles.push(Role::Rule);
        self.armies.iter_mut().for_each(|army| army.weight = 0);
        Self { goal: None, ..self }
    }

    /// The spots that an assignment fills, in order.
    pub fn placement(&self, assignment: &Assignment) -> Vec<Spot> {
        self.spots().filter(|&spot| assignment.holds(variable(spot))).collect()
    }

    /// The symmetries of the question.
    pub fn symmetries(&self) -> Subset {
        self.permutations.members
    }

    pub fn image(&self, by: Element, placement: &[Spot]) -> Vec<Spot> {
        let mut image: Vec<_> =
            placement.iter().map(|&spot| self.permutations.image(by, spot)).collect();
        image.sort_unstable();
        image
    }

    /// The least spot that a subgroup takes this one to.
    pub fn leader(&self, subgroup: Subset, spot: Spot) -> Spot {
        self.permutations.orbit(subgroup, spot).fold(spot, Spot::min)
    }

    /// The different spots that a subgroup takes this one to, in order.
    pub fn orbit(&self, subgroup: Subset, spot: Spot) -> Vec<Spot> {
        let mut orbit: Vec<_> = self.permutations.orbit(subgroup, spot).collect();
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }

    /// The subgroups that may be imposed in the hope of a symmetric solution: one cyclic subgroup
    /// from each conjugacy class, the largest first, and of one size the central ones first.
    pub fn symmetry_guesses(&self) -> Vec<Subset> {
        let (group, symmetries) = (self.permutations.group, self.symmetries());
        let cyclic = |element| {
            let subgroup = group.generated_by([element]);
            symmetries.iter().map(|by| group.conjugate(subgroup, by)).fold(subgroup, Subset::min)
        };
        let free = symmetries.iter().skip(1).filter(|_| self.demanded == Subset::TRIVIAL);
        let mut guesses: Vec<_> = free.map(cyclic).collect();
        let is_central =
            |subgroup| symmetries.iter().all(|by| group.conjugate(subgroup, by) == subgroup);
        guesses.sort_by_key(|&subgroup| (!subgroup.order(), !is_central(subgroup), subgroup));
        guesses.dedup();
        guesses
    }

    /// The constraints that make a subgroup fix every solution.
    pub fn ties(&self, subgroup: Subset) -> impl Iterator<Item = Constraint> {
        self.spots().filter_map(move |spot| {
            let leader = self.leader(subgroup, spot);
            let terms = [(variable(leader), 1), (variable(spot), -1)];
            (leader != spot).then(|| Constraint::new(terms, Some(0), Some(0)))
        })
    }

    /// The same question with more rules, which need not share its symmetries.
    pub fn restricted(&self, rules: impl IntoIterator<Item = Constraint>) -> Self {
        let (mut problem, all) = (self.clone(), self.permutations.clone());
        problem.system.constraints.extend(rules);
        problem.roles.resize(problem.system.constraints.len(), Role::Rule);
        let (group, image) = (all.group, move |by, spot| all.image(by, spot));
        let permutations = Permutations::new(group, self.demanded, self.spot_count(), image);
        Self { permutations: permutations.into(), ..problem }
    }

    /// The same question without the constraints of one role.
    pub fn without(&self, dropped: Role) -> Self {
        let mut problem = self.clone();
        let mut roles = self.roles.iter();
        problem.system.constraints.retain(|_| roles.next() != Some(&dropped));
        problem.roles.retain(|&role| role != dropped);
        problem
    }

    /// The same question with another symmetry demanded of its solutions.
    pub fn demanding(&self, subgroup: Subset) -> Self {
        let mut problem = Self { demanded: subgroup, ..self.without(Role::Symmetry) };
        problem.system.constraints.extend(self.ties(subgroup));
        problem.roles.resize(problem.system.constraints.len(), Role::Symmetry);
        problem
    }
}
