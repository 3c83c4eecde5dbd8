import { expect } from 'chai';
import iconv from 'iconv-lite';
import { IdListFault, readIdList } from '../core/id-list.ts';

describe('reading a list of user ids', () => {
  const read = (contents, options?) => readIdList(Buffer.from(contents), options);
  const ids = ['00123', 'auth0|7', '买家 1'];
  const lines = ids.join('\n');

  const forms = {
    'one a line': [lines],
    'CRLF, spaces and empty lines': [`\r\n${ids.join(' \r\n\r\n ')}\r\n`],
    'a header, twice': [`User ID\n${lines}\nUser ID\n`],
    'a title above a header': [`Members, March\n\nemail\n${lines}`],
    'quotation marks and guards': [`"'00123",,\n"auth0|7",,\n="买家 1",,`],
    'a column among others': [`id;会员编号;name\n${ids.map((id, at) => `${at};${id};Smith, J`).join('\n')}`],
    'a column that is named': [`Kunde\tOrt\n${ids.join('\tBonn\n')}\t`, { column: 'kunde' }],
    'UTF-16 with its mark': [iconv.encode(lines, 'utf-16')],
    'GBK, when told': [iconv.encode(lines, 'gbk'), { encoding: 'gbk' }],
  };
  for (const [form, [contents, options]] of Object.entries(forms))
    it(`gives the same ids for ${form}`, () => expect(read(contents, options).ids).to.eql(ids));

  it('counts repeats, and tells upper case from lower', () => {
    expect(read('uid\na\nA\na')).to.eql({ ids: ['a', 'A'], repeats: 1, header: 'uid' });
  });

  const refusals: [string | Uint8Array, number | null, string, object?][] = [
    ['\n \n', null, 'no_user_ids'],
    ['a\n\n1.23457E+17', 3, 'lost_digits'],
    [`a\n${'b'.repeat(129)}`, 2, 'not_a_user_id'],
    ['a\nb\u200b', 2, 'not_a_user_id'],
    ['a\n#N/A', 2, 'not_a_user_id'],
    ['email,name\na@shop.example,A', 1, 'which_column'],
    ['user_id,member_id\n1,2', 1, 'which_column'],
    ['user_id,name\n1,A\n,B', 3, 'no_user_id'],
    ['user_id\n1,234', 2, 'too_many_cells'],
    ['a\n"b\nc', null, 'broken_quotes'],
    ['[\n"a",\n"b"\n]', null, 'not_a_text_list'],
    ['PK\u0003\u0004', null, 'not_a_text_list'],
    [iconv.encode(lines, 'gbk'), null, 'wrong_encoding'],
    ['a', null, 'unknown_encoding', { encoding: 'klingon' }],
    ['a,b\n1,2', null, 'not_in_file', { column: 'c' }],
  ];
  for (const [contents, row, code, options] of refusals) {
    it(`refuses ${JSON.stringify(String(contents).slice(0, 30))} as ${code}`, () => {
      expect(() => read(contents, options))
        .to.throw(IdListFault)
        .that.includes({ row, code });
    });
  }
});
