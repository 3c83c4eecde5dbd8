import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Entry } from '../../../core/api/entries.ts';
import type { Draw, Sale } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { recall, remember } from '../../shared/storage.ts';
import { Action } from '../parts/action.tsx';
import { Refused } from '../parts/refused.tsx';
import { useResource } from '../resource.ts';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { type Verdict, verifyDraw } from './verify-draw.ts';

const BYTES_PER_ENTRY = 24;
/** From here on the buyer is told the size before they ask for the list. */
const LARGE_BYTES = 500_000;
const DOWNLOAD_MS = 5 * 60_000;

type Check = Refusal | 'running' | 'not_drawn' | { verdict: Verdict; seed: string; promised: string };

function Finding({ check }: { check: Exclude<Check, 'running'> }): VNode {
  const { count } = useFormat();
  const text = usePageText();
  if (check instanceof Refusal) return <Refused refusal={check} />;
  if (check === 'not_drawn') return <p class="notice">{text.notDrawnYet}</p>;
  const { verdict } = check;
  if (verdict.fault) return <p class="notice bad">{text.drawFaults[verdict.fault]}</p>;
  return (
    <p class="notice good">
      {verdict.rank && <strong>{text.yourRank(count(verdict.rank), count(verdict.entries))} </strong>}
      {verdict.chances && `${text.yourChances(verdict.chances)} `}
      {text.drawHolds}
    </p>
  );
}

/** Shows a draw's commitment beforehand, and repeats it in the browser afterwards, but only when asked. */
export function DrawCheck({ sale: { id: saleId, calledOff, drawn } }: { sale: Sale }): VNode | null {
  const { api, publicApi, buyer } = useSite();
  const { count } = useFormat();
  const text = usePageText();
  const [check, setCheck] = useState<Check>();
  const address = `/api/sales/${saleId}/draw`;

  const commitment = useResource(async () => {
    const storageKey = `commitment:${saleId}`;
    if (drawn !== null) return recall(storageKey);
    const draw = await publicApi.get<Draw>(`${address}?entries=false`);
    if (draw instanceof Refusal) return draw;
    // A commitment binds the shop only if the buyer kept it from before the draw.
    remember(storageKey, draw.commitment);
    return draw.commitment;
  }).data;
  // It may be called off before its draw or after it.
  if (calledOff && drawn === null) return null;

  async function runCheck(): Promise<Check> {
    const draw = await publicApi.get<Draw>(address, { timeoutMs: DOWNLOAD_MS });
    if (draw instanceof Refusal) return draw;
    const { seed, entries, entriesHash } = draw;
    if (!seed || !entries || !entriesHash) return 'not_drawn';
    const entry = buyer && (await api.get<Entry>(`/api/sales/${saleId}/entry`));
    if (entry instanceof Refusal && entry.code !== 'not_found') return entry;

    // A latecomer to a queue has no chance, and was in no draw.
    const own = entry instanceof Refusal || !entry?.chances ? undefined : entry;
    const promised = commitment ?? draw.commitment;
    return {
      seed,
      promised,
      verdict: await verifyDraw({ ...draw, seed, entries, entriesHash }, promised, own),
    };
  }

  async function start(): Promise<void> {
    setCheck('running');
    setCheck(await runCheck());
  }

  const checked = typeof check === 'object' && 'seed' in check ? check : undefined;
  const fingerprint = checked?.promised ?? commitment;
  const bytes = (drawn ?? 0) * BYTES_PER_ENTRY;
  return (
    <section class="card">
      <h2>{text.drawTitle}</h2>
      <p class="muted">{text.drawLead}</p>
      {fingerprint && (
        <p class="digest">
          {text.commitment} <code>{fingerprint}</code>
        </p>
      )}
      {checked && (
        <p class="digest">
          {text.seed} <code>{checked.seed}</code>
        </p>
      )}
      {bytes > LARGE_BYTES && (
        <p class="hint">{text.downloadSize(count(drawn ?? 0), count(Math.ceil(bytes / 1e6)))}</p>
      )}
      {drawn !== null && !isSecureContext && <p class="notice warn">{text.needsHttps}</p>}
      {drawn !== null && isSecureContext && (
        <Action class="button" busy={check === 'running'} onClick={start}>
          {text.checkDraw}
        </Action>
      )}
      <div class="claim-status" role="status">
        {check && check !== 'running' && <Finding check={check} />}
      </div>
    </section>
  );
}
