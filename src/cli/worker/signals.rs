//! Ctrl-C and SIGTERM: the first asks a command to wind up, and the second ends it.

use std::{io, process, thread};

use tokio::runtime;
use tokio_util::sync::CancellationToken;

/// A token that the first signal cancels. It needs no runtime of the caller's.
pub fn watch() -> io::Result<CancellationToken> {
    let runtime = runtime::Builder::new_current_thread().enable_io().build()?;
    let mut next_signal = {
        let _inside = runtime.enter();
        listen()?
    };
    let stop = CancellationToken::new();
    let token = stop.clone();
    thread::Builder::new()
        .name("signals".to_owned())
        .spawn(move || {
            runtime.block_on(next_signal());
            stop.cancel();
            runtime.block_on(next_signal());
            process::exit(1)
        })?;
    Ok(token)
}

#[cfg(unix)]
fn listen() -> io::Result<impl AsyncFnMut() + Send> {
    use tokio::signal::unix::{SignalKind, signal};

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
