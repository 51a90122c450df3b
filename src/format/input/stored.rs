//! The JSON that this program writes: answers and proofs, one after another.
//!
//! Text that is not JSON, or is of another format, is unreadable. JSON of our format that does not
//! hold what the format says is a damaged claim.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::api::answer::{ANSWER_FORMAT, Answer};
use crate::kernel::board::quoted;
use crate::kernel::error::{Error, Result, bail, ensure};
use crate::kernel::proof::{PROOF_FORMAT, Proof};
use crate::kernel::question::{Question, unknown_key};
use crate::kernel::theorem::{THEOREM_FORMAT, TheoremProof};

/// The keys under which a JSON object may hold the cells of a tour or a placement.
pub(super) const TYPED_KEYS: [&str; 6] = ["cells", "tour", "moves", "path", "queens", "fen"];

/// One object of a file. Nothing in it has been checked.
#[derive(Debug)]
pub enum Stored {
    Answer(Box<Answer>),
    Proof(Box<Proof>),
    Theorem(Box<TheoremProof>),
}

impl Stored {
    /// Its question, unless it is about every board.
    pub fn question(&self) -> Option<&Question> {
        match self {
            Self::Answer(answer) => Some(&answer.question),
            Self::Proof(proof) => Some(proof.question()),
            Self::Theorem(_) => None,
        }
    }
}

/// The fields that tell what an object is, whatever its version.
#[derive(Deserialize)]
struct Envelope {
    format: Option<Value>,
    question: Option<Value>,
    answer: Option<IgnoredAny>,
    claim: Option<IgnoredAny>,
    theorem: Option<IgnoredAny>,
    families: Option<IgnoredAny>,
}

/// Whether the text starts like a JSON object. A typed list may start with a brace too.
pub fn is_json(text: &str) -> bool {
    text.trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

/// Whether the text is JSON that should be an answer or a proof, rather than a bare list of cells.
pub fn is_stored(text: &str) -> bool {
    let has_key = |keys: &[&str]| keys.iter().any(|key| text.contains(&format!("\"{key}\"")));
    has_key(&["format", "answer", "claim"]) || (is_json(text) && !has_key(&TYPED_KEYS))
}

fn unreadable(error: &serde_json::Error) -> Error {
    let fix = if error.is_eof() {
        "it was cut off, so write it again"
    } else {
        "give it as it was written, with nothing around it"
    };
    Error::input(format!("the JSON is malformed ({}): {fix}", brief(error)))
}

/// The parser's message, which may quote a whole file.
fn brief(error: &serde_json::Error) -> String {
    error.to_string().chars().take(400).collect()
}

fn parse(envelope: &Envelope, json: &str) -> Result<Stored> {
    let (kind, known) = match envelope {
        Envelope { theorem: Some(_), .. } => ("theorem", THEOREM_FORMAT),
        Envelope { families: Some(_), .. } => bail!(
            Input,
            Field("proof"),
            "the JSON states a theorem, but is not its certificate: write that with the setting `proof`"
        ),
        Envelope { claim: Some(_), .. } => ("proof", PROOF_FORMAT),
        Envelope { answer: Some(_), .. } => ("answer", ANSWER_FORMAT),
        _ => bail!(
            Input,
            "the JSON has no \"answer\" and no \"claim\": give an answer or a proof as boardsat wrote it"
        ),
    };
    let Some(format) = &envelope.format else {
        bail!(Input, "the {kind} has no \"format\": give an answer or a proof as boardsat wrote it")
    };
    ensure!(
        format.as_u64().is_some_and(|format| (1..=known.into()).contains(&format)),
        Input,
        "the {kind} has format {}, and this version of boardsat reads no later than format {known}: use the version that wrote it",
        format.as_u64().map_or_else(|| quoted(&format.to_string()), |number| number.to_string())
    );
    let stored = match envelope.claim {
        _ if envelope.theorem.is_some() => serde_json::from_str(json).map(Stored::Theorem),
        Some(_) => serde_json::from_str(json).map(Stored::Proof),
        None => serde_json::from_str(json).map(Stored::Answer),
    };
    let stored = stored
        .map_err(|error| Error::rejected(format!("the {kind} is damaged: {}", brief(&error))))?;
    if let Some(key) =
        envelope.question.as_ref().and_then(|given| unknown_key(given, stored.question()?))
    {
        bail!(Rejected, "the {kind} is damaged: its question has the unknown key {key}");
    }
    Ok(stored)
}

/// Each object of the text, with the line that it starts on. Malformed JSON ends the sequence.
pub fn read_stored(text: &str) -> impl Iterator<Item = (u64, Result<Stored>)> {
    let mut objects = Deserializer::from_str(text).into_iter::<Envelope>();
    let (mut line, mut counted, mut is_broken) = (1, 0, false);
    std::iter::from_fn(move || {
        let start = text.len() - text[objects.byte_offset()..].trim_start().len();
        let envelope = objects.next().filter(|_| !is_broken)?;
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        is_broken = envelope.is_err();
        let envelope = envelope.map_err(|error| unreadable(&error));
        Some((
            line,
            envelope.and_then(|envelope| parse(&envelope, &text[start..objects.byte_offset()])),
        ))
    })
}

/// What the text holds under the first of these keys, if it is a JSON object with one of them.
pub(super) fn json_field(text: &str, keys: &[&str]) -> Result<Option<Value>> {
    if !is_json(text) {
        return Ok(None);
    }
    let mut object: Value = serde_json::from_str(text).map_err(|error| unreadable(&error))?;
    let key = keys.iter().find(|key| object[**key].is_array() || object[**key].is_string());
    ensure!(
        key.is_some() || object.get("format").is_none(),
        Input,
        "the JSON has no list of [row, column] pairs under \"{}\": add one",
        keys[0]
    );
    Ok(key.map(|key| object[*key].take()))
}
