import type { VNode } from 'preact';
import type { Block } from '../../../core/api/audiences.ts';
import { Link } from '../../shared/router.tsx';
import { useList, withQuery } from '../load.ts';
import { Ask, DialogButton } from '../parts/actions.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Time } from '../parts/values.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { BlockBuyer, blockPath } from './block-buyer.tsx';

export function Blocks(): VNode {
  const t = useText();
  const may = useMay();
  const { api } = useSession();
  const search = useSearch();
  const { userId: sought } = search.query;
  const list = useList<Block>(withQuery('/api/admin/blocks', { userId: sought }));
  return (
    <>
      <PageHead title={t.nav.blocks} about={t.blocks.about}>
        {may('read', 'system') && (
          <Link class="button small" href={withQuery('/admin/history', { kind: 'buyer', id: sought })}>
            {t.sales.itsHistory}
          </Link>
        )}
        {may('write', 'orders') && (
          <DialogButton label={t.blocks.add} look="primary">
            {(onClose) => <BlockBuyer onDone={list.reload} onClose={onClose} />}
          </DialogButton>
        )}
      </PageHead>
      <Filters search={search} filters={[{ name: 'userId', label: t.orders.buyerId }]} />
      <ListTable
        list={list}
        empty={sought ? t.blocks.notBlocked(sought) : t.blocks.none}
        columns={[
          [
            t.orders.buyer,
            ({ userId }) => <Link href={withQuery('/admin/orders', { userId })}>{userId}</Link>,
          ],
          [t.fields.reason, ({ reason }) => reason],
          [t.history.operator, ({ operator }) => operator],
          [t.common.time, ({ blockedAt }) => <Time at={blockedAt} />],
          may('write', 'orders') && [
            t.common.action,
            ({ userId }) => (
              <Ask
                label={t.blocks.lift}
                title={t.blocks.liftTitle}
                about={t.blocks.liftAbout(userId)}
                done={t.blocks.liftDone}
                run={() => api.call('DELETE', blockPath(userId))}
                onDone={list.reload}
              />
            ),
            'action',
          ],
        ]}
      />
    </>
  );
}
