import type { ReactNode } from 'react'
import { CopyButton } from './copy-button'
import { Panel, type PanelProps } from './page'

/** Something for the user to run, with a button that copies it. */
export function CodePanel({ code, children, ...panel }: Partial<PanelProps> & { code: string }): ReactNode {
  return (
    <Panel {...panel} actions={<CopyButton text={code} />}>
      {/* Wrapping would break the indentation of Python and YAML. */}
      <pre tabIndex={0} className="scroll-shadows overflow-x-auto font-mono text-xs leading-5">
        {code}
      </pre>
      {children}
    </Panel>
  )
}
