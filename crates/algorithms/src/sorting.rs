//! Stable sorts of tests or elements by a whole number.
//!
//! The compiler builds a sort anew for each closure, which makes the build long. These share one.

/// The least key first, and equals as they were.
pub fn sort_ascending(items: &mut [usize], key: impl Fn(usize) -> u64) {
    sort(items, &key);
}

/// The greatest key first, and equals as they were.
pub fn sort_descending(items: &mut [usize], key: impl Fn(usize) -> u64) {
    sort(items, &|item| !key(item));
}

fn sort(items: &mut [usize], key: &dyn Fn(usize) -> u64) {
    if items.is_sorted_by_key(|&item| key(item)) {
        return;
    }
    let mut keyed = Vec::from_iter(items.iter().map(|&item| (key(item), item)));
    keyed.sort_by_key(|&(key, _)| key);
    for (item, (_, sorted)) in items.iter_mut().zip(keyed) {
        *item = sorted;
    }
}
