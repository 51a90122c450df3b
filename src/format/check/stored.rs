//! Checking an answer, a proof or a theorem that was stored.

use serde::Deserialize;
use serde_json::json;

use super::{Expectation, Report};
use crate::api::answer::Verdict;
use crate::api::{self, Checked, Theorem};
use crate::format::input::Stored;
use crate::kernel::check::Basis;
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::{GraphQuestion, Question};
use crate::kernel::theorem::TheoremProof;

fn require_expected(question: &Question, expected: &Expectation) -> Result<()> {
    if expected.piece.is_none() && expected.board.is_none() {
        return Ok(());
    }
    // Every question about one piece stores it and its board as `graph` does.
    let stated = serde_json::to_value(question).and_then(GraphQuestion::deserialize);
    let Ok(GraphQuestion { piece, board, .. }) = stated else {
        bail!(
            Input,
            Field("piece"),
            "this question is not about one piece on a board: drop the setting `piece` and the setting `board`"
        )
    };
    ensure!(
        expected.piece.as_ref().is_none_or(|wanted| *wanted == piece)
            && expected.board.as_ref().is_none_or(|wanted| *wanted == board),
        Rejected,
        "the file is about the {piece} on {}, which is not what the setting `piece` and the setting `board` name",
        board.description()
    );
    Ok(())
}

/// What the certificate of a theorem about the expected piece shows.
pub fn theorem(proof: &TheoremProof, expected: &Expectation) -> Result<Theorem> {
    let piece = &proof.question().piece;
    ensure!(
        expected.piece.as_ref().is_none_or(|wanted| wanted == piece),
        Rejected,
        Field("piece"),
        "the theorem is about the {piece}, which is not what the setting `piece` names"
    );
    api::check_theorem(proof)
}

pub fn check(stored: &Stored, expected: &Expectation) -> Result<Report> {
    stored.question().map_or(Ok(()), |question| require_expected(question, expected))?;
    let (Checked { shown, unchecked }, answer) = match stored {
        Stored::Theorem(proof) => {
            ensure!(
                expected.board.is_none(),
                Input,
                Field("board"),
                "with the setting `board`, check a theorem by itself"
            );
            let Theorem { question, text, families, evidence, .. } = theorem(proof, expected)?;
            ensure!(
                evidence.has_certified(),
                Rejected,
                "the theorem settles no board, and holds nothing to check"
            );
            return Ok(Report::new(&question, text, json!({"families": families})));
        }
        Stored::Answer(answer) => {
            let answer = answer.clone().verified(Basis::External)?;
            (api::acceptance(&answer, answer.evidence)?, Some(answer))
        }
        Stored::Proof(proof) => (api::check_proof(proof)?, None),
    };
    Ok(Report { unchecked, answer, ..Report::new(&stored.question(), shown, json!({})) })
}

/// What an outside solver's proof shows of the question in an export.
pub fn refutation(
    export: &str,
    lrat: impl std::io::BufRead,
    expected: &Expectation,
) -> Result<Report> {
    let (question, Checked { shown, unchecked }) = api::check_refutation(export, lrat)?;
    require_expected(&question, expected)?;
    Ok(Report { unchecked, ..Report::new(&question, shown, json!({})) })
}

/// Whether it is an answer of "unknown", with no solution either.
pub fn claims_nothing(stored: &Stored) -> bool {
    matches!(stored, Stored::Answer(answer) if answer.verdict == Verdict::Unknown
        && answer.verify(None, Basis::External).is_ok_and(|evidence| !evidence.has_certified()))
}
