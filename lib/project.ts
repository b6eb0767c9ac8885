import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { workloadSchema, type Workload } from '@/lib/bench/workload'
import { InputError } from '@/lib/input-error'
import { podConfigSchema, podNameSchema } from '@/lib/pods/config'
import { readDocument } from '@/lib/text/files'
import { quote, quoteList } from '@/lib/text/issues'

const FILE_NAMES = ['lapbook.yaml', 'lapbook.yml', 'lapbook.json']

/** The project file is the only place, beside the shell, that commands come from. */
export const projectSchema = z.strictObject({
  workloads: z.record(z.string().min(1), workloadSchema).default({}),
  pods: z.record(podNameSchema, podConfigSchema).default({}),
})

export type Project = z.output<typeof projectSchema> & { path: string; folder: string }

function findProjectFile(folder: string): string | undefined {
  const found = FILE_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path))
  return found ?? (dirname(folder) === folder ? undefined : findProjectFile(dirname(folder)))
}

/** The file that is named, or that LAPBOOK_PROJECT names, or else the nearest one at or above the current folder. */
export async function loadProject(named = process.env.LAPBOOK_PROJECT): Promise<Project | undefined> {
  const path = named ? resolve(named) : findProjectFile(process.cwd())
  if (path === undefined) return undefined
  return { ...(await readDocument(path, projectSchema)), path, folder: dirname(path) }
}

export async function loadWorkload(
  name: string,
  projectPath?: string,
): Promise<{ workload: Workload; folder: string }> {
  const project = await loadProject(projectPath)
  if (!project)
    throw new InputError(`Workloads are named in ${FILE_NAMES[0]}, and there is none in ${process.cwd()} or above it.`)
  if (!Object.hasOwn(project.workloads, name)) {
    const names = Object.keys(project.workloads)
    const known = names.length > 0 ? `it has ${quoteList(names)}` : 'it has none'
    throw new InputError(`${project.path} has no workload ${quote(name)}; ${known}.`)
  }
  return { workload: project.workloads[name], folder: project.folder }
}
