//! A loop-safe route.
//!
//! Look at the last cell of the route. If it is the princess, you are done. If
//! one of its `best_moves` is not yet visited, mark it and `push` it. If none
//! is, `route.pop()` backs up. Stop when the route is empty.

use crate::*;

/// The cells from `start` to the princess, using only best moves and no cell
/// twice. Backs up at ties. If there is no such route, returns an empty list.
pub fn safe_route(q: Matrix, t: Matrix, start: usize) -> Vec<usize> {
    let mut route = vec![start];
    let mut visited = [false; 17];
    while !route.is_empty() && route[route.len() - 1] != PRINCESS {
        let state = route[route.len() - 1];
        visited[state] = true;
        let mut fresh = Vec::new();
        for next in best_moves(q, t, state) {
            if !visited[next] {
                fresh.push(next);
            }
        }
        if fresh.is_empty() {
            route.pop();
        } else {
            route.push(fresh[0]);
        }
    }
    route
}
