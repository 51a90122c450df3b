//! How long a round is, and how it is divided.

/// The work of the first round, in about nanoseconds. Most questions are settled within a few.
const FIRST_ROUND: u64 = 1 << 19;
/// A round is at most the work so far over this, so that little is wasted in the last one.
const ROUNDS_PER_DOUBLING: u64 = 3;
/// A longer round would delay the news that strategies pass to each other.
const LONGEST_ROUND: u64 = 1 << 27;
/// The weight of a strategy that cannot tell how it is doing. The others are measured against it.
const EVEN: f64 = 1.0;
/// No strategy is starved, since any estimate may be wrong.
const LEAST: f64 = 1.0 / 16.0;
/// The weight of the strategy that expects to end first, if that is within `HORIZON` times the
/// work so far.
const LEADER: f64 = 6.0;
const HORIZON: f64 = 64.0;
/// Its weight if it expects to take far longer than that.
const HOPELESS: f64 = 0.5;

/// The part of its share that a search keeps, however long it finds nothing.
const FAINTEST_HOPE: f64 = 0.25;

/// What a strategy expects of more time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    /// It has nothing more to give.
    Retired,
    /// It deserves so many even shares.
    Share(f64),
    /// It expects to settle the question with so much more work.
    Remaining(f64),
}

impl Outlook {
    pub const EVEN: Self = Self::Share(EVEN);
}

/// The outlook of a search for solutions, which fades while it finds nothing better.
pub struct Patience {
    pub share: f64,
    spent: u64,
    /// The work until its latest gain.
    fruitful: u64,
}

impl Patience {
    pub fn new(share: f64) -> Self {
        Self { share, spent: 0, fruitful: 0 }
    }

    pub fn after(&mut self, work: u64, has_gained: bool) -> Outlook {
        self.spent += work;
        if has_gained {
            self.fruitful = self.spent;
        }
        let hope = (self.fruitful + FIRST_ROUND) as f64 / (self.spent + FIRST_ROUND) as f64;
        Outlook::Share(self.share * hope.sqrt().max(FAINTEST_HOPE))
    }
}

/// A strategy, by its place in the portfolio, and its work in one round.
pub type Slice = (usize, u64);

pub struct Shares {
    outlooks: Vec<Outlook>,
    spent: u64,
}

impl Shares {
    pub fn new(strategies: usize) -> Self {
        Self { outlooks: vec![Outlook::EVEN; strategies], spent: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn note(&mut self, strategy: usize, outlook: Outlook) {
        self.outlooks[strategy] = outlook;
    }

    fn weights(&self) -> Vec<f64> {
        let estimate = |outlook: &Outlook| match *outlook {
            Outlook::Remaining(work) => work.max(1.0),
            _ => f64::INFINITY,
        };
        let soonest = self.outlooks.iter().map(estimate).fold(f64::INFINITY, f64::min);
        let best = (LEADER * HORIZON * self.spent as f64 / soonest).clamp(HOPELESS, LEADER);
        let weight = |outlook: &Outlook| match *outlook {
            Outlook::Retired => 0.0,
            Outlook::Share(share) => share.max(LEAST),
            Outlook::Remaining(_) => (best * (soonest / estimate(outlook)).sqrt()).max(LEAST),
        };
        self.outlooks.iter().map(weight).collect()
    }

    /// The slices of the strategies that have not retired, in their order.
    pub fn next_round(&mut self) -> Vec<Slice> {
        let round = (self.spent / ROUNDS_PER_DOUBLING).clamp(FIRST_ROUND, LONGEST_ROUND);
        let weights = self.weights();
        let total: f64 = weights.iter().sum();
        self.spent += round;
        let active = weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
        active
            .map(|(strategy, weight)| (strategy, (round as f64 * weight / total) as u64))
            .collect()
    }
}
