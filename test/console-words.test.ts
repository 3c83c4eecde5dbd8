import { expect } from 'chai';
import { CampaignInput } from '../core/api/campaigns.ts';
import { EventType, SubjectKind } from '../core/api/operations.ts';
import { SaleFields } from '../core/api/sales.ts';
import { BrandInput } from '../core/api/site.ts';
import { english } from '../core/english.ts';
import { toMajor } from '../core/money.ts';
import { refusalStatuses } from '../core/refusal.ts';
import { en } from '../web/console/text/en.ts';
import { faultsEn } from '../web/console/text/faults-en.ts';
import { faultsZh } from '../web/console/text/faults-zh.ts';
import { zh } from '../web/console/text/zh.ts';

const MINOR = 9004;
const INSTANT = '2030-03-01T02:00:00.000Z';
const ENVELOPE_ID = '0123456789abcdef0123456789abcdef';
const named = {
  currency: 'CNY',
  minimum: MINOR,
  maximum: MINOR,
  envelopeId: ENVELOPE_ID,
  status: 'paid',
  reason: 'late',
  values: ['甲', '乙'],
  modes: ['queue'],
  algorithms: ['甲'],
  unit: undefined,
};
/** Has every figure that a fault could ask for, by its name. */
const params = new Proxy(named, {
  get: (_, name: string) =>
    name in named ? named[name] : name.endsWith('Minor') ? MINOR : /(At|By)$/.test(name) ? INSTANT : 120,
});
const format = {
  money: toMajor,
  count: (value) => value.toLocaleString('en'),
  time: () => '10:00',
  span: () => '10:00',
};

/** What Chinese writes in Latin letters too. */
const NAMES =
  /Seckill|Redis|MySQL|Excel|CSV|JSON|JWT|xlsx|[KM]B|CNY|USD|UTF|GBK|Big5|Windows|Unicode|Asia\/Shanghai|https?|\(s\)|\/metrics|\b(iss|aud|exp)\b/g;
const latinIn = (sentence) => sentence.replace(NAMES, '').match(/[a-z]{2,}/gi) ?? [];

/** Every text of a catalogue, with figures put into those that take some. */
const textsIn = (entry) =>
  typeof entry === 'object'
    ? Object.values(entry).flatMap(textsIn)
    : [entry.call ? entry(1, 2, 3, 4) : entry];

describe("the console's words", () => {
  const codes = Object.keys(english);

  it('have a Chinese sentence for every fault', () => {
    for (const code of codes) {
      const sentence = faultsZh(format)[code](params);
      expect(sentence, code).to.match(/\p{Script=Han}{2}/u);
      expect(latinIn(sentence), code).to.deep.equal([]);
    }
  });

  it('give no fault in minor units, in UTC or by an id, and leave out no figure', () => {
    for (const wording of [faultsEn(format), faultsZh(format)]) {
      for (const code of codes.filter((one) => one !== 'below_taken')) {
        const unreadable = new RegExp(`9,?004|${INSTANT}|${ENVELOPE_ID}|minor unit|undefined|NaN`);
        expect(wording[code](params), code).not.to.match(unreadable);
      }
      expect(wording.over_budget(params)).to.include('90.04');
      expect(wording.overlaps(params)).to.include('10:00');
    }
  });

  it('are Chinese throughout in Chinese', () => {
    // The upload screens name a sheet's own columns.
    expect(textsIn({ ...zh, upload: '' }).flatMap(latinIn)).to.deep.equal([]);
  });

  it('name every refusal and event, and every subject and field that the history can show', () => {
    const fields = [SaleFields, CampaignInput, BrandInput].flatMap(({ shape }) => Object.keys(shape));
    for (const t of [en, zh]) {
      expect(t.reasons).to.include.all.keys(Object.keys(refusalStatuses));
      expect(t.webhooks.types).to.include.all.keys(EventType.options);
      expect(t.kinds).to.have.all.keys(SubjectKind.options);
      expect(t.fields).to.include.all.keys(fields);
    }
  });
});
