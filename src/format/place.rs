//! What the text and the picture of a placement both say.

use crate::api::answer::{Answer, Verdict};
use crate::kernel::question::Question;
use crate::kernel::question::place::{Amount, Army, Objective, PlaceQuestion, Puzzle};

/// False for a puzzle of unknowns alone, which has one cell that nothing asks about.
pub fn has_board(puzzle: &Puzzle) -> bool {
    !puzzle.armies.is_empty() || puzzle.board.area() > 1
}

/// Whether the army is one of a puzzle's numbers or symbols, and no kind of piece.
pub fn is_only_a_symbol(army: &Army) -> bool {
    army.piece.is_none() && army.symbol.as_deref() == Some(army.kind())
}

/// So many pieces of an army: "8 queens", "9 white (queen)", "1 piece 2,5".
pub fn troop(army: &Army, count: Option<u64>) -> String {
    let (piece, is_one) = (army.piece_name(), count == Some(1));
    let is_word = piece.bytes().all(|byte| byte.is_ascii_lowercase());
    let words = match is_word {
        _ if is_only_a_symbol(army) => format!("of {}", army.kind()),
        _ if army.kind() != piece => format!("{} ({piece})", army.kind()),
        true if is_one => piece,
        true if piece.ends_with(['s', 'z']) => piece + "es",
        true => piece + "s",
        false => format!("piece{} {piece}", if is_one { "" } else { "s" }),
    };
    count.map_or(words.clone(), |count| format!("{count} {words}"))
}

fn describe(question: &PlaceQuestion, army: &Army) -> String {
    let mut text = match question.pieces {
        Amount::Most | Amount::Fewest if let Some(value) = question.reach => {
            let side = if question.pieces == Amount::Most { "least" } else { "most" };
            format!("At {side} {value} {}", troop(army, None))
        }
        Amount::Most => format!("The most {}", troop(army, None)),
        Amount::Fewest => format!("The fewest {}", troop(army, None)),
        Amount::Any => format!("Any number of {}", troop(army, None)),
        Amount::Exactly(count) => troop(army, Some(count)),
    };
    let verb = if question.dominate { "dominating" } else { "on" };
    text += &format!(" {verb} {}", question.board.description());
    text += &match question.attacks_at_most {
        Some(0) => ", none attacking another".into(),
        Some(most) => format!(", each attacking at most {most}"),
        None => String::new(),
    };
    if !question.fixed.is_empty() {
        text += &format!(", {} of them fixed", question.fixed.len());
    }
    text
}

/// The question, in a line.
pub fn title(question: &Question, puzzle: &Puzzle) -> String {
    let subject = match (question, &puzzle.title) {
        (Question::Place(question), _) => describe(question, &puzzle.armies[0]),
        (_, Some(title)) => title.replace(char::is_control, " "),
        (_, None) if !has_board(puzzle) => "A puzzle".into(),
        (_, None) => format!("A puzzle on {}", puzzle.board.description()),
    };
    let subject = match (question, puzzle.reach) {
        (Question::Puzzle(_), Some(value)) => format!("{subject}, reaching {value}"),
        _ => subject,
    };
    puzzle
        .symmetry
        .map_or(subject.clone(), |symmetry| format!("{subject}, with {symmetry} symmetry"))
}

/// What was found, in a sentence or two.
pub fn outcome(puzzle: &Puzzle, answer: &Answer) -> String {
    let value = answer.placement.value.clone().filter(|_| !puzzle.is_unweighted());
    let found = match (value, answer.size, &puzzle.armies[..]) {
        (Some(value), ..) => format!("a value of {value}"),
        _ if puzzle.goal.is_none() && (puzzle.filled || puzzle.blank.is_some()) => String::new(),
        (_, Some(size), [army]) => troop(army, Some(size)),
        (_, Some(size), _) => format!("{size} piece{}", if size == 1 { "" } else { "s" }),
        _ => String::new(),
    };
    let bound =
        answer.placement.value_bound.clone().or(answer.bound.map(|bound| bound.to_string()));
    let side = if puzzle.goal == Some(Objective::Most) { "at most" } else { "at least" };
    match (answer.verdict, answer.optimal, bound) {
        (Verdict::No, ..) => "No.".into(),
        (Verdict::Unknown, ..) => "Unknown.".into(),
        (_, Some(true), _) => format!("Yes: {found}, which is optimal."),
        (_, Some(false), Some(bound)) => {
            format!("Best so far: {found}. The optimum is {side} {bound}.")
        }
        _ if let Some(ways) = &answer.ponder.ways => match ways.to_string().as_str() {
            "1" => {
                "Yes: the chosen part can be completed in exactly one way, which is this.".into()
            }
            ways => format!(
                "Yes: the chosen part can be completed in exactly {ways} ways, of which this is one."
            ),
        },
        _ if found.is_empty() => "Yes.".into(),
        _ => format!("Yes: {found}."),
    }
}
