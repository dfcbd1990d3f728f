//! Reads the files that `[engine]` names into the settings, so that a run needs them no more.

use std::path::Path;

use super::{Access, ConfigError, config::EngineConfig};
use crate::{
    arena::Template,
    formats::{engine_values, template::MAX_TEMPLATE_BYTES, text},
};

impl EngineConfig {
    /// Does nothing the second time.
    pub fn read_files(&mut self, access: &Access) -> Result<(), ConfigError> {
        access.reveal_variables(self)?;
        if let Some(path) = self.template_path() {
            let text = self.template_text.take();
            let mut template = Template { path, text };
            let read = access.engines().read_template(&mut template);
            read.map_err(|why| ConfigError::new("engine.template", why))?;
            self.template_text = template.text;
        }
        let Some(path) = self.values_file.take() else {
            return Ok(());
        };
        let invalid = |why: String| ConfigError::new("engine.values_file", why);
        if self.values.is_some() {
            return Err(invalid("give either this or engine.values".to_owned()));
        }
        access.check_file(Path::new(&path)).map_err(invalid)?;
        let values = text::read(Path::new(&path), MAX_TEMPLATE_BYTES);
        let values = values.map_err(|error| invalid(error.to_string()))?;
        let checked = engine_values::read(&values, self.template_text.as_deref());
        checked.map_err(|error| invalid(format!("{path}: {error}")))?;
        self.values = Some(values);
        Ok(())
    }
}
