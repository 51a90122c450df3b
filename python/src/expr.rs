//! The library's expressions, with Python's operators. A mistake is raised where it is made.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;

use crate::command::read;
use crate::{InputError, raised};

/// A whole number or a truth that depends on a model's variables. A truth counts as 1 or 0.
#[pyclass(frozen, module = "boardsat")]
pub struct Expr(pub boardsat::Expr);

/// An `Expr`, a `bool` or an `int`, NumPy's included.
pub struct Operand(pub boardsat::Expr);

impl<'py> FromPyObject<'_, 'py> for Operand {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(expr) = object.cast::<Expr>() {
            return Ok(Self(expr.get().0.clone()));
        }
        if let Ok(truth) = object.extract::<bool>() {
            return Ok(Self(truth.into()));
        }
        object.extract::<i64>().map(|number| Self(number.into())).map_err(|_| {
            PyTypeError::new_err(format!(
                "a model takes expressions, truths and whole numbers up to 2**62, and not {:?}",
                *object
            ))
        })
    }
}

impl From<Operand> for boardsat::Expr {
    fn from(operand: Operand) -> Self {
        operand.0
    }
}

pub fn checked(expr: boardsat::Expr) -> PyResult<Expr> {
    expr.validate().map(|()| Expr(expr)).map_err(raised)
}

#[pymethods]
impl Expr {
    fn __add__(&self, other: Operand) -> Self {
        Self(&self.0 + other)
    }

    fn __radd__(&self, other: Operand) -> Self {
        Self(other.0 + &self.0)
    }

    fn __sub__(&self, other: Operand) -> Self {
        Self(&self.0 - other)
    }

    fn __rsub__(&self, other: Operand) -> Self {
        Self(other.0 - &self.0)
    }

    fn __mul__(&self, other: Operand) -> Self {
        Self(&self.0 * other)
    }

    fn __rmul__(&self, other: Operand) -> Self {
        Self(other.0 * &self.0)
    }

    fn __floordiv__(&self, other: Operand) -> Self {
        Self(self.0.div_floor(other))
    }

    fn __rfloordiv__(&self, other: Operand) -> Self {
        Self(other.0.div_floor(&self.0))
    }

    fn __mod__(&self, other: Operand) -> Self {
        Self(self.0.mod_floor(other))
    }

    fn __rmod__(&self, other: Operand) -> Self {
        Self(other.0.mod_floor(&self.0))
    }

    fn __pow__(&self, exponent: Operand, modulus: Option<Operand>) -> Self {
        let power = self.0.pow(exponent);
        Self(modulus.map_or(power.clone(), |modulus| power.mod_floor(modulus)))
    }

    fn __rpow__(&self, base: Operand, modulus: Option<Operand>) -> Self {
        Self(base.0).__pow__(Operand(self.0.clone()), modulus)
    }

    fn __neg__(&self) -> Self {
        Self(-&self.0)
    }

    fn __abs__(&self) -> Self {
        Self(self.0.abs())
    }

    fn __and__(&self, other: Operand) -> PyResult<Self> {
        checked(&self.0 & other)
    }

    fn __rand__(&self, other: Operand) -> PyResult<Self> {
        self.__and__(other)
    }

    fn __or__(&self, other: Operand) -> PyResult<Self> {
        checked(&self.0 | other)
    }

    fn __ror__(&self, other: Operand) -> PyResult<Self> {
        self.__or__(other)
    }

    fn __xor__(&self, other: Operand) -> PyResult<Self> {
        checked(&self.0 ^ other)
    }

    fn __rxor__(&self, other: Operand) -> PyResult<Self> {
        self.__xor__(other)
    }

    fn __invert__(&self) -> PyResult<Self> {
        checked(!&self.0)
    }

    fn __richcmp__(&self, other: &Bound<PyAny>, relation: CompareOp) -> PyResult<Py<PyAny>> {
        let py = other.py();
        let other: Operand = match other.extract() {
            Ok(operand) => operand,
            // An `Array` compares its items.
            Err(_) if other.hasattr("_items")? => return Ok(py.NotImplemented()),
            // With `NotImplemented`, `x == 1.5` would quietly be `False`.
            Err(wrong) => return Err(wrong),
        };
        let truth = match relation {
            CompareOp::Eq => self.0.eq(other),
            CompareOp::Ne => self.0.ne(other),
            CompareOp::Lt => self.0.lt(other),
            CompareOp::Le => self.0.le(other),
            CompareOp::Gt => self.0.gt(other),
            CompareOp::Ge => self.0.ge(other),
        };
        Self(truth).into_py_any(py)
    }

    fn __hash__(this: &Bound<Self>) -> usize {
        this.as_ptr().addr()
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err(
            "an expression has no truth value until it is solved: write (x == 1) | (x == 2) for or, \
             & for and, ~ for not, (0 < x) & (x < 9) for a chain, x.is_in(values) for in, and \
             boardsat.any_of, all_of, minimum or maximum for the built-in functions",
        ))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    /// Whether it is a truth, and not a number.
    #[getter]
    fn is_truth(&self) -> bool {
        self.0.is_truth()
    }

    fn _locate(&self, builder: u64) -> Option<(String, usize)> {
        self.0.locate(builder)
    }

    /// If this truth holds, so does `other`.
    fn implies(&self, other: Operand) -> PyResult<Self> {
        checked(self.0.implies(other))
    }

    /// `then` where this truth holds, and `otherwise` where it does not.
    fn if_else(&self, then: Operand, otherwise: Operand) -> PyResult<Self> {
        checked(self.0.if_else(then, otherwise))
    }

    /// It is one of the values.
    fn is_in(&self, values: &Bound<PyAny>) -> PyResult<Self> {
        let values = values.try_iter()?.map(|value| value?.extract());
        checked(self.0.is_in(&values.collect::<PyResult<Vec<_>>>()?))
    }
}

/// The library's function of that name, which takes a list alone.
#[pyfunction]
pub fn combine(name: &str, items: Vec<Operand>) -> PyResult<Expr> {
    checked(match name {
        "sum" => boardsat::Expr::sum(items),
        "all" => boardsat::Expr::all(items),
        "any" => boardsat::Expr::any(items),
        "min" => boardsat::Expr::min(items),
        "max" => boardsat::Expr::max(items),
        "all_different" => boardsat::Expr::all_different(items),
        "circuit" => boardsat::Expr::circuit(items),
        _ => return Err(InputError::new_err(format!("no function is called {name}"))),
    })
}

#[pyfunction]
pub fn element(items: Vec<Operand>, index: Operand) -> PyResult<Expr> {
    checked(boardsat::Expr::element(items, index))
}

#[pyfunction]
pub fn table(items: Vec<Operand>, rows: Vec<Vec<i64>>) -> PyResult<Expr> {
    checked(boardsat::Expr::table(items, &rows))
}

#[pyfunction]
pub fn connected(vertices: Vec<Operand>, edges: Vec<(usize, usize, Operand)>) -> PyResult<Expr> {
    checked(boardsat::Expr::connected(vertices, edges))
}

#[pyfunction]
pub fn circuit_of_arcs(arcs: Vec<(usize, usize, Operand)>) -> PyResult<Expr> {
    checked(boardsat::Expr::circuit_of_arcs(arcs))
}

#[pyfunction]
pub fn inverse(forward: Vec<Operand>, backward: Vec<Operand>) -> PyResult<Expr> {
    checked(boardsat::Expr::inverse(forward, backward))
}

fn unwrapped<const N: usize>(tasks: Vec<[Operand; N]>) -> Vec<[boardsat::Expr; N]> {
    tasks.into_iter().map(|task| task.map(Into::into)).collect()
}

#[pyfunction]
pub fn no_overlap(tasks: Vec<[Operand; 2]>) -> PyResult<Expr> {
    checked(boardsat::Expr::no_overlap(&unwrapped(tasks)))
}

#[pyfunction]
pub fn cumulative(tasks: Vec<[Operand; 3]>, capacity: Operand) -> PyResult<Expr> {
    checked(boardsat::Expr::cumulative(&unwrapped(tasks), capacity))
}

/// What the expressions of the builder with this id come to, in an answer's JSON.
#[pyfunction]
pub fn values(py: Python, all: Vec<Operand>, json: &str, id: u64) -> PyResult<Vec<Option<i64>>> {
    let all = Vec::from_iter(all.into_iter().map(Into::into));
    py.detach(|| boardsat::Expr::values(&all, &read(json)?, Some(id)).map_err(raised))
}
