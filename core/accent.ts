// The pages' accent colours, derived from any colour that a shop may choose.

type Rgb = number[];
export type AccentTokens = Record<'--brand' | '--on-brand' | '--accent' | '--accent-soft', string>;

type Theme = {
  /** --surface and --sunken in web/shared/tokens.css. Of the backgrounds, text is hardest to read on the latter. */
  surface: string;
  sunken: string;
  /** What a colour is mixed with to stand out. */
  ink: string;
  /** How much of the colour is in its soft background. */
  tint: number;
  /** Enough to see a filled button's shape, and little enough that a yellow stays yellow. */
  fillContrast: number;
};

const [BLACK, WHITE] = ['#000000', '#ffffff'];
const LIGHT: Theme = { surface: WHITE, sunken: '#efece7', ink: BLACK, tint: 0.1, fillContrast: 1.3 };
const DARK: Theme = { surface: '#1e1c1a', sunken: '#2a2724', ink: WHITE, tint: 0.12, fillContrast: 2 };
/** WCAG's level AA. */
const TEXT_CONTRAST = 4.5;
const STEP = 0.02;

const rgbOf = (color: string): Rgb => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

function mixed(color: string, other: string, share: number): string {
  const to = rgbOf(other);
  const channels = rgbOf(color).map((from, at) => Math.round(from + ((to[at] as number) - from) * share));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

function luminance(color: string): number {
  const [red = 0, green = 0, blue = 0] = rgbOf(color)
    .map((channel) => channel / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(one: string, other: string): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** The colour with as little ink as it takes to reach that contrast on each background. */
function standingOut(color: string, ink: string, least: number, backgrounds: string[]): string {
  for (let share = 0; share < 1; share += STEP) {
    const shade = mixed(color, ink, share);
    if (backgrounds.every((background) => contrast(shade, background) >= least)) return shade;
  }
  return ink;
}

function tokensIn({ surface, sunken, ink, tint, fillContrast }: Theme, color: string): AccentTokens {
  const fill = standingOut(color, ink, fillContrast, [surface]);
  const soft = mixed(surface, color, tint);
  return {
    '--brand': fill,
    // Where white falls short, black never does.
    '--on-brand': contrast(fill, WHITE) >= TEXT_CONTRAST ? WHITE : BLACK,
    '--accent': standingOut(color, ink, TEXT_CONTRAST, [sunken, soft]),
    '--accent-soft': soft,
  };
}

/** `color` is `#rrggbb`. */
export const accentTokens = (color: string): { light: AccentTokens; dark: AccentTokens } => ({
  light: tokensIn(LIGHT, color),
  dark: tokensIn(DARK, color),
});

/** A stylesheet to put after the pages' own. */
export function accentCss(color: string, selector = ':root'): string {
  const { light, dark } = accentTokens(color);
  const rule = (tokens: AccentTokens): string =>
    `${selector}{${Object.entries(tokens)
      .map((token) => token.join(':'))
      .join(';')}}`;
  return `${rule(light)}@media (prefers-color-scheme:dark){${rule(dark)}}`;
}
