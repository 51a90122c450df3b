//! Queens and kings as text.

use super::Style;
use crate::answer::Answer;

pub fn answer(answer: &Answer, _style: Style) -> String {
    serde_json::to_string(answer).unwrap_or_default() + "\n"
}

pub fn line(answer: &Answer) -> String {
    serde_json::to_string(answer).unwrap_or_default() + "\n"
}
