//! Points in the space of objectives: dominance, and how good a front is.

use std::collections::BTreeMap;

/// The most objectives of a front.
pub const MOST_OBJECTIVES: usize = 4;

/// How far a point is from the best corner, from 0 to 1 in each objective.
type Losses = [f64; MOST_OBJECTIVES];

/// A subset's share of the whole suite's value, for each objective.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    shares: [f64; MOST_OBJECTIVES],
    /// The spare places hold 0, which changes no volume, distance or dominance.
    losses: Losses,
    objectives: usize,
}

impl Point {
    /// From each objective's share, and whether more of it is better.
    pub fn new(shares: impl IntoIterator<Item = (f64, bool)>) -> Self {
        let mut point = Self::default();
        for (axis, (share, is_more_better)) in shares.into_iter().enumerate() {
            point.shares[axis] = share;
            point.losses[axis] = if is_more_better { 1.0 - share } else { share };
            point.objectives += 1;
        }
        point
    }

    /// The share for each objective.
    pub fn shares(&self) -> &[f64] {
        &self.shares[..self.objectives]
    }

    /// Whether it is as good in every objective, and better in one.
    pub fn dominates(&self, other: &Self) -> bool {
        self.losses != other.losses && is_as_good(&self.losses, &other.losses)
    }

    fn squared_distance(&self, other: &Self) -> f64 {
        let pairs = self.losses.iter().zip(other.losses);
        pairs.map(|(own, other)| (own - other).powi(2)).sum()
    }
}

fn is_as_good(one: &Losses, other: &Losses) -> bool {
    one.iter().zip(other).all(|(one, other)| one <= other)
}

/// The positions of the points that no other dominates, and only the first of equal ones. They
/// come in order of the first objective, the best first.
pub fn non_dominated(points: &[Point]) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..points.len());
    // Numbers that are not negative have the order of their bits.
    positions.sort_by_key(|&position| points[position].losses.map(f64::to_bits));
    let has_fourth = points.iter().any(|point| point.losses[3] > 0.0);
    let mut staircase = Staircase::default();
    let mut kept: Vec<usize> = Vec::new();
    for position in positions {
        // Only an earlier point can dominate this one, and each is as good in the first objective.
        let losses = &points[position].losses;
        let is_as_good = |&earlier: &usize| is_as_good(&points[earlier].losses, losses);
        if staircase.add(losses[1], losses[2]) || has_fourth && !kept.iter().rev().any(is_as_good) {
            kept.push(position);
        }
    }
    kept
}

/// The share of the space of objectives that the points dominate, up to the worst corner.
pub fn hypervolume(points: &[Point]) -> f64 {
    let mut losses = Vec::from_iter(points.iter().map(|point| point.losses));
    losses.sort_by(|one, other| one[2].total_cmp(&other[2]));
    let mut levels = Vec::from_iter(losses.iter().map(|losses| losses[3]).chain([1.0]));
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let mut total = 0.0;
    for slice in levels.windows(2) {
        let below = losses.iter().filter(|losses| losses[3] <= slice[0]);
        total += (slice[1] - slice[0]) * volume(below);
    }
    total
}

/// The hypervolume in the first three objectives, of points that are sorted by the third.
fn volume<'a>(points: impl Iterator<Item = &'a Losses>) -> f64 {
    let mut staircase = Staircase::default();
    let (mut volume, mut level) = (0.0, 0.0);
    for &[x, y, z, _] in points {
        volume += staircase.area * (z - level);
        level = z;
        staircase.add(x, y);
    }
    volume + staircase.area * (1.0 - level)
}

/// The inverted generational distance: the mean distance from a point of `reference` to the
/// nearest point of `front`. There is none if either is empty.
pub fn igd(front: &[Point], reference: &[Point]) -> Option<f64> {
    if front.is_empty() || reference.is_empty() {
        return None;
    }
    let mut front = front.to_vec();
    front.sort_by(|one, other| one.losses[0].total_cmp(&other.losses[0]));
    let mut total = 0.0;
    for target in reference {
        let (before, after) =
            front.split_at(front.partition_point(|point| point.losses[0] < target.losses[0]));
        let nearest = nearest_along(before.iter().rev(), target, f64::INFINITY);
        total += nearest_along(after.iter(), target, nearest).sqrt();
    }
    Some(total / reference.len() as f64)
}

/// The least squared distance below `nearest`, among points that recede in the first objective.
fn nearest_along<'a>(
    points: impl Iterator<Item = &'a Point>,
    target: &Point,
    mut nearest: f64,
) -> f64 {
    for point in points {
        if (point.losses[0] - target.losses[0]).powi(2) >= nearest {
            break;
        }
        nearest = nearest.min(point.squared_distance(target));
    }
    nearest
}

/// A front in two objectives, and the area that it dominates.
#[derive(Default)]
struct Staircase {
    /// Each corner's y, by the bits of its x. As x rises, y falls.
    corners: BTreeMap<u64, f64>,
    area: f64,
}

impl Staircase {
    /// Adds a point unless a corner is as good, and says whether it did.
    fn add(&mut self, x: f64, y: f64) -> bool {
        let before = self.corners.range(..=x.to_bits()).next_back();
        if before.is_some_and(|(_, &height)| height <= y) {
            return false;
        }
        let (mut left, mut top) = (x, before.map_or(1.0, |(_, &height)| height));
        let mut right = 1.0;
        while let Some((&bits, &height)) = self.corners.range(x.to_bits()..).next() {
            let next = f64::from_bits(bits);
            if height < y {
                right = next;
                break;
            }
            self.area += (next - left) * (top - y);
            (left, top) = (next, height);
            self.corners.remove(&bits);
        }
        self.area += (right - left) * (top - y);
        self.corners.insert(x.to_bits(), y);
        true
    }
}
