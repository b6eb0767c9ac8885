import { randomLcg, randomNormal } from 'd3'

const DISTRICTS = Object.entries({ centre: 19, harbour: 15, hills: 12, outskirts: 8 })

/** A made-up table of rents, with a text column and some missing cells. */
export function flatsCsv(rows: number): string {
  const random = randomLcg(0.42)
  const noise = randomNormal.source(random)(0, 40)
  const lines = Array.from({ length: rows }, () => {
    const [district, rate] = DISTRICTS[Math.floor(random() * DISTRICTS.length)]
    const area = Math.round(25 + random() * 95)
    const age = Math.round(random() * 80)
    const rent = Math.round(area * rate - 2 * age + 300 + noise())
    return [district, area, random() < 0.05 ? '' : age, rent].join(',')
  })
  return `district,area,age,rent\n${lines.join('\n')}\n`
}
