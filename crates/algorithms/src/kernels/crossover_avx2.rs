//! Order crossover with AVX2, which packs the free tests eight at a time.

use std::arch::x86_64::{
    __m128i, _mm_cvtsi64_si128, _mm_shuffle_epi8, _mm256_add_epi32, _mm256_cvtepu8_epi32, _mm256_set1_epi32,
};

use bytemuck::cast;

use super::crossover::{self, Crossing};

/// For each set of free lanes: the byte shuffle that packs them, and how many lie before each lane.
static PACKINGS: [([u8; 16], [u8; 8]); 256] = {
    let mut table = [([0; 16], [0; 8]); 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (free, lane) = (entry / 8, entry % 8);
        let before = (free & ((1usize << lane) - 1)).count_ones() as usize;
        table[free].0[2 * before] = 2 * lane as u8;
        table[free].0[2 * before + 1] = 2 * lane as u8 + 1;
        table[free].1[lane] = before as u8;
        entry += 1;
    }
    table
};

#[target_feature(enable = "avx2,popcnt")]
pub fn cross(mut crossing: Crossing<u16>) -> u32 {
    let marks_prefix = crossing.keep_prefix();
    let flip = if marks_prefix { 0xFF } else { 0 };
    let (marks, genes) = (crossing.scratch.marks.as_slice(), crossing.child.genes.as_mut_slice());
    let (eights, _) = crossing.tail.genes[..crossing.tests].as_chunks::<8>();
    let mut end = crossing.keep;
    for (tests, moved) in eights.iter().zip(crossing.scratch.moved.as_chunks_mut::<8>().0) {
        let free =
            tests.iter().rev().fold(0u8, |bits, &test| bits.wrapping_add(bits).wrapping_add(marks[usize::from(test)]))
                ^ flip;
        let (shuffle, before) = PACKINGS[usize::from(free)];
        let packed: __m128i = _mm_shuffle_epi8(cast(*tests), cast(shuffle));
        genes[end..end + 8].copy_from_slice(&cast::<_, [u16; 8]>(packed));
        let before = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(before)));
        *moved = cast(_mm256_add_epi32(before, _mm256_set1_epi32(end as i32)));
        end += free.count_ones() as usize;
    }
    crossing.finish(marks_prefix, 8 * eights.len(), end);
    weighted_sum(&crossing.child.first, crossing.weights)
}

#[target_feature(enable = "avx2,popcnt")]
pub fn weighted_sum(first: &[u16], weights: &[u32]) -> u32 {
    crossover::weighted_sum(first, weights)
}
