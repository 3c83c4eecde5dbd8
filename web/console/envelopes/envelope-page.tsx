import type { VNode } from 'preact';
import type { AdminEnvelope, AdminShare } from '../../../core/api/envelopes.ts';
import { useFormat } from '../../shared/format.ts';
import { Buyer } from '../buyers/block-buyer.tsx';
import { REFRESH_MS, useList, useResource } from '../load.ts';
import { Ask } from '../parts/actions.tsx';
import { Await, Facts, PageHead, Panel } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Meter, periodFacts, Reference, Time } from '../parts/values.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { EnvelopeBadge } from './envelope-list.tsx';

function Shares({ id }: { id: string }): VNode {
  const t = useText();
  const format = useFormat();
  const shares = useList<AdminShare>(`/api/admin/envelopes/${id}/shares`);
  return (
    <ListTable
      list={shares}
      empty={t.envelopes.noShares}
      columns={[
        [
          t.fields.userId,
          ({ userId, luckiest }) => (
            <>
              <Buyer userId={userId} /> {luckiest && <span class="badge warn">{t.envelopes.luckiest}</span>}
            </>
          ),
        ],
        [t.envelopes.name, ({ name }) => name],
        [t.fields.amountMinor, ({ amountMinor, currency }) => format.money(amountMinor, currency), 'number'],
        [t.common.time, ({ createdAt }) => <Time at={createdAt} />],
      ]}
    />
  );
}

function Envelope({ envelope, reload }: { envelope: AdminEnvelope; reload: () => void }): VNode {
  const t = useText();
  const format = useFormat();
  const may = useMay();
  const { api } = useSession();
  const { id, state, amountMinor, claimedMinor, refundedMinor, campaignId } = envelope;
  const money = (minor: number): string => format.money(minor, envelope.currency);
  const link = `${location.origin}/envelopes/${id}`;

  return (
    <>
      <PageHead
        title={envelope.greeting || t.kinds.envelope}
        about={
          <>
            <EnvelopeBadge envelope={envelope} /> <code>{id}</code>
          </>
        }
        back={['/admin/envelopes', t.nav.envelopes]}
      >
        {may('write', 'envelopes') && (state === 'upcoming' || state === 'open') && (
          <Ask
            label={t.envelopes.cancel}
            about={t.envelopes.cancelAbout(envelope.senderId)}
            done={t.envelopes.cancelDone}
            run={() => api.call('POST', `/api/admin/envelopes/${id}/cancel`)}
            onDone={reload}
          />
        )}
      </PageHead>
      <div class="card panel">
        <Facts
          look="figures"
          facts={[
            [t.fields.amountMinor, money(amountMinor)],
            [t.envelopes.claimed, money(claimedMinor)],
            [t.envelopes.refunded, money(refundedMinor)],
            [
              t.envelopes.sharesClaimed,
              <>
                {format.count(envelope.shares - envelope.sharesLeft)}{' '}
                <small>/ {format.count(envelope.shares)}</small>
              </>,
            ],
          ]}
        />
        <Meter
          total={amountMinor}
          parts={[
            ['--series-green', claimedMinor],
            ['--series-grey', refundedMinor],
          ]}
        />
      </div>
      <Panel title={t.common.terms}>
        <Facts
          facts={[
            [t.fields.senderId, envelope.senderId],
            [t.fields.senderName, envelope.senderName],
            [t.fields.split, t.splits[envelope.split]],
            ...periodFacts(t, envelope, state === 'cancelled'),
            [t.kinds.campaign, campaignId && <Reference kind="campaign" id={campaignId} />],
            [t.envelopes.link, <a href={link}>{link}</a>],
          ]}
        />
      </Panel>
      <h2>{t.fields.shares}</h2>
      <Shares id={id} />
    </>
  );
}

export function EnvelopePage({ id }: { id: string }): VNode {
  const loaded = useResource<AdminEnvelope>(`/api/admin/envelopes/${id}`, { refreshMs: REFRESH_MS });
  return (
    <Await loaded={loaded}>{(envelope) => <Envelope envelope={envelope} reload={loaded.reload} />}</Await>
  );
}
