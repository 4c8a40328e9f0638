/// Where a move leads on an open map whose cells are numbered along the rows,
/// from 0. The actions 0 to 3 are left, down, right and up. A move into an
/// edge stays put.
pub fn next_cell(
    cell: usize,
    action: usize,
    rows: usize,
    columns: usize,
) -> usize {
    todo!()
}
