import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminAudience } from '../../../core/api/audiences.ts';
import type { AdminSale } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { SLOW_CALL_MS, useWholeList, withQuery } from '../load.ts';
import { Ask, DialogButton, Question, saveFile } from '../parts/actions.tsx';
import type { Choice } from '../parts/control.tsx';
import type { Values } from '../parts/form-values.ts';
import { Facts, Panel } from '../parts/page.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';

const CODES_SHOWN = 5;

type Code = [code: string, link: string];

/** Neither a code nor its link has a character that would need quoting. */
function download(audience: string, codes: Code[]): void {
  const lines = [['code', 'link'], ...codes].map((cells) => `${cells.join(',')}\r\n`);
  saveFile(new Blob(lines, { type: 'text/csv' }), `codes_${audience.replace(':', '_')}.csv`);
}

type MakeProps = { id: string; onMade: (codes: Code[]) => void; onClose: () => void };

function MakeCodes({ id, onMade, onClose }: MakeProps): VNode {
  const text = useText().codes;
  const { api } = useSession();
  const sales = useWholeList<AdminSale>(useMay()('read', 'sales') ? '/api/admin/sales' : undefined);
  const pages = (sales.value?.items ?? [])
    .filter(
      (sale) => sale.state !== 'ended' && [sale, ...sale.earlyAccess].some(({ audience }) => audience === id),
    )
    .map((sale): Choice => [`/sales/${sale.id}`, sale.title]);

  async function make({ page, ...body }: Values): Promise<unknown> {
    const path = `/api/admin/audiences/${id}/codes`;
    const made = await api.call<{ codes: string[] }>('POST', path, { body, timeoutMs: SLOW_CALL_MS });
    if (!(made instanceof Refusal))
      onMade(made.codes.map((code) => [code, withQuery(location.origin + (page as string), { code })]));
    return made;
  }

  return (
    <Question
      title={text.make}
      about={text.makeAbout}
      fields={[
        { name: 'count', kind: 'count', required: true },
        { name: 'uses', kind: 'count', required: true, hint: text.uses },
        { name: 'page', kind: 'choice', choices: [['/', text.frontPage], ...pages] },
      ]}
      initial={{ uses: 1, page: '/' }}
      done={text.made}
      run={make}
      onClose={onClose}
    />
  );
}

export function Codes({ audience, onChange }: { audience: AdminAudience; onChange: () => void }): VNode {
  const text = useText().codes;
  const { count } = useFormat();
  const { api } = useSession();
  const [codes, setCodes] = useState<Code[]>([]);
  const { id } = audience;

  function show(made: Code[]): void {
    setCodes(made);
    // The server keeps only their hashes, so one click elsewhere would lose them.
    if (made.length > 0) download(id, made);
    onChange();
  }

  const actions = (
    <div class="actions">
      {audience.codes > 0 && (
        <Ask
          label={text.void}
          about={text.voidAbout(count(audience.codes))}
          done={text.voided}
          run={() => api.call('DELETE', `/api/admin/audiences/${id}/codes`, { timeoutMs: SLOW_CALL_MS })}
          onDone={() => show([])}
        />
      )}
      <DialogButton label={text.make}>
        {(onClose) => <MakeCodes id={id} onMade={show} onClose={onClose} />}
      </DialogButton>
    </div>
  );
  return (
    <Panel title={text.title} actions={actions}>
      <p class="hint">{text.about}</p>
      {codes.length > 0 && (
        <>
          <div class="notice warn spread">
            {text.onlyOnce(count(codes.length))}
            <button type="button" class="button small" onClick={() => download(id, codes)}>
              {text.download}
            </button>
          </div>
          <Facts facts={codes.slice(0, CODES_SHOWN).map(([code, link]) => [code, <code>{link}</code>])} />
        </>
      )}
    </Panel>
  );
}
