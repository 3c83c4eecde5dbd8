/** A thousand units at this price still add up exactly in a double. */
export const MAX_AMOUNT_MINOR = 1e12;

// ISO 4217's exceptions to two decimals. Intl is no substitute: it gives the digits in everyday use,
// which differ from those that payment providers count in, and from one browser to the next.
const EXPONENTS: [digits: number, currencies: string][] = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
];

export function exponentOf(currency: string): number {
  return EXPONENTS.find(([, currencies]) => currencies.includes(currency))?.[0] ?? 2;
}

/** `19.90` in CNY is 1990. Undefined unless the text is a plain decimal that the currency can hold exactly. */
export function toMinor(major: string, currency: string): number | undefined {
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d+))?$/.exec(major) ?? [];
  const exponent = exponentOf(currency);
  if (whole === undefined || /[^0]/.test(fraction.slice(exponent))) return undefined;
  return Number(whole + fraction.slice(0, exponent).padEnd(exponent, '0'));
}

/** 1990 in CNY is `19.90`. */
export function toMajor(minor: number, currency: string): string {
  const exponent = exponentOf(currency);
  const digits = String(minor).padStart(exponent + 1, '0');
  return exponent === 0 ? digits : `${digits.slice(0, -exponent)}.${digits.slice(-exponent)}`;
}
