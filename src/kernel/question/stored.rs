//! Questions as they are read back from a file.

use serde_json::Value;

use super::Question;
use crate::kernel::board::quoted;

/// A key that reading the question passed over. Left unsaid, a misspelled rule would seem checked.
pub fn unknown_key(given: &Value, question: &Question) -> Option<String> {
    lost_key(given, &serde_json::to_value(question).ok()?).map(quoted)
}

fn lost_key<'a>(given: &'a Value, kept: &Value) -> Option<&'a str> {
    let says_nothing = |value: &Value| {
        matches!(value, Value::Null | Value::Bool(false))
            || value.as_array().is_some_and(Vec::is_empty)
    };
    match (given, kept) {
        (Value::Object(given), Value::Object(kept)) => {
            given.iter().find_map(|(key, value)| match kept.get(key) {
                Some(kept) => lost_key(value, kept),
                None => (!says_nothing(value)).then_some(key.as_str()),
            })
        }
        (Value::Array(given), Value::Array(kept)) => {
            given.iter().zip(kept).find_map(|(given, kept)| lost_key(given, kept))
        }
        _ => None,
    }
}
