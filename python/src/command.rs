//! Running commands, and showing their answers. The GIL is released for all of it.

use std::ffi::OsString;
use std::time::Duration;

use boardsat::{Answer, Event, HostedCommand, Progress, Status, TextStyle};
use pyo3::prelude::*;
use serde_json::json;

use crate::{InputError, raised};

/// A command on a thread of its own.
#[pyclass(frozen, module = "boardsat._native")]
pub struct Command(HostedCommand);

#[pymethods]
impl Command {
    #[new]
    fn new(words: Vec<String>, wants_progress: bool) -> PyResult<Self> {
        HostedCommand::start(words, wants_progress).map(Self).map_err(raised)
    }

    /// The kind and the text of the next event, if one comes in time. An error is raised.
    fn next_event(&self, py: Python, milliseconds: u64) -> PyResult<Option<(&str, String)>> {
        let event = py.detach(|| self.0.next_event(Duration::from_millis(milliseconds)));
        let Some(event) = event else { return Ok(None) };
        Ok(Some(match event {
            Event::Output(bytes) => ("output", String::from_utf8_lossy(&bytes).into()),
            Event::Note(note) => ("note", note),
            Event::Progress(Progress::Work { label, done, total, .. }) => {
                ("progress", json!({"label": label, "done": done, "total": total}).to_string())
            }
            Event::Progress(Progress::Improved { best, bound, .. }) => {
                ("progress", json!({"best": best, "bound": bound}).to_string())
            }
            Event::Progress(_) => return Ok(None),
            Event::End(ended) => match ended.map_err(raised)? {
                Status::Answered => ("end", "answered".into()),
                Status::Rejected => ("end", "rejected".into()),
                Status::Unsettled => ("end", "unsettled".into()),
            },
        }))
    }

    fn stop(&self) {
        self.0.stop();
    }
}

pub fn read(json: &str) -> PyResult<Answer> {
    serde_json::from_str(json)
        .map_err(|_| InputError::new_err("only the answer to one question can be shown this way"))
}

/// An answer's JSON as the program's text.
#[pyfunction]
pub fn text(py: Python, json: &str) -> PyResult<String> {
    py.detach(|| boardsat::text(&read(json)?, TextStyle::default()).map_err(raised))
}

/// An answer's JSON as SVG.
#[pyfunction]
pub fn picture(py: Python, json: &str) -> PyResult<String> {
    py.detach(|| boardsat::picture(&read(json)?).map_err(raised))
}

/// The `boardsat` command, which takes over the process.
#[pyfunction]
pub fn run_program(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| boardsat::run_command_line(words))
}
