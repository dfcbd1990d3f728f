//! Ctrl-C, SIGTERM and SIGHUP ask a command to wind up. A second Ctrl-C or SIGTERM ends it.
//! However a signal ends a command, the drafts of its files go first.

use std::{
    io, process,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use tokio::runtime;
use tokio_util::sync::CancellationToken;

use crate::formats::atomic::end_without_drafts;

/// Whether the command winds up by itself.
static IS_WATCHED: AtomicBool = AtomicBool::new(false);
/// Whether Ctrl-C has another meaning.
static HAS_INTERRUPT_HANDLER: AtomicBool = AtomicBool::new(false);

/// A token that the first signal cancels. It needs no runtime of the caller's.
pub fn watch() -> io::Result<CancellationToken> {
    let runtime = runtime::Builder::new_current_thread().enable_io().build()?;
    let (mut next_signal, hang_up) = {
        let _inside = runtime.enter();
        (listen()?, hang_up()?)
    };
    IS_WATCHED.store(true, Ordering::SeqCst);
    let stop = CancellationToken::new();
    let token = stop.clone();
    thread::Builder::new()
        .name("signals".to_owned())
        .spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    () = next_signal() => {}
                    () = hang_up => {}
                }
            });
            stop.cancel();
            tracing::info!("stopping; a second Ctrl-C or SIGTERM aborts");
            runtime.block_on(next_signal());
            end_without_drafts(|| process::exit(1));
        })?;
    Ok(token)
}

/// From now on a signal that ends the process removes its drafts first. Once [`watch`] has been
/// called, signals are left to that.
pub fn guard_drafts() -> io::Result<()> {
    static IS_GUARDED: AtomicBool = AtomicBool::new(false);
    if IS_GUARDED.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    let runtime = runtime::Builder::new_current_thread().enable_io().build()?;
    let mut next_signal = {
        let _inside = runtime.enter();
        fatal_signals()?
    };
    thread::Builder::new()
        .name("drafts".to_owned())
        .spawn(move || {
            let mut signal = runtime.block_on(next_signal());
            while signal == libc::SIGINT && HAS_INTERRUPT_HANDLER.load(Ordering::SeqCst) {
                signal = runtime.block_on(next_signal());
            }
            if !IS_WATCHED.load(Ordering::SeqCst) {
                end_without_drafts(|| die_of(signal));
            }
        })?;
    Ok(())
}

/// Calls `handle` for each Ctrl-C, on another thread. Other signals keep their effect.
pub fn on_interrupt(mut handle: impl FnMut() + Send + 'static) -> io::Result<()> {
    let runtime = runtime::Builder::new_current_thread().enable_io().build()?;
    let inside = runtime.enter();
    #[cfg(unix)]
    let mut interrupt = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())?;
    #[cfg(windows)]
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    drop(inside);
    HAS_INTERRUPT_HANDLER.store(true, Ordering::SeqCst);
    thread::Builder::new()
        .name("signals".to_owned())
        .spawn(move || {
            while runtime.block_on(interrupt.recv()).is_some() {
                handle();
            }
        })?;
    Ok(())
}

#[cfg(unix)]
fn listen() -> io::Result<impl AsyncFnMut() + Send> {
    use tokio::signal::unix::{SignalKind, signal};

    // With this one caught, a file size limit is an error like a full disk, and not fatal.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn listen() -> io::Result<impl AsyncFnMut() + Send> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move || _ = interrupt.recv().await)
}

/// Each call gives the number of the next signal that would have ended the process.
#[cfg(unix)]
fn fatal_signals() -> io::Result<impl AsyncFnMut() -> i32 + Send> {
    use std::{future::poll_fn, task::Poll};

    use tokio::signal::unix::{SignalKind, signal};

    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let mut streams = Vec::new();
    for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        if !is_ignored(number) {
            streams.push((number, signal(SignalKind::from_raw(number))?));
        }
    }
    Ok(async move || {
        poll_fn(|context| {
            for (number, stream) in &mut streams {
                if stream.poll_recv(context).is_ready() {
                    return Poll::Ready(*number);
                }
            }
            Poll::Pending
        })
        .await
    })
}

#[cfg(windows)]
fn fatal_signals() -> io::Result<impl AsyncFnMut() -> i32 + Send> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};

    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => libc::SIGINT,
            _ = close.recv() => libc::SIGTERM,
        }
    })
}

/// A shell ends its own loop only if the command has died of the signal.
fn die_of(signal: i32) {
    // SAFETY: neither call takes a pointer, and the default action runs none of our code.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    // The first process of a container is spared by a signal's default action.
    process::exit(128 + signal);
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let mut present = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, the call only writes the present one through a valid pointer,
    // and a zeroed `sigaction` is initialised even if it fails.
    let present = unsafe {
        libc::sigaction(signal, std::ptr::null(), present.as_mut_ptr());
        present.assume_init()
    };
    present.sa_sigaction == libc::SIG_IGN
}

/// Never ends under `nohup`, whose choice to ignore the signal stands.
#[cfg(unix)]
fn hang_up() -> io::Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};

    let hang_up = (!is_ignored(libc::SIGHUP))
        .then(|| signal(SignalKind::hangup()))
        .transpose()?;
    Ok(async move {
        match hang_up {
            Some(mut hang_up) => _ = hang_up.recv().await,
            None => std::future::pending().await,
        }
    })
}

#[cfg(windows)]
fn hang_up() -> io::Result<impl Future<Output = ()> + Send> {
    let mut close = tokio::signal::windows::ctrl_close()?;
    Ok(async move { _ = close.recv().await })
}
