//! The native half of the Python package: hosted commands, and the model's builder. Questions go in
//! as the program's arguments, and answers come out as its JSON.

mod builder;
mod command;
mod expr;

use boardsat::Error;
use pyo3::prelude::*;

pyo3::import_exception!(boardsat.errors, InputError);
pyo3::import_exception!(boardsat.errors, RejectedError);
pyo3::import_exception!(boardsat.errors, LimitError);
pyo3::import_exception!(boardsat.errors, RunError);

fn raised(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Input(_) => InputError::new_err(message),
        Error::Rejected(_) => RejectedError::new_err(message),
        Error::Stopped(_) => LimitError::new_err(message),
        _ => RunError::new_err(message),
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::builder::{Builder, Pieces};
    #[pymodule_export]
    use super::command::{Command, picture, run_program, text};
    #[pymodule_export]
    use super::expr::{
        Expr, circuit_of_arcs, combine, connected, cumulative, element, inverse, no_overlap, table,
        values,
    };
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
