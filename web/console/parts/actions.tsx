import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Refusal } from '../../../core/refusal.ts';
import { type Query, withQuery } from '../load.ts';
import { timeZone } from '../local-time.ts';
import { REST_MS, useSession } from '../session.ts';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';
import type { Search } from './filters.tsx';
import type { Field, Values } from './form-values.ts';
import { Form } from './form.tsx';

type ActionProps = {
  label: string;
  /** Announced once it has succeeded. */
  done: string;
  onDone?: () => void;
};

/**
 * A button that acts at once. It rests after any outcome, and when it turns into another, so that a second click
 * neither repeats the first nor undoes it, nor what a colleague has just done.
 */
export function Action({ label, done, run, onDone }: ActionProps & { run: () => Promise<unknown> }): VNode {
  const explain = useExplain();
  const { announce, isResting } = useSession();
  const [busy, setBusy] = useState(false);
  const [settledLabel, setSettledLabel] = useState(label);
  const isOff = busy || isResting || label !== settledLabel;

  useEffect(() => {
    const timer = setTimeout(() => setSettledLabel(label), REST_MS);
    return () => clearTimeout(timer);
  }, [label]);

  async function act(): Promise<void> {
    if (isOff) return;
    setBusy(true);
    const answer = await run();
    setBusy(false);
    if (answer instanceof Refusal) return announce(explain.refusal(answer), 'bad');
    announce(done);
    onDone?.();
  }

  return (
    <button type="button" class="button small" aria-disabled={isOff} onClick={act}>
      {label}
    </button>
  );
}

type DialogButtonProps = {
  label: string;
  look?: 'primary' | 'slight';
  children: (onClose: () => void) => VNode;
};

/** Its dialog is made anew at each opening, so that it starts from what the page shows then. */
export function DialogButton({ label, look, children }: DialogButtonProps): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class={`button small ${look ?? ''}`}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {open && children(() => setOpen(false))}
    </>
  );
}

type QuestionProps = Partial<Omit<ActionProps, 'label'>> & {
  title: string;
  about: string;
  details?: ComponentChildren;
  fields?: Field[];
  initial?: Values;
  run: (values: Values) => Promise<unknown>;
  onClose: () => void;
};

/** A dialog that asks for details, or for a second thought, and then acts. */
export function Question({
  title,
  about,
  details,
  fields = [],
  initial,
  done,
  run,
  onDone,
  onClose,
}: QuestionProps): VNode {
  const t = useText();
  const { announce } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const close = (): void => dialog.current?.close();

  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function submit(values: Values): Promise<Refusal | undefined> {
    const answer = await run(values);
    if (answer instanceof Refusal) return answer;
    close();
    if (done) announce(done);
    onDone?.();
    return undefined;
  }

  return (
    <dialog class="card" ref={dialog} aria-labelledby={id} aria-describedby={`${id}-about`} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      <div id={`${id}-about`} class="lines">
        <p class="muted">{about}</p>
        {details}
      </div>
      <Form groups={[{ fields }]} initial={initial} submitLabel={title} onSubmit={submit}>
        <button type="button" class="button" onClick={close}>
          {t.common.goBack}
        </button>
      </Form>
    </dialog>
  );
}

type AskProps = Omit<QuestionProps, 'title' | 'onClose'> &
  Omit<DialogButtonProps, 'children'> & { title?: string };

/** A button that first asks a question. */
export function Ask({ label, look, title = label, ...question }: AskProps): VNode {
  return (
    <DialogButton label={label} look={look}>
      {(onClose) => <Question {...question} title={title} onClose={onClose} />}
    </DialogButton>
  );
}

export function saveFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Safari reads the address after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A million rows take minutes on a slow line. */
const DOWNLOAD_TIMEOUT_MS = 30 * 60_000;

type ExportProps = {
  path: string;
  /** Made from what the boxes of `search` hold, whether or not that has been searched for. */
  query: Query;
  search: Search;
  /** The parts of the file's name. */
  name: (string | undefined)[];
};

/** A plain link could not carry the operator's key. */
export function Export({ path, query, search, name }: ExportProps): VNode {
  const t = useText();
  const { api } = useSession();
  const fileName = `${name.filter(Boolean).join('_')}.csv`;

  async function download(): Promise<Refusal | undefined> {
    // The table then shows what the file holds.
    search.submit();
    const address = withQuery(path, { ...query, timeZone: timeZone() });
    const file = await api.download(address, { timeoutMs: DOWNLOAD_TIMEOUT_MS });
    if (file instanceof Refusal) return file;
    saveFile(file, fileName);
    return undefined;
  }

  return <Action label={t.common.export} done={t.common.exported(fileName)} run={download} />;
}
