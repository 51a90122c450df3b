//! One term, from a run of this program of its own. So any command and any field will do.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;

use super::terms::{Evidence, is_number};
use crate::cli::interrupt;
use crate::kernel::board::quoted;
use crate::kernel::error::{Error, Result, Stop, bail};

/// How soon an interruption is noticed.
const PATIENCE: Duration = Duration::from_millis(50);
/// The fields that are tried when none is named.
const DEFAULT_FIELDS: [&str; 3] = ["count", "value", "size"];
/// The fields that a "no" lacks, and that are then 0, as is usual in the OEIS.
const ZERO_FOR_NO: [&str; 7] =
    ["count", "value", "size", "moves", "distinct", "reentrant", "not_reentrant"];

pub enum Reply {
    Term(String, Evidence),
    /// With the reason.
    Unknown(String),
}

/// Runs a command, which must have `--json`, and reads the field of its answer.
pub fn ask(words: &[String], field: Option<&str>) -> Result<Reply> {
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    let (status, text) =
        run(words).map_err(|error| Error::failed(format!("cannot run `{command}`: {error}")))?;
    let answer: Value = serde_json::from_str(&text).unwrap_or_default();
    match status {
        _ if interrupt::was_asked() => {
            return Ok(Reply::Unknown(format!("{}.", Stop::Interrupted)));
        }
        Some(0) if answer.is_object() && answer.get("shard").is_none() => {}
        Some(0) => {
            bail!(Input, "`{command}` does not give one whole answer: choose a command that does")
        }
        Some(2) => bail!(Input, "`{command}` was refused"),
        Some(3) => {
            let reason = answer["reason"]["text"].as_str().unwrap_or("a limit was reached.");
            return Ok(Reply::Unknown(reason.into()));
        }
        _ => bail!(Failed, "`{command}` failed"),
    }
    let evidence = serde_json::from_value(answer["evidence"].clone()).unwrap_or_default();
    Ok(Reply::Term(term(&answer, field)?, evidence))
}

/// The exit status and the output. Whatever it says on standard error goes to ours.
fn run(words: &[String]) -> std::io::Result<(Option<i32>, String)> {
    let mut command = Command::new(std::env::current_exe()?);
    let mut child = command.args(words).stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let (mut pipe, (sender, receiver)) =
        (child.stdout.take().expect("it is piped"), mpsc::channel());
    std::thread::spawn(move || {
        let mut text = String::new();
        sender.send(pipe.read_to_string(&mut text).map(|_| text))
    });
    let text = loop {
        match receiver.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) if interrupt::was_asked() => child.kill()?,
            Err(RecvTimeoutError::Timeout) => {}
            read => break read.map_err(std::io::Error::other)?,
        }
    };
    Ok((child.wait()?.code(), text?))
}

/// A number as it is; a list as its length; yes and true as 1, and no and false as 0.
fn term(answer: &Value, field: Option<&str>) -> Result<String> {
    let present = DEFAULT_FIELDS.into_iter().find(|&name| answer.get(name).is_some());
    let name = field.or(present).unwrap_or("size");
    let is_zero_for_no = ZERO_FOR_NO.iter().any(|&known| name.split('.').next() == Some(known));
    Ok(match answer.pointer(&format!("/{}", name.replace('.', "/"))) {
        Some(Value::String(text)) if is_number(text) => text.clone(),
        Some(Value::String(text)) if text == "yes" || text == "no" => {
            u8::from(text == "yes").to_string()
        }
        Some(Value::Number(number)) if !number.is_f64() => number.to_string(),
        Some(Value::Bool(truth)) => u8::from(*truth).to_string(),
        Some(Value::Array(list)) => list.len().to_string(),
        None if answer["answer"] == "no" && is_zero_for_no => "0".into(),
        _ => {
            let names = answer.as_object().into_iter().flatten().map(|entry| entry.0.as_str());
            bail!(
                Input,
                "the answer has no number called {}: add --count to the command, or name one of these with --field: {}",
                quoted(name),
                Vec::from_iter(names).join(", ")
            )
        }
    })
}
