/** Two presses this close in time and place are one gesture. */
const DOUBLE = { withinMs: 500, withinPixels: 40 };

const controlOf = ({ target }: Event): Element | null =>
  target instanceof Element ? target.closest('button, a') : null;

/**
 * Drops the second half of a double click or tap, and the repeats of a held Enter key. By then the first has often
 * put the opposite button under the finger. A press on a disabled button does not count, so one may hammer on it.
 */
export function ignoreSecondClicks(within: Pick<Window, 'addEventListener'> = window): void {
  let first: MouseEvent | undefined;
  let isTouch = false;

  function onClick(event: MouseEvent): void {
    // A touch screen may not count its taps in `detail`.
    const isSecond =
      first !== undefined &&
      (event.detail > 1 || (isTouch && event.detail > 0)) &&
      event.timeStamp - first.timeStamp < DOUBLE.withinMs &&
      Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE.withinPixels;
    if (isSecond) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (isSecond || controlOf(event)?.matches(':not([aria-disabled="true"])')) first = event;
  }

  within.addEventListener('pointerdown', ({ pointerType }) => (isTouch = pointerType === 'touch'), true);
  within.addEventListener('click', onClick, true);
  within.addEventListener('keydown', (event) => {
    if (event.repeat && event.key === 'Enter' && controlOf(event)) event.preventDefault();
  });
}
