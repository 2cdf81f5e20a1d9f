//! Work on other threads, while the calling thread answers Ctrl-C and runs the user's functions.
//!
//! Python raises `KeyboardInterrupt` only on its main thread. So a function that runs there can be
//! interrupted and debugged as any other, and no threads compete for the interpreter.

use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use forerun_algorithms::Failure;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::errors::Raised;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(20);
/// The exact search recurses once for each test that it places.
const STACK_BYTES: usize = 64 << 20;

/// A call of a user's function. It returns only the exceptions that end all work, such as
/// `KeyboardInterrupt`. The others go back to the thread that asked.
type Call = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

enum Message {
    Call(Call),
    Ended,
}

/// Sends calls from any thread to the Python thread that started the work.
#[derive(Clone)]
pub struct Caller(Sender<Message>);

impl Caller {
    /// Has the calling thread run `function`, and waits for its value.
    pub fn call<T: Send + 'static>(
        &self,
        function: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let (reply, replied) = mpsc::channel();
        let call = move |py: Python| match function(py) {
            Err(exception) if !exception.is_instance_of::<PyException>(py) => Err(exception),
            outcome => {
                _ = reply.send(outcome.map_err(|exception| Raised {
                    text: exception.to_string(),
                    exception,
                }));
                Ok(())
            }
        };
        _ = self.0.send(Message::Call(Box::new(call)));
        Ok(replied.recv().map_err(|_| "it was interrupted")??)
    }
}

/// Tells the calling thread that the work has ended, even by a panic.
struct Farewell(Caller);

impl Drop for Farewell {
    fn drop(&mut self) {
        _ = self.0.0.send(Message::Ended);
    }
}

/// Does `work` on a new thread. If an exception ends the wait, `abandon` gets that thread.
pub fn attend<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(Caller) -> T + Send + 'static,
    abandon: impl FnOnce(JoinHandle<T>),
) -> PyResult<T> {
    let (sender, mut messages) = mpsc::channel();
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let farewell = Farewell(Caller(sender));
            work(farewell.0.clone())
        })?;
    loop {
        let waiting = &mut messages;
        let step = match py.detach(move || waiting.recv_timeout(BETWEEN_SIGNAL_CHECKS)) {
            Ok(Message::Ended) => break,
            Ok(Message::Call(call)) => call(py),
            Err(_) => Ok(()),
        };
        if let Err(exception) = step.and_then(|()| py.check_signals()) {
            drop(messages);
            abandon(worker);
            return Err(exception);
        }
    }
    Ok(worker
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

/// Does `work`, which calls no Python. After Ctrl-C it runs on to its end, and its value is dropped.
pub fn interruptibly<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    attend(py, |_| work(), drop)
}
