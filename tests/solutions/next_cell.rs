//! Move on any map.
//!
//! The row is `cell / columns` and the column is `cell % columns`. Change one
//! of them if there is room, and put them back together as `row * columns +
//! column`.

/// Where a move leads on an open map whose cells are numbered along the rows,
/// from 0. The actions 0 to 3 are left, down, right and up. A move into an
/// edge stays put.
pub fn next_cell(
    cell: usize,
    action: usize,
    rows: usize,
    columns: usize,
) -> usize {
    let mut row = cell / columns;
    let mut column = cell % columns;
    if action == 0 && column > 0 {
        column -= 1;
    } else if action == 1 && row < rows - 1 {
        row += 1;
    } else if action == 2 && column < columns - 1 {
        column += 1;
    } else if action == 3 && row > 0 {
        row -= 1;
    }
    row * columns + column
}
