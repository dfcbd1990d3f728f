//! A player's name, where there is little room for it.

use crate::{arena::PlayerSpec, formats::text::abridged};

/// At most so many characters. Of an engine's command, the path goes first and the name last.
pub fn label(name: &str, most_chars: usize) -> String {
    if name.chars().count() <= most_chars {
        return name.to_owned();
    }
    let Some((engine, rest)) = engine_and_rest(name) else {
        return abridged(name, most_chars);
    };
    let (whole, rest_chars) = (format!("{engine}{rest}"), rest.chars().count());
    match most_chars.checked_sub(engine.chars().count() + " …".chars().count()) {
        _ if whole.chars().count() <= most_chars => whole,
        Some(room) => {
            let end: String = rest.chars().skip(rest_chars - room).collect();
            let whole_words = end.find(' ').map_or(end.as_str(), |at| &end[at..]);
            format!("{engine} …{whole_words}")
        }
        None => abridged(&engine, most_chars),
    }
}

/// `uhp:` with the file name of the engine's script or program, and what follows that name.
fn engine_and_rest(name: &str) -> Option<(String, &str)> {
    name.get(..4)
        .filter(|scheme| scheme.eq_ignore_ascii_case("uhp:"))?;
    let (engine, _) = PlayerSpec::of_engine(name).ok()?;
    let short = engine.short_name();
    let after = name
        .match_indices(short)
        .map(|(at, _)| &name[at + short.len()..]);
    let mut rests = after.map(|rest| rest.trim_start_matches(['\'', '"']));
    let rest = rests.find(|rest| rest.is_empty() || rest.starts_with(' '))?;
    Some((format!("uhp:{short}"), rest))
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn a_shortened_command_keeps_the_name_of_its_engine() {
        for (name, expected) in [
            ("uhp:mine uhp", "uhp:mine uhp"),
            (
                "uhp:/opt/nokamute/target/release/nokamute uhp",
                "uhp:nokamute uhp",
            ),
            (
                "uhp:python3 \"/home/me/my engines/bee.py\" --fast",
                "uhp:bee.py --fast",
            ),
            (
                "uhp:/opt/MzingaEngine /etc/mzinga/tuned/champion.xml",
                "uhp:MzingaEngine …d/champion.xml",
            ),
        ] {
            assert_eq!(label(name, 32), expected);
        }
        assert_eq!(label("uhp:/opt/a-very-long-name uhp", 9).chars().count(), 9);
    }
}
