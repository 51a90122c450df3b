//! Checking the certificate of a theorem, and reading one board off it.

use serde_json::{Value, json};

use super::{Args, Expected, REPORT_FORMAT};
use crate::api::answer::{Answer, Reason, Verdict};
use crate::api::{self, Theorem};
use crate::cli::{Status, ask};
use crate::kernel::board::Board;
use crate::kernel::check::Basis;
use crate::kernel::error::{Result, ensure};
use crate::kernel::theorem::TheoremProof;

pub const SHOWS_NOTHING: &str = "the theorem settles no board, and holds nothing to check";

pub fn accept(proof: &TheoremProof, expected: &Expected) -> Result<Theorem> {
    let piece = &proof.question().piece;
    ensure!(
        expected.piece.as_ref().is_none_or(|wanted| wanted == piece),
        Rejected,
        "the theorem is about the {piece}, which is not what --piece names"
    );
    api::check_theorem(proof)
}

pub fn acceptance(theorem: &Theorem) -> Value {
    json!({
        "format": REPORT_FORMAT,
        "question": theorem.question,
        "checked": true,
        "shown": theorem.text,
        "families": theorem.families,
        "unchecked": [],
    })
}

pub fn check(args: &Args, expected: &Expected, proof: &TheoremProof) -> Result<Status> {
    ensure!(args.lrat.is_none(), Input, "a theorem has no one SAT proof: drop --lrat");
    ensure!(
        expected.board.is_some() || args.print.picture_flag().is_none(),
        Input,
        "add --board to draw the tour of one board, or give the picture's flag to `theorem` itself"
    );
    let theorem = accept(proof, expected)?;
    match &expected.board {
        Some(board) => ask::show(&answer_for(&theorem, board)?, &args.print),
        None => {
            ensure!(theorem.evidence.has_certified(), Rejected, "{SHOWS_NOTHING}");
            args.report(&acceptance(&theorem), &format!("Accepted. {}\n", theorem.text))
        }
    }
}

/// What the theorem says of one board, with its tour if it has one.
fn answer_for(theorem: &Theorem, board: &Board) -> Result<Answer> {
    let (rows, cols) = (board.rows(), board.cols());
    let question = theorem.question.on([rows, cols])?;
    ensure!(
        question.board == *board,
        Input,
        "a theorem is about whole rectangles: give one to --board"
    );
    let started = std::time::Instant::now();
    let mut answer = Answer::new(question, theorem.answer(rows, cols), "the theorem's certificate");
    answer.cells = theorem.tour(rows, cols)?;
    answer.reason = match answer.verdict {
        Verdict::Yes => None,
        Verdict::No => Some(Reason::new("theorem", &theorem.text)),
        _ => Some(Reason::new("theorem", "The theorem does not settle this board.")),
    };
    // The checker has just accepted the theorem, and with it any "no".
    let answer = answer.verified(Basis::Certified)?;
    Ok(Answer { seconds: theorem.seconds + started.elapsed().as_secs_f64(), ..answer })
}
