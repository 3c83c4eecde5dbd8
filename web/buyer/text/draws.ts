const en = {
  raffle: 'Raffle',
  toBeDrawn: (stock: string): string => `${stock} on offer, by draw`,
  drawIn: 'Draw in',
  enter: 'Enter the raffle',
  signInToEnter: 'Sign in to enter',
  entered: 'You are in the draw.',
  drawAt: (time: string): string => `Come back for the result at ${time}.`,
  drawing: 'The winners are being drawn now.',
  notDrawn: 'You did not win this time, and you owe nothing. You can check the draw below.',
  runnerUp: 'You did not win the draw, and you owe nothing.',
  runnerUpPlace: (place: string): string =>
    `You are runner-up number ${place}. A unit that comes back goes to the next runner-up.`,
  passedOver: 'You were passed over, because you already have an order for another option of this product.',
  passedOverOutsider: 'You were passed over, because this sale is no longer open to your account.',
  withdraw: 'Withdraw my entry',
  enteredOther: (label: string): string => `You have entered for ${label}, and each customer gets one entry.`,
  switchLosesPlace: 'If you switch, you lose your place there and go to the back here.',
  switchHere: 'Switch to this one',
  seeEntry: 'See that entry',
};

const zh: typeof en = {
  raffle: '抽签',
  toBeDrawn: (stock) => `共 ${stock} 件参与抽签`,
  drawIn: '距开签',
  enter: '登记抽签',
  signInToEnter: '登录后登记',
  entered: '登记成功。',
  drawAt: (time) => `请于 ${time} 回来查看结果。`,
  drawing: '正在抽签，请稍候。',
  notDrawn: '这次没有中签，不会产生任何费用。你可以在下方核验抽签结果。',
  runnerUp: '这次没有中签，不会产生任何费用。',
  runnerUpPlace: (place) => `你是第 ${place} 位候补，有库存退回时按顺序递补。`,
  passedOver: '你已有这件商品其他规格的订单，因此本次被跳过。',
  passedOverOutsider: '你的账号已没有本场的参与资格，因此本次被跳过。',
  withdraw: '撤回登记',
  enteredOther: (label) => `你已登记“${label}”，每人只能登记一种规格。`,
  switchLosesPlace: '更换后原排位作废，并排到本队队尾。',
  switchHere: '改为此规格',
  seeEntry: '查看该登记',
};

export const drawsText = { en, zh };
