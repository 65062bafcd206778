//! Ending a program with one line and status 1 when memory runs out, where Rust would abort it.
//!
//! This is for programs. A library has no business to end its host's process.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Arguments;
use std::io::{self, Cursor, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{panic, thread};

const REMEDY: &str = "raise the limit on memory, or use less input, a lower rank or fewer threads";

/// The system's allocator, which [`exit`]s when it has no more to give.
pub struct ExitWhenFull;

// SAFETY: every call goes to `System` unchanged, and `exit` neither allocates nor unwinds.
unsafe impl GlobalAlloc for ExitWhenFull {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this method, which is also `System`'s.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`, and `old` came from `System`.
        granted(unsafe { System.realloc(old, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(old, layout) }
    }
}

#[inline]
fn granted(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        exit(format_args!("out of memory: {bytes} more bytes were needed; {REMEDY}"));
    }
    memory
}

/// Covers the memory that passes no allocator. Call it on the main thread, before any other starts.
pub fn guard_other_memory() {
    // The standard library and C bindings panic when the system refuses them a stack or a buffer.
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        exit_if_refused();
        usual(panic);
    }));
    #[cfg(target_os = "linux")]
    address_space::guard();
}

/// Exits if the last system call to fail on this thread was refused memory.
fn exit_if_refused() {
    if io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory {
        exit(format_args!("out of memory; {REMEDY}"));
    }
}

/// Living under `ulimit -v`.
#[cfg(target_os = "linux")]
mod address_space {
    use std::hint::black_box;

    const STACK_BYTES: usize = 1 << 20;

    pub fn guard() {
        let Some(bytes) = limit(libc::RLIMIT_AS as _) else { return };
        // SAFETY: the handler only writes and exits, or raises its signal again.
        unsafe { libc::signal(libc::SIGABRT, on_abort as extern "C" fn(_) as libc::sighandler_t) };
        // The main thread's stack grows on demand, and to be refused then is a segmentation fault.
        if limit(libc::RLIMIT_STACK as _).is_none_or(|stack| stack >= 2 * STACK_BYTES as u64) {
            // If there is no room even now, the allocator says so.
            drop(black_box(Vec::<u8>::with_capacity(2 * STACK_BYTES)));
            grow_stack();
        }
        share_arenas(bytes);
    }

    fn limit(resource: u32) -> Option<u64> {
        let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: this writes only to `limit`.
        unsafe { libc::getrlimit64(resource as _, &mut limit) };
        (limit.rlim_cur != u64::MAX).then_some(limit.rlim_cur)
    }

    /// The C library aborts when it cannot allocate for a thread's own records.
    extern "C" fn on_abort(signal: libc::c_int) {
        super::exit_if_refused();
        // SAFETY: a handler may call both.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }

    #[inline(never)]
    fn grow_stack() {
        black_box(&mut [0u8; STACK_BYTES]);
    }

    /// glibc reserves 64 MiB for each thread's arena. Together they may take an eighth of the `limit`.
    #[cfg(target_env = "gnu")]
    fn share_arenas(limit: u64) {
        // SAFETY: this sets a parameter of the allocator, before any other thread uses it.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, (limit / 8 / (64 << 20)).clamp(1, 1024) as _) };
    }

    #[cfg(not(target_env = "gnu"))]
    fn share_arenas(_: u64) {}
}

/// Prints `error: MESSAGE` and ends the process with status 1. It needs no memory and takes no lock, and of
/// several threads that call it only one is heard. Outputs that are staged never replace the old ones.
#[cold]
pub fn exit(message: Arguments) -> ! {
    static EXITING: AtomicBool = AtomicBool::new(false);
    while EXITING.swap(true, Relaxed) {
        thread::sleep(Duration::from_secs(1));
    }
    let erase_progress = if cfg!(unix) && io::stderr().is_terminal() { "\r\x1b[2K" } else { "" };
    let mut line = Cursor::new([0; 512]);
    let _ = writeln!(line, "{erase_progress}error: {message}");
    // SAFETY: the buffer holds that many bytes, and `_exit` runs no code of this process.
    unsafe {
        libc::write(2, line.get_ref().as_ptr().cast(), line.position() as _);
        libc::_exit(1)
    }
}
