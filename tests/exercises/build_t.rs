use crate::*;

/// `t[i][j]` is 1 where the prince may move from cell i to cell j.
/// Cells 10, 11 and 14 are walls, and the only move from 13 is to 15.
pub fn build_t() -> Matrix {
    let mut t = [[0.0; 17]; 17];
    todo!()
}
