import { expect } from 'chai';
import { Refusal, refusalStatuses, refuse } from '../core/refusal.ts';
import { pageCatalogues as catalogues } from '../web/buyer/text/page-text.ts';
import { wordRefusal } from '../web/buyer/text/refusal-words.ts';
import { formatFor } from '../web/shared/format.ts';

const LOCALES = { en: 'en', zh: 'zh-CN' };
const said = (language, refusal, subject = 'sale') =>
  wordRefusal(catalogues[language], formatFor(LOCALES[language]), subject, refusal);

/** Every message, those with figures called with a 7 for each. */
const messagesOf = (value) =>
  typeof value === 'object'
    ? Object.values(value).flatMap(messagesOf)
    : [typeof value === 'function' ? value(7, 7, 7) : value];

describe("the buyer's words", () => {
  it('say every refusal in each language, whatever cause comes with it', () => {
    const causes = [
      undefined,
      'too_big',
      'one_that_a_later_server_has',
      ...Object.keys(catalogues.en.causes),
    ];
    for (const code of Object.keys(refusalStatuses)) {
      for (const cause of causes) {
        for (const subject of ['sale', 'envelope', 'code']) {
          const refusal = new Refusal(code, cause ? [{ field: 'someField', code: cause, params: {} }] : []);
          const what = `${code} ${cause} ${subject}`;
          expect(said('zh', refusal, subject), what).to.match(/^[^a-z]*\p{Script=Han}[^a-z]*[。！]$/iu);
          expect(said('en', refusal, subject), what).to.match(/^[A-Z][^_\p{Script=Han}]+[.!]$/u);
          expect(said('en', refusal, subject), what).to.not.match(/undefined|someField/);
        }
      }
    }
  });

  it('say amounts in major units, where the API has minor ones', () => {
    const refusal = refuse('invalid', 'amountMinor', 'too_big', { maximum: 9004, currency: 'CNY' });
    expect(said('zh', refusal)).to.equal('单个红包最多 ¥90.04，请减少金额。');
    expect(said('en', refusal)).to.include('CN¥90.04');
  });

  it('say how long a rate limit lasts', () => {
    expect(said('zh', new Refusal('rate_limited', [], 4))).to.equal('操作太频繁，请4秒钟后再试。');
  });

  it('have no English in Chinese', () => {
    const english = messagesOf(catalogues.zh).filter((message) =>
      /[a-z]/i.test(message.replace(/ID|https/, '')),
    );
    expect(english).to.eql([]);
  });

  it("name a time's zone", () => {
    expect(formatFor('zh-CN').zonedTime(0)).to.match(/^[^a-z]+时[^a-z]*$/i);
    expect(formatFor('en').zonedTime(0)).to.match(/M [A-Z]{3}/);
  });
});
