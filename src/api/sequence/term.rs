//! One term, read from the JSON of an answer. So any field will do.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde_json::Value;

use crate::kernel::board::quoted;
use crate::kernel::check::Basis;
use crate::kernel::error::{Result, bail};

/// The fields that are tried when none is named.
const DEFAULT_FIELDS: [&str; 3] = ["count", "value", "size"];
/// The fields that count solutions. A "no" lacks them, and they are then 0.
const COUNTS: [&str; 4] = ["count", "distinct", "reentrant", "not_reentrant"];
/// The fields that measure a solution. A "no" has nothing to measure.
pub const MEASURES: [&str; 5] = ["value", "size", "moves", "bound", "value_bound"];

/// One term of a sequence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Term {
    /// Its index.
    pub n: u32,
    /// A whole number or a fraction; or `None` for the size or the value of no solution.
    pub value: Option<String>,
    /// What each kind of claim rests on, as an answer's `evidence` says.
    pub evidence: BTreeMap<String, Basis>,
}

impl Term {
    pub(super) fn swept(n: u32, count: &BigUint) -> Self {
        Self {
            n,
            value: Some(count.to_string()),
            evidence: [("count".into(), Basis::Search)].into(),
        }
    }

    /// A number as it is; a list as its length; yes and true as 1, and no and false as 0.
    pub(super) fn read(n: u32, answer: &Value, field: Option<&str>) -> Result<Self> {
        let present = DEFAULT_FIELDS.into_iter().find(|&name| answer.get(name).is_some());
        let name = field.or(present).unwrap_or("size");
        let (head, is_no) = (name.split('.').next().unwrap_or(name), answer["answer"] == "no");
        let value = match answer.pointer(&format!("/{}", name.replace('.', "/"))) {
            Some(Value::String(text)) if is_number(text) => Some(text.clone()),
            Some(Value::String(text)) if text == "yes" || text == "no" => {
                Some(u8::from(text == "yes").to_string())
            }
            Some(Value::Number(number)) if !number.is_f64() => Some(number.to_string()),
            Some(Value::Bool(truth)) => Some(u8::from(*truth).to_string()),
            Some(Value::Array(list)) => Some(list.len().to_string()),
            None if is_no && COUNTS.contains(&head) => Some("0".into()),
            None if is_no && MEASURES.contains(&name) => None,
            _ => {
                let names = answer.as_object().into_iter().flatten().map(|entry| entry.0.as_str());
                bail!(
                    Input,
                    Field("field"),
                    "the answer has no number called {}: add the setting `count` to the question, or name one of these with the setting `field`: {}",
                    quoted(name),
                    Vec::from_iter(names).join(", ")
                )
            }
        };
        let evidence = serde_json::from_value(answer["evidence"].clone()).unwrap_or_default();
        Ok(Self { n, value, evidence })
    }

    /// Lowers the evidence of several terms to this one's, where that is weaker.
    pub(super) fn weaken(&self, all: &mut BTreeMap<String, Basis>) {
        for (claim, &basis) in &self.evidence {
            let weakest = all.entry(claim.clone()).or_insert(basis);
            if *weakest == Basis::Certified || basis == Basis::External {
                *weakest = basis;
            }
        }
    }
}

/// Whether the text is a whole number or a fraction.
pub fn is_number(text: &str) -> bool {
    let is_whole = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    text.strip_prefix('-').unwrap_or(text).splitn(2, '/').all(is_whole)
}
