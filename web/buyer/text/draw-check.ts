const en = {
  drawTitle: 'A draw you can check',
  drawLead:
    'A secret seed decides the order. Its fingerprint is public from the start, so it cannot be swapped later. ' +
    'After the draw your browser can work out the order again. That does not show who is behind each entry.',
  commitment: 'Fingerprint',
  seed: 'Seed',
  downloadSize: (entries: string, size: string): string =>
    `Checking downloads all ${entries} entries, about ${size} MB, and may take a while.`,
  checkDraw: 'Check the draw',
  notDrawnYet: 'The draw is not finished. Try again in a moment.',
  yourRank: (rank: string, entries: string): string => `Your rank is ${rank} of ${entries}.`,
  yourChances: (chances: number): string => `You had ${chances} ${chances === 1 ? 'chance' : 'chances'}.`,
  drawHolds: 'The seed fits the fingerprint, and your browser arrived at the published order.',
  drawFaults: {
    commitment: 'The seed does not fit the fingerprint. Tell the shop.',
    entries: 'The published entries are not those that the draw used. Tell the shop.',
    missing: 'Your entry is not in the published list. Tell the shop.',
    chances: 'The published list gives your entry other chances than it has. Tell the shop.',
    order: 'The published order does not follow from the seed. Tell the shop.',
  },
};

const zh: typeof en = {
  drawTitle: '可核验的抽签',
  drawLead:
    '排名由一个保密的随机种子决定。种子的指纹从一开始就公开，事后无法更换。' +
    '开签后，你的浏览器可以重新算出排名，但这不能证明每条登记的背后是谁。',
  commitment: '指纹',
  seed: '种子',
  downloadSize: (entries, size) => `核验需下载全部 ${entries} 条登记，约 ${size} 兆流量，可能较慢。`,
  checkDraw: '核验抽签',
  notDrawnYet: '抽签尚未完成，请稍后再试。',
  yourRank: (rank, entries) => `你在 ${entries} 人中排第 ${rank} 名。`,
  yourChances: (chances) => `你有 ${chances} 个签号。`,
  drawHolds: '种子与指纹相符，浏览器算出的排名与公布的一致。',
  drawFaults: {
    commitment: '种子与指纹不符，请联系商家。',
    entries: '公布的名单与抽签所用的不一致，请联系商家。',
    missing: '公布的名单中没有你的登记，请联系商家。',
    chances: '公布的名单中，你的签号数量与实际不符，请联系商家。',
    order: '公布的排名与种子算出的不一致，请联系商家。',
  },
};

export const drawCheckText = { en, zh };
