//! From C's pointers to Rust's references. Each function relies on the crate's one contract, and checks the rest.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{AffectStatus, Failure, Result};

pub(crate) fn null(argument: &str) -> Failure {
    AffectStatus::NullPointer.because(format!("`{argument}` is null"))
}

pub(crate) unsafe fn read<'a, T>(pointer: *const T, argument: &str) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(argument))
}

/// Somewhere to put an answer, which C need not have initialised.
pub(crate) unsafe fn answer<'a, T>(
    pointer: *mut T,
    argument: &str,
) -> Result<&'a mut MaybeUninit<T>> {
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| null(argument))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, argument: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(argument));
    }
    (unsafe { CStr::from_ptr(pointer) }.to_str())
        .map_err(|_| AffectStatus::NotUtf8.because(format!("`{argument}` is not UTF-8")))
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(
    first: *const T,
    count: usize,
    argument: &str,
) -> Result<&'a [T]> {
    Ok(match has_items(first, count, argument)? {
        true => unsafe { std::slice::from_raw_parts(first, count) },
        false => &[],
    })
}

pub(crate) unsafe fn answers<'a, T>(
    first: *mut T,
    count: usize,
    argument: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    Ok(match has_items(first, count, argument)? {
        true => unsafe { std::slice::from_raw_parts_mut(first.cast(), count) },
        false => &mut [],
    })
}

fn has_items<T>(first: *const T, count: usize, argument: &str) -> Result<bool> {
    if count > 0 && first.is_null() {
        Err(null(argument))
    } else if count > isize::MAX as usize / size_of::<T>() {
        // What a negative `int` turns into.
        Err(AffectStatus::OutOfRange.because(format!("`{argument}` cannot have {count} items")))
    } else {
        Ok(count > 0)
    }
}

/// Copies `items` into the caller's buffer if they fit, and either way says how many they are.
pub(crate) unsafe fn fill<T: Copy>(
    items: &[T],
    buffer: *mut T,
    capacity: usize,
    length: *mut usize,
) -> Result {
    let buffer = unsafe { answers(buffer, capacity, "buffer") }?;
    let needed = *unsafe { answer(length, "length") }?.write(items.len());
    if needed > capacity {
        let message = format!("the buffer holds {capacity}, and {needed} are needed");
        return Err(AffectStatus::ShortBuffer.because(message));
    }
    for (slot, &item) in buffer.iter_mut().zip(items) {
        slot.write(item);
    }
    Ok(())
}

/// The same for a text, whose length counts its terminator.
pub(crate) unsafe fn fill_text(
    text: impl Into<Vec<u8>>,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Result {
    let mut bytes = text.into();
    bytes.push(0);
    unsafe { fill(&bytes, buffer.cast(), capacity, length) }
}
