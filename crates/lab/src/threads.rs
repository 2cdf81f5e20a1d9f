//! The threads of one command.

use std::num::NonZeroUsize;

use crate::error::Error;

/// Does `work` on threads of its own: one for each core, unless `count` says otherwise.
pub fn on_threads<T: Send>(
    count: Option<NonZeroUsize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    // The exact search recurses once for each test that it places.
    const STACK_BYTES: usize = 64 << 20;
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(count.map_or(0, usize::from))
        .stack_size(STACK_BYTES);
    threads.build()?.install(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_gets_as_many_threads_as_were_asked_for() {
        let threads = on_threads(NonZeroUsize::new(3), || Ok(rayon::current_num_threads()));
        assert_eq!(threads.unwrap(), 3);
    }
}
