import { expect } from 'chai';
import { fullTitleOf, productOf } from '../web/buyer/sales/products.ts';

describe('the sales of a group as one product', () => {
  const cases = [
    [['Runner · EU 42', 'Runner · EU 41'], 'Runner', ['EU 41', 'EU 42']],
    [['Anti-slip boot 10', 'Anti-slip boot 9.5'], 'Anti-slip boot', ['9.5', '10']],
    [['Tee (XL)', 'Tee (S)', 'Tee (M)'], 'Tee', ['S', 'M', 'XL']],
    [['Mug - Blue', 'Mug - Black'], 'Mug', ['Black', 'Blue']],
    [['跑鞋41码', '跑鞋42码'], '跑鞋', ['41码', '42码']],
    [['Cap 😀', 'Cap 😁'], 'Cap', ['😀', '😁']],
    [['Phone', 'Phone Pro'], undefined, ['Phone', 'Phone Pro']],
    [['羽绒服 黑色', '羽绒服 黑灰色'], '羽绒服', ['黑灰色', '黑色']],
    [['Pack 1,000', 'Pack 1,500'], 'Pack', ['1,000', '1,500']],
    [['羽绒服黑色', '羽绒服黑灰色'], undefined, ['羽绒服黑灰色', '羽绒服黑色']],
    [['Red T-shirt', 'Blue T-shirt'], undefined, ['Blue T-shirt', 'Red T-shirt']],
    [['Чайник', 'Чайница'], undefined, ['Чайник', 'Чайница']],
  ];
  for (const [titles, name, labels] of cases) {
    it(`names ${titles.join(' and ')} ${String(name ?? 'each by its own title')}`, () => {
      const product = productOf(titles.map((title) => ({ title, option: null })));
      expect([product.name, product.choices.map(({ label }) => label)]).to.eql([name, labels]);
    });
  }

  it("takes the operator's options for labels, and adds one to a title that lacks it", () => {
    const sales = [
      { title: 'Runner', option: 'EU 42' },
      { title: 'Runner', option: 'EU 9' },
    ];
    const { name, choices } = productOf(sales);
    expect([name, choices.map(({ label }) => label)]).to.eql(['Runner', ['EU 9', 'EU 42']]);
    expect([sales[0], { title: 'Runner EU 9', option: 'EU 9' }].map(fullTitleOf)).to.eql([
      'Runner · EU 42',
      'Runner EU 9',
    ]);
  });
});
