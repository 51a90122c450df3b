//! Numbers as spreadsheets and programs write them in a table.

use std::borrow::Cow;

use super::fields::is_dash;

/// A larger exponent gives a number that nothing here can hold.
const MAX_EXPONENT: i32 = 400;

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The field as an exact decimal such as `-0.5` or `1000`, if it is one number: `+3`, `4.`, `.5`
/// and `1e3` are.
pub fn plain_number(field: &str) -> Option<Cow<'_, str>> {
    if is_digits(field) && !field.starts_with('0') || field == "0" {
        return (!field.is_empty()).then_some(field.into());
    }
    let unsigned = field.strip_prefix(|c| c == '+' || is_dash(c)).unwrap_or(field);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent = exponent
        .parse::<i32>()
        .ok()
        .filter(|exponent| (-MAX_EXPONENT..=MAX_EXPONENT).contains(exponent))?;
    let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [before, after].concat();
    if digits.is_empty() || !is_digits(&digits) {
        return None;
    }
    let zeros = "0".repeat(exponent.unsigned_abs() as usize);
    let padded = [&zeros[..], &digits, &zeros].concat();
    let (whole, part) =
        padded.split_at((zeros.len() + before.len()).checked_add_signed(exponent as isize)?);
    let (whole, part) = (whole.trim_start_matches('0'), part.trim_end_matches('0'));
    let sign = if field.starts_with(is_dash) && whole.len() + part.len() > 0 { "-" } else { "" };
    let (whole, point) =
        (if whole.is_empty() { "0" } else { whole }, if part.is_empty() { "" } else { "." });
    Some([sign, whole, point, part].concat().into())
}

/// The field as a whole number from 0, however it is spelled: `7`, `7.0` or `7.0e+00`.
pub fn whole_number(field: &str) -> Option<u64> {
    plain_number(field)?.parse().ok()
}

/// Whether the field is digits on both sides of one comma, like `1,5`.
pub fn has_decimal_comma(field: &str) -> bool {
    let unsigned = field.strip_prefix(is_dash).unwrap_or(field);
    unsigned.split_once(',').is_some_and(|(before, after)| {
        [before, after].iter().all(|part| !part.is_empty() && is_digits(part))
    })
}
