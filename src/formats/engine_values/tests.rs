use super::*;

fn shown(text: &str, template: Option<&str>) -> String {
    let show = |value: Value| {
        let point = if value.is_whole { "" } else { "!" };
        let range = match (value.low, value.high) {
            (Some(low), Some(high)) => format!("[{low}..{high}]"),
            _ => String::new(),
        };
        format!(
            "{}={}{point}{range}",
            value.name.unwrap_or_default(),
            value.number
        )
    };
    match read(text, template) {
        Ok(values) => values.into_iter().map(show).collect::<Vec<_>>().join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn names_and_values_are_found_in_the_forms_that_engines_use() {
    for text in [
        "queen:800,gates:-0.5",
        "./mine uhp --set-eval 'queen:800, gates:-.5'",
        "--queen 800 --gates=-5e-1",
        "\u{feff}# 2 weights\r\nexport queen=800\r\n\r\nexport gates=\"-0.5\"\r\n",
        "{\"weights\": {\"queen\": 800, \"gates\": -0.5}}",
        "My weights\noption;value\nqueen;800\ngates;−0.5",
        "weights:\n  queen: 800\n  gates: -0.5",
        "[eval]\nqueen = 800 # was 700\ngates = -0.5",
        "Self {\n queen: 800,\n // 2\n gates: -0.5f32,\n}",
        "const queen: i32 = 800;\n#define gates -0.5f",
        "<?xml version=\"1.0\"?>\n<W><queen>800</queen><gates>-0.5</gates></W>",
    ] {
        assert_eq!(shown(text, None), "queen=800 gates=-0.5!", "{text}");
    }
    for text in ["800 -0.5", "weights\n800\n-0.5\n", "[800,-0.5]"] {
        assert_eq!(shown(text, None), "=800 =-0.5!", "{text}");
    }
}

#[test]
fn a_template_names_the_numbers_that_stand_in_its_placeholders() {
    let template = Some("v 2 {x}\n{Queen} {Gates}f {Queen}\n");
    let text = "v 2 {x}\r\n800  -0.5f 800";
    assert_eq!(shown(text, template), "Queen=800 Gates=-0.5!");
}

#[test]
fn what_could_be_misread_is_refused() {
    for (text, expected) in [
        ("", "no numbers"),
        ("a=1\nb=2,5", "line 2: the number 5 has no name"),
        ("1,5\n2,25", "`1,5` may be one number or two"),
        ("a:1,b:x", "`x` is not a number"),
        ("a = 1.2.3", "`1.2.3` is not a number"),
        ("a: 1\nb: NaN", "line 2: b has no number"),
        ("a = 1e999", "`1e999` is not a number"),
        ("name,value\na,n/a\nb,1", "line 2: a has no number"),
        ("a,1\nb,#DIV/0!", "line 2: b has no number"),
        ("{\n\"a\": \"?\",\n\"b\": 1\n}", "line 2: a has no number"),
        ("größe = 1", "cannot be a name"),
    ] {
        assert!(
            shown(text, None).contains(expected),
            "{}",
            shown(text, None)
        );
    }
}

#[test]
fn names_are_found_in_a_header_row_or_a_column() {
    for text in [
        "queen,gates\n800,-0.5\n",
        "\u{feff}My weights;;\r\n\r\n\"queen\";\"gates\"\r\n800;-0,5\r\n;\r\n",
        ",queen,gates\n0,800,-0.5",
        "index\tqueen\tgates\n0\t800\t-0.5",
        "queen   gates\n  800    -0.5",
        ",name,value\n0,queen,800\n1,gates,-0.5",
        "Value;Note;Parameter\n800;was 700;queen\n-0,5;\"a; b\";gates",
        "Term,Score\nqueen,800\ngates,-0.5",
        ",0\nqueen,800\ngates,-0.5",
        "constexpr Score queen = 800;\nScore gates = -0.5;",
        "pub const queen: Score = 800;\nstatic gates: Real = -0.5;",
        "./mine uhp queen=800 gates=-0.5",
        "best: queen 800 gates -0.5",
        "<Weights queen=\"800\" gates=\"-0.5\"/>",
    ] {
        assert_eq!(shown(text, None), "queen=800 gates=-0.5!", "{text}");
    }
}

#[test]
fn the_rows_of_fishtest_and_openbench_give_their_ranges() {
    for text in [
        "Ring,8,0,16,0.8,0.0020\nAnt,1.0,-0.5,3,6,0.0020\n",
        "Ring, int, 8.0, 0.0, 16.0, 0.8, 0.002\r\nAnt, float, 1, -0.5, 3, 0.1, 0.002",
        "Tune of May\n\nRing;8;0;16;0,8;0,002;\n# Old;1;0;2;1;1\nAnt;1,0;-0,5;3;6;0,002;",
        "name,type,value,min,max,c_end,r_end\nRing,int,8,0,16,1,1\nAnt,float,1,-0.5,3,1,1",
        "high\tlow\tstart\tname\n16\t0\t8\tRing\n3\t-0.5\t1\tAnt",
    ] {
        assert_eq!(shown(text, None), "Ring=8[0..16] Ant=1![-0.5..3]", "{text}");
    }
}

#[test]
fn no_value_vanishes_and_no_name_is_cut_short() {
    let spaces = "`queen safety` cannot be a name";
    for (text, expected) in [
        ("name,value\nqueen safety,1800.5\nant,2", spaces),
        ("ant,2\nqueen safety,1800.5", spaces),
        ("queen safety,ant\n1800.5,2", spaces),
        ("{\"ant\": 2, \"queen safety\": 1800.5}", spaces),
        ("queen safety = 1800.5", spaces),
        ("queen safety: 1800.5", spaces),
        ("queen safety,8,0,16,1,1", spaces),
        ("ring 1 weight,5", "`ring 1 weight` cannot be a name"),
        ("{\"queen\": \"n/a\", \"gates\": 2}", "queen has no number"),
        ("{\"gates\": 2, \"queen\": \"\"}", "queen has no number"),
        (
            "{\"queen\": \"later\", \"gates\": 2}",
            "queen has no number",
        ),
        (
            "{\n\"queen\": \"later\",\n\"gates\": 2\n}",
            "queen has no number",
        ),
        ("{\"queen\": \"?\", \"gates\": 2}", "queen has no number"),
        ("queen: later, gates: 2", "queen has no number"),
        ("queen=,gates=2", "queen has no number"),
        ("gates=2,queen=", "queen has no number"),
        ("--queen n/a --gates 2", "queen has no number"),
        ("queen,NA\ngates,2", "queen has no number"),
        ("gates,2\nqueen safety,", "queen safety has no number"),
        (
            "<W><queen></queen><gates>2</gates></W>",
            "queen has no number",
        ),
        ("gates,queen\n2,n/a", "line 2: queen has no number"),
        ("queen,gates\n,2", "line 2: queen has no number"),
        (
            "queen,gates\n1,2\n3,4",
            "line 3: a table with a column for each",
        ),
        ("name,value\nqueen,1,5", "line 2: more cells"),
        (
            "name,value,note\nqueen,1,\"idea\ngates,2,x",
            "line 2: a quote opens",
        ),
        (
            "a,8,0,16,1,1\nqueen,n/a,0,16,1,1",
            "line 2: queen needs five numbers",
        ),
        (
            "queen,n/a,0,16,1,1\na,8,0,16,1,1",
            "line 1: queen has no number",
        ),
        ("queen,80,0,16,1,1", "queen is not within its range"),
    ] {
        let error = shown(text, None);
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_stored_text_is_respelt_only_if_it_would_now_read_otherwise() {
    for (text, expected) in [
        ("queen,gates\n800.0,-2", "=800! =-2"),
        (
            "name,value\nqueen safety,1800.5\nant,2",
            "safety=1800.5! ant=2",
        ),
        ("{\"queen\": \"n/a\", \"gates\": 2}", "gates=2"),
    ] {
        assert_eq!(shown(&respell(text, None).unwrap(), None), expected);
    }
    for text in [
        "queen:800,gates:-0.5",
        "option;value\nqueen;800",
        "const a: i32 = 1;",
        "1 2.5",
    ] {
        assert_eq!(respell(text, None), None, "{text}");
    }
}
