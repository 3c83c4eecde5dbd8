import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Draw, Sale } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { recall, remember } from '../../shared/storage.ts';
import { Action } from '../parts/action.tsx';
import { Refused } from '../parts/refused.tsx';
import { useResource } from '../resource.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { type Verdict, verifyDraw } from './verify-draw.ts';

type Check = Refusal | 'running' | 'not_drawn' | { verdict: Verdict; seed: string };

function Finding({ check }: { check: Exclude<Check, 'running'> }): VNode {
  const { count } = useFormat();
  const text = useText();
  if (check instanceof Refusal) return <Refused refusal={check} />;
  if (check === 'not_drawn') return <p class="notice">{text.notDrawnYet}</p>;
  const { verdict } = check;
  if (verdict.fault) return <p class="notice bad">{text.drawFaults[verdict.fault]}</p>;
  return (
    <p class="notice good">
      {verdict.rank && <strong>{text.yourRank(count(verdict.rank), count(verdict.entries))} </strong>}
      {text.drawHolds}
    </p>
  );
}

/** Shows a raffle's commitment beforehand, and repeats its draw in the browser afterwards. */
export function DrawCheck({
  sale: { id: saleId, calledOff },
  over,
}: {
  sale: Sale;
  over: boolean;
}): VNode | null {
  const { api, publicApi, buyer } = useSite();
  const text = useText();
  const storageKey = `commitment:${saleId}`;
  const [commitment, setCommitment] = useState(() => recall(storageKey));
  const [check, setCheck] = useState<Check>();
  const loadDraw = (): Promise<Draw | Refusal> => publicApi.get<Draw>(`/api/sales/${saleId}/draw`);

  useEffect(() => {
    // After the draw the answer holds every entry, which only those who ask should have to download.
    if (over) return;
    void loadDraw().then((draw) => {
      if (draw instanceof Refusal) return;
      // A commitment binds the shop only if the buyer kept it from before the draw.
      remember(storageKey, draw.commitment);
      setCommitment(draw.commitment);
    });
  }, []);

  // A raffle may be called off before its draw or after it, and only the proof tells which.
  const hasDraw = useResource(
    async () => {
      if (!calledOff) return undefined;
      const draw = await loadDraw();
      return draw instanceof Refusal ? draw : draw.seed !== undefined;
    },
    { key: calledOff },
  ).data;
  if (calledOff && !hasDraw) return null;

  async function runCheck(): Promise<Check> {
    const draw = await loadDraw();
    if (draw instanceof Refusal) return draw;
    const { seed, entries, entriesHash } = draw;
    if (!seed || !entries || !entriesHash) return 'not_drawn';
    const entry = buyer && (await api.get<{ ticketId: string }>(`/api/sales/${saleId}/entry`));
    if (entry instanceof Refusal && entry.code !== 'not_found') return entry;

    const promised = commitment ?? draw.commitment;
    setCommitment(promised);
    const ticketId = entry instanceof Refusal ? undefined : entry?.ticketId;
    return { seed, verdict: await verifyDraw({ ...draw, seed, entries, entriesHash }, promised, ticketId) };
  }

  async function start(): Promise<void> {
    setCheck('running');
    setCheck(await runCheck());
  }

  return (
    <section class="card">
      <h2>{text.drawTitle}</h2>
      <p class="muted">{text.drawLead}</p>
      {commitment && (
        <p class="digest">
          {text.commitment} <code>{commitment}</code>
        </p>
      )}
      {typeof check === 'object' && 'seed' in check && (
        <p class="digest">
          {text.seed} <code>{check.seed}</code>
        </p>
      )}
      {over && !isSecureContext && <p class="notice warn">{text.needsHttps}</p>}
      {over && isSecureContext && (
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
