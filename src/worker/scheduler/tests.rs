use rand::RngExt;

use super::*;
use crate::seed;

const JOB: Duration = Duration::from_millis(10);
const A: Client = Client::Run(1);
const B: Client = Client::Run(2);

fn with_ready(clients: &[(Client, u32)]) -> Scheduler {
    let mut scheduler = Scheduler::default();
    for &(client, share) in clients {
        scheduler.join(client, share, JOB);
        scheduler.set_ready(client, true);
    }
    scheduler
}

/// How many of the next `turns` go to A.
fn turns_of_a(scheduler: &mut Scheduler, turns: usize) -> usize {
    let mut play = || {
        let turn = scheduler.pick(|_| true).unwrap();
        scheduler.settle(turn, JOB);
        turn.client
    };
    (0..turns).filter(|_| play() == A).count()
}

#[test]
fn with_equal_jobs_no_run_is_ever_a_whole_job_from_its_share() {
    let mut random = seed::stream(1, "shares", [0, 0]);
    let mut cases = vec![
        vec![1, 1],
        vec![1, 3],
        vec![1, 2, 4, 8],
        vec![10, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1],
        vec![3, 3, 6, 12],
        vec![1000, 1],
    ];
    for runs in (2..12).cycle().take(100) {
        cases.push((0..runs).map(|_| random.random_range(1..=20)).collect());
    }
    for (shares, workers) in cases.iter().zip([1, 4].into_iter().cycle()) {
        let loads: Vec<_> = (shares.iter().map(|&share| Load { share, cost: JOB })).collect();
        let total = i64::from(shares.iter().sum::<u32>());
        let mut jobs = vec![0; shares.len()];
        for line in simulate(&loads, workers, 0.0, 1).take(3 * total as usize) {
            let Client::Run(id) = line.client else {
                panic!()
            };
            jobs[id as usize - 1] += 1;
            for (&jobs, &share) in jobs.iter().zip(shares) {
                let off = jobs * total - line.turn as i64 * i64::from(share);
                assert!(off.abs() < total, "{shares:?} at turn {}", line.turn);
            }
        }
    }
}

#[test]
fn time_follows_the_shares_whatever_the_jobs_cost() {
    let loads = [(1, 300), (3, 2)].map(|(share, ms)| Load {
        share,
        cost: Duration::from_millis(ms),
    });
    let trace: Vec<_> = simulate(&loads, 4, 0.9, 7).take(100_000).collect();
    let used = |client| {
        trace
            .iter()
            .rfind(|turn| turn.client == client)
            .unwrap()
            .used as f64
    };
    assert!((used(B) / used(A) - 3.0).abs() < 0.06);
    assert!(
        simulate(&loads, 4, 0.9, 7)
            .take(5000)
            .eq(trace[..5000].iter().copied())
    );
    assert!(
        simulate(&loads, 4, 0.9, 8)
            .take(5000)
            .ne(trace[..5000].iter().copied())
    );
}

#[test]
fn a_paused_run_saves_up_no_credit() {
    let mut scheduler = with_ready(&[(A, 1), (B, 1)]);
    scheduler.leave(A);
    assert_eq!(turns_of_a(&mut scheduler, 1000), 0);
    scheduler.join(A, 1, JOB);
    scheduler.set_ready(A, true);
    assert_eq!(turns_of_a(&mut scheduler, 4), 2);
}

#[test]
fn a_run_between_generations_keeps_its_credit_but_only_so_much() {
    let mut scheduler = with_ready(&[(A, 1), (B, 1)]);
    scheduler.set_ready(A, false);
    assert_eq!(turns_of_a(&mut scheduler, 10), 0);
    scheduler.set_ready(A, true);
    assert_eq!(turns_of_a(&mut scheduler, 20), 15);

    scheduler.set_ready(A, false);
    turns_of_a(&mut scheduler, 50_000);
    scheduler.set_ready(A, true);
    turns_of_a(&mut scheduler, 1100);
    assert_eq!(turns_of_a(&mut scheduler, 100), 50);
}

#[test]
fn a_new_share_holds_from_the_next_turn() {
    let mut scheduler = with_ready(&[(A, 1), (B, 1)]);
    assert_eq!(turns_of_a(&mut scheduler, 1000), 500);
    scheduler.set_share(A, 4);
    assert_eq!(turns_of_a(&mut scheduler, 10), 8);
}

#[test]
fn a_worker_gets_only_clients_that_it_accepts() {
    let mut scheduler = with_ready(&[(A, 100), (B, 1)]);
    assert!((0..5).all(|_| scheduler.pick(|client| client == B).unwrap().client == B));
    assert!(scheduler.pick(|_| false).is_none());
}

#[test]
fn a_worker_waits_a_moment_only_rather_than_serve_a_client_that_is_well_ahead() {
    let (slow, quick, cost) = (Client::Run(1), Client::Run(2), Duration::from_millis(400));
    let mut scheduler = Scheduler::default();
    scheduler.join(slow, 1, cost);
    scheduler.join(quick, 3, Duration::from_millis(1));
    scheduler.set_ready(slow, true);
    for _ in 0..2 {
        assert_eq!(scheduler.patience(), Duration::ZERO);
        scheduler.pick(|_| true).unwrap();
    }
    assert_eq!(scheduler.patience(), cost / 8);
    scheduler.set_ready(quick, true);
    assert_eq!(scheduler.patience(), Duration::ZERO);
    scheduler.leave(quick);
    assert_eq!(scheduler.patience(), Duration::ZERO);
}

#[test]
fn whatever_happens_a_turn_goes_to_a_ready_client_whenever_there_is_one() {
    for index in 0..100 {
        let random = &mut seed::stream(1, "scheduler", [index, 0]);
        let mut scheduler = Scheduler::default();
        let (mut is_ready, mut open_turns) = (BTreeMap::new(), Vec::new());
        for _ in 0..300 {
            let client = Client::Run(random.random_range(0..5));
            let share = random.random_range(1..=1000);
            let cost = Duration::from_micros(random.random_range(0..10_000_000));
            match random.random_range(0..8) {
                0 => {
                    scheduler.join(client, share, cost);
                    is_ready.insert(client, false);
                }
                1 => {
                    scheduler.leave(client);
                    is_ready.remove(&client);
                }
                2 => scheduler.set_share(client, share),
                3 | 4 => {
                    let ready = random.random_bool(0.8);
                    scheduler.set_ready(client, ready);
                    is_ready.entry(client).and_modify(|state| *state = ready);
                }
                5 => match open_turns.pop() {
                    Some(turn) if random.random() => scheduler.settle(turn, cost),
                    Some(turn) => scheduler.refund(turn),
                    None => {}
                },
                _ => {
                    let refused = client;
                    let may_play = |other: &Client| is_ready[other] && *other != refused;
                    let turn = scheduler.pick(|client| client != refused);
                    assert_eq!(
                        turn.is_some(),
                        is_ready.keys().any(may_play),
                        "seed {index}"
                    );
                    assert!(
                        turn.is_none_or(|turn| may_play(&turn.client)),
                        "seed {index}"
                    );
                    open_turns.extend(turn);
                }
            }
        }
    }
}
