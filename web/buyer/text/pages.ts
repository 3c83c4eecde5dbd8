import { period } from './period.ts';

const en = {
  tabs: { sales: 'Sales', orders: 'Orders', envelopes: 'Envelopes' },
  brandLinks: { homeUrl: 'To the shop', termsUrl: 'Terms', privacyUrl: 'Privacy' },
  offerTitle: 'Is this your account?',
  offerLead: 'This link would sign you in. What you then order or pay for belongs to this account.',
  accountId: 'Account ID',
  accountName: 'Display name, which anyone can choose',
  offerReplaces: (id: string): string => `You are signed in to a different account: ${id}`,
  acceptOffer: 'It is mine. Sign in',
  keepAccount: 'Keep my current account',
  staySignedOut: 'Continue signed out',
  brokenSignIn: 'This sign-in link has expired or is not valid.',
  showMore: 'Show more',
  wentThrough: 'Your request went through.',
  view: 'View',
  close: 'Close',
  stopTrying: 'Stop trying',

  salesTitle: 'Flash sales',
  salesLead: 'Sharp prices, while stocks last.',
  noSales: 'No sales are planned just now. Come back soon.',
  shelves: { now: 'On now', soon: 'Coming up', over: 'Over' },
  slotRows: { days: 'Day', times: 'Start time' },
  today: 'Today',
  tomorrow: 'Tomorrow',
  choices: (count: number): string => `${count} options`,
  details: 'Details',
  perBuyer: (units: number): string =>
    units === 1 ? 'One per customer' : `One order per customer, of up to ${units}`,
  onePerGroup: (units: number): string =>
    `One option per customer${units > 1 ? `, up to ${units} of it` : ''}`,
  payWithin: (seconds: number): string => `Pay within ${period(seconds, 'en')}, or your order is released`,
  attempts: (most: number): string =>
    `Once ${most === 1 ? 'an order of yours has' : `${most} of your orders have`} been cancelled or not paid in time, you cannot order this again`,

  raffleTerms: 'Winners are drawn at the end. Entering early gives no advantage',
  lossTerms: 'Each draw that you have lost since your last win gives you one more chance, up to 10 in all',

  queueTerms: 'All who join before the start are shuffled, so speed wins nothing. Latecomers go to the back',
  placeInTitle: (place: string): string => `No. ${place}`,

  signInForCode: 'Sign in to use your code',

  ordersTitle: 'My orders',
  signInForOrders: 'Sign in to see your orders',
  noOrders: 'You have no orders yet.',
  orderNumber: 'Order',
  orderStatuses: {
    unpaid: 'To pay',
    paid: 'Paid',
    confirmed: 'Confirmed',
    expired: 'Expired',
    cancelled: 'Cancelled',
  },
};

const zh: typeof en = {
  tabs: { sales: '秒杀', orders: '订单', envelopes: '红包' },
  brandLinks: { homeUrl: '商城首页', termsUrl: '服务条款', privacyUrl: '隐私政策' },
  offerTitle: '这是你的账号吗？',
  offerLead: '此链接将登录以下账号，之后的订单和付款都归该账号所有。',
  accountId: '账号 ID',
  accountName: '昵称（可随意设置，不能证明身份）',
  offerReplaces: (id) => `你当前登录的是另一个账号：${id}`,
  acceptOffer: '是我的账号，登录',
  keepAccount: '继续使用当前账号',
  staySignedOut: '暂不登录',
  brokenSignIn: '此登录链接无效或已过期。',
  showMore: '查看更多',
  wentThrough: '你的请求已成功。',
  view: '查看',
  close: '关闭',
  stopTrying: '停止重试',

  salesTitle: '限时秒杀',
  salesLead: '限量好价，售完即止。',
  noSales: '暂时没有秒杀活动，过会儿再来看看吧。',
  shelves: { now: '正在抢购', soon: '即将开始', over: '已结束' },
  slotRows: { days: '日期', times: '场次' },
  today: '今天',
  tomorrow: '明天',
  choices: (count) => `${count} 种规格`,
  details: '商品详情',
  perBuyer: (units) => (units === 1 ? '每人限购 1 件' : `每人限下一单，最多 ${units} 件`),
  onePerGroup: (units) => `每人限选一种规格，限购 ${units} 件`,
  payWithin: (seconds) => `请在${period(seconds, 'zh')}内付款，超时订单自动取消`,
  attempts: (most) => `取消订单或超时未付款累计 ${most} 次后，将无法再购买本商品`,

  raffleTerms: '结束时统一抽签，登记早晚不影响结果',
  lossTerms: '自上次中签以来，每落选一次就多一个签号，最多 10 个',

  queueTerms: '开始前加入的人随机排序，不拼手速和网速；开始后加入的排在队尾',
  placeInTitle: (place) => `第 ${place} 位`,

  signInForCode: '登录后使用邀请码',

  ordersTitle: '我的订单',
  signInForOrders: '登录后查看订单',
  noOrders: '你还没有订单。',
  orderNumber: '订单号',
  orderStatuses: {
    unpaid: '待付款',
    paid: '已付款',
    confirmed: '已确认',
    expired: '已超时',
    cancelled: '已取消',
  },
};

export const pagesText = { en, zh };
