//! Order crossover with AVX-512, 32 tests at a time and without gathers.
//!
//! Every table that it looks into has one 16-bit entry for each 16 tests, and so fits a few
//! registers: a bank of two registers serves 1,024 tests.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice_mut};

use super::candidate::LANES;
use super::crossover::Crossing;
use super::crossover_avx2;

type Table<const BANKS: usize> = [[__m512i; 2]; BANKS];

#[target_feature(enable = "avx512bw,avx512vbmi2,avx512bitalg,popcnt")]
pub fn cross(crossing: Crossing<u16>) -> u32 {
    match crossing.tests.div_ceil(1024) {
        1 => cross_in_banks::<1>(crossing),
        2 => cross_in_banks::<2>(crossing),
        3 => cross_in_banks::<3>(crossing),
        4 => cross_in_banks::<4>(crossing),
        5..=8 => cross_in_banks::<8>(crossing),
        _ => crossover_avx2::cross(crossing),
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi2,avx512bitalg,popcnt")]
fn cross_in_banks<const BANKS: usize>(mut crossing: Crossing<u16>) -> u32 {
    let empty = [[_mm512_setzero_si512(); 2]; BANKS];
    let flip = if crossing.keep_prefix() { u64::MAX } else { 0 };
    let Crossing { head, tail, keep, tests, weights, child, scratch } = crossing;

    let mut free_tests: Table<BANKS> = empty;
    let words: &mut [u64] = cast_slice_mut(free_tests.as_flattened_mut());
    for (word, marks) in words.iter_mut().zip(scratch.marks.as_chunks_mut::<64>().0) {
        let marks: __m512i = cast(std::mem::replace(marks, [0; 64]));
        *word = _mm512_test_epi8_mask(marks, marks) ^ flip;
    }

    // For each 16 positions of the tail parent: which hold free tests, and where the first goes.
    let (mut free_positions, mut starts): (Table<BANKS>, Table<BANKS>) = (empty, empty);
    let masks: &mut [u32] = cast_slice_mut(free_positions.as_flattened_mut());
    let start_pairs: &mut [u32] = cast_slice_mut(starts.as_flattened_mut());
    let genes = child.genes.as_mut_slice();
    let vectors = &tail.genes.as_chunks::<LANES>().0[..tests.div_ceil(LANES)];
    let mut end = keep;
    for ((&vector, mask), start_pair) in vectors.iter().zip(masks).zip(start_pairs) {
        let vector: __m512i = cast(vector);
        let words = look_up(&free_tests, vector);
        // A rotation takes its count modulo 16, which saves masking the test's low bits.
        let free = _mm512_test_epi16_mask(_mm512_shrdv_epi16(words, words, vector), _mm512_set1_epi16(1));
        // Padding lanes may pass for free. They come last, so they only fill the child's padding.
        genes[end..end + LANES].copy_from_slice(&cast::<_, [u16; LANES]>(_mm512_maskz_compress_epi16(free, vector)));
        *mask = free;
        *start_pair = end as u32 * 0x1_0001 + ((free << 16).count_ones() << 16);
        end += free.count_ones() as usize;
    }

    let mut sum = _mm512_setzero_si512();
    let parents = head.first.as_chunks::<LANES>().0.iter().zip(tail.first.as_chunks::<LANES>().0);
    let own = child.first.as_chunks_mut::<LANES>().0.iter_mut().zip(weights.as_chunks::<LANES>().0);
    for ((&in_head, &in_tail), (own, weights)) in parents.zip(own) {
        let (in_head, in_tail): (__m512i, __m512i) = (cast(in_head), cast(in_tail));
        let from_here = _mm512_shldv_epi16(_mm512_set1_epi16(-1), _mm512_setzero_si512(), in_tail);
        let free_before = _mm512_popcnt_epi16(_mm512_andnot_si512(from_here, look_up(&free_positions, in_tail)));
        let is_moved = _mm512_cmpge_epu16_mask(in_head, _mm512_set1_epi16(keep as i16));
        let first = _mm512_mask_add_epi16(in_head, is_moved, look_up(&starts, in_tail), free_before);
        *own = cast(first);
        sum = add_weighted(sum, first, weights);
    }
    _mm512_reduce_add_epi32(sum) as u32
}

/// The entry of each lane's group of 16.
#[inline]
#[target_feature(enable = "avx512bw")]
fn look_up<const BANKS: usize>(table: &Table<BANKS>, lanes: __m512i) -> __m512i {
    let groups = _mm512_srli_epi16::<4>(lanes);
    let mut found = _mm512_permutex2var_epi16(table[0][0], groups, table[0][1]);
    for (bank, &[low, high]) in table.iter().enumerate().skip(1) {
        let is_here = _mm512_cmpge_epu16_mask(lanes, _mm512_set1_epi16(1024 * bank as i16));
        found = _mm512_mask_mov_epi16(found, is_here, _mm512_permutex2var_epi16(low, groups, high));
    }
    found
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn add_weighted(sum: __m512i, positions: __m512i, weights: &[u32; LANES]) -> __m512i {
    let (positions, weights): ([__m256i; 2], [__m512i; 2]) = (cast(positions), cast(*weights));
    let low = _mm512_mullo_epi32(_mm512_cvtepu16_epi32(positions[0]), weights[0]);
    let high = _mm512_mullo_epi32(_mm512_cvtepu16_epi32(positions[1]), weights[1]);
    _mm512_add_epi32(sum, _mm512_add_epi32(low, high))
}
