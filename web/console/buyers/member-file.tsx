// Loads a file of ids into an audience: read in the browser, shown, and then sent in small calls.
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { MAX_MEMBERS_PER_CALL } from '../../../core/api/audiences.ts';
import { chunks } from '../../../core/collections.ts';
import { type IdList, IdListFault, MAX_LIST_BYTES, readIdList } from '../../../core/id-list.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { Control } from '../parts/control.tsx';
import { Panel, RefusalNotice } from '../parts/page.tsx';
import { useSession } from '../session.ts';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';

/** Browsers open six connections to a server, and the page needs the others for its figures. */
const CALLS_AT_ONCE = 4;
const IDS_SHOWN = 3;
/** Reading a long file holds the page up, so the words that say so are painted first. */
const PAINT_MS = 50;

type Props = { path: string; onLoaded: () => void };
type Progress = { sent: number; added: number; refusal?: Refusal };

function Sending({ list: { ids, header, repeats }, path, onLoaded }: Props & { list: IdList }): VNode {
  const text = useText().memberFile;
  const { count } = useFormat();
  const { api } = useSession();
  const [progress, setProgress] = useState<Progress>();
  const isWanted = useRef(true);
  useEffect(() => () => void (isWanted.current = false), []);

  /** After a refusal it goes on from the round that failed, since adding a member twice does no harm. */
  async function send(): Promise<void> {
    let { sent, added } = progress ?? { sent: 0, added: 0 };
    let refusal: Refusal | undefined;
    // The database takes ids that come in order much faster.
    const sorted = [...ids].sort();
    while (sent < ids.length && !refusal && isWanted.current) {
      setProgress({ sent, added });
      const round = sorted.slice(sent, sent + CALLS_AT_ONCE * MAX_MEMBERS_PER_CALL);
      const answers = await Promise.all(
        [...chunks(round, MAX_MEMBERS_PER_CALL)].map((userIds) =>
          api.call<{ added: number }>('POST', path, { body: { userIds } }),
        ),
      );
      for (const answer of answers) {
        if (answer instanceof Refusal) refusal = answer;
        else added += answer.added;
      }
      if (!refusal) sent += round.length;
    }
    setProgress({ sent, added, refusal });
    onLoaded();
  }

  if (progress?.sent === ids.length)
    return <p class="notice good">{text.done(count(ids.length), count(progress.added))}</p>;
  const sent = progress && text.sent(count(progress.sent), count(ids.length));
  if (progress && !progress.refusal)
    return (
      <label class="notice spread" aria-live="off">
        {sent} {text.keepOpen} <progress value={progress.sent} max={ids.length} />
      </label>
    );
  return (
    <>
      <RefusalNotice refusal={progress?.refusal} />
      <div class="notice info spread">
        <div>
          <p>{sent ?? text.preview(count(ids.length), ids.slice(0, IDS_SHOWN).join(', '))}</p>
          {header && <p>{text.column(header)}</p>}
          {repeats > 0 && <p>{text.repeats(count(repeats))}</p>}
        </div>
        <button type="button" class="button small primary" onClick={send}>
          {progress ? text.goOn : text.add}
        </button>
      </div>
    </>
  );
}

function FileFault({ fault }: { fault: IdListFault }): VNode {
  const t = useText();
  const words = useExplain().sheetFault(fault);
  return (
    <p class="notice bad">
      {fault.row === null ? words : t.common.inField(t.memberFile.row(fault.row), words)}
    </p>
  );
}

type Job = { name?: string; bytes?: Uint8Array; encoding: string };

export function MemberFile(props: Props): VNode {
  const t = useText();
  const [job, setJob] = useState<Job>({ encoding: 'utf-8' });
  const [read, setRead] = useState<{ job: Job; found: IdList | IdListFault }>();
  const found = read?.job === job ? read.found : undefined;

  useEffect(() => {
    const { bytes, encoding } = job;
    if (!bytes) return undefined;
    const timer = setTimeout(() => {
      try {
        setRead({ job, found: readIdList(bytes, { encoding }) });
      } catch (error) {
        if (!(error instanceof IdListFault)) throw error;
        setRead({ job, found: error });
      }
    }, PAINT_MS);
    return () => clearTimeout(timer);
  }, [job]);

  async function choose(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    // One byte too many is enough to be told that the file is too large.
    const bytes = new Uint8Array(await file.slice(0, MAX_LIST_BYTES + 1).arrayBuffer());
    input.value = '';
    setJob((last) => ({ ...last, name: file.name, bytes }));
  }

  return (
    <Panel title={t.memberFile.title}>
      <label class="drop">
        <strong>{job.name ?? t.upload.choose}</strong>
        <span class="hint">{t.memberFile.formats}</span>
        <input type="file" accept=".csv,.tsv,.txt" onChange={(event) => choose(event.currentTarget)} />
      </label>
      {(job.encoding !== 'utf-8' || (found instanceof IdListFault && found.code.endsWith('encoding'))) && (
        <div class="field">
          <label for="encoding">{t.upload.encoding}</label>
          <Control
            id="encoding"
            choices={Object.entries(t.upload.encodings)}
            value={job.encoding}
            onChange={(encoding) => setJob({ ...job, encoding })}
          />
        </div>
      )}
      <div class="lines" aria-live="polite">
        {job.bytes && !found && <p class="notice">{t.upload.checking}</p>}
        {found &&
          (found instanceof IdListFault ? <FileFault fault={found} /> : <Sending {...props} list={found} />)}
      </div>
    </Panel>
  );
}
