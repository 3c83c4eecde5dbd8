import type { VNode } from 'preact';
import type { Block } from '../../../core/api/audiences.ts';
import type { Page } from '../../../core/api/fields.ts';
import { useResource, withQuery } from '../load.ts';
import { DialogButton, Question } from '../parts/actions.tsx';
import { useTime } from '../parts/values.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';

export const blockPath = (userId: string): string => `/api/admin/blocks/${encodeURIComponent(userId)}`;

type Props = { userId?: string; onDone?: () => void; onClose: () => void };

/** Without `userId`, it asks for one. */
export function BlockBuyer({ userId, ...handlers }: Props): VNode {
  const text = useText().blocks;
  const time = useTime();
  const { api } = useSession();
  const [block] =
    useResource<Page<Block>>(userId && withQuery('/api/admin/blocks', { userId })).value?.items ?? [];
  return (
    <Question
      {...handlers}
      title={text.title}
      about={text.consequences(userId ?? text.theBuyer)}
      details={block && <p class="notice info">{text.already(block.operator, time(block.blockedAt))}</p>}
      fields={[
        ...(userId ? [] : [{ name: 'userId', kind: 'text', required: true, hint: text.userId } as const]),
        { name: 'reason', kind: 'text', hint: text.reason },
        { name: 'cancelOrders', kind: 'flag', hint: text.cancelOrders },
      ]}
      initial={{ reason: block?.reason }}
      done={text.done}
      run={({ userId: typed, ...body }) => api.call('PUT', blockPath(userId ?? (typed as string)), { body })}
    />
  );
}

/** A buyer's id, with the button that blocks them. */
export function Buyer({ userId }: { userId: string }): VNode {
  const t = useText();
  const may = useMay();
  return (
    <>
      <span>{userId}</span>{' '}
      {may('write', 'orders') && (
        <DialogButton label={t.blocks.block} look="slight">
          {(onClose) => <BlockBuyer userId={userId} onClose={onClose} />}
        </DialogButton>
      )}
    </>
  );
}
