import type { VNode } from 'preact';
import type { AdminAudience } from '../../../core/api/audiences.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, navigate } from '../../shared/router.tsx';
import { REFRESH_MS, SLOW_CALL_MS, useResource, withQuery } from '../load.ts';
import { Ask } from '../parts/actions.tsx';
import { Await, Facts, PageHead } from '../parts/page.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { Codes } from './codes.tsx';
import { areaOf, Members } from './members.tsx';

type Props = { audience: AdminAudience; reload: () => void };

function AudienceActions({ audience: { id, title }, reload }: Props): VNode {
  const t = useText();
  const { api } = useSession();
  const path = `/api/admin/audiences/${id}`;
  return (
    <>
      <Ask
        label={t.audiences.rename}
        about={t.audiences.title}
        fields={[{ name: 'title', kind: 'text', required: true }]}
        initial={{ title }}
        done={t.common.saved}
        run={(body) => api.call('PUT', path, { body })}
        onDone={reload}
      />
      <Ask
        label={t.saleActions.delete}
        about={t.audiences.deleteAbout(title)}
        done={t.saleActions.deleteDone}
        run={() => api.call('DELETE', path, { timeoutMs: SLOW_CALL_MS })}
        onDone={() => navigate('/admin/audiences')}
      />
    </>
  );
}

function AudienceView({ audience, reload }: Props): VNode {
  const t = useText();
  const { count } = useFormat();
  const may = useMay();
  const { id } = audience;
  // A campaign's audience has its title and its history, and lasts as long as it does.
  const campaignId = /^campaign:(.+)/.exec(id)?.[1];
  const subject = campaignId ? { kind: 'campaign', id: campaignId } : { kind: 'audience', id };
  return (
    <>
      <PageHead title={audience.title} about={<code>{id}</code>} back={['/admin/audiences', t.nav.audiences]}>
        {may('read', 'system') && (
          <Link class="button small" href={withQuery('/admin/history', subject)}>
            {t.sales.itsHistory}
          </Link>
        )}
        {!campaignId && may('write', 'audiences') && <AudienceActions audience={audience} reload={reload} />}
      </PageHead>
      <div class="card panel">
        <Facts
          look="figures"
          facts={[
            [t.audiences.members, count(audience.members)],
            [t.codes.left, count(audience.codes)],
          ]}
        />
        <p class="hint">{t.audiences.vouched(id)}</p>
      </div>
      {may('write', areaOf(id)) && <Codes audience={audience} onChange={reload} />}
      {may('read', areaOf(id)) && <Members audience={id} onChange={reload} />}
    </>
  );
}

export function AudiencePage({ id }: { id: string }): VNode {
  const loaded = useResource<AdminAudience>(`/api/admin/audiences/${id}`, { refreshMs: REFRESH_MS });
  return (
    <Await loaded={loaded}>{(audience) => <AudienceView audience={audience} reload={loaded.reload} />}</Await>
  );
}
