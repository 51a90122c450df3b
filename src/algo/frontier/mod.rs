//! Frontier sweeps, also known as the transfer-matrix method.

pub mod layer;
