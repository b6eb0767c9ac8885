'use client'

import { Trash2 } from 'lucide-react'
import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { useMutation } from '@tanstack/react-query'
import { callApi } from '@/components/api/client'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Failed } from '@/components/ui/states'

export function DeleteRun({ runId, name }: { runId: string; name: string }): ReactNode {
  const router = useRouter()
  const deletion = useMutation({
    mutationFn: () => callApi('DELETE /api/runs/{id}', { id: runId }),
    onSuccess: () => router.replace('/runs'),
  })
  const trigger = (
    <Button variant="quiet" aria-label="Delete this run" title="Delete this run">
      <Trash2 />
    </Button>
  )
  return (
    <Dialog title={`Delete ${name}?`} trigger={trigger}>
      <p className="text-muted">Its laps and its model go with it, for good.</p>
      <Failed error={deletion.error} />
      <Button variant="danger" className="self-end" disabled={deletion.isPending} onClick={() => deletion.mutate()}>
        Delete
      </Button>
    </Dialog>
  )
}
