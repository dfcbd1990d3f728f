use std::{borrow::Cow, convert::Infallible};

use rand::RngExt;

use super::*;
use crate::seed;

impl RowSource for Vec<Rows> {
    type Error = Infallible;

    fn parts(&self) -> usize {
        self.len()
    }

    fn part(&self, index: usize) -> Result<Cow<'_, Rows>, Infallible> {
        Ok(Cow::Owned(Rows::from_bytes(&self[index].to_bytes())))
    }
}

/// The results follow `a + b + c / 2`. The features are a, a again, b, c, a noisy a + b, and noise.
fn rows_with_look_alikes() -> Vec<Rows> {
    let random = &mut seed::stream(1, "rows", [0, 0]);
    let mut parts = vec![Rows::default(); 5];
    for row in 0..20_000 {
        let [a, b, c, blur, noise, phase] = [(); 6].map(|()| random.random_range(-1.0..1.0_f32));
        let label = Label {
            result: 1.0 / (1.0 + (-a - b - c / 2.0).exp()),
            score: 0.0,
            phase,
            group: (row % GROUPS) as u16,
        };
        parts[row % 5].push(label, [a, a, b, c, a + b + blur / 2.0, noise]);
    }
    parts
}

fn regression(rows: &Vec<Rows>) -> Regression<'_, Vec<Rows>> {
    Regression {
        rows,
        priors: &[[1.0; 2]; 6],
        is_tapered: true,
        blend: Blend::default(),
    }
}

#[test]
fn neither_a_copy_nor_a_stand_in_is_selected() {
    let rows = rows_with_look_alikes();
    let regression = regression(&rows);
    let Ok((whole, curvature)) = regression.fit(vec![[0.0; 2]; 6], Split::Training);
    assert_eq!(select(&regression, (&whole, &curvature), 1), [4]);
    let mut best = select(&regression, (&whole, &curvature), 3);
    assert_eq!(best.pop(), Some(3));
    best.sort_unstable();
    assert!(best == [0, 2] || best == [1, 2], "{best:?}");
    assert_eq!(select(&regression, (&whole, &curvature), 100).len(), 6);

    let Ok(weights) = regression.fit_only(&[0, 2, 3], (&whole, &curvature));
    for (found, expected) in weights.iter().zip([1.0, 0.0, 1.0, 0.5, 0.0, 0.0]) {
        assert!(
            (found[0] - expected).abs() + found[1].abs() < 0.01,
            "{weights:?}"
        );
    }
}

#[test]
fn a_fit_has_the_same_bits_on_any_number_of_threads() {
    let rows = rows_with_look_alikes();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let Ok((weights, _)) =
            pool.install(|| regression(&rows).fit(vec![[0.0; 2]; 6], Split::All));
        weights
    });
    assert_eq!(one, three);
}
