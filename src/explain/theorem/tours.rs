//! How the tours of a theorem are made.

use std::collections::BTreeMap;

use super::{Plate, Section};
use crate::explain::words::{counted, listed};
use crate::kernel::error::Result;
use crate::kernel::theorem::{Argument, Case, TheoremProof, TheoremQuestion};

const PUMPED: &str = "The tour of the first board crosses both sides of its middle by the same moves, so the middle can be repeated. \
    The way in which the crossing moves are linked on the left comes back after some copies, and every board up to there has one tour.";
const JOINED: &str = "The first board has a tour, and each block beside it is covered by circuits. \
    Where a move of the tour and a move of a circuit are opposite sides of a quadrilateral of moves, taking the other two sides instead joins them. \
    Each block keeps such moves for its neighbours, so blocks can be added for ever.";

pub fn sections(proof: &TheoremProof) -> Result<Vec<Section>> {
    // Pumps by their strip, then joins along a strip, then joins in both directions.
    let mut groups = BTreeMap::<_, Vec<&Case>>::new();
    let mut singles = Vec::new();
    for case in &proof.cases {
        let rows = case.family.rows;
        match case.by {
            Argument::Pump(_) => groups.entry((0, rows.from)).or_default().push(case),
            Argument::Join(_) => groups.entry((1, rows.step)).or_default().push(case),
            Argument::Tour { .. } => singles.push(case.family),
            _ => {}
        }
    }
    let groups = groups.values().map(|cases| section(&proof.theorem, cases));
    let mut sections = groups.collect::<Result<Vec<_>>>()?;
    if !singles.is_empty() {
        let title = format!("{}: yes", counted(singles.len(), "single board"));
        let text = format!("The certificate holds a tour of {}.", listed(singles));
        sections.push(Section { title, kind: "tour", text, figure: None });
    }
    Ok(sections)
}

fn section(question: &TheoremQuestion, cases: &[&Case]) -> Result<Section> {
    let (example, family) = (cases[0], cases[0].family);
    let (kind, method, middle, argument) = match &example.by {
        Argument::Pump(pump) => {
            ("pump", "repeating the middle of a tour", [0, pump.middle], PUMPED)
        }
        _ => ("join", "joining blocks", family.board([0, 0]), JOINED),
    };
    let copies = family.steps().map(|step| u32::from(step > 0));
    let mut plate = Plate::new(family, copies, middle);
    plate.tour = example.tour(question, copies)?.unwrap_or_default();

    let mut by_steps = BTreeMap::<_, Vec<String>>::new();
    for case in cases {
        let [rows, cols] = case.family.board([0, 0]);
        by_steps.entry(case.family.steps()).or_default().push(format!("{rows}x{cols}"));
    }
    let mut text = argument.to_string();
    for ([up, along], boards) in by_steps {
        let sides = [(up, "rank"), (along, "file")].into_iter().filter(|side| side.0 > 0);
        let by = listed(sides.map(|(step, noun)| format!("by {}", counted(step as usize, noun))));
        text += &format!("\nGrowing {by}, from {}.", listed(boards));
    }
    let boards = match cases {
        [only] => only.family.to_string(),
        _ if family.rows.step > 0 => "Boards that grow both ways".into(),
        _ if cases.iter().all(|case| case.family.rows == family.rows) => {
            format!("Long boards of {}", counted(family.rows.from as usize, "rank"))
        }
        _ => "Long strips".into(),
    };
    Ok(Section { title: format!("{boards}: yes, by {method}"), kind, text, figure: Some(plate) })
}
