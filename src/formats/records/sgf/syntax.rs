//! SGF's trees of properties. General parsers stumble on Boardspace's keys, such as `P0` and `P-1`.

const MAX_PROPERTIES: usize = 200_000;

pub(super) struct Property<'a> {
    name: &'a str,
    pub value: String,
}

impl Property<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

pub(super) struct SgfGame<'a> {
    /// The properties along the first variation at every fork.
    pub main_line: Vec<Property<'a>>,
    /// Why the main line may be incomplete.
    pub fault: Option<String>,
}

pub(super) struct Games<'a> {
    rest: &'a str,
}

impl<'a> Games<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// The text up to the next of `marks`, and that mark.
    fn until(&mut self, marks: &[char]) -> Option<(&'a str, char)> {
        let text = std::mem::take(&mut self.rest);
        let (before, from_mark) = text.split_at(text.find(marks)?);
        let mut characters = from_mark.chars();
        let mark = characters.next()?;
        self.rest = characters.as_str();
        Some((before, mark))
    }

    /// Reads past the closing bracket. A backslash that escapes nothing is a move's direction.
    fn value(&mut self) -> Option<String> {
        let mut value = String::new();
        loop {
            let (piece, mark) = self.until(&[']', '\\'])?;
            value.push_str(piece);
            if mark == ']' {
                return Some(value);
            }
            let escaped = self.rest.split_at_checked(1);
            match escaped.filter(|(next, _)| ["\\", "[", "]"].contains(next)) {
                Some((next, rest)) => {
                    value.push_str(next);
                    self.rest = rest;
                }
                None => value.push('\\'),
            }
        }
    }

    /// Returns `None` if the text ends inside the tree.
    fn tree(&mut self, main_line: &mut Vec<Property<'a>>) -> Option<()> {
        let (mut depth, mut on_main_line, mut name) = (1_usize, true, "");
        while depth > 0 {
            match self.until(&['(', ')', ';', '['])? {
                (_, '(') => depth += 1,
                (_, ')') => (depth, on_main_line) = (depth - 1, false),
                (before, '[') => {
                    name = before.split_whitespace().next_back().unwrap_or(name);
                    let value = self.value()?;
                    if on_main_line && main_line.len() <= MAX_PROPERTIES {
                        main_line.push(Property { name, value });
                    }
                }
                _ => {}
            }
        }
        Some(())
    }
}

impl<'a> Iterator for Games<'a> {
    type Item = SgfGame<'a>;

    fn next(&mut self) -> Option<SgfGame<'a>> {
        while !self.rest.trim_start().starts_with(';') {
            self.until(&['('])?;
        }
        let mut main_line = Vec::new();
        let fault = match self.tree(&mut main_line) {
            None => Some("the file is cut short before the game's closing \")\"".into()),
            Some(()) => (main_line.len() > MAX_PROPERTIES)
                .then(|| format!("the game has more than {MAX_PROPERTIES} properties")),
        };
        Some(SgfGame { main_line, fault })
    }
}
