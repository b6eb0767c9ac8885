import clsx from 'clsx'
import { useMemo, useState, type ReactNode } from 'react'
import { useWidth } from '@/components/ui/use-width'
import { formatSeconds } from '@/lib/core/format'
import { breakdownOf } from '@/lib/placement/cost'
import type { Dag, Sides } from '@/lib/placement/dag'
import { singleMoveSavings } from '@/lib/placement/report'
import { otherSide } from '@/lib/placement/sides'
import { layOutDag } from './layout'
import { NodeCard } from './node-card'
import { Wires } from './wires'

interface DagPictureProps {
  dag: Dag
  order: number[]
  sides: Sides
  /** Nodes that are elsewhere in it are ringed. */
  baseline: Sides
  onChange: (sides: Sides) => void
}

interface LaneProps {
  name: string
  seconds: number
  top: number
  bottom: number
  className: string
}

function Lane({ name, seconds, top, bottom, className }: LaneProps): ReactNode {
  return (
    <div className={clsx('absolute inset-x-0 flex', className)} style={{ top, height: bottom - top }}>
      <p className="sticky left-0 px-3.5 py-1.5 text-xs">
        <span className="mr-2 font-semibold tracking-wider text-muted uppercase">{name}</span>
        <span className="font-medium">{formatSeconds(seconds)}</span>
      </p>
    </div>
  )
}

export function DagPicture({ dag, order, sides, baseline, onChange }: DagPictureProps): ReactNode {
  const [measure, width] = useWidth()
  const [focus, setFocus] = useState<number>()
  const layout = useMemo(() => layOutDag(dag, order, sides, width), [dag, order, sides, width])
  const savings = useMemo(() => singleMoveSavings(dag, sides), [dag, sides])
  const { hostS, deviceS, transferS } = breakdownOf(dag, sides)
  const { link, height } = layout
  return (
    <div
      ref={measure}
      role="group"
      aria-label="The DAG"
      tabIndex={0}
      className="scroll-shadows overflow-x-auto -outline-offset-2"
    >
      <div className="relative" style={{ width: width > 0 ? layout.width : undefined, height }}>
        <Lane name="CPU" seconds={hostS} top={0} bottom={link.top} className="items-start border-b bg-host/6" />
        <Lane name="Copies" seconds={transferS} top={link.top} bottom={link.bottom} className="items-end" />
        <Lane
          name="GPU"
          seconds={deviceS}
          top={link.bottom}
          bottom={height}
          className="items-end border-t bg-device/6"
        />
        {/* Keyed, so that wires glide after a move and not after a resize, which their nodes follow at once. */}
        {width > 0 && <Wires key={width} dag={dag} layout={layout} focus={focus} />}
        {width > 0 &&
          order.map((node) => (
            <NodeCard
              key={node}
              node={dag.nodes[node]}
              side={sides[node]}
              boxes={layout.boxes[node]}
              savedS={savings.get(node)}
              isMoved={sides[node] !== baseline[node]}
              onMove={() => onChange(sides.with(node, otherSide(sides[node])))}
              onFocus={(isFocused) => setFocus(isFocused ? node : undefined)}
            />
          ))}
      </div>
    </div>
  )
}
