//! Cuts a problem into cubes, which are sets of literals, by a tree of cases.
//!
//! A case splits on one literal. Once the branch in which it holds is done with, so is every branch
//! in which an image of it holds, under a symmetry that keeps the assumptions. So the other branch
//! has all those images false, and each solution has an image in some cube.

use crate::algo::pseudo_boolean::Trail;
use crate::kernel::constraint::{Constraint, Lit, System, Var};
use crate::kernel::error::Result;
use crate::kernel::proof::Step;
use crate::run::Run;

/// The variables that are tried for one split.
const CANDIDATES: usize = 64;

/// A case, and the two that it splits into, if it does.
#[derive(Default)]
struct Case {
    literals: Vec<Lit>,
    /// Those of the literals that no symmetry or other case implies.
    assumed: Vec<Lit>,
    /// A guess at its part of the work. It is 0 if it cannot be split.
    share: f64,
    split: Option<Split>,
}

struct Split {
    literal: Lit,
    /// A symmetry for each other image of the literal that is not false already.
    mirrors: Vec<usize>,
    /// The case in which the literal holds. The other comes next.
    branch: usize,
}

pub struct Tree {
    cases: Vec<Case>,
    pub symmetries: Vec<Vec<Var>>,
}

fn image(images: &[Var], literal: Lit) -> Lit {
    images[literal.var().index() - 1].lit(literal.is_positive())
}

/// Assumes the literals, as far as that goes. False if they cannot all hold.
fn enter(trail: &mut Trail, literals: &[Lit]) -> bool {
    literals.iter().all(|&literal| {
        trail.value(literal).unwrap_or_else(|| {
            trail.assume(literal);
            trail.propagate().is_ok()
        })
    })
}

/// How many values a literal fixes, unless it cannot hold.
fn reach(trail: &mut Trail, literal: Lit) -> Option<f64> {
    let before = trail.fixed_count();
    let reach = enter(trail, &[literal]).then(|| (trail.fixed_count() - before) as f64);
    trail.retract();
    reach
}

impl Tree {
    /// About `wanted` cubes, over the first `inputs` variables.
    pub fn new(
        system: &System,
        inputs: u32,
        symmetries: Vec<Vec<Var>>,
        wanted: usize,
        run: &Run,
    ) -> Result<Self> {
        let mut trail = Trail::new(system);
        trail.forget_proof();
        let share = if trail.propagate().is_ok() { 1.0 } else { 0.0 };
        let mut tree = Self { cases: vec![Case { share, ..Case::default() }], symmetries };
        while tree.cases.len() + 1 < 2 * wanted {
            run.check()?;
            let shares = tree.cases.iter().map(|case| case.share).enumerate();
            let largest = shares.filter(|case| case.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((case, share)) = largest else { break };
            tree.cases[case].share = 0.0;
            if enter(&mut trail, &tree.cases[case].literals) {
                tree.split(case, share, inputs, &mut trail);
            }
            (0..trail.depth()).for_each(|_| trail.retract());
        }
        Ok(tree)
    }

    /// Splits the case that the trail is in, on the literal that decides most both ways.
    fn split(&mut self, case: usize, share: f64, inputs: u32, trail: &mut Trail) {
        let Case { literals, assumed, .. } = &self.cases[case];
        let keeps = |&by: &usize| {
            assumed.iter().all(|&literal| assumed.contains(&image(&self.symmetries[by], literal)))
        };
        let kept = Vec::from_iter((0..self.symmetries.len()).filter(keeps));
        let free = Vec::from_iter(Var::all(inputs).filter(|&of| trail.value(of).is_none()));
        let tried = free.iter().step_by(free.len().div_ceil(CANDIDATES).max(1)).filter_map(|of| {
            Some((of.positive(), reach(trail, of.positive())?, reach(trail, of.negative())?))
        });
        let best = tried.max_by(|a, b| (a.1 * a.2).total_cmp(&(b.1 * b.2)));
        let Some((literal, if_true, if_false)) = best else { return };

        let (mut denied, mut mirrors) = ([literals, &[!literal][..]].concat(), Vec::new());
        for by in kept {
            let other = image(&self.symmetries[by], !literal);
            if !denied.contains(&other) {
                denied.push(other);
                mirrors.push(by);
            }
        }
        // The more a literal fixes, the fewer solutions have it.
        let chance = if_false / (if_true + if_false);
        let with = |others: &[Lit]| [others, &[literal]].concat();
        let rest = (0..=mirrors.len()).fold(share, |rest, _| rest * (1.0 - chance));
        let branches = [
            Case {
                literals: with(literals),
                assumed: with(assumed),
                share: share * chance,
                split: None,
            },
            Case { literals: denied, assumed: assumed.clone(), share: rest, split: None },
        ];
        self.cases[case].split = Some(Split { literal, mirrors, branch: self.cases.len() });
        self.cases.extend(branches);
    }

    fn leaves(&self) -> impl Iterator<Item = (usize, &Case)> {
        self.cases.iter().enumerate().filter(|case| case.1.split.is_none())
    }

    /// Each cube as the constraint that all its literals hold.
    pub fn cubes(&self) -> Vec<Constraint> {
        let all = |literals: &[Lit]| Constraint::at_least(literals.len() as i64, literals.to_vec());
        self.leaves().map(|(_, case)| all(&case.literals)).collect()
    }

    /// The steps that end a proof, once the constraints from number `first` on deny the cubes.
    pub fn closing_steps(&self, first: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        self.close(0, first, &mut steps);
        steps
    }

    fn close(&self, case: usize, first: u32, steps: &mut Vec<Step>) {
        let Some(Split { literal, mirrors, branch }) = &self.cases[case].split else {
            let cube = self.leaves().take_while(|leaf| leaf.0 < case).count() as u32;
            return steps.push(Step::Refute { weights: vec![(-1, vec![first + cube])] });
        };
        steps.push(Step::Assume { literal: *literal });
        self.close(*branch, first, steps);
        let mirror =
            |&by: &usize| Step::Mirror { images: self.symmetries[by].clone(), literal: !*literal };
        steps.extend(mirrors.iter().map(mirror));
        self.close(branch + 1, first, steps);
    }
}
