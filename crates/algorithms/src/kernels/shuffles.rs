//! Order crossover by table, for processors that can shuffle a whole line at will.
//!
//! A test behind the cut has the position of the cut, plus the number of such tests before it in the
//! tail parent. With a bit for each of the tail parent's positions, and a running count for each 16
//! of them, two shuffles find that for a whole line.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask16x32, u8x64, u16x32};

use super::changes::Changes;
use super::crossover::Parents;
use super::listing::MOST_LISTED;

const LANES: usize = 32;
/// The positions that one shuffle reaches: 64 entries of 16 positions each.
const REACH: usize = 1024;
/// Past this, looking up each lane on its own is faster than shuffling each table.
const MOST_TESTS: usize = 12 * REACH;

#[derive(Clone)]
#[repr(align(64))]
struct Table {
    /// A bit for each position whose test the child has behind the cut.
    behind: [u64; REACH / 64],
    /// For each 16 positions, where the child has the first such test after them.
    ends: [[u16; 4]; REACH / 64],
}

pub struct Shuffles {
    /// The tail parent's positions of the tests that change sides, with room for a whole line more.
    changed: Vec<i16>,
    /// By position. All zeros, except while the tables are filled.
    is_changed: Vec<[u8; 64]>,
    tables: Vec<Table>,
    /// Up to this many changes each way, comparing with each is faster.
    most_compared: usize,
}

impl Shuffles {
    pub fn new(tests: usize) -> Self {
        let empty = Table {
            behind: [0; _],
            ends: [[0; 4]; _],
        };
        Self {
            most_compared: match tests {
                0..=MOST_TESTS => MOST_LISTED.min(1 + tests / 128),
                _ => usize::MAX,
            },
            changed: vec![0; tests + LANES],
            is_changed: vec![[0; 64]; tests.div_ceil(64)],
            tables: vec![empty; tests.div_ceil(REACH)],
        }
    }

    /// Whether this is the fastest way for so many changes.
    #[inline(always)]
    pub fn suits(&self, changes: &Changes) -> bool {
        changes.each_way > self.most_compared
    }

    #[inline(always)]
    pub fn cross<S: Simd>(
        &mut self,
        simd: S,
        parents: Parents<i16>,
        changes: &Changes,
        child: &mut [i16],
    ) {
        self.mark_changes(simd, parents.tail, changes);
        self.fill_tables(simd, parents.cut as usize);
        let both = parents
            .head
            .chunks_exact(LANES)
            .zip(parents.tail.chunks_exact(LANES));
        for (child, (head, tail)) in child.chunks_exact_mut(LANES).zip(both) {
            let head = i16x32::from_slice(simd, head);
            let moved = self.look_up(simd, i16x32::from_slice(simd, tail).bitcast());
            head.simd_lt(parents.cut)
                .select(head, moved.bitcast())
                .store_slice(child);
        }
    }

    #[inline(always)]
    fn mark_changes<S: Simd>(&mut self, simd: S, tail: &[i16], changes: &Changes) {
        let (changed, mut count) = (self.changed.as_mut_slice(), 0);
        for line in changes.lines() {
            let positions = i16x32::from_slice(simd, &tail[line.first_test as usize..][..LANES]);
            let lanes = mask16x32::from_bitmask(simd, line.lanes.into());
            positions
                .compress(lanes)
                .store_slice(&mut changed[count..][..LANES]);
            count += line.lanes.count_ones() as usize;
        }
        let is_changed = self.is_changed.as_flattened_mut();
        for &position in &changed[..count] {
            is_changed[position as usize] = 1;
        }
    }

    #[inline(always)]
    fn fill_tables<S: Simd>(&mut self, simd: S, cut: usize) {
        let (mut first, mut end) = (0, cut as u16);
        for (table, is_changed) in self
            .tables
            .iter_mut()
            .zip(self.is_changed.chunks_mut(REACH / 64))
        {
            for (word, is_changed) in is_changed.iter_mut().enumerate() {
                let changed = u8x64::from_slice(simd, is_changed).simd_eq(1).to_bitmask();
                let behind = changed ^ u64::MAX.unbounded_shl(cut.saturating_sub(first) as u32);
                table.behind[word] = behind;
                table.ends[word] =
                    [48, 32, 16, 0].map(|later| end + (behind << later).count_ones() as u16);
                (first, end, *is_changed) = (first + 64, table.ends[word][3], [0; 64]);
            }
        }
    }

    /// The child's positions, for those of the tail parent's that are behind the cut there.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, positions: u16x32<S>) -> u16x32<S> {
        // A shuffle picks bytes, and entry e has the bytes 2e and 2e + 1.
        let bytes = (((positions >> 4) & 63) * 0x0202 + 0x0100).bitcast();
        let (mut behind, mut end) = (positions, positions);
        for (index, table) in self.tables.iter().enumerate() {
            let is_reached = positions.simd_ge((index * REACH) as u16);
            behind = is_reached.select(
                shuffle(simd, bytemuck::cast_ref(&table.behind), bytes),
                behind,
            );
            end = is_reached.select(shuffle(simd, bytemuck::cast_ref(&table.ends), bytes), end);
        }
        end - (behind >> (positions & 15)).count_ones()
    }
}

#[inline(always)]
fn shuffle<S: Simd>(simd: S, [low, high]: &[[u8; 64]; 2], bytes: u8x64<S>) -> u16x32<S> {
    let (low, high) = (u8x64::from_slice(simd, low), u8x64::from_slice(simd, high));
    low.concat_swizzle_dyn(high, bytes).bitcast()
}
