/** V8's defaults are for programs that run for hours. Most of Lapbook's processes end within seconds. */
export const V8_FLAGS = [
  // Prisma's query compiler is WebAssembly that runs briefly. Optimising it would take 0.4 s of CPU from a job.
  '--wasm-lazy-validation',
  '--wasm-tiering-budget=2000000000',
  // Explaining a trace makes hundreds of loops hot, once each. Smaller code is ready sooner, and runs nearly as fast.
  '--max-inlined-bytecode-size-cumulative=400',
  '--no-turbo-loop-peeling',
  // The heap is collected once it is at its limit, and not ahead of that, which a light command would pay for.
  '--no-incremental-marking-task',
]
