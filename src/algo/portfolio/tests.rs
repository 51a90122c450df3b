use rand::Rng;

use super::*;
use crate::run::Options;

fn run_on(threads: usize) -> Run {
    Run::new(&Options { threads: Some(threads), ..Options::default() })
}

/// Climbs by random steps from whatever is best, and tags each solution with its stream.
fn climber(stream: u64, run: &Run) -> Option<impl Strategy<Incumbent<u64>> + use<>> {
    let mut random = run.random(stream);
    Some(move |incumbent: &mut Incumbent<u64>, work: u64, _: &Run| {
        let score = incumbent.score().unwrap_or(0) + random.random_range(0..9);
        incumbent.offer(stream + 10 * work, score.min(incumbent.bound()), "climbing");
        Ok(Outlook::Share(random.random_range(0.1..3.0)))
    })
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let best_on = |threads| {
        let (run, mut incumbent) = (&run_on(threads), Incumbent::new(200));
        let all = (0..5)
            .fold(Portfolio::new(), |all, stream| all.with("tabu", move || climber(stream, run)));
        all.run(&mut incumbent, run).unwrap();
        (incumbent.score(), incumbent.solution().copied())
    };
    assert_eq!(best_on(1).0, Some(200));
    assert_eq!([best_on(2), best_on(7)], [best_on(1); 2]);
}

#[test]
fn a_strategy_that_runs_out_of_memory_steps_aside() {
    let too_large = Error::Stopped(Stop::Memory { needed: 2, limit: 1 });
    let greedy = || Some(|_: &mut Option<u8>, _, _: &Run| Err(too_large.clone()));
    let slow = || {
        let mut slices = 0;
        Some(move |count: &mut Option<u8>, _, _: &Run| {
            slices += 1;
            *count = (slices == 3).then_some(7);
            Ok(Outlook::EVEN)
        })
    };
    for threads in [1, 2] {
        let (run, mut count) = (run_on(threads), None);
        assert_eq!(
            Portfolio::new().with("sweep", greedy).run(&mut count, &run),
            Err(too_large.clone())
        );
        Portfolio::new().with("sweep", greedy).with("tabu", slow).run(&mut count, &run).unwrap();
        assert_eq!(count, Some(7));
    }
}

#[test]
fn the_strategy_that_expects_to_end_first_gets_most_and_none_starves() {
    let mut shares = Shares::new(4);
    shares.next_round();
    let outlooks =
        [Outlook::EVEN, Outlook::Remaining(1e6), Outlook::Remaining(1e30), Outlook::Retired];
    outlooks.into_iter().enumerate().for_each(|(place, outlook)| shares.note(place, outlook));
    let [(0, even), (1, soon), (2, never)] = shares.next_round()[..] else { panic!() };
    assert!(soon > even && even > never && never > 0);
}

#[test]
fn a_strategy_that_is_switched_off_gets_no_turn_and_its_absence_settles_nothing() {
    let giving = |answer: Option<u8>| {
        move || {
            Some(move |record: &mut Option<u8>, _, _: &Run| {
                *record = answer;
                Ok(Outlook::Retired)
            })
        }
    };
    let run = Run::new(&Options { without: vec!["sweep".into()], ..Options::default() });
    let beside = |answer| {
        let mut record = None;
        let both = Portfolio::new().with("sweep", giving(Some(1))).with("tabu", giving(answer));
        both.run(&mut record, &run).map(|()| record)
    };
    assert_eq!(beside(Some(2)), Ok(Some(2)));
    assert!(matches!(beside(None), Err(Error::Input(_))));
}
