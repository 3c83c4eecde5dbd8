import { toMajor } from '../../core/money.ts';
import type { Answer, Kind } from './seckill.ts';

type Notice = [title: string, text: string];

const amountOf = (minor: number, currency: string): string =>
  `${minor < 0 ? '−' : ''}${toMajor(Math.abs(minor), currency)}`;

const en = {
  tag: 'en',
  language: 'English',
  shop: 'Example Shop',
  sales: 'Sales',
  products: 'Products',
  yourOrder: 'Your order:',
  footer: 'A stand-in for your shop, with play money.',
  money: (minor: number, currency: string): string => `${amountOf(minor, currency)} ${currency}`,

  signIn: 'Sign in',
  anyName: 'Any name will do. Use another in a private window to be a second buyer.',
  name: 'Name',
  nameRule: (most: number): string => `Type a name of 1 to ${most} characters.`,

  checkout: 'Checkout',
  envelopeFor: (shares: number): string => `Red envelope for ${shares}`,
  pay: (amount: string): string => `Pay ${amount}`,
  deliverTo: (fee: string): string => `Or have it delivered, for ${fee}, to this address`,
  payWithDelivery: (amount: string): string => `Pay ${amount} with delivery`,
  addressRule: (most: number): string => `Type an address of 1 to ${most} characters.`,
  nothingToPay: (kind: Kind, status: string): string =>
    `There is nothing to pay: this ${kind} is ${status.replace('_', ' ')}.`,
  back: { order: 'Back to your orders', envelope: 'Back to your envelope' },
  receipts: {
    unanswered: [
      'Payment received',
      'We are confirming it. You may close this page, and need not pay again.',
    ],
    accepted: ['Paid. Thank you!', 'Your payment is confirmed.'],
    refund_due: [
      'Payment refunded',
      'This could no longer be paid for. The money goes back to your account.',
    ],
    unrecorded: [
      'Payment refunded',
      'Your payment could not be accepted. The money is back in your account.',
    ],
    conflict: ['Payment received', 'We need to check it. Please contact us, and do not pay again.'],
  } satisfies Record<Answer | 'unanswered', Notice>,

  account: 'Your account',
  credited: 'Credited so far: ',
  total: (amounts: string[]): string => amounts.join(' and ') || 'nothing',
  changeAccount: 'Sign in as someone else',
  delivered: (title: string): string => `${title}, delivered`,
  refund: 'Refund of a payment',
  share: 'Share of a red envelope',
  rest: 'Unclaimed rest of your red envelope',

  notices: {
    noBill: ['Not found', 'This account has no such order or envelope.'],
    noPage: ['Not found', 'There is nothing at this address.'],
    fromOtherSite: ['Not allowed', 'This request came from another site.'],
    toOtherSite: ['Not allowed', 'This link leads to a site that the shop does not know.'],
    failed: ['Something went wrong', 'Reload this page to try again. You will not pay twice.'],
  } satisfies Record<string, Notice>,
};

export type Text = typeof en;

const WHY_NOTHING_TO_PAY: Record<string, string> = {
  paid: '已支付',
  confirmed: '已确认',
  cancelled: '已取消',
  expired: '已过期',
  upcoming: '已支付',
  open: '已支付',
  sold_out: '已领完',
};

const zh: Text = {
  tag: 'zh-CN',
  language: '中文',
  shop: '示例商城',
  sales: '秒杀',
  products: '商品',
  yourOrder: '你的订单：',
  footer: '这里代替你的商城做演示，不涉及真实资金。',
  money: (minor, currency) => `${amountOf(minor, currency)} ${currency === 'CNY' ? '元' : currency}`,

  signIn: '登录',
  anyName: '随便起个名字即可。在无痕窗口中换一个名字，就是第二位买家。',
  name: '名字',
  nameRule: (most) => `请输入 1 至 ${most} 个字的名字。`,

  checkout: '收银台',
  envelopeFor: (shares) => `红包（${shares} 个）`,
  pay: (amount) => `支付 ${amount}`,
  deliverTo: (fee) => `或加 ${fee} 运费，配送到以下地址`,
  payWithDelivery: (amount) => `支付 ${amount}（含运费）`,
  addressRule: (most) => `请输入 1 至 ${most} 个字的地址。`,
  nothingToPay: (kind, status) =>
    `该${kind === 'order' ? '订单' : '红包'}${WHY_NOTHING_TO_PAY[status] ?? '已结束'}，无需付款。`,
  back: { order: '返回我的订单', envelope: '返回我的红包' },
  receipts: {
    unanswered: ['已收到付款', '正在确认。你可以关闭本页，无需再次付款。'],
    accepted: ['支付成功，谢谢！', '你的付款已确认。'],
    refund_due: ['已退款', '付款时已无法支付，款项将退回你的账户。'],
    unrecorded: ['已退款', '这笔付款未被受理，款项已退回你的账户。'],
    conflict: ['已收到付款', '这笔付款需要核对。请联系我们，不要重复付款。'],
  },

  account: '我的账户',
  credited: '累计入账：',
  total: (amounts) => amounts.join('、') || '暂无',
  changeAccount: '切换账号',
  delivered: (title) => `${title}（含配送）`,
  refund: '付款退回',
  share: '领取的红包',
  rest: '红包未领完的部分',

  notices: {
    noBill: ['未找到', '当前账号下没有这个订单或红包。'],
    noPage: ['未找到', '这个页面不存在。'],
    fromOtherSite: ['无法继续', '这个请求来自其他网站。'],
    toOtherSite: ['无法继续', '这个链接指向商城不认识的网站。'],
    failed: ['出错了', '请刷新本页重试，不会重复扣款。'],
  },
};

export const texts = { en, zh };
export type Language = keyof typeof texts;

/** For what is written down now, and read later in either language. */
export type Phrase = Record<Language, string>;

export const phrase = (say: (text: Text, language: Language) => string): Phrase => ({
  en: say(en, 'en'),
  zh: say(zh, 'zh'),
});
