//! What every function does at the boundary: pointers are checked, and a failure or a panic
//! becomes the thread's last error.

use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CStr, CString, c_char};
use std::panic::{self, AssertUnwindSafe};

pub const HIVETUNE_OK: i32 = 0;
pub const HIVETUNE_ERROR: i32 = -1;

pub(crate) type Fallible<T> = Result<T, Box<dyn Error>>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did so, or an empty string.
/// It is valid until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_last_error() -> *const c_char {
    let text = LAST_ERROR.try_with(|error| error.borrow().as_ptr());
    text.unwrap_or(c"".as_ptr())
}

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The result of `work`, or `on_failure` once the cause is noted.
pub(crate) fn guard<T>(on_failure: T, work: impl FnOnce() -> Fallible<T>) -> T {
    let cause = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => return result,
        Ok(Err(error)) => error.to_string(),
        Err(payload) => {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(payload.downcast_ref::<&str>().copied());
            format!("a fault in hivetune: {}", message.unwrap_or_default())
        }
    };
    let cause = CString::new(cause.replace('\0', " ")).unwrap_or_default();
    // A thread that is ending has no last error any more.
    let _ = LAST_ERROR.try_with(|error| error.replace(cause));
    on_failure
}

pub(crate) fn status(work: impl FnOnce() -> Fallible<()>) -> i32 {
    guard(HIVETUNE_ERROR, || work().map(|()| HIVETUNE_OK))
}

pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Fallible<T> {
    Ok(pointer.ok_or_else(|| format!("{name} is NULL"))?)
}

/// # Safety
/// `pointer` is null, or leads to a string that ends in a zero and outlives the result.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Fallible<&'a str> {
    let pointer = required(name, (!pointer.is_null()).then_some(pointer))?;
    // SAFETY: it is not null, and the caller promises the rest.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    Ok(text.map_err(|cause| format!("{name} is not UTF-8: {cause}"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_last_error_of_its_own_thread() {
        let last = || LAST_ERROR.with_borrow(CString::clone);
        assert_eq!(status(|| panic!("a\0{}", 1 + 1)), HIVETUNE_ERROR);
        assert_eq!(last(), c"a fault in hivetune: a 2");
        assert_eq!(std::thread::spawn(last).join().unwrap(), c"");
    }
}
