import type { VNode } from 'preact';
import type { AdminEnvelope } from '../../../core/api/envelopes.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { useList, withQuery } from '../load.ts';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Badge, Meter, Time } from '../parts/values.tsx';
import { useMay } from '../session.ts';
import { useText } from '../text/text.ts';

export function EnvelopeBadge({ envelope: { state } }: { envelope: AdminEnvelope }): VNode {
  const t = useText();
  return state === 'sold_out' ? <Badge state="ended" label={t.envelopes.empty} /> : <Badge state={state} />;
}

export function EnvelopeTable({ campaignId }: { campaignId?: string }): VNode {
  const t = useText();
  const format = useFormat();
  const list = useList<AdminEnvelope>(withQuery('/api/admin/envelopes', { campaignId }));
  return (
    <ListTable
      list={list}
      empty={t.envelopes.none}
      columns={[
        [
          t.kinds.envelope,
          ({ id, greeting, senderId, senderName }) => (
            <>
              <Link class="name" href={`/admin/envelopes/${id}`}>
                {greeting || id}
              </Link>
              <span class="hint">{t.envelopes.from(senderName ?? senderId)}</span>
            </>
          ),
          'wide',
        ],
        [t.common.state, (envelope) => <EnvelopeBadge envelope={envelope} />],
        [t.fields.amountMinor, ({ amountMinor, currency }) => format.money(amountMinor, currency), 'number'],
        [
          t.envelopes.sharesClaimed,
          ({ shares, sharesLeft }) => (
            <>
              {format.count(shares - sharesLeft)} <span class="muted">/ {format.count(shares)}</span>
              <Meter total={shares} parts={[['--series-green', shares - sharesLeft]]} />
            </>
          ),
        ],
        [t.fields.startsAt, ({ startsAt }) => <Time at={startsAt} />],
      ]}
    />
  );
}

export function EnvelopeList(): VNode {
  const t = useText();
  const may = useMay();
  return (
    <>
      <PageHead title={t.nav.envelopes}>
        {may('write', 'envelopes') && (
          <Link class="button small primary" href="/admin/envelopes-new">
            {t.envelopes.create}
          </Link>
        )}
      </PageHead>
      <EnvelopeTable />
    </>
  );
}
