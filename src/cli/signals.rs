//! Ctrl-C, SIGTERM and SIGHUP ask a command to wind up. A second Ctrl-C or SIGTERM ends it.

use std::{io, process, thread};

use tokio::runtime;
use tokio_util::sync::CancellationToken;

/// A token that the first signal cancels. It needs no runtime of the caller's.
pub fn watch() -> io::Result<CancellationToken> {
    let runtime = runtime::Builder::new_current_thread().enable_io().build()?;
    let (mut next_signal, hang_up) = {
        let _inside = runtime.enter();
        (listen()?, hang_up()?)
    };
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
            process::exit(1)
        })?;
    Ok(token)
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

/// Never ends under `nohup`, whose choice to ignore the signal stands.
#[cfg(unix)]
fn hang_up() -> io::Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut present = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, the call only writes the present one through a valid pointer,
    // and a zeroed `sigaction` is initialised even if it fails.
    let present = unsafe {
        libc::sigaction(libc::SIGHUP, std::ptr::null(), present.as_mut_ptr());
        present.assume_init()
    };
    let is_ignored = present.sa_sigaction == libc::SIG_IGN;
    let hang_up = (!is_ignored)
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
