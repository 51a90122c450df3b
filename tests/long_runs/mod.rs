//! Surveys, shards, checkpoints, cubes and the cluster scripts.

mod checkpoints;
#[cfg(unix)]
mod cluster;
mod cubes;
mod shards;
mod surveys;

use serde_json::Value;

const SURVEY: &str = "survey knight --rows 3..5 --cols 3..10";

/// The answers that a command printed, without the times, which vary, and without what they rest
/// on, which a stored file changes.
fn answers(output: crate::support::Output) -> Vec<Value> {
    let mut answers = output.expect_status(0).json_lines();
    for answer in &mut answers {
        if answer["answer"] == "no" {
            answer["checked"] = Value::Null;
        }
        (answer["seconds"], answer["evidence"]) = (Value::Null, Value::Null);
    }
    answers
}
