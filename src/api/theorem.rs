//! Theorems: which rectangles a leaper can tour, with one certificate for all of them.

use serde::Serialize;

use super::answer::{Answer, Reason, Verdict};
use crate::explain::theorem::{Answers, Section, sections, statement};
use crate::kernel::board::{Board, Cell};
use crate::kernel::check::tour::check_path;
use crate::kernel::check::{Basis, Evidence};
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::theorem::{Sides, THEOREM_FORMAT, Table, TheoremProof, TheoremQuestion};
use crate::run::{Method, Options, Run};
use crate::solve::tour::theorem::prove;

/// The version of a theorem's JSON.
const STATEMENT_FORMAT: u32 = 1;

/// What an accepted certificate says of every rectangle. Its JSON form is what the program prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Theorem {
    format: u32,
    /// What was asked.
    pub question: TheoremQuestion,
    /// The statement in words.
    pub text: String,
    /// Together they hold every board that was asked about. Where two overlap, they agree.
    pub families: Vec<BoardFamily>,
    #[serde(rename = "cases", skip_serializing_if = "Vec::is_empty")]
    pub(crate) sections: Vec<Section>,
    /// Why some boards are not settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    checked: bool,
    /// What the tours and the noes rest on.
    pub evidence: Evidence,
    /// How long it took to find and check.
    pub seconds: f64,
    #[serde(skip)]
    proof: TheoremProof,
    #[serde(skip)]
    table: Table,
}

/// The boards with any of these numbers of ranks and of files, and their transposes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BoardFamily {
    /// The numbers of ranks.
    pub rows: Sides,
    /// The numbers of files.
    pub cols: Sides,
    /// Whether they have a tour.
    pub answer: Verdict,
}

fn verdict(answer: Option<bool>) -> Verdict {
    answer.map_or(Verdict::Unknown, |yes| if yes { Verdict::Yes } else { Verdict::No })
}

/// Finds which rectangles a leaper can tour. A limit leaves some families unknown.
///
/// ```
/// use boardsat::{Options, TheoremQuestion, Verdict};
/// let mut question = TheoremQuestion::new("knight".parse()?);
/// (question.closed, question.rows) = (true, Some(3));
/// let theorem = boardsat::theorem(&question, &Options::default())?;
/// assert_eq!(theorem.answer(3, 1_000_001), Verdict::No);
/// assert_eq!(theorem.tour(3, 1000)?.map(|cells| cells.len()), Some(3000));
/// # Ok::<(), boardsat::Error>(())
/// ```
pub fn theorem(question: &TheoremQuestion, options: &Options) -> Result<Theorem> {
    question.validate()?;
    ensure!(
        options.method == Method::Auto,
        Input,
        Field("method"),
        "clauses are about one board, so they alone prove no theorem: drop the setting `method`"
    );
    options.validate_strategies()?;
    let run = Run::new(options);
    let budget = run.enter();
    let (cases, stop) = prove(question, &run)?;
    drop(budget);

    // What was found before a limit is still checked and stated.
    let proof = TheoremProof { format: THEOREM_FORMAT, theorem: question.clone(), cases };
    let mut theorem = check_theorem(&proof)?;
    theorem.sections = sections(&proof)?;
    if !theorem.is_settled() {
        let text = "Not settled: the search found no argument for those boards within its budgets.";
        theorem.reason = Some(stop.map_or(Reason::new("no-argument", text), Reason::stopped));
    }
    Ok(Theorem { seconds: run.seconds(), ..theorem })
}

/// Checks the certificate of a theorem with the independent checker, and returns what it shows.
///
/// Fails with [`Error::Rejected`], naming the case, if it does not hold or leaves a board out.
pub fn check_theorem(proof: &TheoremProof) -> Result<Theorem> {
    let started = std::time::Instant::now();
    let table = proof.check()?;
    let answers = Answers::new(&table);
    let families = answers.families()?.into_iter().map(|(family, answer)| BoardFamily {
        rows: family.rows,
        cols: family.cols,
        answer: verdict(answer),
    });
    let families: Vec<_> = families.collect();
    let basis = |answer| families.iter().any(|of| of.answer == answer).then_some(Basis::Certified);
    let mut evidence = Evidence::default();
    (evidence.solution, evidence.none) = (basis(Verdict::Yes), basis(Verdict::No));
    Ok(Theorem {
        format: STATEMENT_FORMAT,
        question: proof.theorem.clone(),
        text: statement(&proof.theorem, &answers),
        families,
        sections: Vec::new(),
        reason: None,
        checked: evidence.has_certified(),
        evidence,
        seconds: started.elapsed().as_secs_f64(),
        proof: proof.clone(),
        table,
    })
}

impl Theorem {
    /// The certificate.
    pub fn proof(&self) -> &TheoremProof {
        &self.proof
    }

    /// Whether no family is unknown.
    pub fn is_settled(&self) -> bool {
        self.families.iter().all(|family| family.answer != Verdict::Unknown)
    }

    /// Whether a board has a tour. It is unknown if the theorem does not say.
    pub fn answer(&self, rows: u32, cols: u32) -> Verdict {
        verdict(self.table.answer([rows, cols]))
    }

    /// What the theorem says of a whole rectangle, with its tour if it has one.
    pub fn answer_for(&self, board: &Board) -> Result<Answer> {
        let (rows, cols) = (board.rows(), board.cols());
        let question = self.proof.theorem.on([rows, cols])?;
        ensure!(
            question.board == *board,
            Input,
            Field("board"),
            "a theorem is about whole rectangles: give one to the setting `board`"
        );
        let started = std::time::Instant::now();
        let mut answer =
            Answer::new(question, self.answer(rows, cols), "the theorem's certificate");
        answer.cells = self.tour(rows, cols)?;
        answer.reason = match answer.verdict {
            Verdict::Yes => None,
            Verdict::No => Some(Reason::new("theorem", &self.text)),
            _ => Some(Reason::new("theorem", "The theorem does not settle this board.")),
        };
        // The checker has accepted the theorem, and with it any "no".
        let answer = answer.verified(Basis::Certified)?;
        Ok(Answer { seconds: self.seconds + started.elapsed().as_secs_f64(), ..answer })
    }

    /// A tour of the board, written down from the certificate with no search, and checked. `None`
    /// if the theorem gives the board none.
    pub fn tour(&self, rows: u32, cols: u32) -> Result<Option<Vec<Cell>>> {
        let question = &self.proof.theorem;
        let board = question.on([rows, cols])?;
        for case in &self.proof.cases {
            for (sides, is_transposed) in [([rows, cols], false), ([cols, rows], true)] {
                let Some(copies) = case.family.place(sides) else { continue };
                let Some(mut cells) = case.tour(question, copies)? else { continue };
                if is_transposed {
                    cells.iter_mut().for_each(|cell| *cell = Cell::new(cell.col, cell.row));
                }
                return match check_path(&board, &cells) {
                    Err(Error::Rejected(why)) => bail!(Failed, "the tour is wrong: {why}"),
                    checked => checked.map(|()| Some(cells)),
                };
            }
        }
        Ok(None)
    }
}
