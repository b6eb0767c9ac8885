/** The device's parity tests without a test runner, for a bare GPU machine or compute-sanitizer. `--quick` tries two placements a case. */
import { PARITY_CASES, parityFaults } from '@/lib/engine/testing/parity'

const quick = process.argv.includes('--quick')
for (const parityCase of PARITY_CASES) {
  const faults = await parityFaults(quick ? { ...parityCase, everyPlacement: false } : parityCase)
  console.log(`${parityCase.name}: ${faults.length === 0 ? 'same' : `${faults.length} differ, first ${faults[0]}`}`)
  if (faults.length > 0) process.exitCode = 1
}
