const en = {
  raffle: 'Raffle',
  raffleTerms: 'Winners are drawn at the end. Entering early gives no advantage',
  toBeDrawn: (stock: string): string => `${stock} on offer, by draw`,
  drawIn: 'Draw in',
  enter: 'Enter the raffle',
  signInToEnter: 'Sign in to enter',
  entered: 'You are in the draw.',
  drawAt: (time: string): string => `Come back for the result at ${time}.`,
  drawing: 'The winners are being drawn now.',
  notDrawn: 'You did not win this time, and you owe nothing. You can check the draw below.',
  drawTitle: 'A draw you can check',
  drawLead:
    'A secret seed decides the order. Its fingerprint is public from the start, so it cannot be swapped later. ' +
    'After the draw your browser can work out the order again. That does not show who is behind each entry.',
  commitment: 'Fingerprint',
  seed: 'Seed',
  checkDraw: 'Check the draw',
  notDrawnYet: 'The draw is not finished. Try again in a moment.',
  yourRank: (rank: string, entries: string): string => `Your rank is ${rank} of ${entries}.`,
  drawHolds: 'The seed fits the fingerprint, and your browser arrived at the published order.',
  drawFaults: {
    commitment: 'The seed does not fit the fingerprint. Tell the shop.',
    entries: 'The published entries are not those that the draw used. Tell the shop.',
    missing: 'Your entry is not in the published list. Tell the shop.',
    order: 'The published order does not follow from the seed. Tell the shop.',
  },
};

const zh: typeof en = {
  raffle: '抽签',
  raffleTerms: '结束时统一抽签，登记早晚不影响结果',
  toBeDrawn: (stock) => `共 ${stock} 件参与抽签`,
  drawIn: '距开签',
  enter: '登记抽签',
  signInToEnter: '登录后登记',
  entered: '登记成功。',
  drawAt: (time) => `请于 ${time} 回来查看结果。`,
  drawing: '正在抽签，请稍候。',
  notDrawn: '这次没有中签，不会产生任何费用。你可以在下方核验抽签结果。',
  drawTitle: '可核验的抽签',
  drawLead:
    '排名由一个保密的随机种子决定。种子的指纹从一开始就公开，事后无法更换。' +
    '开签后，你的浏览器可以重新算出排名，但这不能证明每条登记的背后是谁。',
  commitment: '指纹',
  seed: '种子',
  checkDraw: '核验抽签',
  notDrawnYet: '抽签尚未完成，请稍后再试。',
  yourRank: (rank, entries) => `你在 ${entries} 人中排第 ${rank} 名。`,
  drawHolds: '种子与指纹相符，浏览器算出的排名与公布的一致。',
  drawFaults: {
    commitment: '种子与指纹不符，请联系商家。',
    entries: '公布的名单与抽签所用的不一致，请联系商家。',
    missing: '公布的名单中没有你的登记，请联系商家。',
    order: '公布的排名与种子算出的不一致，请联系商家。',
  },
};

export const drawsText = { en, zh };
