// The supervisor of one job: node supervisor.mjs JOB
import { supervise } from './supervise'

await supervise(process.argv[2])
process.exit(0)
