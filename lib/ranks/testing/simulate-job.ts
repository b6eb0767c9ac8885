// Runs a job of several ranks by the rules of CUDA, NCCL and gloo, and writes the traces that PyTorch would.
// It shares no code with the replay. Times are microseconds.

/** Worked out when first asked for, since a rank's times rest on ranks that are described later. */
type Time = () => number

function once(compute: () => number): Time {
  let value: number | undefined
  return () => (value ??= compute())
}

const after = (time: Time, us: number): Time => once(() => time() + us)
const latest = (...times: Time[]): Time => once(() => Math.max(...times.map((time) => time())))

const [MAIN_STREAM, COMM_STREAM, MAIN_THREAD] = [7, 20, 100]
const [CALL_US, QUEUE_US, WAKE_US] = [4, 1, 6]

export interface Setting {
  backend: 'nccl' | 'gloo'
  ranks: number
  gbPerS: number
  latencyUs?: number
  /** What multiplies the work that a rank does inside these laps. */
  factor?: (side: 'host' | 'device', laps: string[], rank: number) => number
  /** Whether the trace says which event each stream waits for, as with `enable_cuda_sync_events`. */
  statesWaits?: boolean
  /** How long after the last byte a rank leaves one of gloo's calls. */
  wakeUs?: (rank: number, call: number) => number
  /** How long after its end gloo closes an all-reduce's range, as on a busy machine. */
  lateUs?: (rank: number, call: number) => number
  clocks?: { offsetUs: number; drift?: number }[]
}

interface Event {
  cat: string
  name: string
  tid: number
  start: Time
  end: Time
  args?: object
}

/** A collective that is under way. */
export interface Handle {
  end: Time
  stream: number
}

/** One rank's program is written against this. */
export class SimulatedRank {
  readonly events: Event[] = []
  readonly marks: Time[] = []
  private now: Time = () => 1000
  private readonly free = new Map<number, Time>()
  private readonly laps: string[] = []
  private readonly counts = new Map<string, number>()
  private correlation = 0

  constructor(
    readonly rank: number,
    private readonly setting: Setting,
    private readonly meetings: Map<string, Time[]>,
  ) {}

  /** Notes when all that came before is done. */
  mark(): void {
    this.marks.push(latest(this.now, ...(this.setting.backend === 'nccl' ? this.free.values() : [])))
  }

  lap(name: string, body: () => void): void {
    this.laps.push(name)
    this.range('user_annotation', name, body)
    this.laps.pop()
  }

  operator(name: string, body: () => void = () => undefined, args?: object): void {
    this.range('cpu_op', name, body, args)
  }

  host(us: number): void {
    this.now = after(this.now, us * (this.setting.factor?.('host', this.laps, this.rank) ?? 1))
  }

  /** On the GPU, or without one on the host. */
  compute(name: string, us: number): void {
    if (this.setting.backend === 'gloo') return this.operator(name, () => this.host(us))
    const time = us * (this.setting.factor?.('device', this.laps, this.rank) ?? 1)
    this.operator(name, () =>
      this.launch(`${name.replace(/.*:/, '')}_kernel`, MAIN_STREAM, (start) => after(start, time)),
    )
  }

  /** As `.item()` does. */
  sync(): void {
    if (this.setting.backend === 'nccl')
      this.call('cudaStreamSynchronize', { stream: MAIN_STREAM }, this.free.get(MAIN_STREAM))
  }

  allReduce(bytes: number, group: number[] = [...Array(this.setting.ranks).keys()]): Handle {
    const cost = (bytes * 2 * (group.length - 1)) / group.length
    return this.exchange('all_reduce', `group ${group.join()}`, bytes, cost, {
      'Collective name': 'allreduce',
      'Process Group Name': group.length === this.setting.ranks ? '0' : String(group[0] + 1),
      'Group size': group.length,
    })
  }

  /** Blocks until the other end has its message. */
  message(op: 'send' | 'recv', peer: number, bytes: number): void {
    const channel = op === 'send' ? `${this.rank}>${peer}` : `${peer}>${this.rank}`
    const args = { 'Collective name': op, 'Process Group Name': '0', [op === 'send' ? 'Dst Rank' : 'Src Rank']: peer }
    const handle = this.exchange(op, channel, bytes, bytes, args)
    if (this.setting.backend === 'gloo') this.now = handle.end
    this.wait(handle)
  }

  wait({ end, stream }: Handle): void {
    if (this.setting.backend === 'gloo') this.now = after(latest(this.now, end), WAKE_US)
    else this.order(stream, MAIN_STREAM)
  }

  private range(cat: string, name: string, body: () => void, args?: object): void {
    const start = this.now
    this.now = after(this.now, 0.1)
    body()
    this.now = after(this.now, 0.1)
    this.events.push({ cat, name, tid: MAIN_THREAD, start, end: this.now, args })
    this.now = after(this.now, 0.1)
  }

  private call(name: string, sync?: object, until?: Time): number {
    const [start, correlation] = [this.now, ++this.correlation]
    const end = until ? after(latest(start, until), WAKE_US) : after(start, CALL_US)
    this.events.push({ cat: 'cuda_runtime', name, tid: MAIN_THREAD, start, end, args: { correlation } })
    if (sync && (this.setting.statesWaits ?? true))
      this.events.push({
        cat: 'cuda_sync',
        name: 'Sync',
        tid: 0,
        start,
        end,
        args: { correlation, device: 0, ...sync },
      })
    this.now = after(end, 0.1)
    return correlation
  }

  private launch(name: string, stream: number, endOf: (start: Time) => Time, more?: object): Time {
    const correlation = this.call('cudaLaunchKernel')
    const start = after(latest(this.now, this.free.get(stream) ?? this.now), QUEUE_US)
    const end = endOf(start)
    this.free.set(stream, end)
    this.events.push({
      cat: 'kernel',
      name,
      tid: stream,
      start,
      end,
      args: { correlation, device: 0, stream, ...more },
    })
    return end
  }

  /** Has one stream wait for all that another holds. */
  private order(first: number, then: number): void {
    const record = this.call('cudaEventRecord')
    this.call('cudaStreamWaitEvent', { stream: then, wait_on_stream: first, wait_on_cuda_event_record_corr_id: record })
    this.free.set(
      then,
      latest(...[first, then].flatMap((stream) => this.free.get(stream) ?? []), () => 0),
    )
  }

  private exchange(op: string, channel: string, bytes: number, cost: number, stated: object): Handle {
    const { backend, gbPerS, latencyUs = 0 } = this.setting
    const count = this.counts.get(channel) ?? 0
    this.counts.set(channel, count + 1)
    const arrivals = this.meetings.get(`${channel} ${count}`) ?? []
    this.meetings.set(`${channel} ${count}`, arrivals)
    const endOf = (start: Time): Time => {
      arrivals.push(start)
      return once(() => latest(...arrivals)() + latencyUs + cost / gbPerS / 1000)
    }
    const handle = { end: this.now, stream: COMM_STREAM }
    this.operator(`c10d::${op.replace('_', '')}_`, () => {
      if (backend === 'nccl') {
        const name = `ncclDevKernel_${op === 'all_reduce' ? 'AllReduce_Sum_f32_RING_LL' : 'SendRecv'}(ncclDevComm*)`
        this.order(MAIN_STREAM, COMM_STREAM)
        handle.end = this.launch(name, COMM_STREAM, endOf, { ...stated, 'In msg nelems': bytes / 4, dtype: 'Float' })
        return
      }
      // Each group has a thread of its own, and a message stays on its caller's.
      const tid = op === 'all_reduce' ? MAIN_THREAD + channel.length : MAIN_THREAD
      const start =
        op === 'all_reduce' ? after(latest(this.now, this.free.get(tid) ?? this.now), 2 * WAKE_US) : after(this.now, 1)
      handle.end = after(endOf(start), this.setting.wakeUs?.(this.rank, count) ?? 0)
      const end = after(handle.end, this.setting.lateUs?.(this.rank, count) ?? 0)
      this.free.set(tid, end)
      const args = { 'Input Dims': [[bytes / 4]], 'Input type': ['float'] }
      this.events.push({ cat: 'user_annotation', name: `gloo:${op}`, tid, start, end, args })
    })
    return handle
  }
}

export interface Simulated {
  /** One a rank, as JSON. */
  traces: () => string[]
  /** The slowest rank's mean round, without the first. */
  roundMs: number
}

export function simulateJob(
  setting: Setting,
  rounds: number,
  round: (rank: SimulatedRank, index: number) => void,
  subgroups: number[][] = [],
): Simulated {
  const meetings = new Map<string, Time[]>()
  const ranks = Array.from({ length: setting.ranks }, (_, rank) => new SimulatedRank(rank, setting, meetings))
  for (const rank of ranks) {
    for (let index = 0; index < rounds; index++) {
      rank.mark()
      rank.lap(`ProfilerStep#${index}`, () => round(rank, index))
    }
    rank.mark()
  }
  // Round by round, so that no time rests on a chain too long for the stack.
  for (let index = 0; index <= rounds; index++) for (const { marks } of ranks) marks[index]()

  const traceOf = ({ rank, events }: SimulatedRank): string => {
    const { offsetUs = 0, drift = 0 } = setting.clocks?.[rank] ?? {}
    const read = (time: Time): number => Math.round((5e9 + offsetUs + time() * (1 + drift)) * 1000)
    const traceEvents = events.map(({ start, end, ...rest }) => ({
      ph: 'X',
      pid: rest.tid < MAIN_THREAD ? 0 : 4000 + rank,
      ts: read(start) / 1000,
      dur: (read(end) - read(start)) / 1000,
      ...rest,
    }))
    const groups = subgroups.filter((group) => group.includes(rank)).map((group) => ({ ranks: group }))
    const distributedInfo = { backend: setting.backend, rank, world_size: setting.ranks, pg_config: groups }
    return JSON.stringify({ schemaVersion: 1, distributedInfo, traceEvents })
  }
  const roundMs = Math.max(...ranks.map(({ marks }) => marks[rounds]() - marks[1]())) / (rounds - 1) / 1000
  return { traces: () => ranks.map(traceOf), roundMs }
}
