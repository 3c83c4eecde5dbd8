import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PreloadReport, Reading } from '../../../core/api/preload.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useLanguage } from '../../shared/language.tsx';
import { timeZone } from '../local-time.ts';
import { Control, timeZoneChoices } from '../parts/control.tsx';
import { PageHead, RefusalNotice } from '../parts/page.tsx';
import { useText } from '../text/text.ts';
import { type Job, useJob } from './upload-job.ts';
import { type Matches, NO_MATCHES, rememberMatches } from './upload-matches.ts';
import { Matching } from './upload-matching.tsx';
import { ReadingSummary, UploadReport, WarningSummary } from './upload-report.tsx';
import { templateLink } from './upload-template.ts';

/** What matching the columns may cure. */
const MISMATCHES = [
  'no_header',
  'unknown_column',
  'missing_column',
  'repeated_column',
  'needed_for_new_sale',
];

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
          <button type="button" class="button small primary" onClick={onApply}>
            {t.upload.apply}
          </button>
        )}
      </div>
    </>
  );
}

export function Upload(): VNode {
  const t = useText();
  const { language } = useLanguage();
  const { job, answer, change } = useJob();
  /** Matches that have been changed and not checked. The preview is not of those, so it cannot be applied. */
  const [edited, setEdited] = useState<Matches>();
  const { plain } = job;

  /** For a change after which the file may have other headers. */
  function reread(source: Partial<Job>): void {
    setEdited(undefined);
    change({ ...source, plain: undefined, matches: undefined });
  }

  function check(reading: Reading): void {
    const matches = edited ?? job.matches ?? NO_MATCHES;
    rememberMatches(reading, matches);
    setEdited(undefined);
    change({ matches });
  }

  async function choose(input: HTMLInputElement): Promise<void> {
    const chosen = input.files?.[0];
    if (!chosen) return;
    // A copy, so that what is applied is what was previewed, even if the sheet is saved again meanwhile.
    reread({ file: new File([await chosen.arrayBuffer()], chosen.name) });
    // Otherwise choosing the same file again, once corrected, would go unnoticed.
    input.value = '';
  }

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
              onChange={(zone) => change({ timeZone: zone })}
            />
          </div>
          <div class="field">
            <label for="encoding">{t.upload.encoding}</label>
            <Control
              id="encoding"
              aria-invalid={isAtFault('encoding')}
              choices={Object.entries(t.upload.encodings)}
              value={job.encoding}
              onChange={(encoding) => reread({ encoding })}
            />
          </div>
        </div>
      </div>
      {plain && !report?.applied && (
        <Matching
          plain={plain}
          isNeeded={Boolean(
            edited ?? job.matches ?? report?.faults.some(({ code }) => MISMATCHES.includes(code)),
          )}
          matches={edited ?? job.matches ?? NO_MATCHES}
          onChange={setEdited}
          onCheck={() => check(plain)}
        />
      )}
      <div class="lines" aria-live="polite">
        {job.file && !answer && (
          <label class="notice spread">
            {job.expect ? t.upload.saving : t.upload.checking} <progress />
          </label>
        )}
        {answer instanceof Refusal && <RefusalNotice refusal={answer} />}
        {report?.reading && <ReadingSummary report={report} reading={report.reading} />}
        {edited && <p class="notice warn">{t.upload.matching.unchecked}</p>}
        {report && !edited && (
          <Verdict report={report} onApply={() => change({ expect: report.fingerprint })} />
        )}
      </div>
      {report && <UploadReport report={report} />}
    </>
  );
}
