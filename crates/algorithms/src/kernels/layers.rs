//! Non-dominated sorting without comparing all pairs, after Zhang et al. (2015).

use forerun_model::ObjectiveValues;

/// A whole number for each objective. Less is better.
pub type Losses = ObjectiveValues;

/// The points' positions in layers, each dominated only by earlier layers. A layer is sorted by
/// its points' losses, and then by their positions.
pub fn layers(points: &[Losses]) -> Vec<Vec<usize>> {
    let mut sorted = Vec::from_iter(0..points.len());
    sorted.sort_by(|&one, &other| points[one].cmp(&points[other]));
    let is_flat = points.iter().all(|point| point[2..] == [0, 0]);
    let mut layers: Vec<Vec<usize>> = Vec::new();
    for position in sorted {
        let point = &points[position];
        let dominates = |&other: &usize| {
            let pairs = points[other].iter().zip(point);
            pairs.fold(true, |all, (its, own)| all & (its <= own)) && points[other] != *point
        };
        // In two objectives, a layer's last point dominates this one if any does.
        let rivals = if is_flat { 1 } else { usize::MAX };
        let rank = layers.partition_point(|layer| layer.iter().rev().take(rivals).any(dominates));
        if rank == layers.len() {
            layers.push(Vec::new());
        }
        layers[rank].push(position);
    }
    layers
}
