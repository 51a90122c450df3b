//! A certificate for a count of tours: an order of the edges for the checker's sweep.

use crate::kernel::check::recount::Sweep;
use crate::kernel::check::tour::{countable_edges, edge_images};
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::kernel::lower::tour::{TourModel, TourProblem};
use crate::kernel::proof::{Claim, CountCertificate};
use crate::kernel::question::TourQuestion;
use crate::run::Run;
use crate::solve::recount::{MANY_STATES, narrow_order, swept_classes};
use crate::solve::{Finding, Outcome};

/// Adds a certificate to a count, if the checker can sweep such tours and the board is narrow enough.
pub fn certify(question: &TourQuestion, counted: Outcome, run: &Run) -> Result<Outcome> {
    let (Finding::Count(count), None, false) =
        (&counted.finding, &counted.certificate, question.has_rules())
    else {
        return Ok(counted);
    };
    run.note_stage("the certificate of the count", None);
    let graph = question.graph()?;
    let problem = TourProblem::on_board(question, &graph)?;
    let model = TourModel::new(&problem, 1)?;
    let Some(edges) = countable_edges(question, &model) else { return Ok(counted) };

    // Vertex by vertex, each with its edges to later ones or else to earlier ones.
    let order = |(by_files, looks_ahead): (bool, bool)| {
        let position = |vertex| match problem.layout.position(vertex) {
            (row, col) if by_files => (col, row),
            by_ranks => by_ranks,
        };
        let mut order = Vec::from_iter(Var::all(model.system.variables));
        order.sort_by_cached_key(|variable| {
            let [u, v] = edges[variable.index() - 1];
            let [a, b] = [u, if Some(v) == model.hub() { u } else { v }].map(position);
            if looks_ahead { (a.min(b), a.max(b)) } else { (a.max(b), a.min(b)) }
        });
        order
    };
    let orders = [(false, true), (true, true), (false, false), (true, false)].map(order);
    let sweep = Sweep { system: &model.system, score: &[], edges: Some(&edges) };
    let Some(swept) = narrow_order(&sweep, &orders, MANY_STATES, &count.total)? else {
        return Ok(counted);
    };
    let distinct = match (&count.distinct, edge_images(question, &model)) {
        (Some(classes), Some(group)) => swept_classes(&sweep, &swept, &group, classes)?,
        _ => None,
    };
    let (count, order, solutions) = (count.total.clone(), Some(swept.0), Vec::new());
    let claim = Claim::Count(CountCertificate { count, best: None, order, solutions, distinct });
    Ok(Outcome { certificate: Some((claim, Vec::new())), ..counted })
}
