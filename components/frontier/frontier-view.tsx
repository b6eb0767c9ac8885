import { max } from 'd3'
import type { ReactNode } from 'react'
import { seriesColor } from '@/components/ui/axes'
import { Badge } from '@/components/ui/badge'
import { Conclusion, Panel } from '@/components/ui/page'
import { Notice } from '@/components/ui/states'
import { numberColumn, Table, TablePanel, textColumn, wideColumn } from '@/components/ui/table'
import { XyChart, type Series } from '@/components/ui/xy-chart'
import { formatCount, formatMs, formatSeconds } from '@/lib/core/format'
import { describeGroup, type Crossover, type Frontier, type FrontierReport, type Variant } from '@/lib/frontier/report'

const CHART_HEIGHT = 300

function TimeChart({ variants, crossovers }: Frontier): ReactNode {
  const farthest = max(variants.flatMap(({ points }) => points.map((point) => point.rounds))) ?? 0
  const series = variants.flatMap(({ name, fixedS, msPerRound, points }, index): Series[] => {
    const color = seriesColor(index)
    const ends = [0, farthest].map((rounds) => ({
      x: rounds,
      y: fixedS + (msPerRound * rounds) / 1000,
      label: `${name}, fitted`,
    }))
    return [
      { name: '', color, mark: 'dashed', points: ends },
      { name, color, mark: 'dots', points: points.map(({ rounds, fitS }) => ({ x: rounds, y: fitS })) },
    ]
  })
  return (
    <XyChart
      label="Time against rounds"
      series={series}
      x={{ label: 'rounds', integer: true }}
      y={{ label: 'seconds', include: [0] }}
      height={CHART_HEIGHT}
    >
      {({ x, y }) =>
        crossovers
          .filter(({ rounds }) => rounds <= farthest)
          .map(({ rounds, fitS }, index) => (
            <circle key={index} cx={x(rounds)} cy={y(fitS)} r={5.5} className="fill-none stroke-ink" />
          ))
      }
    </XyChart>
  )
}

function AccuracyChart({ variants, name }: { variants: Variant[]; name: string }): ReactNode {
  const series = variants.map((variant): Series => ({
    name: variant.name,
    mark: 'both',
    points: variant.points.map(({ rounds, fitS, accuracy = NaN }) => ({
      x: fitS,
      y: accuracy,
      label: `${variant.name}, ${formatCount(rounds)} rounds:`,
    })),
  }))
  const best = variants.flatMap(({ points }) => points).filter((point) => point.onFrontier)
  return (
    <XyChart
      label="Accuracy against time"
      series={series}
      x={{ label: 'seconds', include: [0] }}
      y={{ label: `held-out ${name}` }}
      height={CHART_HEIGHT}
    >
      {({ x, y }) =>
        best.map(({ fitS, accuracy = 0 }, index) => (
          <circle key={index} cx={x(fitS)} cy={y(accuracy)} r={6.5} className="fill-ink opacity-20" />
        ))
      }
    </XyChart>
  )
}

function CrossoverTable({ crossovers }: { crossovers: Crossover[] }): ReactNode {
  if (crossovers.length === 0) return <p className="p-3.5 text-muted">No two lines cross.</p>
  return (
    <Table<Crossover>
      label="Crossovers"
      rows={crossovers}
      columns={[
        textColumn('Quicker below', (crossover) => crossover.a, 'max-w-44 truncate'),
        numberColumn('Rounds', (crossover) => formatCount(crossover.rounds), 'font-medium'),
        textColumn('Quicker above', (crossover) => crossover.b, 'max-w-44 truncate'),
        textColumn('Source', ({ extrapolated }) => (
          <Badge tone={extrapolated ? 'warn' : 'neutral'}>{extrapolated ? 'extrapolated' : 'interpolated'}</Badge>
        )),
      ]}
    />
  )
}

/** The variants of one pod and one data set. */
function Rivals(frontier: Frontier): ReactNode {
  const { variants, crossovers, accuracy } = frontier
  return (
    <div className="grid items-start gap-4 xl:grid-cols-2">
      <Panel title="Time against rounds" hint="rings mark crossovers">
        <TimeChart {...frontier} />
      </Panel>
      <Panel title="Accuracy against time" hint="no other is both quicker and more accurate than a shaded one">
        {accuracy ? (
          <AccuracyChart variants={variants} name={accuracy.name} />
        ) : (
          <p className="text-muted">These fits have no held-out accuracy. Give the ladder a holdout.</p>
        )}
      </Panel>
      <TablePanel<Variant>
        isList
        title="Costs"
        hint="from a straight line through the fits"
        label="Variants"
        rows={variants}
        columns={[
          wideColumn('Variant', ({ name }, index) => (
            <span title={name}>
              <span className="mr-2 inline-block size-2 rounded-full" style={{ background: seriesColor(index) }} />
              {name}
            </span>
          )),
          numberColumn('Fixed', (variant) => formatSeconds(variant.fixedS)),
          numberColumn('A round', (variant) => formatMs(variant.msPerRound)),
          numberColumn('Fits', (variant) => variant.points.length),
          numberColumn('R² of the line', (variant) => variant.lineR2.toFixed(4), 'text-muted'),
        ]}
      />
      <Panel title="Crossovers" flush>
        <CrossoverTable crossovers={crossovers} />
      </Panel>
    </div>
  )
}

export function FrontierView({ frontier }: { frontier: FrontierReport }): ReactNode {
  const { sentence, notes, groups, variants, crossovers } = frontier
  return (
    <>
      <Conclusion>{sentence}</Conclusion>
      {notes.length > 0 && <Notice>{notes.join('\n')}</Notice>}
      {groups.map((group, index) => {
        const rivals = variants.filter((variant) => variant.group === index)
        return (
          <section key={index} className="flex flex-col gap-2">
            <h2 className="font-medium wrap-anywhere">{describeGroup(group)}</h2>
            <Rivals
              {...frontier}
              variants={rivals}
              crossovers={crossovers.filter(({ a }) => rivals.some(({ name }) => name === a))}
            />
          </section>
        )
      })}
    </>
  )
}
