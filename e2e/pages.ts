import { readdirSync } from 'node:fs'
import { dirname } from 'node:path'

/** Every page's route, such as `/runs/[id]/laps`. Read from app/, so that a new page is tested too. */
export const ROUTES = readdirSync('app', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('page.tsx'))
  .map((file) => dirname(`/${file}`))
  .sort()
