// The supervisor of one job: node supervisor.mjs JOB
import { supervise } from './supervise'

void supervise(process.argv[2]).then(() => process.exit(0))
