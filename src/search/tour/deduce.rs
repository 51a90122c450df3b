//! The counting arguments that need no search, simplest first.
//!
//! Each proposes weights on the rows, and the ledger works out exactly what they force. So a mistake
//! here can lose a deduction, but cannot make a false one.

use super::blocks::DoubleCover;
use super::cuts::cut_lemma;
use crate::error::Result;
use crate::model::tour::TourModel;
use crate::proof::Step;
use crate::run::Run;
use crate::search::zero_one::{Contradiction, Ledger};

/// A proof by forced moves that is longer than this gives way to a single count, if there is one.
const SHORT_PROOF: usize = 4;
/// Rounds in which only the innermost blocks are used, since those make the shortest proofs.
const CAREFUL_ROUNDS: usize = 6;

/// Letterings, and other parts, that one count of parts may use.
const MOST_LETTERINGS: usize = 8;

type Deduced<T = ()> = std::result::Result<T, Contradiction>;

/// Fixes what counting can, where every cell must be visited and no variable is shared.
/// Returns the proof if that leaves no tour.
pub fn deduce(model: &TourModel, ledger: &mut Ledger, run: &Run) -> Result<Option<Vec<Step>>> {
    let Err(contradiction) = deduce_all(model, ledger, run)? else { return Ok(None) };
    let steps = ledger.close(contradiction);
    if steps.as_ref().is_some_and(|steps| steps.len() > SHORT_PROOF) {
        // Closing has unwound the ledger, so this stands on the bare board.
        if let Err(contradiction) = single_count(model, ledger, run)? {
            return Ok(ledger.close(contradiction));
        }
    }
    Ok(steps)
}

/// The same for any model, with cells to spare or a symmetry, but by propagation and colours alone.
pub fn deduce_lightly(model: &TourModel, ledger: &mut Ledger) -> Option<Vec<Step>> {
    let deduced = ledger
        .propagate()
        .and_then(|()| count_skipped_colours(model, ledger))
        .and_then(|()| ledger.propagate());
    ledger.close(deduced.err()?)
}

/// A path visits about as many cells of one colour as of the other, so the limit on skipped cells
/// gives a limit for each colour, which can be rounded.
fn count_skipped_colours(model: &TourModel, ledger: &mut Ledger) -> Deduced {
    let (Some(skip_row), Some(weights)) = (model.skip_row, colour_weights(model)) else {
        return Ok(());
    };
    for sign in [1, -1] {
        let signed = weights.iter().map(|&(vertex, weight)| (vertex, sign * weight));
        let weights: Vec<_> =
            signed.chain([(skip_row, -2)]).chain(model.hub().map(|hub| (hub, -1))).collect();
        if model.hub().is_none() {
            let (step, row) = ledger.rounded(&weights, 4, |_| false);
            ledger.add_lemma(step, row);
        }
        ledger.force(weights)?;
    }
    Ok(())
}

/// A shortage of moves, or letters A and B that could only form a circuit of their own.
fn single_count(model: &TourModel, ledger: &mut Ledger, run: &Run) -> Result<Deduced> {
    let cover = DoubleCover::new(model, ledger);
    let (factor, shortage) = cover.fill(run)?;
    let Some(weights) = shortage.or_else(|| cover.letterings(&factor).into_iter().next()) else {
        return Ok(Ok(()));
    };
    Ok(ledger.force(weights).and_then(|_| require_connected(model, ledger)))
}

fn deduce_all(model: &TourModel, ledger: &mut Ledger, run: &Run) -> Result<Deduced> {
    if let Err(contradiction) = first_arguments(model, ledger) {
        return Ok(Err(contradiction));
    }
    for round in 0.. {
        run.check()?;
        let (cover, is_careful) = (DoubleCover::new(model, ledger), round < CAREFUL_ROUNDS);
        let (factor, shortage) = cover.fill(run)?;
        let proposals = shortage
            .map_or_else(|| cover.tight_blocks(&factor, is_careful), |weights| vec![weights]);
        let mut progress = apply(model, ledger, proposals, is_careful);
        if matches!(progress, Ok(false)) && model.hub().is_some() {
            let proposals = count_parts(model, ledger, run)?;
            progress = apply(model, ledger, proposals, true);
        }
        match progress {
            Ok(true) => {}
            Ok(false) => break,
            Err(contradiction) => return Ok(Err(contradiction)),
        }
    }
    Ok(Ok(()))
}

/// For open tours, whose ends give a lettering some slack. Taking out the cells B leaves each A on
/// its own, and perhaps other parts; but a path falls into at most one piece more than there are Bs.
fn count_parts(model: &TourModel, ledger: &mut Ledger, run: &Run) -> Result<Vec<Vec<(u32, i64)>>> {
    let cover = DoubleCover::of_cells(model, ledger);
    let mut letters = vec![0; model.graph.vertex_count() as usize];
    let mut weights = Vec::new();
    let mut proposals = Vec::new();
    for lettering in cover.letterings(&cover.fill(run)?.0).into_iter().take(MOST_LETTERINGS) {
        if lettering.iter().any(|&(vertex, _)| letters[vertex as usize] != 0) {
            continue;
        }
        lettering.iter().for_each(|&(vertex, weight)| letters[vertex as usize] = weight);
        weights.extend(lettering);
        let parts = components(model, ledger, |vertex| letters[vertex as usize] == 0);
        let cuts = parts
            .into_iter()
            .take(MOST_LETTERINGS)
            .filter_map(|members| cut_lemma(model, members, |_| 0.0));
        let cuts: Vec<_> = cuts.map(|(step, row)| (ledger.add_lemma(step, row), 1)).collect();
        proposals.push(
            weights.iter().copied().chain(cuts).chain(model.hub().map(|hub| (hub, -1))).collect(),
        );
    }
    Ok(proposals)
}

fn first_arguments(model: &TourModel, ledger: &mut Ledger) -> Deduced {
    if let Some(skip_row) = model.skip_row {
        ledger.force(vec![(skip_row, -1)])?;
    }
    let lacks_moves = (0..model.graph.vertex_count()).find(|&vertex| model.links(vertex).len() < 2);
    if let Some(contradiction) = lacks_moves.and_then(|vertex| ledger.refute(&vec![(vertex, 1)])) {
        return Err(contradiction);
    }
    require_connected(model, ledger)?;
    for row in model.named_rows.clone() {
        ledger.force(vec![(row, 1)])?;
    }
    count_colours(model, ledger)?;
    ledger.propagate()?;
    require_connected(model, ledger)
}

/// Applies the weights in turn, and says whether they fixed anything. If `eagerly`, a contradiction
/// is looked for after each of the first few.
fn apply(
    model: &TourModel,
    ledger: &mut Ledger,
    proposals: Vec<Vec<(u32, i64)>>,
    eagerly: bool,
) -> Deduced<bool> {
    let mut applied = 0;
    for weights in proposals {
        if ledger.force(weights)? {
            applied += 1;
            if eagerly && applied <= 4 {
                require_connected(model, ledger)?;
            }
        }
    }
    if applied > 0 {
        require_connected(model, ledger)?;
        ledger.propagate()?;
        require_connected(model, ledger)?;
    }
    Ok(applied > 0)
}

/// The degree rows of one colour less those of the other, if every move changes colour.
fn colour_weights(model: &TourModel) -> Option<Vec<(u32, i64)>> {
    let colours = model.graph.two_colouring()?;
    Some((0..).zip(colours).map(|(vertex, colour)| (vertex, if colour { -1 } else { 1 })).collect())
}

/// Colours alternate, so their numbers can differ only by what the ends make up.
fn count_colours(model: &TourModel, ledger: &mut Ledger) -> Deduced {
    let Some(weights) = colour_weights(model) else { return Ok(()) };
    let surplus: i64 = weights.iter().map(|weight| weight.1).sum();
    for sign in [1, -1] {
        if sign * surplus > 0 || (surplus == 0 && !model.named_rows.is_empty()) {
            // With equal colours, a named end leaves only the other colour for the other end.
            let signed = weights.iter().map(|&(vertex, weight)| (vertex, sign * weight));
            ledger.force(signed.chain(model.hub().map(|hub| (hub, -1))).collect())?;
        }
    }
    Ok(())
}

/// The sets of `kept` cells that the moves not yet ruled out hold together, the smallest first.
fn components(model: &TourModel, ledger: &Ledger, kept: impl Fn(u32) -> bool) -> Vec<Vec<u32>> {
    let mut seen: Vec<bool> = (0..model.graph.vertex_count()).map(|vertex| !kept(vertex)).collect();
    let mut components = Vec::new();
    for start in 0..model.graph.vertex_count() {
        if std::mem::replace(&mut seen[start as usize], true) {
            continue;
        }
        let (mut members, mut next) = (vec![start], 0);
        while let Some(&vertex) = members.get(next) {
            next += 1;
            for &(other, edge) in model.links(vertex) {
                if seen.get(other as usize) == Some(&false) && ledger.value(edge) != Some(false) {
                    seen[other as usize] = true;
                    members.push(other);
                }
            }
        }
        components.push(members);
    }
    components.sort_by_key(Vec::len);
    components
}

/// With two components, a closed tour cannot leave either, and an open one needs both ends in each.
fn require_connected(model: &TourModel, ledger: &mut Ledger) -> Deduced {
    let components = components(model, ledger, |_| true);
    if components.len() < 2 {
        return Ok(());
    }
    let mut weights = Vec::new();
    for (step, row) in
        components.into_iter().take(2).filter_map(|members| cut_lemma(model, members, |_| 0.0))
    {
        let cut = (ledger.add_lemma(step, row), 1);
        ledger.refute_plainly(&vec![cut]).map_or(Ok(()), Err)?;
        weights.push(cut);
    }
    weights.extend(model.hub().map(|hub| (hub, -1)));
    ledger.refute(&weights).map_or(Ok(()), Err)
}
