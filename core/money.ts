/** A thousand units at this price still add up exactly in a double. */
export const MAX_AMOUNT_MINOR = 1e12;

// ISO 4217's codes by their decimals. Intl is no substitute: its list differs from one Node or browser to the
// next, and it gives the digits in everyday use, not those that payment providers count in.
// Stored amounts depend on this table, so a code is never removed or moved, even once it is withdrawn.
const BY_EXPONENT = {
  0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
  2: `AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BOV BRL BSD BTN BWP BYN BZD
    CAD CDF CHE CHF CHW CNY COP COU CRC CUC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL
    GHS GIP GMD GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR
    LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB
    PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STN SVC SYP
    SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST XCD XCG XDR XSU YER ZAR ZMW
    ZWG ZWL`,
  3: 'BHD IQD JOD KWD LYD OMR TND',
  4: 'CLF UYW',
};

const exponents = new Map(
  Object.entries(BY_EXPONENT).flatMap(([exponent, codes]) =>
    codes.split(/\s+/).map((code): [string, number] => [code, Number(exponent)]),
  ),
);

export const CURRENCIES: readonly string[] = [...exponents.keys()].sort();

export const exponentOf = (currency: string): number => exponents.get(currency) ?? 2;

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
