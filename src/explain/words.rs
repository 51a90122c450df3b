//! Numbers and lists in English.

/// "1 cell", "2 cells".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    joined(items, "and")
}

/// The same with another last word, such as "or".
pub fn joined(items: impl IntoIterator<Item = impl ToString>, word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
