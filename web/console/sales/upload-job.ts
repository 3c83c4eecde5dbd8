import { useEffect, useState } from 'preact/hooks';
import type { PreloadReport, Reading } from '../../../core/api/preload.ts';
import { Refusal } from '../../../core/refusal.ts';
import { timeZone } from '../local-time.ts';
import { useSession } from '../session.ts';
import { type Matches, queryOf, recallMatches } from './upload-matches.ts';

const TIMEOUT_MS = 120_000;

export type Job = {
  file?: File;
  timeZone: string;
  encoding: string;
  /** Known once the file has been read with nothing said about its columns. */
  plain?: Reading;
  matches?: Matches;
  /** The fingerprint of the preview to apply. Without it, the file is only previewed. */
  expect?: string;
};

function pathOf({ timeZone, encoding, plain, matches, expect }: Job, { name }: File): string {
  const query = new URLSearchParams([
    ...Object.entries({ name, timeZone, encoding, ...(expect ? { expect } : { dryRun: 'true' }) }),
    ...(plain && matches ? queryOf(matches, plain) : []),
  ]);
  return `/api/admin/preload?${String(query)}`;
}

/** Sends the file whenever the job changes. `answer` is undefined until the latest job has one. */
export function useJob(): {
  job: Job;
  answer?: PreloadReport | Refusal;
  change: (change: Partial<Job>) => void;
} {
  const { api } = useSession();
  const [{ job, answer }, setState] = useState<{ job: Job; answer?: PreloadReport | Refusal }>({
    job: { timeZone: timeZone(), encoding: 'utf-8' },
  });

  function finish(arrived: PreloadReport | Refusal): void {
    const plain = job.plain ?? (arrived instanceof Refusal ? undefined : (arrived.reading ?? undefined));
    const matches = job.matches ?? (plain && recallMatches(plain));
    // Matches that are recalled just now call for another preview.
    const next = { job: { ...job, plain, matches }, answer: matches === job.matches ? arrived : undefined };
    setState((current) => (current.job === job ? next : current));
  }

  useEffect(() => {
    if (!job.file || answer) return;
    void api
      .call<PreloadReport>('POST', pathOf(job, job.file), { body: job.file, timeoutMs: TIMEOUT_MS })
      .then(finish);
  }, [job]);

  return {
    job,
    answer,
    change: (change) => setState((last) => ({ job: { ...last.job, expect: undefined, ...change } })),
  };
}
