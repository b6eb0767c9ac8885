const KEPT_MS = 60_000

/** Holds one large value that never changes, for a minute after its last use: a page or a command asks several things of it. */
export class LastUsed<Value> {
  private held?: { key: string; value: Value; expiry: NodeJS.Timeout }

  get(key: string): Value | undefined {
    if (this.held?.key !== key) return undefined
    this.held.expiry.refresh()
    return this.held.value
  }

  set(key: string, value: Value): Value {
    this.clear()
    this.held = { key, value, expiry: setTimeout(() => this.clear(), KEPT_MS).unref() }
    return value
  }

  clear(): void {
    clearTimeout(this.held?.expiry)
    this.held = undefined
  }
}
