import type { SheetWording } from '../../../core/sheet-fault.ts';
import type { Format } from '../../shared/format.ts';
import { zh } from './zh.ts';

export const sheetFaultsZh = (format: Format): SheetWording => ({
  file_too_large: ({ maxBytes }) => `文件超过 ${maxBytes / 2 ** 20} MB，请拆分后上传。`,
  unpacks_too_large: ({ maxBytes }) =>
    `工作簿解压后超过 ${maxBytes / 2 ** 20} MB，请把秒杀数据复制到新工作簿中。`,
  too_big_to_read: () => '文件太大，无法读取。请把秒杀数据复制到新文件中。',
  too_much_text: () => '文件中的文字太多，请拆分后上传。',
  too_many_sales: ({ maximum }) => `文件中的秒杀超过 ${format.count(maximum)} 场，请拆分后上传。`,
  too_many_columns: ({ maximum }) => `文件不能超过 ${maximum} 列。`,
  unknown_encoding: ({ encoding }) =>
    `无法识别编码“${encoding}”，请在上方的“${zh.upload.encoding}”中另选一种。`,
  wrong_encoding: ({ encoding }) =>
    `文件不是 ${encoding.toUpperCase()} 编码。请在上方的“${zh.upload.encoding}”中选择正确的编码，或把文件另存为“CSV UTF-8”。`,
  unknown_time_zone: ({ timeZone }) =>
    `无法识别时区“${timeZone}”，请在上方的“${zh.upload.timeZone}”中另选一个。`,
  old_workbook: () => '这是旧版 xls 工作簿，或设有密码。请另存为不带密码的 xlsx 或 CSV。',
  damaged_workbook: () => '文件已损坏，或不是 xlsx 工作簿。请重新保存为 xlsx 或 CSV。',
  several_sheets: ({ names }) =>
    `多个工作表中都有秒杀数据：“${names.join('”、“')}”。请只保留一个，隐藏或删除其余的。`,
  broken_quotes: ({ row }) => `第 ${row} 行的引号（"）没有闭合，或闭合后还有多余的文字。`,
  not_json: () => '文件不是有效的 JSON，请检查括号、引号和逗号。',
  not_a_list: () => 'JSON 须为秒杀列表，例如 [{ "编号": "1001", "库存": 100 }]。',
  no_header: () =>
    `找不到可识别的表头。请在上方的“${zh.upload.matching.title}”中指定各列，或改用模板中的列名。`,
  no_sales: () => '文件中没有秒杀数据。',

  not_a_pair: ({ value }) => `“${value}”没有写明哪一列对应哪个字段。`,
  not_in_file: ({ header }) => `文件中没有“${header}”这一列。`,
  not_our_column: ({ value }) => `秒杀没有“${value}”这个字段。`,
  given_twice: ({ value }) => `“${value}”被指定了不止一次。`,

  not_a_text_list: () => '这不是纯文本名单。请另存为 CSV，或每行写一个编号。',
  no_user_ids: () => '文件中没有用户编号。',
  which_column: ({ names }) => `有多列内容：“${names.join('”、“')}”。请把编号所在列的列名改为“用户编号”`,
  no_user_id: () => '缺少用户编号',
  not_a_user_id: ({ value }) => `“${value}”不是有效的用户编号：最多 128 个字符，且不能含不可见字符`,

  missing_column: () => '缺少此列',
  unknown_column: () => `无法识别。请在上方的“${zh.upload.matching.title}”中指定对应的字段，或选择忽略`,
  repeated_column: ({ header }) => `与“${header}”列重复`,
  too_many_cells: ({ cells, headers }) =>
    `本行有 ${cells} 个单元格，而表头只有 ${headers} 列。含有分隔符的内容请用半角双引号括起来`,
  cell_without_header: ({ position }) => `第 ${position} 列有内容，但没有列名`,
  repeated_id: ({ value, firstRow }) => `“${value}”与第 ${firstRow} 行重复`,
  needed_for_new_sale: () =>
    `新建秒杀时必须填写。可在上方的“${zh.upload.matching.title}”中选择一列，或统一填写`,
  needed_for_new_currency: () => '修改币种时必须一并填写',

  empty_cell: () => '不能为空',
  cell_too_long: () => '内容太长',
  merged_cell: () => '与上方的单元格合并了。请取消合并，逐行填写',
  not_one_value: () => '只能填写一个值',
  formula_error: ({ value }) => `公式没有算出结果（${value}）`,
  turned_into_date: () => '被自动转成了日期。请把单元格格式设为文本后重新输入',
  lost_digits: ({ value }) => `“${value}”被存成了数字，末尾几位已丢失。请以文本格式重新输入`,
  stored_as_number: ({ value }) =>
    `被存成了数字 ${value}，可能与表格中显示的不同。请把单元格格式设为文本后重新输入`,
  not_a_mode: ({ value }) => `无法识别“${value}”，请填写“先到先得”“抽签”或“排队”`,
  not_early_access: ({ value }) =>
    `无法识别“${value}”。请先写人群编号，空一格，再写开抢时间；多个人群用分号隔开`,
  not_yes_or_no: ({ value }) => `无法识别“${value}”，请填写“是”或“否”`,

  not_a_count: ({ value }) => `“${value}”不是大于或等于 0 的整数`,
  not_a_price: ({ value }) => `“${value}”不是有效的价格，请写成 19.90 这样的格式`,
  ambiguous_number: ({ value, asThousands, asDecimals }) =>
    `“${value}”可能是 ${asThousands}，也可能是 ${asDecimals}。请不要使用千位分隔符`,
  too_many_decimals: ({ value, currency, decimals }) =>
    `“${value}”的小数位太多：${currency} ${decimals ? `最多 ${decimals} 位小数` : '不能有小数'}`,
  foreign_sign: ({ value, currency, sign }) => `“${value}”不是有效的 ${currency} 价格，不能带“${sign}”`,
  price_too_high: ({ maximumMinor, currency }) => `不能超过 ${format.money(maximumMinor, currency)}`,

  not_a_time: ({ value }) => `“${value}”不是有效的时间，请写成 2027-03-01 10:00 这样的格式`,
  impossible_time: ({ value }) => `“${value}”这个日期或时间不存在`,
  ambiguous_date: ({ value }) =>
    `“${value}”分不清是日/月还是月/日。请把年份写在最前面（2027-03-01），或把表格另存为 xlsx`,
  needs_time_of_day: ({ value }) => `“${value}”缺少具体时刻，例如 00:00 或 24:00`,
  needs_time_zone: () => `没有注明时区，请在上方的“${zh.upload.timeZone}”中选择`,
  skipped_time: ({ value, timeZone }) => `${timeZone} 因夏令时拨快时钟，没有“${value}”这个时间`,
  repeated_time: ({ value, timeZone, offset }) =>
    `${timeZone} 因夏令时结束拨回时钟，“${value}”会出现两次。请加上时区偏移，例如 ${offset}`,
});
