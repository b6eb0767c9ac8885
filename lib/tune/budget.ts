// What the parts of a tune are expected to take, in seconds.
import type { Offer } from './spec'

/** Warming up and six pairs. */
const BENCH = { leastS: 5, rounds: 80 }
/** What a compilation adds to a start at least: cold, and from its cache, in seconds and as a share of the cold one. */
const COMPILE = { leastS: 25, cachedS: 15, cachedShare: 1 / 3 }
/** Reading the last recording, and stopping the processes. */
const WINDING_UP_S = 3
/** With one process at a time, each block of samples starts the program twice. */
const STARTS_ALONE = 8
/** With time for fewer levers than this, several share one start and one recording. */
const UNHURRIED_LEVERS = 10

export class Budget {
  private readonly began = Date.now()
  /** What compiling has added to each start so far. The first filled the cache. */
  private readonly compilesS: number[] = []
  /** How long the program takes to reach a steady pace. */
  startS = 0
  /** How many of its processes fit at once. */
  room = 1
  originalMs = 0

  constructor(readonly totalS: number) {}

  get leftS(): number {
    return this.totalS - (Date.now() - this.began) / 1000
  }

  /** When the last recording is given up. */
  get end(): number {
    return this.began + (this.totalS - WINDING_UP_S) * 1000
  }

  get benchS(): number {
    return Math.max(BENCH.leastS, (BENCH.rounds * this.originalMs) / 1000)
  }

  noteStart(fixes: Offer[], seconds: number): void {
    if (fixes.some(isCompile)) this.compilesS.push(seconds - this.startS)
  }

  /** What is left once the last benches and recording of these fixes are set aside. */
  spareS(fixes: Offer[]): number {
    const benches = fixes.some(({ changesNumerics }) => changesNumerics) ? 2 : 1
    const starts = this.room > 2 ? 1 : this.room > 1 ? benches : STARTS_ALONE * benches
    // Processes that start together slow each other.
    const crowdingS = this.room > 1 ? this.startS : 0
    return this.leftS - starts * this.startOf(fixes) - crowdingS - (benches + 1) * this.benchS
  }

  /** Whether the last of these can still be tried, together with the `sharing` before it. */
  allows(fixes: Offer[], sharing = 0): boolean {
    const compileS = fixes.slice(-1 - sharing).some(isCompile) ? COMPILE.leastS : 0
    const starts = this.room > 1 ? 1 : STARTS_ALONE
    return this.spareS(fixes) > starts * this.startOf(fixes) + compileS + (1 + sharing) * this.benchS
  }

  isTight(fixes: Offer[]): boolean {
    return this.spareS(fixes) < UNHURRIED_LEVERS * (1.5 * this.startOf(fixes) + 2 * this.benchS)
  }

  startOf(fixes: Offer[]): number {
    if (!fixes.some(isCompile)) return this.startS
    const [coldS = 0, ...laterS] = this.compilesS
    const cachedS = laterS.length > 0 ? Math.min(coldS, ...laterS) : coldS * COMPILE.cachedShare
    return this.startS + Math.max(COMPILE.cachedS, cachedS)
  }
}

export const isCompile = ({ id }: Offer): boolean => id === 'torch-compile'
