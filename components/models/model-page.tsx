'use client'

import { Download, Pencil, Trash2 } from 'lucide-react'
import Link from 'next/link'
import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { apiUrl } from '@/components/api/client'
import { useApi, useApiMutation } from '@/components/api/hooks'
import { Badge } from '@/components/ui/badge'
import { Button, ButtonLink } from '@/components/ui/button'
import { Page } from '@/components/ui/page'
import { Failed, Loaded } from '@/components/ui/states'
import { ModelView } from './model-view'

export const MODELS_LINK = { href: '/models', label: 'Models' }

export function ModelPage({ id }: { id: string }): ReactNode {
  const router = useRouter()
  const deletion = useApiMutation('DELETE /api/models/{id}', () => router.push('/models'))
  const query = useApi(
    'GET /api/models/{id}',
    { id },
    { live: `model:${id}`, enabled: !deletion.isPending && !deletion.isSuccess },
  )
  const record = query.data
  const meta = record && (
    <>
      {record.example && <Badge>example</Badge>}
      {record.pod?.gpu ?? record.pod?.cpu}
      {record.editOf && (
        <Link href={`/models/${record.editOf}`} prefetch={false} className="link">
          edited from {record.editOf}
        </Link>
      )}
    </>
  )
  const actions = record && (
    <>
      <ButtonLink href={`/models/${id}/edit`}>
        <Pencil />
        Edit
      </ButtonLink>
      <ButtonLink download href={apiUrl('GET /api/models/{id}/file', { id })}>
        <Download />
        JSON
      </ButtonLink>
      <Button
        variant="quiet"
        aria-label="Delete this model"
        title="Delete this model"
        onClick={() =>
          window.confirm('Delete this model and its trials? The runs that it cites stay.') && deletion.mutate({ id })
        }
      >
        <Trash2 />
      </Button>
    </>
  )
  return (
    <Page title={record?.name ?? 'Model'} parent={MODELS_LINK} meta={meta} actions={actions}>
      <Failed error={deletion.error} />
      <Loaded query={query}>{(loaded) => <ModelView record={loaded} />}</Loaded>
    </Page>
  )
}
