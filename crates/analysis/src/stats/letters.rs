//! The compact letter display: two samples share a letter exactly if they do not differ.

/// Sets in which all samples are alike, enough for each alike pair to share one. `order` has the
/// samples from the best on, and the best is in the first set.
pub fn alike_groups(order: &[usize], are_alike: &[Vec<bool>]) -> Vec<Vec<usize>> {
    let mut share_a_group = vec![vec![false; order.len()]; order.len()];
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (position, &first) in order.iter().enumerate() {
        // A sample is paired with itself last, so that it gets a letter of its own only if it must.
        for &second in order[position + 1..].iter().chain([&first]) {
            if !are_alike[first][second] || share_a_group[first][second] {
                continue;
            }
            let mut group = vec![first, second];
            group.dedup();
            for &other in order {
                if group
                    .iter()
                    .all(|&member| member != other && are_alike[member][other])
                {
                    group.push(other);
                }
            }
            for &one in &group {
                for &other in &group {
                    share_a_group[one][other] = true;
                }
            }
            groups.push(group);
        }
    }
    groups
}

/// The letters of `count` samples. The first group's letter is `a`.
pub fn letters(groups: &[Vec<usize>], count: usize) -> Vec<String> {
    let mut letters = vec![String::new(); count];
    for (number, group) in groups.iter().enumerate() {
        for &member in group {
            letters[member].push(char::from(b'a' + (number % 26) as u8));
            if number >= 26 {
                letters[member] += &(number / 26 + 1).to_string();
            }
        }
    }
    letters
}
