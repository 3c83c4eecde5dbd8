/** Something wrong with a setting or a service. Its words never hold a secret. */
export type Finding = {
  /**
   * - `fatal`: nothing can be sold, and waiting will not mend it. It stops a start.
   * - `outage`: the service does not serve just now. A process starts, and keeps trying.
   * - `warning`: sales work, but a promise is at risk.
   */
  severity: 'fatal' | 'outage' | 'warning';
  cause: string;
  cure: string;
};

export const fatal = (cause: string, cure: string): Finding => ({ severity: 'fatal', cause, cure });
export const outage = (cause: string, cure: string): Finding => ({ severity: 'outage', cause, cure });
export const warning = (cause: string, cure: string): Finding => ({ severity: 'warning', cause, cure });

/** The nodes of a cluster are likely to have the same fault. */
export const distinct = (findings: Finding[]): Finding[] => [
  ...new Map(findings.map((finding) => [finding.cause, finding])).values(),
];

export const inWords = ({ cause, cure }: Finding): string => `${cause}. ${cure}.`;

const TLS_CURES: [RegExp, string][] = [
  [/altnames|cert's CN/i, 'Use a host name that its certificate has'],
  [/certificate (has expired|is not yet valid)/i, "Renew its certificate, or set this machine's clock"],
  [/self.signed|unable to (get|verify)/i, 'Name the file of its authority in NODE_EXTRA_CA_CERTS'],
  [/wrong version number|packet length too long|not support secure/i, 'Use the port where it speaks TLS'],
];

/** For a connection that failed before the service could say anything. */
export function unreachable(service: string, setting: string, error: NodeJS.ErrnoException): Finding {
  // A name with several addresses fails with no message of its own.
  const why = (error.message || error.code || '').trim().replace(/\.$/, '');
  const [, cure] = TLS_CURES.find(([pattern]) => pattern.test(why)) ?? [];
  return outage(
    `Cannot reach ${service} at ${setting}: ${why}`,
    cure ?? 'Start it, or check the host, the port and whether it wants TLS',
  );
}
