import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export interface GitProject {
  folder: string
  git(...args: string[]): string
  write(files: Record<string, string>): void
  /** Writes the files, commits everything and tags the commit. */
  commit(tag: string, files: Record<string, string>): void
}

/** A real repository in an empty folder. */
export function gitProject(folder: string): GitProject {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgSign=false']
  const git = (...args: string[]): string =>
    execFileSync('git', [...identity, ...args], { cwd: folder, encoding: 'utf8' })
  function write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), text)
    }
  }
  function commit(tag: string, files: Record<string, string>): void {
    write(files)
    git('add', '--all')
    git('commit', '--quiet', '--message', tag)
    git('tag', tag)
  }
  mkdirSync(folder, { recursive: true })
  git('init', '--quiet', '--initial-branch=main')
  return { folder, git, write, commit }
}
