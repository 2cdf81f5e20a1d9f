//! What a command tells its caller while it works.

/// One step of a command.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Work begins whose length is not known, such as reading.
    Step(&'a str),
    /// How one file of the data was read.
    Reading(&'a str),
    /// Something else that the user should know.
    Note(&'a str),
    /// The runs begin.
    Start {
        /// How many the plan has.
        all: u64,
        /// How many an unfinished run had left.
        resumed: u64,
        /// How many more come from the folder's finished results.
        reused: u64,
    },
    /// This many more runs are finished.
    Advance(u64),
}

/// Is told each event, on any thread.
pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);
