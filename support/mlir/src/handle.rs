//! What all handles have in common.

use mlir_sys::{MlirStringCallback, MlirStringRef};
use std::{ffi::c_void, fmt, slice};

/// Declares a non-null, pointer-sized handle with the layout of its C counterpart.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ident) $(, $print:ident)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(std::ptr::NonNull<std::ffi::c_void>);

        // SAFETY: MLIR lets threads share IR as long as each changes only its own isolated op.
        unsafe impl Send for $name {}
        unsafe impl Sync for $name {}

        impl $name {
            /// Wraps a C handle; `None` if it is null.
            ///
            /// # Safety
            /// `raw` is null or valid for as long as the result is used.
            #[inline]
            pub unsafe fn from_raw(raw: mlir_sys::$raw) -> Option<Self> {
                std::ptr::NonNull::new(raw.ptr as *mut std::ffi::c_void).map(Self)
            }

            /// Wraps a handle that MLIR promises is not null.
            #[inline]
            #[allow(dead_code)]
            pub(crate) fn wrap(raw: mlir_sys::$raw) -> Self {
                unsafe { Self::from_raw(raw) }.expect(concat!("null ", stringify!($name)))
            }

            /// The C handle.
            #[inline]
            pub fn raw(self) -> mlir_sys::$raw {
                mlir_sys::$raw { ptr: self.0.as_ptr() }
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(f, "{}({:p})", stringify!($name), self.0)
            }
        }

        $(impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                crate::handle::print(f, |sink, state| unsafe {
                    mlir_sys::$print(self.raw(), sink, state)
                })
            }
        })?
    };
}

pub(crate) fn string_ref(text: &str) -> MlirStringRef {
    MlirStringRef { data: text.as_ptr().cast(), length: text.len() }
}

/// # Safety
/// `data` points to `length` elements that outlive `'a`, unless `length` is 0.
pub(crate) unsafe fn elements<'a, T>(data: *const T, length: usize) -> &'a [T] {
    if length == 0 { &[] } else { unsafe { slice::from_raw_parts(data, length) } }
}

/// The text of a string; `None` if it is not UTF-8, which MLIR allows.
///
/// # Safety
/// The bytes outlive `'a`.
#[inline]
pub(crate) unsafe fn text<'a>(string: MlirStringRef) -> Option<&'a str> {
    let bytes: &[u8] = unsafe { elements(string.data.cast(), string.length) };
    // On short names this test is several times quicker than the full one.
    match bytes.is_ascii() {
        true => Some(unsafe { str::from_utf8_unchecked(bytes) }),
        false => str::from_utf8(bytes).ok(),
    }
}

pub(crate) fn print(
    f: &mut fmt::Formatter,
    printer: impl FnOnce(MlirStringCallback, *mut c_void),
) -> fmt::Result {
    unsafe extern "C" fn append(piece: MlirStringRef, bytes: *mut c_void) {
        unsafe {
            (*bytes.cast::<Vec<u8>>()).extend(elements::<u8>(piece.data.cast(), piece.length))
        }
    }
    let mut bytes = Vec::<u8>::new();
    printer(Some(append), (&raw mut bytes).cast());
    f.write_str(&String::from_utf8_lossy(&bytes))
}
