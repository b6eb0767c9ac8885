'use client'

import { BookOpen, CircleDot, Upload, WandSparkles, type LucideIcon } from 'lucide-react'
import type { PropsWithChildren, ReactNode } from 'react'
import { ImportButton } from '@/components/profile/import/drop-zone'
import { ButtonLink } from '@/components/ui/button'
import { ExampleButton } from '@/components/ui/example-button'
import { Link } from '@/components/ui/link'
import { WithCode } from '@/components/ui/with-code'
import { Catalogue } from './catalogue'

type DoorProps = PropsWithChildren<{ icon: LucideIcon; title: string; action: ReactNode }>

function Door({ icon: Icon, title, action, children }: DoorProps): ReactNode {
  return (
    <section className="flex flex-col items-start gap-2 rounded-lg border bg-panel p-4">
      <Icon className="size-5 text-accent" aria-hidden />
      <h2 className="text-base font-semibold">{title}</h2>
      <p className="flex-1 pb-1 text-pretty text-muted">{children}</p>
      {action}
    </section>
  )
}

export function FirstRun(): ReactNode {
  const openTrace = <ExampleButton name="planted">Open a trace</ExampleButton>
  const record = (
    <ButtonLink variant="primary" href="/record">
      Record a program
    </ButtonLink>
  )
  return (
    <div className="mx-auto flex w-full max-w-4xl flex-col gap-4 px-3 py-6 md:px-6 md:py-12">
      <h1 className="text-2xl font-semibold tracking-tight">Where did the time go?</h1>
      <p className="max-w-2xl pb-2 text-base text-pretty text-muted">
        Lapbook profiles a PyTorch or CUDA program, says what to change and how much time each change would save, and
        then measures whether it did.
      </p>
      <div className="grid gap-4 sm:grid-cols-2">
        <Door icon={CircleDot} title="Record your program" action={record}>
          <WithCode text="`lapbook record -- python train.py` times and profiles it as it is, with no edit, in a few seconds." />
        </Door>
        <Door
          icon={WandSparkles}
          title="Make it faster"
          action={<ButtonLink href="/tunes/new">Tune a program</ButtonLink>}
        >
          <WithCode text="`lapbook tune -- python train.py` tries the usual fixes from outside, and keeps those that are faster and still train." />
        </Door>
        <Door icon={Upload} title="Import a trace" action={<ImportButton />}>
          From the PyTorch profiler, Nsight Systems or any Chrome trace. You can drop it anywhere on this page.
        </Door>
        <Door icon={BookOpen} title="Open an example" action={openTrace}>
          Start with an H100 trace in which a tiny copy takes the blame for the kernels before it, or choose below.
        </Door>
      </div>
      <Catalogue />
      <p className="text-muted">
        Lapbook also <Link href="/fit">trains boosted trees</Link> on the GPU. Its few words of its own are in the{' '}
        <Link href="/glossary">glossary</Link>.
      </p>
    </div>
  )
}
