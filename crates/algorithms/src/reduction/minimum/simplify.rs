//! Rules that shrink an instance and keep one of its best solutions.

use forerun_model::{BitRows, Matrix};

use super::instance::{Instance, Open, Subset};
use super::work::Work;

/// Applies the rules until none does, and adds the tests that they force to `taken`. There is no
/// result if some element has no test left.
pub fn simplified(mut instance: Instance, taken: &mut Subset, work: &mut Work) -> Option<Instance> {
    if !instance.has_cover() {
        return None;
    }
    loop {
        let mut open = Open::all(&instance);
        take_essential_tests(&instance, &mut open, taken);
        close_implied_elements(&mut instance, &mut open, work);
        if !open.is_all() {
            instance = instance.restricted(&open, work);
            open = Open::all(&instance);
        }
        close_dominated_tests(&instance, &mut open, work);
        // Only the loss of a test makes another essential, or an element implied.
        if open.is_all() {
            return Some(instance);
        }
        instance = instance.restricted(&open, work);
    }
}

/// A test is taken if it alone covers some element, or if it costs nothing.
fn take_essential_tests(instance: &Instance, open: &mut Open, taken: &mut Subset) {
    for (element, holders) in instance.holders.rows().enumerate() {
        if let (true, &[test]) = (open.elements[element], holders) {
            open.take(instance, test as usize, taken);
        }
    }
    for test in 0..instance.tests.len() {
        if open.tests[test] && instance.costs[test] == 0 {
            open.take(instance, test, taken);
        }
    }
}

/// An element needs no care if every test of some other element covers it too.
fn close_implied_elements(instance: &mut Instance, open: &mut Open, work: &mut Work) {
    let holders = Sets::new(&instance.holders, work);
    for element in instance.holders.shortest_first() {
        if !open.elements[element] || work.is_spent() {
            continue;
        }
        for other in shortest_row(&instance.rows, instance.holders.row(element), work) {
            if other != element && open.elements[other] && holders.includes(other, element, work) {
                open.elements[other] = false;
                instance.elements[element].price += instance.elements[other].price;
            }
        }
    }
}

/// A test is not needed if another that costs no more covers all that it does. Of equal tests, the
/// first stays.
pub fn close_dominated_tests(instance: &Instance, open: &mut Open, work: &mut Work) {
    let rows = Sets::new(&instance.rows, work);
    for test in (0..instance.tests.len()).rev() {
        if work.is_spent() {
            return;
        }
        let row = instance.rows.row(test);
        let is_dominated = shortest_row(&instance.holders, row, work).any(|other| {
            other != test
                && open.tests[other]
                && instance.costs[other] <= instance.costs[test]
                && rows.includes(other, test, work)
        });
        open.tests[test] &= !is_dominated && !row.is_empty();
    }
}

/// The members of the shortest of these rows. Whatever is in all of the rows is among them.
fn shortest_row<'a>(
    matrix: &'a Matrix,
    rows: &[u32],
    work: &mut Work,
) -> impl Iterator<Item = usize> + use<'a> {
    work.spend(rows.len());
    let rows = rows.iter().map(|&row| matrix.row(row as usize));
    let shortest = rows.min_by_key(|row| row.len()).unwrap_or_default();
    shortest.iter().map(|&member| member as usize)
}

/// A matrix's rows, ready to be compared.
struct Sets<'a> {
    lists: &'a Matrix,
    bits: Option<BitRows>,
}

impl<'a> Sets<'a> {
    fn new(lists: &'a Matrix, work: &mut Work) -> Self {
        work.spend(lists.points());
        // Bit sets that are longer than the lists take more time to make than they save.
        let is_dense = lists.height() * lists.width().div_ceil(64) <= 4 * lists.points();
        let bits = is_dense.then(|| BitRows::of(lists)).flatten();
        Self { lists, bits }
    }

    fn includes(&self, outer: usize, inner: usize, work: &mut Work) -> bool {
        let mut steps = 4;
        let is_included = if let Some(bits) = &self.bits {
            let words = bits.row(outer).iter().zip(bits.row(inner));
            words
                .inspect(|_| steps += 1)
                .all(|(outer, inner)| inner & !outer == 0)
        } else {
            let (outer, inner) = (self.lists.row(outer), self.lists.row(inner));
            let mut members = inner.iter().inspect(|_| steps += 8);
            inner.len() <= outer.len() && members.all(|member| outer.binary_search(member).is_ok())
        };
        work.spend(steps);
        is_included
    }
}
