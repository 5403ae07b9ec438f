//! How a call ended: a code, and a message for the calling thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sim_harness::affect_core::OutOfRange;
use sim_harness::runtime::Error;

/// How a call ended. After any but `Ok`, `affect_last_error` says more. A call that is refused changes no simulation.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffectStatus {
    /// It worked.
    Ok = 0,
    /// A pointer is null.
    NullPointer = 1,
    /// A text is not UTF-8.
    NotUtf8 = 2,
    /// The buffer is too short. The length that it needs has been written.
    ShortBuffer = 3,
    /// A number is out of its range.
    OutOfRange = 4,
    /// Nobody has this id, or the command is not under way.
    StaleId = 5,
    /// There is no kind, event, emotion or the like of that name.
    UnknownName = 6,
    /// It cannot be done just now, or not by this one.
    Refused = 7,
    /// A file is missing or faulty. The message gives each fault as `file:line: what`, one to a line.
    BadFile = 8,
    /// The bytes are not a save that this release can open.
    BadSave = 9,
    /// A bug in Affect. The simulation that it struck can only be freed.
    Panic = 10,
}

/// The message of this thread's latest failure, or "". It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn affect_last_error() -> *const c_char {
    MESSAGE
        .try_with(|message| message.borrow().as_ptr())
        .unwrap_or(c"".as_ptr())
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) struct Failure(AffectStatus, String);

impl AffectStatus {
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure(self, message.to_string())
    }
}

/// Runs the body of an exported function, so that neither an error nor a panic gets past it.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> AffectStatus {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let words = (panic.downcast_ref::<&str>().copied())
            .or(panic.downcast_ref::<String>().map(String::as_str));
        let words = words.unwrap_or("no message");
        Err(AffectStatus::Panic.because(format!("a bug in Affect: {words}")))
    });
    let Err(Failure(status, message)) = result else {
        return AffectStatus::Ok;
    };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A thread that is ending has nowhere to keep it.
    let _ = MESSAGE.try_with(|kept| kept.replace(message));
    status
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownActor(_) | Error::StaleCommand(_) => AffectStatus::StaleId,
            Error::UnknownName(_) => AffectStatus::UnknownName,
            Error::OutOfRange(_) => AffectStatus::OutOfRange,
            Error::Damaged(_) => AffectStatus::BadSave,
            _ => AffectStatus::Refused,
        };
        status.because(error)
    }
}

/// For `map_err`: says which argument is out of range.
pub(crate) fn of(argument: &str) -> impl Fn(OutOfRange) -> Failure {
    move |error| AffectStatus::OutOfRange.because(format!("`{argument}`: {error}"))
}
