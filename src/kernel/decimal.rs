//! Counts as decimal strings in stored files, for `#[serde(with)]`: they pass the 53 bits that
//! most JSON readers keep.

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serializer, de::Error};

/// Parsing takes quadratic time, so a longer number could stall a reader.
const MAX_DIGITS: usize = 1_000_000;

/// A count that is stored this way wherever it stands: in a list, or as a key.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, Deserialize)]
pub struct Decimal(#[serde(with = "self")] pub BigUint);

pub fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
    let text = String::deserialize(deserializer)?;
    let is_plain = text.len() <= MAX_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
    let number = is_plain.then(|| text.parse().ok()).flatten();
    number.ok_or_else(|| D::Error::custom("a count must be a string of at most a million digits"))
}

pub mod optional {
    use super::{BigUint, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(
        number: &Option<BigUint>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        match number {
            Some(number) => super::serialize(number, serializer),
            None => serializer.serialize_none(),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<BigUint>, D::Error> {
        super::deserialize(deserializer).map(Some)
    }
}
