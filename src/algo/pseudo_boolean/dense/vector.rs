//! The two loops in which the tableau spends its time, compiled again for wider vectors.
//!
//! Both versions make the same operations in the same order, so they give the same bits.

/// Rows are padded to a multiple of this many entries.
pub const LANES: usize = 8;

/// A smaller multiple of a row is rounding error.
const NOISE: f64 = 1e-11;

pub fn squared_norm(row: &[f64]) -> f64 {
    let mut sums = [0.0; LANES];
    for entries in row.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            sums[lane] += entries[lane] * entries[lane];
        }
    }
    sums.iter().sum()
}

/// Takes from each row the multiple of `pivot` that its entry in `column` gives, and from its value
/// that multiple of `step`. Returns the number of rows that changed.
pub fn subtract_multiples(
    rows: &mut [f64],
    values: &mut [f64],
    pivot: &[f64],
    column: usize,
    step: f64,
) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide(
            rows: &mut [f64],
            values: &mut [f64],
            pivot: &[f64],
            column: usize,
            step: f64,
        ) -> u64 {
            eliminate(rows, values, pivot, column, step)
        }
        // Safety: the processor has just said that it has the instructions.
        #[allow(unsafe_code, reason = "vector instructions, behind a check")]
        return unsafe { wide(rows, values, pivot, column, step) };
    }
    eliminate(rows, values, pivot, column, step)
}

#[inline(always)]
fn eliminate(rows: &mut [f64], values: &mut [f64], pivot: &[f64], column: usize, step: f64) -> u64 {
    let mut changed = 0;
    for (row, value) in rows.chunks_exact_mut(pivot.len()).zip(values) {
        let multiple = row[column];
        if multiple.abs() > NOISE {
            *value -= multiple * step;
            changed += 1;
            for (to, from) in
                row.as_chunks_mut::<LANES>().0.iter_mut().zip(pivot.as_chunks::<LANES>().0)
            {
                for lane in 0..LANES {
                    to[lane] -= multiple * from[lane];
                }
            }
        }
    }
    changed
}
