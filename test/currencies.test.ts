import { expect } from 'chai';
import { CURRENCIES, exponentOf, toMajor } from '../core/money.ts';
import { expectRefusal, orderOf } from './support/answers.ts';
import { saleInput } from './support/stack.ts';
import { useStack } from './support/suite.ts';

/** What release 0.1.0 accepted on Node 20, 22 and 24, by its exponents. Shops have amounts stored in these. */
const RELEASED = {
  0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF',
  2: `AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD
    CDF CHF CNY COP CRC CUC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ
    GYD HKD HNL HRK HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL
    MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN
    QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP
    TRY TTD TWD TZS UAH USD UYU UZS VES WST XCD XCG XDR XSU YER ZAR ZMW ZWG ZWL`,
  3: 'BHD IQD JOD KWD LYD OMR TND',
};

describe('currencies', () => {
  const stack = useStack();

  it('keep the exponent that they were released with', () => {
    for (const [exponent, codes] of Object.entries(RELEASED)) {
      for (const code of codes.split(/\s+/)) {
        expect(CURRENCIES).to.include(code);
        expect(exponentOf(code), code).to.equal(Number(exponent));
      }
    }
  });

  it('are sold in although Intl does not list them', async () => {
    for (const [currency, price] of Object.entries({ CLF: '0.1990', UYI: '1990', VED: '19.90' })) {
      const order = await orderOf(stack.buyer('buyer-1'), (await stack.createSale({ currency })).id);
      expect(toMajor(order.amountMinor, order.currency)).to.equal(price);
    }
  });

  it('do not include metals, made-up codes or lower case', async () => {
    for (const currency of ['XAU', 'XXX', 'RMB', 'cny', ''])
      expectRefusal(
        await stack.admin.put('/api/admin/sales/odd', saleInput({ currency })),
        'invalid',
        /4217/,
      );
  });
});
