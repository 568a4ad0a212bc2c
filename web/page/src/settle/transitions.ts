import { waitAtMost } from '../runtime/waits';

const TRANSITION_TIMEOUT_MS = 1050;
/** Properties that affect whether and where something is shown, unlike colours and shadows. */
const LAYOUT_PROPERTIES =
  /opacity|visibility|display|overlay|transform|translate|scale|height|width|clip|inset|left|right|top$|bottom$|margin|gridTemplate|flex/i;

/** Tracks the CSS transitions and animations that an action starts. */
export class Transitions {
  private readonly known = new WeakSet<Animation>();
  /** Elements that were animating before the action, such as a carousel. */
  private readonly alreadyAnimating = new WeakSet<Element>();

  constructor() {
    for (const animation of document.getAnimations()) {
      this.known.add(animation);
      const { effect, playState } = animation;
      if (playState === 'running' && effect instanceof KeyframeEffect && effect.target)
        this.alreadyAnimating.add(effect.target);
    }
  }

  running(inputTarget: Element | undefined): Animation[] {
    const roots = new Set([document, inputTarget?.getRootNode()]);
    return [...roots]
      .flatMap((root) => (root instanceof Document || root instanceof ShadowRoot ? root.getAnimations() : []))
      .filter((animation) => !this.known.has(animation) && this.matters(animation, inputTarget));
  }

  /** Waits for the running transitions, and returns whether there were any. */
  async finish(inputTarget: Element | undefined): Promise<boolean> {
    const running = this.running(inputTarget);
    for (const animation of running) this.known.add(animation);
    await waitAtMost(TRANSITION_TIMEOUT_MS, Promise.allSettled(running.map((animation) => animation.finished)));
    return running.length > 0;
  }

  private matters({ effect, playState }: Animation, inputTarget: Element | undefined): boolean {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    if (effect.pseudoElement && !effect.pseudoElement.startsWith('::view-transition')) return false;
    if (this.alreadyAnimating.has(effect.target) || Number(effect.getComputedTiming().endTime) > TRANSITION_TIMEOUT_MS)
      return false;
    // Ignore decoration inside the clicked control, such as a ripple or the knob of a switch.
    const pressed = inputTarget?.closest('a, button, label, [role]') ?? inputTarget;
    if (pressed?.contains(effect.target) && !effect.target.textContent.trim()) return false;
    return effect
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((property) => LAYOUT_PROPERTIES.test(property)));
  }
}
