//! The words of puzzle files and regions, however they are typed.

use super::text::plain;
use crate::kernel::board::nearest;

/// Words from other languages of this kind, and ours for each.
const SYNONYMS: [(&str, &str); 18] = [
    ("pieces", "count"),
    ("number", "count"),
    ("weight", "value"),
    ("objective", "goal"),
    ("maximize", "goal"),
    ("minimize", "goal"),
    ("all", "piece"),
    ("any", "piece"),
    ("size", "board"),
    ("holes", "omit"),
    ("cells", "in"),
    ("region", "in"),
    ("on", "in"),
    ("min", "at-least"),
    ("max", "at-most"),
    ("max", "most"),
    ("min", "fewest"),
    ("least", "fewest"),
];

/// A word as it is compared: in lower case, with plain hyphens between its parts.
pub fn normal(word: &str) -> String {
    plain(word).trim().to_lowercase().replace(['_', ' ', '–', '—', '‑'], "-")
}

/// "did you mean ...?" if one of the words is close; and the list of them all.
pub fn suggestion(typed: &str, words: &[&str]) -> String {
    let synonym = SYNONYMS.iter().find(|pair| pair.0 == typed && words.contains(&pair.1));
    let meant = synonym.map(|pair| pair.1).or_else(|| nearest(typed, words.iter().copied()));
    let guess = meant.map_or(String::new(), |word| format!("did you mean {word}? "));
    format!("{guess}choose from {}", words.join(", "))
}

/// The word without the ending of a plural.
pub fn singular(word: &str) -> &str {
    match word {
        "armies" => "army",
        _ if word.ends_with("ss") => word,
        _ => word.strip_suffix('s').unwrap_or(word),
    }
}
