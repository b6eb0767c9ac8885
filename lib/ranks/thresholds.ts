import { MS, US } from '@/lib/explain/rows'

/** Past these a job is refused. Matching holds every call of every rank, at about 1 KB each. */
export const JOB_LIMITS = { ranks: 4096, calls: 1_500_000 }

/** gloo's waits leave no span, only a pause of the thread that ends as the collective does. */
export const PAUSE = {
  /** A shorter one is the step from one operator to the next. */
  least: 40 * US,
  /** A thread wakes within this, in the best quarter of the times that it waits at one place. */
  wake: 1 * MS,
  /** What a wait costs when there is nothing to wait for. */
  cost: 10 * US,
}

export const CLOCK = {
  /** Calls of one kind that are compared, and by how many one capture may be ahead of the other. */
  calls: 400,
  shift: 48,
  /** Two ends count as one event if they are about this share of the shorter call apart. */
  closeness: 0.1,
  /** And at most this. */
  apart: 300 * US,
  /** How many of the likeliest offsets are looked at closely. */
  rivals: 8,
  /** The rounding of timestamps, and the skew of one machine's GPUs. */
  slack: 5 * US,
  /** The share of pairs that may be of different calls. */
  strays: 0.05,
  /** The files' own clocks are believed unless another offset fits this much better. */
  betterFit: 1.1,
  /** Of n calls, this times √n may end together at a wrong offset. */
  luck: 1.5,
  /** Fewer pairs cannot show a drift, and no real clock drifts faster. */
  drift: { pairs: 20, most: 1e-3 },
}

export const SAME_JOB = {
  /** Of the calls that two captures of the same time could share, those that must meet. */
  concurrent: 0.2,
  /** The same for captures whose clocks put them at different times. */
  apart: 0.8,
  /** Those must also fit this much better than they would some calls out of step, as two runs of one script do. */
  distinct: 2,
  /** Unless they fit this well. */
  exact: 20 * US,
}

export const LATE = {
  /** A rank is late in a round if it is behind the typical rank by this share of it. */
  share: 0.04,
  /** A steady straggler is late in this share of the rounds, with at most this chance of luck. */
  steady: 0.7,
  chance: 0.1,
  /** Ranks take turns if one is late in this share of the rounds. */
  wandering: 0.4,
  /** A lap is the cause if it holds this share of the rank's extra work. */
  cause: 0.6,
  /** Nothing is concluded from a smaller share of matched calls. */
  matched: 0.5,
}

/** The links are the limit if this share of a round is spent moving bytes that no work hides. */
export const SLOW_LINKS = 0.1
