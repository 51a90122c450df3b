//! What a driver found, before it is checked or put into words.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::details::{GraphShape, OrbitClass, TourDetails};
use crate::kernel::board::Cell;
use crate::kernel::encode::Plan;
use crate::kernel::error::Stop;
use crate::kernel::evaluate::NamedValues;
use crate::kernel::proof::shown::PonderDetails;
use crate::kernel::proof::{Claim, Step, ways};
use crate::kernel::question::place::Fraction;

pub struct Outcome {
    pub finding: Finding,
    /// The methods used, for people to read.
    pub method: String,
    /// A claim about the question, with the steps that show it.
    pub certificate: Option<(Claim, Vec<Step>)>,
    /// Whether those steps leave out the cells that fixed pieces keep empty.
    pub is_narrowed: bool,
    /// How the model was encoded for those steps.
    pub plan: Plan,
}

pub enum Finding {
    Solution(Solution),
    /// Nothing is better than `bound`. Unless a limit stopped the search, `best` meets it.
    Optimum {
        best: Solution,
        bound: Fraction,
        stop: Option<Stop>,
    },
    Impossible(Obstacle),
    Count(Box<Count>),
    /// A limit was reached, perhaps after a part of the question was settled.
    Stopped {
        stop: Stop,
        so_far: Option<Box<Finding>>,
    },
    Graph(Box<GraphShape>),
}

pub enum Solution {
    Path(Vec<Cell>),
    /// The cell and the army of each piece, and the values of any unknowns.
    Placement(Vec<(Cell, usize)>, NamedValues),
    Queens(PonderDetails),
}

/// Why there is no solution. `explain` puts it into words.
pub enum Obstacle {
    /// The steps of the certificate tell why.
    Refuted,
    /// A search tried everything.
    Exhausted,
    /// The cells that the fixed pieces leave fall into groups that hold one piece each.
    Cliques { groups: Vec<Vec<Cell>>, fixed: u64, needed: u64 },
    /// Two fixed pieces break a rule between them.
    Clash([Cell; 2]),
    /// The safe squares of these queens have no room for the kings.
    NoRoom(PonderDetails, ways::Evidence),
    /// No kings can be placed in exactly one way, whatever the queens.
    NoKings,
    /// The whole board has fewer 2x2 blocks than there are kings.
    FewBlocks { blocks: u32, kings: u32 },
    /// More ways are wanted than there are sets of so many squares.
    FewSquares { kings: u32 },
}

#[derive(Default)]
pub struct Count {
    pub total: BigUint,
    pub distinct: Option<BigUint>,
    /// The number of turns and reflections under which those were compared.
    pub turns: Option<u32>,
    /// The size or value of every solution, if only the best were counted.
    pub optimum: Option<Fraction>,
    pub tours: TourDetails,
    pub orbits: Vec<OrbitClass>,
    pub spectrum: Option<BTreeMap<BigUint, BigUint>>,
    /// What is shown beside the count, such as why it is 0.
    pub beside: Option<Finding>,
}

impl Outcome {
    pub fn new(finding: Finding, method: &str) -> Self {
        Self {
            finding,
            method: method.into(),
            certificate: None,
            is_narrowed: false,
            plan: Plan::default(),
        }
    }

    pub fn solution(solution: Solution, method: &str) -> Self {
        Self::new(Finding::Solution(solution), method)
    }

    pub fn stopped(stop: Stop, method: &str) -> Self {
        Self::new(Finding::Stopped { stop, so_far: None }, method)
    }

    pub fn counted(count: Count, method: &str) -> Self {
        Self::new(Finding::Count(count.into()), method)
    }

    /// Adds the steps that certify the bound of an optimum, or else that there is no solution.
    pub fn certified_by(self, steps: Option<Vec<Step>>) -> Self {
        let claim = match &self.finding {
            Finding::Optimum { bound, .. } => Claim::Bound { bound: bound.to_string() },
            _ => Claim::Impossible,
        };
        Self { certificate: steps.map(|steps| (claim, steps)), ..self }
    }

    /// The same outcome, shown beside a count.
    pub fn beside(self, count: Count) -> Self {
        let count = Count { beside: Some(self.finding), ..count };
        Self { finding: Finding::Count(count.into()), ..self }
    }

    /// The limit that left the question unsettled.
    pub fn stop(&self) -> Option<Stop> {
        match self.finding {
            Finding::Optimum { stop, .. } => stop,
            Finding::Stopped { stop, .. } => Some(stop),
            _ => None,
        }
    }

    /// The cells of the tour, or of the longest path found.
    pub fn path(&self) -> Option<&[Cell]> {
        match &self.finding {
            Finding::Solution(Solution::Path(cells))
            | Finding::Optimum { best: Solution::Path(cells), .. } => Some(cells),
            _ => None,
        }
    }
}
