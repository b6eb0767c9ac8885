import type { PodFacts } from '@/lib/runner/pod-facts'
import { podId } from '@/lib/runner/pod-id'
import { announce } from './changes'
import { ledger } from './client'

/** Gives the id of the pod with these facts, adding it when it is new. */
export async function recordPod(facts: PodFacts): Promise<string> {
  const id = podId(facts)
  const { hostname, bootId, cpu, cores, memoryBytes, gpu, gpuUuid, driver, cudaVersion } = facts
  const create = { id, hostname, bootId, cpu, cores, memoryBytes, gpu, gpuUuid, driver, cudaVersion }
  await ledger().pod.upsert({ where: { id }, create, update: { id } })
  await announce('pods')
  return id
}
