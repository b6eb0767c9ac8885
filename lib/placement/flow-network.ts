/** Dinic's maximum flow. Arc `a` and arc `a ^ 1` are each other's reverse. */
export class FlowNetwork {
  private readonly firstArc: number[]
  private readonly nextArc: number[] = []
  private readonly head: number[] = []
  private readonly room: number[] = []

  constructor(vertices: number) {
    this.firstArc = new Array<number>(vertices).fill(-1)
  }

  addVertex(): number {
    return this.firstArc.push(-1) - 1
  }

  addArc(from: number, to: number, capacity: number): void {
    if (capacity <= 0) return
    this.link(from, to, capacity)
    this.link(to, from, 0)
  }

  /** Whether each vertex is on the source's side of the minimum cut that has the fewest there. */
  cut(source: number, sink: number): boolean[] {
    for (;;) {
      const levels = this.levelsFrom(source, sink)
      if (levels[sink] < 0) return Array.from(levels, (level) => level >= 0)
      this.saturate(source, sink, levels)
    }
  }

  private link(from: number, to: number, capacity: number): void {
    this.nextArc.push(this.firstArc[from])
    this.firstArc[from] = this.head.push(to) - 1
    this.room.push(capacity)
  }

  private levelsFrom(source: number, sink: number): Int32Array {
    const levels = new Int32Array(this.firstArc.length).fill(-1)
    levels[source] = 0
    const queue = [source]
    for (const vertex of queue) {
      for (let arc = this.firstArc[vertex]; arc >= 0; arc = this.nextArc[arc]) {
        if (this.room[arc] === 0 || levels[this.head[arc]] >= 0) continue
        levels[this.head[arc]] = levels[vertex] + 1
        if (this.head[arc] !== sink) queue.push(this.head[arc])
      }
    }
    return levels
  }

  /**
   * Fills every path that climbs the levels. It may step to the sink from any of them, which spares a long graph most of
   * its phases. A bottleneck is left with exactly no room, so rounding cannot keep this going.
   */
  private saturate(source: number, sink: number, levels: Int32Array): void {
    const { head, room, nextArc } = this
    const untried = [...this.firstArc]
    const path: number[] = []
    for (;;) {
      const vertex = path.length > 0 ? head[path[path.length - 1]] : source
      if (vertex === sink) {
        const flow = path.reduce((least, arc) => Math.min(least, room[arc]), Infinity)
        for (const arc of path) {
          room[arc] -= flow
          room[arc ^ 1] += flow
        }
        path.length = path.findIndex((arc) => room[arc] === 0)
        continue
      }
      let arc = untried[vertex]
      while (arc >= 0 && !(room[arc] > 0 && (levels[head[arc]] === levels[vertex] + 1 || head[arc] === sink)))
        arc = nextArc[arc]
      untried[vertex] = arc
      if (arc >= 0) {
        path.push(arc)
      } else {
        if (vertex === source) return
        levels[vertex] = -1
        path.pop()
      }
    }
  }
}
