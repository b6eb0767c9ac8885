'use client'

import type { ReactNode } from 'react'
import { Conclusion, WithCode } from '@/components/ui/page'
import { Loaded, Notice } from '@/components/ui/states'
import { ConservationPicture } from './conservation-picture'
import { Findings } from './findings'
import { useRunLinks } from './links'
import { Lead } from './skip-rounds'
import { useExplanation } from './use-explanation'

interface Props {
  runId: string
  /** The run is still going, so its laps may be yet to come. */
  live?: boolean
  /** Shown between the conclusion and the picture. */
  children?: ReactNode
}

/** A run's conclusion, conservation picture and findings. It follows the run as it grows. */
export function RunExplanation({ runId, live, children }: Props): ReactNode {
  const query = useExplanation(runId)
  const links = useRunLinks(runId)
  return (
    <Loaded query={query}>
      {(explanation) =>
        explanation.laps.length === 0 && explanation.kernels.length === 0 ? (
          <>
            <p className="text-muted">{live ? 'Waiting for the first laps.' : 'This run recorded no laps.'}</p>
            {children}
          </>
        ) : (
          <>
            <Lead rounds={explanation.rounds}>
              <Conclusion>{explanation.conclusion}</Conclusion>
            </Lead>
            {children}
            {explanation.withheld.map((sentence) => (
              <Notice key={sentence} tone="warn">
                <WithCode text={sentence} />
              </Notice>
            ))}
            <ConservationPicture explanation={explanation} links={links} />
            <Findings explanation={explanation} links={links} />
          </>
        )
      }
    </Loaded>
  )
}
