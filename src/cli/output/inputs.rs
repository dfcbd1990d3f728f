//! The files that a command reads, none of which may be its output.

use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::{
    arena::{EngineSpec, PlayerSpec, Source},
    cli::set_choice::SetChoice,
    formats::atomic,
};

/// Whatever is wrong with an input is left for its reader to name.
#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// Takes an `Option` too. `-` is stdin, which the shell may have opened on a file.
    pub fn files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned());
        self.0.extend(paths);
        self
    }

    pub fn features(self, choice: &Option<SetChoice>) -> Self {
        match choice {
            Some(SetChoice::File(path)) => self.files([path]),
            Some(SetChoice::Set(_)) | None => self,
        }
    }

    /// Players as they were written.
    pub fn players(self, players: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let specs = players.into_iter();
        let specs = specs.filter_map(|player| player.as_ref().parse().ok());
        specs.fold(self, |inputs, spec| inputs.player(&spec))
    }

    /// A weights file, those of a folder or a pattern, or an engine's files.
    pub fn player(mut self, spec: &PlayerSpec) -> Self {
        for spec in spec.clone().expand().unwrap_or_default() {
            match &spec.source {
                Source::Path(path) => self = self.files([path]),
                Source::Engine(engine) => self = self.engine(engine),
                Source::Random | Source::BuiltIn | Source::Individual(_) | Source::Run(_) => {}
            }
            if let Ok(Some(loaded)) = spec.load_engine_file()
                && let Some(engine) = loaded.agent.engine()
            {
                self = self.engine(engine);
            }
        }
        self
    }

    /// Its program, its template and each file that it names.
    pub fn engine(self, engine: &EngineSpec) -> Self {
        let template = engine.setup.template.iter().map(|template| &template.path);
        self.files(engine.named_files()).files(template)
    }

    /// The name of the input that is the same file as `output`, by whatever path or link.
    pub fn find(&self, output: &Path) -> Option<String> {
        let output = if atomic::is_stdout(output) {
            Handle::stdout().ok().filter(is_regular)?
        } else {
            open(output)?
        };
        self.0.iter().find_map(|input| {
            if input.as_os_str() == "-" {
                return (Handle::stdin().ok()? == output).then(|| "stdin".to_owned());
            }
            (open(input)? == output).then(|| input.display().to_string())
        })
    }
}

fn is_regular(handle: &Handle) -> bool {
    handle
        .as_file()
        .metadata()
        .is_ok_and(|found| found.is_file())
}

/// Opening a pipe would wait for its other end.
fn open(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}
