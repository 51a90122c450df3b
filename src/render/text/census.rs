//! Counts of tours, and move graphs, as text.

use super::Style;
use crate::answer::Answer;

pub fn count(_question: &crate::TourQuestion, answer: &Answer, _style: Style) -> String {
    serde_json::to_string(answer).unwrap_or_default() + "\n"
}

pub fn graph(answer: &Answer, _style: Style) -> String {
    serde_json::to_string(answer).unwrap_or_default() + "\n"
}
