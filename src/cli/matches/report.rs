//! A match's result, for people and for scripts.

use serde_json::{Value, json};

use super::contest::Contest;
use super::standings::{self, Standing};
use super::tally::{Forfeits, Tally};
use crate::stats::Verdict;

pub fn text(contest: &Contest) -> String {
    let Contest {
        game_type,
        search,
        seed,
        ..
    } = contest;
    let conditions = format!("{game_type}, {search}, seed {seed}");
    let standings = standings::rank(contest);
    let mut lines = match contest.tallies.as_slice() {
        [tally] => duel(contest, tally, &conditions),
        _ => table(contest, &standings, &conditions),
    };
    for Standing { name, forfeits, .. } in &standings {
        if !forfeits.is_empty() {
            lines.push(format!("Forfeits  {name}: {}", causes(forfeits)));
        }
    }
    lines.join("\n")
}

fn duel(contest: &Contest, tally: &Tally, conditions: &str) -> Vec<String> {
    let (overall, [white, black]) = (tally.overall(), tally.by_color);
    let endings = counts(tally.endings.iter().map(|(&name, &count)| (name, count)));
    let mut lines = vec![
        format!(
            "{} against {}",
            contest.names[tally.a], contest.names[tally.b]
        ),
        conditions.to_owned(),
        String::new(),
        format!(
            "Games     {}: {overall} ({:.1}%)",
            overall.games(),
            overall.percent()
        ),
        format!("As White  {white} ({:.1}%)", white.percent()),
        format!("As Black  {black} ({:.1}%)", black.percent()),
        format!("Pairs     {:?} scored 0, 0.5, 1, 1.5 and 2", tally.pairs.0),
        format!(
            "Endings   {endings}; {:.0} plies a game",
            tally.mean_plies()
        ),
        format!("Elo       {} (95% interval)", tally.pairs.elo()),
        format!(
            "LOS       {:.1}% (likelihood of superiority)",
            100.0 * tally.pairs.superiority()
        ),
    ];
    if let Some(test) = contest.sprt {
        let ((lower, upper), (lo, hi)) = (test.bounds(), test.hypotheses());
        let verdict = match test.verdict(&tally.pairs) {
            Some(Verdict::H1) => format!("H1 accepted: the lead is nearer {hi} than {lo}"),
            Some(Verdict::H0) => format!("H0 accepted: the lead is nearer {lo} than {hi}"),
            None => "undecided".to_owned(),
        };
        let llr = test.llr(&tally.pairs);
        lines.push(format!(
            "SPRT      LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}"
        ));
    }
    lines
}

fn table(contest: &Contest, standings: &[Standing], conditions: &str) -> Vec<String> {
    let width = standings
        .iter()
        .map(|row| row.name.chars().count())
        .fold(6, usize::max);
    let anchor = &contest.names[standings::anchor(contest)];
    let mut lines = vec![
        format!("Round robin: {conditions}; Elo against {anchor}"),
        String::new(),
        format!(
            "Rank  {:width$}      Elo         95% interval  Games   Wins  Draws Losses   Score",
            "Player"
        ),
    ];
    for (
        rank,
        Standing {
            name,
            rating,
            results,
            ..
        },
    ) in (1..).zip(standings)
    {
        let interval = format!("[{:+.1}, {:+.1}]", rating.low, rating.high);
        lines.push(format!(
            "{rank:>4}  {name:width$} {:>+8.1} {interval:>20} {:>6} {:>6} {:>6} {:>6} {:>6.1}%",
            rating.elo,
            results.games(),
            results.wins,
            results.draws,
            results.losses,
            results.percent()
        ));
    }
    lines.push(String::new());
    for tally in &contest.tallies {
        let (a, b) = (&contest.names[tally.a], &contest.names[tally.b]);
        let (results, elo) = (tally.overall().to_string(), tally.pairs.elo().to_string());
        lines.push(format!("{results:20} Elo {elo:26} {a} against {b}"));
    }
    lines
}

fn causes(forfeits: &Forfeits) -> String {
    counts(forfeits.iter().map(|(kind, &count)| (kind.name(), count)))
}

fn counts<'a>(counts: impl Iterator<Item = (&'a str, u64)>) -> String {
    let parts = counts.map(|(name, count)| format!("{count} {}", name.replace('_', " ")));
    parts.collect::<Vec<_>>().join(", ")
}

pub fn json(contest: &Contest, complete: bool) -> String {
    let mut report = match contest.tallies.as_slice() {
        [tally] => duel_json(contest, tally),
        tallies => json!({
            "games": tallies.iter().map(|tally| tally.overall().games()).sum::<u64>(),
            "anchor": contest.names[standings::anchor(contest)],
            "players": standings::rank(contest).iter().map(standing_json).collect::<Value>(),
            "matches": tallies.iter().map(|tally| duel_json(contest, tally)).collect::<Value>(),
        }),
    };
    report["game_type"] = json!(contest.game_type);
    report["search"] = json!(contest.search.to_string());
    report["max_plies"] = json!(contest.max_plies);
    report["seed"] = json!(contest.seed);
    report["complete"] = json!(complete);
    report.to_string()
}

fn duel_json(contest: &Contest, tally: &Tally) -> Value {
    let (overall, estimate) = (tally.overall(), tally.pairs.elo());
    let sprt = contest.sprt.map(|test| {
        let ((lower, upper), (lo, hi)) = (test.bounds(), test.hypotheses());
        let (llr, verdict) = (test.llr(&tally.pairs), test.verdict(&tally.pairs));
        json!({"lo": lo, "hi": hi, "llr": llr, "lower": lower, "upper": upper, "verdict": verdict})
    });
    json!({
        "a": contest.names[tally.a],
        "b": contest.names[tally.b],
        "games": overall.games(),
        "wins": overall.wins,
        "draws": overall.draws,
        "losses": overall.losses,
        "pentanomial": tally.pairs,
        "elo": estimate.elo,
        "elo_low": estimate.low,
        "elo_high": estimate.high,
        "los": tally.pairs.superiority(),
        "as_white": tally.by_color[0],
        "as_black": tally.by_color[1],
        "endings": tally.endings,
        "mean_plies": tally.mean_plies(),
        "forfeits": {"a": tally.forfeits[0], "b": tally.forfeits[1]},
        "sprt": sprt,
    })
}

fn standing_json(
    Standing {
        name,
        rating,
        results,
        forfeits,
    }: &Standing,
) -> Value {
    json!({
        "name": name,
        "elo": rating.elo,
        "elo_low": rating.low,
        "elo_high": rating.high,
        "games": results.games(),
        "wins": results.wins,
        "draws": results.draws,
        "losses": results.losses,
        "forfeits": forfeits,
    })
}
