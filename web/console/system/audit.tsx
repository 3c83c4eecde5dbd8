import type { VNode } from 'preact';
import type { Audit } from '../../../core/api/operations.ts';
import { useResource, withQuery } from '../load.ts';
import { Filters, useSearch } from '../parts/filters.tsx';
import { Await, PageHead } from '../parts/page.tsx';
import { Table } from '../parts/table.tsx';
import { Badge, Subject } from '../parts/values.tsx';
import { useText } from '../text/text.ts';

/** It reads every order of every drop. */
const TIMEOUT_MS = 300_000;

function Findings({ audit: { ok, drops } }: { audit: Audit }): VNode {
  const t = useText();
  const broken = drops.filter((drop) => !drop.ok);
  // A sale and an envelope may share an id.
  const rows = [...broken, ...drops.filter((drop) => drop.ok)].map((drop) => ({
    id: drop.kind + drop.id,
    drop,
  }));
  return (
    <>
      <p class={ok ? 'notice good' : 'notice bad'} role="status">
        {ok ? t.audit.kept(drops.length) : t.audit.broken(broken.length, drops.length)}
      </p>
      <Table
        items={rows}
        empty={t.audit.none}
        columns={[
          [t.history.subject, ({ drop }) => <Subject subject={`${drop.kind}:${drop.id}`} />],
          [t.audit.result, ({ drop }) => <Badge state={drop.ok ? 'sound' : 'broken'} />],
          !ok && [
            t.audit.problems,
            ({ drop }) =>
              drop.problems.map(({ check, detail }) => (
                <details key={detail}>
                  <summary>{t.audit.checks[check]}</summary>
                  <p class="hint">{t.audit.detail}</p>
                  <p lang="en">{detail}</p>
                </details>
              )),
            'wide',
          ],
        ]}
      />
    </>
  );
}

export function AuditPage(): VNode {
  const t = useText();
  const search = useSearch();
  const audit = useResource<Audit>(withQuery('/api/admin/audit', { id: search.query.id }), {
    timeoutMs: TIMEOUT_MS,
  });
  return (
    <>
      <PageHead title={t.nav.audit} about={t.audit.about}>
        <button
          type="button"
          class="button small"
          aria-disabled={audit.busy}
          onClick={audit.busy ? undefined : audit.reload}
        >
          {audit.busy ? t.audit.running : t.audit.again}
        </button>
      </PageHead>
      <Filters search={search} filters={[{ name: 'id', label: t.audit.id }]} />
      <Await loaded={audit}>{(value) => <Findings audit={value} />}</Await>
    </>
  );
}
