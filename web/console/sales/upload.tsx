import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PreloadReport } from '../../../core/api/preload.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useLanguage } from '../../shared/language.tsx';
import { withQuery } from '../load.ts';
import { timeZone } from '../local-time.ts';
import { Control, timeZoneChoices } from '../parts/control.tsx';
import { isRepeatedClick } from '../parts/outdated-notice.tsx';
import { PageHead, RefusalNotice } from '../parts/page.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { UploadReport, WarningSummary } from './upload-report.tsx';
import { templateLink } from './upload-template.ts';

const TIMEOUT_MS = 120_000;

function Verdict({ report, onApply }: { report: PreloadReport; onApply: () => void }): VNode {
  const t = useText();
  const count = (action: string): number => report.sales.filter((sale) => sale.action === action).length;
  const counts = [count('create'), count('update'), count('unchanged')] as const;
  if (report.faults.length > 0) return <p class="notice bad">{t.upload.faults(report.faults.length)}</p>;
  if (report.applied) return <p class="notice good">{t.upload.applied(...counts)}</p>;
  return (
    <>
      {report.outdated && <p class="notice bad">{t.upload.outdated}</p>}
      <WarningSummary report={report} />
      <div class="notice info spread">
        {t.upload.preview(...counts)}
        {count('unchanged') < report.sales.length && (
          <button
            type="button"
            class="button small primary"
            onClick={(event) => isRepeatedClick(event) || onApply()}
          >
            {t.upload.apply}
          </button>
        )}
      </div>
    </>
  );
}

/** `expect` is the fingerprint of the preview to apply. Without it, the file is only previewed. */
type Job = { file?: File; timeZone: string; encoding: string; expect?: string };

export function Upload(): VNode {
  const t = useText();
  const { language } = useLanguage();
  const { api } = useSession();
  const [job, setJob] = useState<Job>({ timeZone: timeZone(), encoding: 'utf-8' });
  const [finished, setFinished] = useState<{ job: Job; answer: PreloadReport | Refusal }>();
  const preview = (change: Partial<Job>): void =>
    setJob((last) => ({ ...last, ...change, expect: undefined }));

  useEffect(() => {
    const { file, ...options } = job;
    if (!file) return undefined;
    let wanted = true;
    const path = withQuery('/api/admin/preload', {
      ...options,
      name: file.name,
      dryRun: String(!job.expect),
    });
    void api.call<PreloadReport>('POST', path, { body: file, timeoutMs: TIMEOUT_MS }).then((answer) => {
      if (wanted) setFinished({ job, answer });
    });
    return () => {
      wanted = false;
    };
  }, [job]);

  async function choose(input: HTMLInputElement): Promise<void> {
    const chosen = input.files?.[0];
    if (!chosen) return;
    // A copy, so that what is applied is what was previewed, even if the sheet is saved again meanwhile.
    preview({ file: new File([await chosen.arrayBuffer()], chosen.name) });
    // Otherwise choosing the same file again, once corrected, would go unnoticed.
    input.value = '';
  }

  const answer = finished?.job === job ? finished.answer : undefined;
  const report = answer instanceof Refusal ? undefined : answer;
  const isAtFault = (control: string): boolean =>
    report?.faults.some(({ code }) => code.endsWith(control)) ?? false;
  return (
    <>
      <PageHead title={t.upload.title} about={t.upload.about} back={['/admin/sales', t.nav.sales]}>
        <a class="button small" {...templateLink(language)}>
          {t.upload.template}
        </a>
      </PageHead>
      <div class="card panel">
        <label class="drop">
          <strong>{job.file?.name ?? t.upload.choose}</strong>
          <span class="hint">{job.file ? t.upload.chooseAnother : t.upload.formats}</span>
          <input
            type="file"
            accept=".csv,.tsv,.txt,.xlsx,.json"
            onChange={(event) => choose(event.currentTarget)}
          />
        </label>
        <div class="fields">
          <div class="field">
            <label for="zone">{t.upload.timeZone}</label>
            <Control
              id="zone"
              aria-invalid={isAtFault('time_zone')}
              choices={timeZoneChoices(timeZone())}
              value={job.timeZone}
              onChange={(zone) => preview({ timeZone: zone })}
            />
          </div>
          <div class="field">
            <label for="encoding">{t.upload.encoding}</label>
            <Control
              id="encoding"
              aria-invalid={isAtFault('encoding')}
              choices={Object.entries(t.upload.encodings)}
              value={job.encoding}
              onChange={(encoding) => preview({ encoding })}
            />
          </div>
        </div>
      </div>
      <div class="lines" aria-live="polite">
        {job.file && !answer && (
          <label class="notice spread">
            {job.expect ? t.upload.saving : t.upload.checking} <progress />
          </label>
        )}
        {answer instanceof Refusal && <RefusalNotice refusal={answer} />}
        {report && <Verdict report={report} onApply={() => setJob({ ...job, expect: report.fingerprint })} />}
      </div>
      {report && <UploadReport report={report} />}
    </>
  );
}
