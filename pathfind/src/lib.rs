//! Grid routes that fear, hide and remember.
