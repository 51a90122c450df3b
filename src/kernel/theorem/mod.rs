//! Theorems: one certificate that says, for every rectangle, whether a leaper can tour it.
//!
//! A certificate is a list of cases. Each is a family of boards, with an argument that holds for
//! all of them. Transposing a board keeps its moves and its colours, so the argument holds for
//! their transposes too. Each rule's file opens with why it is sound, and `docs/theorem-format.md`
//! has the arguments in full.

mod count;
mod family;
mod join;
mod pump;
mod question;
mod table;
mod walk;

pub use count::{Count, Set};
pub use family::{Family, Sides};
pub use join::{Block, Join, Swap};
pub use pump::Pump;
pub use question::TheoremQuestion;
pub use table::{MAX_SPAN, Table};
pub use walk::{Move, Walk, after, moves_of, shifted, sorted};

use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;
use crate::kernel::check::{check_proof, tour::check_path};
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::proof::{Claim, Proof, Step};

/// The version of a theorem's certificate.
pub const THEOREM_FORMAT: u32 = 1;

/// The certificate of a theorem. Its JSON form is what the proof file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TheoremProof {
    pub(crate) format: u32,
    pub(crate) theorem: TheoremQuestion,
    pub(crate) cases: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub family: Family,
    pub by: Argument,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Argument {
    /// One board has this tour.
    Tour {
        tour: Walk,
    },
    /// One board has none, by the steps of an ordinary proof.
    Refutation {
        steps: Vec<Step>,
    },
    Count(Count),
    Join(Box<Join>),
    Pump(Pump),
    /// Claims nothing about the boards that no other case settles.
    Unknown {},
}

/// Puts the place of a fault before its message. A limit that was reached is no fault.
fn refusal(place: String) -> impl Fn(Error) -> Error {
    move |why| match why {
        Error::Stopped(_) => why,
        _ => Error::rejected(format!("{place} {why}")),
    }
}

impl Case {
    /// Whether its boards have a tour, if it says.
    pub fn answer(&self) -> Option<bool> {
        match self.by {
            Argument::Tour { .. } | Argument::Join(_) | Argument::Pump(_) => Some(true),
            Argument::Refutation { .. } | Argument::Count(_) => Some(false),
            Argument::Unknown {} => None,
        }
    }

    /// Accepts only an argument that holds for every board of the family.
    pub fn check(&self, question: &TheoremQuestion) -> Result<()> {
        let family = self.family;
        for Sides { from, step } in [family.rows, family.cols] {
            ensure!(
                (1..=MAX_SPAN).contains(&from) && step <= MAX_SPAN,
                Rejected,
                "a family starts from 1 to {MAX_SPAN}, and has a step of at most that"
            );
            ensure!(
                step % question.colour_period() == 0 || self.answer().is_none(),
                Rejected,
                "the step {step} is odd, so repeating would change the colours"
            );
        }
        let single = || {
            ensure!(family.is_single(), Rejected, "the argument is for one board only");
            question.on(family.board([0, 0]))
        };
        match &self.by {
            Argument::Tour { tour } => check_path(&single()?, &tour.cells(question)?),
            Argument::Refutation { .. } if single()?.cells().next().is_none() => Ok(()),
            Argument::Refutation { steps } => {
                check_proof(&Proof::new(single()?, Claim::Impossible, steps.clone())).map(drop)
            }
            Argument::Count(count) => count.check(question, family),
            Argument::Join(join) => join.check(question, family),
            Argument::Pump(pump) => pump.check(question, family),
            Argument::Unknown {} => Ok(()),
        }
    }

    /// The tour that it gives the board with so many copies, if any. It must have been checked.
    pub fn tour(&self, question: &TheoremQuestion, copies: [u32; 2]) -> Result<Option<Vec<Cell>>> {
        Ok(Some(match &self.by {
            Argument::Tour { tour } => tour.cells(question)?,
            Argument::Join(join) => join.tour(question, self.family, copies)?,
            Argument::Pump(pump) => pump.tour(question, self.family.cols.step, copies[1])?,
            _ => return Ok(None),
        }))
    }
}

impl TheoremProof {
    /// The question that it is about.
    pub fn question(&self) -> &TheoremQuestion {
        &self.theorem
    }

    /// Checks every case, and that they leave no board out. Returns the answer for every board.
    pub(crate) fn check(&self) -> Result<Table> {
        ensure!(
            self.format == THEOREM_FORMAT,
            Input,
            "the theorem has format {}, and this version of boardsat reads only format {THEOREM_FORMAT}",
            self.format
        );
        self.theorem.validate()?;
        for (number, case) in (1..).zip(&self.cases) {
            case.check(&self.theorem)
                .map_err(refusal(format!("case {number} ({}):", case.family)))?;
        }
        let answers: Vec<_> = self.cases.iter().map(|case| (case.family, case.answer())).collect();
        Table::new(self.theorem.rows, &answers)
    }
}
