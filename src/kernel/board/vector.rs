//! A step from one cell to another.

use std::ops::{Add, Mul, Neg, Sub};

/// So many layers, ranks and files. Vectors sort as cells do, so a positive one leads to a later
/// cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Vector {
    pub layers: i32,
    pub rows: i32,
    pub cols: i32,
}

impl Vector {
    pub const ZERO: Self = Self { layers: 0, rows: 0, cols: 0 };

    /// The layers, the ranks and the files.
    pub fn axes(self) -> [i32; 3] {
        [self.layers, self.rows, self.cols]
    }

    /// Of a vector and its opposite, exactly one is.
    pub fn is_positive(self) -> bool {
        self > Self::ZERO
    }

    /// Whether it is a positive multiple of `step`, perhaps by a fraction.
    pub fn points_along(self, step: Self) -> bool {
        let ([a, b, c], [x, y, z]) = (self.axes().map(i64::from), step.axes().map(i64::from));
        a * y == b * x && a * z == c * x && b * z == c * y && a * x + b * y + c * z > 0
    }

    /// Whether some number of steps makes it.
    pub fn is_on_ray(self, step: Self) -> bool {
        let divides = |(length, step): (i32, i32)| step == 0 || length % step == 0;
        self.points_along(step) && self.axes().into_iter().zip(step.axes()).all(divides)
    }
}

impl From<[i32; 3]> for Vector {
    fn from([layers, rows, cols]: [i32; 3]) -> Self {
        Self { layers, rows, cols }
    }
}

/// Ranks and files, within one layer.
impl From<(i32, i32)> for Vector {
    fn from((rows, cols): (i32, i32)) -> Self {
        Self { layers: 0, rows, cols }
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        [self.layers + other.layers, self.rows + other.rows, self.cols + other.cols].into()
    }
}

impl Mul<i32> for Vector {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        self.axes().map(|length| length * times).into()
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}
