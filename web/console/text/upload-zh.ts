import type { uploadEn } from './upload-en.ts';

export const uploadZh: typeof uploadEn = {
  upload: {
    title: '上传表格',
    about: '保存前会先显示将发生的变更。整个文件要么全部导入，要么全不导入。',
    template: '下载模板',
    choose: '选择文件，或拖到这里',
    chooseAnother: '修改后请重新选择，也可以换一个文件。',
    formats: '支持 xlsx、CSV、JSON，中英文表头均可',
    timeZone: '表格所用时区',
    encoding: 'CSV 文件编码',
    encodings: {
      'utf-8': 'UTF-8',
      gbk: 'GBK（中文版 Excel）',
      big5: 'Big5（繁体中文）',
      'windows-1252': 'Windows-1252（西文版 Excel）',
      'utf-16': 'UTF-16（Unicode 文本）',
    },
    checking: '正在检查文件…',
    saving: '正在保存…',
    faults: (count) => `文件有 ${count} 处错误，没有保存任何内容。`,
    preview: (created, changed, same) =>
      `将新建 ${created} 个，修改 ${changed} 个，${same} 个不变。尚未保存。`,
    applied: (created, changed, same) => `已保存：新建 ${created} 个，修改 ${changed} 个，${same} 个不变。`,
    outdated: '没有保存：预览之后，相关秒杀有了变动。下面是最新的预览，请核对后再导入。',
    warnings: (rows) => `导入前请先核对以下 ${rows} 行。`,
    inRow: (row, id) => `第 ${row} 行（${id}）`,
    moreWarnings: (rows) => `另有 ${rows} 行，已排在下表最前面。`,
    apply: '确认导入',
    row: '行',
    column: '列',
    fault: '错误',
  },
};
