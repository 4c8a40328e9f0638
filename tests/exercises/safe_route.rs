use crate::*;

/// The cells from `start` to the princess, using only best moves and no cell
/// twice. Backs up at ties. If there is no such route, returns an empty list.
pub fn safe_route(q: Matrix, t: Matrix, start: usize) -> Vec<usize> {
    let mut route = vec![start];
    let mut visited = [false; 17];
    todo!()
}
