// Every number by which the analysis decides something, with its reason. Times are nanoseconds, and shares are of 1.
// A half that means "most of it" stays in its rule. After a change here, raise EXPLANATION_VERSION.
import { MS, US } from './rows'

/** Which device spans follow from which. */
export const QUEUE = {
  /** How far the host's and the device's clocks may disagree before an order counts as broken. */
  clockSlack: 20 * US,
  /** Clocks of whole microseconds can put two simultaneous events this far apart. */
  tick: 2 * US,
  /** A launch this long after its work is a wrong match, not a skewed clock. */
  maxSkew: 50 * MS,
  /** Work that follows its predecessor this closely was already queued behind it. */
  backToBack: 20 * US,
  /** A span that starts this soon after another ends may have been released by it. */
  releaseLatency: 15 * US,
  /** A delay that neither a launch nor a predecessor accounts for. */
  unexplainedDelay: 50 * US,
  /** A first span that starts this long after its launch stood behind work from before the capture. */
  unseenWork: 1 * MS,
}

/** What a host call waited for. */
export const WAIT = {
  /** Even a link that the capture states is dropped when the work outlasts the call by this much. */
  maxOverrun: 1 * MS,
  /** A call that returns this soon after some work ends was released by it. */
  wakeUp: 100 * US,
  /** Other work woke a sync if it ended this many times closer to the return than any known source did. */
  timesCloser: 10,
  /** No call that only queues work takes this long. */
  slowCall: 50 * US,
  /** A call this long that returns just as the device runs dry has waited for it. */
  stall: 500 * US,
  /** The driver takes pageable uploads up to this size without waiting. */
  inlineUploadBytes: 64 * 1024,
  /** Calls block once about 1,024 spans are queued. One that stalls is believed to from a lesser depth. */
  fullQueue: { depth: 900, duration: 20 * US, stalledDepth: 256 },
  /** This many polls in a row are a wait. */
  minPolls: 3,
  /** A sync does no work of its own: what it takes beyond this, it waited for something that the capture lacks. */
  maxSyncOverhead: 100 * US,
  /** A sync this soon after a copy call is that copy's second half. */
  copyThenSync: 200 * US,
}

export const THREAD = {
  /** A thread that takes turns with another launches in bursts at least this long, on average. */
  minBurst: 16,
  /** On the CPU the backward pass runs among its caller's other operators; a helper has more of it than this. */
  backwardShare: 0.6,
  /** A thread with fewer of the launches than this does not drive the run, however many laps it has. */
  minLeadLaunchShare: 0.05,
  /** A thread that is in no span for this long was asleep until another gave it work. */
  sleep: 200 * US,
  /** One that is in spans for this much of its life never waited to be woken. */
  awakeShare: 0.9,
}

export const ROUND = {
  /** Two may be two phases, as `step 1` and `step 2` are; a third makes them rounds, and gives them a spread. */
  minCount: 3,
  /** So many names that differ only in their digits count something; `layer 0` to `layer 95` still name things. */
  minNumberedNames: 100,
  /** A loop that is not named like one must fill this much of its stretch, and that stretch this much of the thread. */
  unnamed: { minFill: 0.6, minShare: 0.25 },
  /** Repeats whose median deviation is over this share of their median do different work each time. */
  maxSpread: 0.25,
  /** A warm-up round is slower than the median by both: the first for steady loops, the second for noisy ones. */
  warmup: { share: 0.1, deviations: 3 },
}

/**
 * The share of the run, or of its loop, from which each finding is told. A reading that misleads is told while it is
 * small, a cost once a cure would show, and what is no fault only when it rules the run.
 */
export const MIN_SHARE = {
  misattributedWait: 0.01,
  namedWait: 0.02,
  impossibleCopy: 0.02,
  gap: 0.02,
  storm: 0.03,
  pageableTransfer: 0.03,
  idleDevice: 0.05,
  producerWait: 0.05,
  exposedCollective: 0.05,
  warmup: 0.05,
  costlyCall: 0.1,
  coarseAggregate: 0.2,
  dominantKernel: 0.2,
  deviceBound: 0.3,
}

export const FINDING = {
  /** Nothing shorter is worth a reader's attention, whatever its share. */
  minTime: 50 * US,
  /** To lead the page before the largest finding, a cause must be near its size, and large in the run. */
  leading: { ofLargest: 0.4, ofRun: 0.1 },
  /** Others' work distorts a lap's reading from the first share of it, and is what it reads from the second. */
  foreignWait: { distorts: 0.1, isMost: 0.6 },
  /** Up to this size, a copy costs its call and not its bytes. */
  tinyCopyBytes: 64 * 1024,
  /** A tiny copy costs about 10 µs; one that waits several times that is reading someone else's time. */
  minTinyWait: 50 * US,
  /** Fewer calls than this are not worth batching. */
  minStorm: 100,
  /** Below this size a copy's time is latency, and says nothing of the link. */
  bulkBytes: 1e6,
  /** Pinned memory reaches this on PCIe 3, the slowest link in use. */
  slowestPinnedGBPerS: 12,
  /** A pageable copy that reaches this much of the pinned rate has little to gain. */
  fastPageableShare: 0.8,
  /** A kernel with less of all kernel time than this is one among several. */
  dominantKernelShare: 0.4,
  /** A device this busy sets the pace, and one that is idle less than this is well fed. */
  device: { minBusy: 0.85, minIdle: 0.1 },
  /** Pauses up to this long are the host's time between launches, and this many are a habit. */
  launchPause: { maxTime: 500 * US, minCount: 20 },
  /** A launch takes microseconds; one this long is loading its module or starting the context. */
  slowLaunch: 1 * MS,
  /** One call with this much of its name's time is a one-off, and the others are beside the point. */
  oneCallShare: 0.8,
  /** More allocations than set-up needs. */
  manyAllocations: 20,
  /** Opening and closing laps costs the profiler a few percent of their parent. */
  minGapShare: 0.04,
}

/** When a lap is too coarse to say what in it is slow. */
export const AGGREGATE = {
  /** A price rests on guesswork when this much of the lap is in no child, or in aggregates. */
  maxUntoldShare: 0.25,
  /** So many operators, holding so much of a lap's own time, are too many things for one idea to speed up. */
  parts: { minCount: 8, minShare: 0.25 },
  /** Children this small, such as a library's own range, split nothing. */
  sliver: 0.03,
}

/**
 * Of all that an event depends on, the last to be ready in the recording held it up, and keeps the recorded delay.
 * The others had slack, which hides their delay; a replay gives them these usual ones, or their slack if that is less.
 */
export const DELAY = { launch: 5 * US, queue: 1.5 * US, return: 8 * US }

/** The profiler's own cost. docs/performance.md says where these were chosen. */
export const OVERHEAD = {
  /** A span costs this multiple of the shortest gaps that it leaves: those find all in the cache, and evict nothing. */
  timesGaps: 2,
  /** The share of a quick launch's recorded length that tracing it costs, inside the call and around it. */
  ofLaunch: { kineto: 0.75, other: 0.3 },
  /** Any other call leaves one record and no device span. */
  callOfLaunch: 0.15,
  /** Nothing is queued in less. */
  emptyLaunch: 1 * US,
  /** With fewer spans than this a quartile is chance, and their cost is nothing. */
  minSamples: 40,
  /** A longer table is sampled. */
  maxProbed: 200_000,
  /** Gaps longer than these are work. No stretch is all profiler, and a span's cost lies close to it. */
  most: { span: 10 * US, launch: 8 * US, share: 0.9, carried: 20 * US },
  /** A profiler that costs less of the run than this changes no finding. */
  minShare: 0.02,
  /** The pauses in which a profiler sets itself up; a longer one is the program's own warm-up. */
  setUp: { least: 20 * US, most: 10 * MS, roundsCompared: 10 },
}

/** Factors on the profiler's estimated cost, in the parts of a round that a recording timed. */
export const CALIBRATION = {
  least: 0.4,
  most: 4,
  /** How far one part's factor is expected to be from the others'. */
  deviation: 0.5,
  /** A part shows its cost if this share of a change to it, of `step`, reaches its length. */
  minExposed: 0.5,
  step: 0.5,
  steps: 3,
}

/** Loaders, queues, locks and sockets. */
export const PRODUCER = {
  /** Taking a batch that is ready; without pinning, each tensor in it is also mapped, which shows as two operators. */
  receive: { fixed: 300 * US, perOperator: 400 * US, usual: 1 * MS },
  /** A lock or a queue that answers sooner than this did not block. */
  minBlocked: 200 * US,
  /** Waits show a limit when each is this much of the time from take to take, and all are this much of their stretch. */
  minShare: { ofOne: 0.03, ofAll: 0.04 },
  /** Waits further apart than this many takes are hiccups, as are those that span less than this share of them. */
  maxWorkers: 32,
  minCover: 0.3,
  /** PyTorch's default, in batches a worker. */
  prefetch: 2,
  /** The batches that a loader may have made ahead while the profiler started. */
  lead: 4,
  /** The least standard error of a rate that waits show, and that of one which workers timed themselves. */
  error: { measured: 0.01, recorded: 0.1 },
  /** Workers that time themselves at this share of the round can be its limit. */
  nearLimit: 0.6,
  /** A queue has settled once it could have filled this many times. */
  settling: 4,
  /** A replay that is cut short keeps this many rounds, so that the takes have a rhythm. */
  minRounds: 4,
}

/** Standard deviations, as shares, of what a capture leaves open. */
export const DOUBT = {
  /** Of the profiler's cost, about its estimate. */
  overhead: 0.2,
  /** Of the host's and the device's speed, from one run to another. */
  host: 0.03,
  device: 0.01,
  /** How many deviations of the overhead a range reaches. */
  reach: 1.7,
  /** How unsure one lap's share of a known overhead is, against the whole of an unknown one. */
  unevenness: 0.8,
  /** The host work that stays shares caches and an allocator with what goes: it may change by this, and gain by so much of the share that went. */
  neighbours: { either: 0.015, ofSaved: 0.25 },
  /** A real round this many deviations from the estimate has another cause. */
  surprising: 2.5,
}

export const PRICE = {
  /** The range holds about 19 in 20 of the sums that rounds drawn again would give. */
  standardErrors: 2,
  /** A doubt with less than this share of the widest is not worth a note. */
  notedShare: 0.4,
  /** One process is clearly ahead of the run when it gains this multiple of the saving, and this share of the wall. */
  oneProcess: { times: 1.05, ofWall: 0.01 },
  /** Launch delays alone keep a saving a little under the time removed; below this share of it, work was hidden. */
  hiddenBelow: 0.8,
  /** Shorter work cannot save enough of the run to be worth a replay in the list. */
  minListedShare: 0.005,
}
