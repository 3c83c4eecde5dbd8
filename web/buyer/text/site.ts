const en = {
  signIn: 'Sign in',
  signOut: 'Sign out',
  signInAtShop: 'Sign in at the shop, then follow its link to this page.',
  loading: 'Loading…',
  retrying: 'No connection to the shop. Trying again…',
  notFound: 'Nothing here',
  seeSales: 'See the sales',
  days: (days: number): string => `${days}d`,
  steps: {
    checking: 'One moment…',
    proving: 'Checking your browser…',
    sending: 'Sending…',
    queued: 'In the queue…',
    reconnecting: 'Trying again…',
    slowed: 'Waiting a moment…',
    asking: 'One moment…',
  },
  stepNotes: {
    queued: 'You are in the queue. Your place is kept, even if you reload.',
    reconnecting: 'The shop is busy or out of reach. We keep trying, so there is no need to tap again.',
    asking: 'The shop is out of reach, so we cannot tell yet where you stand. We keep asking.',
    slowed: 'Your account has made too many calls at once. We try again in a moment, by ourselves.',
  },
  appearsHere: 'If it is still to be announced, it will appear here by itself.',
  signInLapses: (time: string): string =>
    `Your sign-in runs out at ${time}, too early for this. Renew it shortly before the start.`,
  signInAgain: 'Sign in again',
};

const zh: typeof en = {
  signIn: '登录',
  signOut: '退出',
  signInAtShop: '请先在商城登录，再从商城的链接进入本页。',
  loading: '加载中…',
  retrying: '暂时连不上商城，正在重试…',
  notFound: '页面不存在',
  seeSales: '去看看秒杀',
  days: (days) => `${days}天`,
  steps: {
    checking: '请稍候…',
    proving: '正在验证浏览器…',
    sending: '提交中…',
    queued: '排队中…',
    reconnecting: '正在重试…',
    slowed: '稍等片刻…',
    asking: '请稍候…',
  },
  stepNotes: {
    queued: '正在排队，刷新页面也不会丢失位置。',
    reconnecting: '商城繁忙或网络不畅，正在自动重试，无需重复点击。',
    asking: '暂时连不上商城，还无法确认结果，正在继续查询。',
    slowed: '你的账号操作过于频繁，稍后会自动重试。',
  },
  appearsHere: '如果尚未公布，公布后会自动显示在这里。',
  signInLapses: (time) => `你的登录将于 ${time} 过期，来不及参加本场。请在开始前重新登录。`,
  signInAgain: '重新登录',
};

export const siteText = { en, zh };
