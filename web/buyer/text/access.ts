import type { RefusalCode } from '../../../core/refusal.ts';

const en = {
  membersOnly: 'Members only',
  earlyAccess: 'Early access',
  someMembers: 'members',
  onlyFor: (audience: string): string => `This sale is only for ${audience}.`,
  earlyNow: (audience: string): string => `Early access is on now for ${audience}.`,
  earlyFrom: (audience: string, time: string): string => `Early access for ${audience} starts at ${time}.`,
  youAreEarly: (time: string): string => `You have early access, from ${time}.`,
  haveCode: 'Have a code?',
  useCode: 'Use code',
  codeAccepted: (audience: string): string => `Code accepted. You are now in ${audience}.`,
  codeRefusals: {
    not_found: 'That is not a valid code. Check it and try again.',
    invalid: 'That is not a valid code. Check it and try again.',
  } as Partial<Record<RefusalCode, string>>,
};

const zh: typeof en = {
  membersOnly: '会员专享',
  earlyAccess: '优先购',
  someMembers: '会员',
  onlyFor: (audience) => `本场仅限${audience}参与。`,
  earlyNow: (audience) => `${audience}正在优先购。`,
  earlyFrom: (audience, time) => `${audience}可从 ${time} 起优先购。`,
  youAreEarly: (time) => `你有优先购资格，${time} 开始。`,
  haveCode: '有邀请码？',
  useCode: '使用',
  codeAccepted: (audience) => `邀请码已生效，你已加入${audience}。`,
  codeRefusals: {
    not_found: '邀请码无效，请检查后重试。',
    invalid: '邀请码无效，请检查后重试。',
  },
};

export const accessText = { en, zh };
