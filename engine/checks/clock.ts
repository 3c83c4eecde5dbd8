import { type Finding, warning } from './finding.ts';

/** Far more than NTP leaves, and about where buyers see a countdown end while the sale is still shut. */
const MAX_SKEW_MS = 1000;

/** The service read its clock at some time during the call, so a slow call never passes for a wrong clock. */
export async function checkClock(service: string, readMs: () => Promise<number>): Promise<Finding[]> {
  const sentAt = Date.now();
  const theirs = await readMs();
  const [ahead, behind] = [theirs - Date.now(), sentAt - theirs];
  const skewMs = Math.max(ahead, behind);
  if (skewMs <= MAX_SKEW_MS) return [];
  const skew = `${(skewMs / 1000).toFixed(1)} s ${ahead > 0 ? 'ahead of' : 'behind'}`;
  return [warning(`The clock of ${service} is ${skew} this machine's`, 'Keep both in step with NTP')];
}
