//! Moves as straight segments between the centres of cells.

use super::Cell;

/// Twice the signed area of the triangle: positive if `c` is to the left of the line from `a` to
/// `b`.
fn turn(a: Cell, b: Cell, c: Cell) -> i64 {
    let from_a = |cell: Cell| {
        (i64::from(cell.row) - i64::from(a.row), i64::from(cell.col) - i64::from(a.col))
    };
    from_a(b).0 * from_a(c).1 - from_a(b).1 * from_a(c).0
}

/// Whether two different moves share a point that is not an end of both.
pub fn segments_cross((a, b): (Cell, Cell), (c, d): (Cell, Cell)) -> bool {
    // Along a line, cells are in the same order as they sort.
    let passes_over = |from: Cell, to: Cell, cell: Cell| {
        turn(from, to, cell) == 0 && from.min(to) < cell && cell < from.max(to)
    };
    let separates =
        |from, to, left, right| turn(from, to, left).signum() * turn(from, to, right).signum() < 0;
    (separates(a, b, c, d) && separates(c, d, a, b))
        || passes_over(a, b, c)
        || passes_over(a, b, d)
        || passes_over(c, d, a)
        || passes_over(c, d, b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_common_end_may_be_shared() {
        let segment = |text: &str| {
            text.split_once('-').map(|(a, b)| (a.parse().unwrap(), b.parse().unwrap())).unwrap()
        };
        for (first, second, cross) in [
            ("a1-b2", "a2-b1", true),
            ("a1-c1", "b1-b2", true),
            ("a1-c1", "a1-b1", true),
            ("a1-c3", "b2-d4", true),
            ("a1-b1", "b1-c1", false),
            ("a1-b3", "b3-c1", false),
            ("a1-b1", "c1-d1", false),
            ("a1-b3", "b1-c3", false),
        ] {
            assert_eq!(segments_cross(segment(first), segment(second)), cross, "{first} {second}");
            assert_eq!(segments_cross(segment(second), segment(first)), cross, "{second} {first}");
        }
    }
}
