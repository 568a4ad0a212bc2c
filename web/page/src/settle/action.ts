// Tracks one action in this document, from just before its input until the hub has its receipt.
import type { AwaitIdle, BeginAction, IdleReport, SideEffects, Work } from '../../../protocol';
import type { TrackerRequest } from '../../../tracker-channel';
import { watchWork } from '../input/blur';
import { textBeingPasted } from '../input/editors';
import { inputSucceeded } from '../input/hit-target-interceptor';
import { isFieldReadStale, latestFieldRead } from '../input/values';
import { drainTasks, nextFrame, promiseTurns, waitAtMost } from '../runtime/waits';
import { watchSignal } from '../runtime/watching';
import { AgentClipboard } from './clipboard';
import { DomActivity } from './dom-activity';
import { watchDownloadLinks } from './downloads';
import type { Flag } from './flag';
import { watchInput, type InputWatch } from './input-watch';
import { holdAppLinks, holdNavigations } from './navigation';
import { NewTabs, visit } from './new-tabs';
import { Tracker } from './tracker';
import { Transitions } from './transitions';

/** If the page takes longer than this to become idle, the hub falls back to `AwaitIdle`, which it can cancel. */
const CHECK_IDLE_TIMEOUT_MS = 100;
/** `AwaitIdle` answers at least this often, so that the hub knows what is still pending. */
const REPORT_INTERVAL_MS = 250;
/** A spinner can disappear without any mutation, as at the end of a transition, so it has to be polled. */
const POLL_INTERVAL_MS = 100;
/** Streamed content that has paused for this long is taken to have ended. */
const STREAM_PAUSE_MS = 400;

const PERMISSIONS: Partial<Record<Work, string>> = {
  location: 'geolocation',
  notifications: 'notifications',
  clipboard: 'clipboard-read',
  camera: 'camera',
};

/** Whether the permission is already granted. If so, Chrome shows no prompt, and the delay comes from the device. */
async function isAllowed(work: Work): Promise<boolean> {
  const name = PERMISSIONS[work] as PermissionName | undefined;
  return name !== undefined && (await navigator.permissions.query({ name })).state === 'granted';
}

export class Action {
  private readonly ended = new AbortController();
  private readonly tracker: Tracker;
  private readonly input: InputWatch;
  private readonly dom: DomActivity;
  private readonly transitions = new Transitions();
  private readonly heldNavigation: Flag | undefined;
  private readonly heldAppLinks: string[];
  private readonly newTabs: NewTabs;
  private readonly clipboard: AgentClipboard;
  private readonly askedForDownload: Flag;
  /** Resolves when the DOM changes, or the tracker's work ends. */
  private progress = Promise.withResolvers<void>();
  /** The tracker's count of started work at the time of the last report. */
  private reportedStarted = 0;
  private hasAnswered = false;
  private isLeaving = false;

  constructor({ channel, mayLeave, hasInput, clipboard, reveal }: BeginAction) {
    const signal = AbortSignal.any([this.ended.signal, watchSignal()]);
    this.tracker = new Tracker(channel);
    this.tracker.send(hasInput ? 'begin' : 'beginWithoutInput');
    signal.addEventListener('abort', () => this.tracker.send('end'));
    this.tracker.onIdle(() => this.progress.resolve(), signal);
    watchWork(() => this.tracker.status().started > 0);
    this.input = watchInput(this.tracker, signal);
    this.dom = new DomActivity(this.tracker, () => this.progress.resolve(), signal);
    navigation.addEventListener('navigate', () => (this.isLeaving = true), { signal });
    addEventListener('formdata', () => (this.isLeaving = true), { capture: true, signal });
    this.heldAppLinks = holdAppLinks(signal);
    this.heldNavigation = mayLeave ? undefined : holdNavigations(signal);
    this.newTabs = new NewTabs(signal);
    this.clipboard = new AgentClipboard(clipboard, reveal, signal);
    this.tracker.onRequest((request, value) => this.handleTrackerRequest(request, value), signal);
    this.askedForDownload = watchDownloadLinks(signal);
  }

  end(): void {
    this.ended.abort();
  }

  private handleTrackerRequest(request: TrackerRequest, value: string): string | undefined {
    if (request === 'paste') return textBeingPasted() ?? this.clipboard.text;
    if (request === 'copy') return void this.clipboard.write({ 'text/plain': value });
    const url = URL.parse(value, document.baseURI)?.href ?? '';
    return this.newTabs.hold(visit(url, request === 'open' ? '' : 'no-referrer')) ? '' : undefined;
  }

  private nextProgress(timeoutMs: number): Promise<void> {
    this.progress = Promise.withResolvers();
    return waitAtMost(timeoutMs, this.progress.promise);
  }

  /** The tracker's status. Streaming content and spinners are added only once the tracked work has ended. */
  private pendingWork(isStreaming: boolean) {
    const status = this.tracker.status();
    const { awaited } = status;
    const hasJustChanged = performance.now() < this.dom.content.lastAt + STREAM_PAUSE_MS;
    if (!awaited.length && (isStreaming || status.isLooping) && hasJustChanged) awaited.push('stream');
    if (!awaited.length && this.dom.showsSpinner(this.input.target)) awaited.push('spinner');
    return status;
  }

  /**
   * Whether text went into a plain field and the page neither changed anything nor started any work. No frame or queued
   * task can then bring more changes, and waiting for them would take longer than the rest of the action.
   */
  private async hasOnlyEditedField(): Promise<boolean> {
    const { target, hasPressed } = this.input;
    if (hasPressed || !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return false;
    // A `ReadField` in the same batch fires `change`, so let it finish first.
    await latestFieldRead();
    await promiseTurns();
    const { started, dependsOnFrames } = this.tracker.status();
    const isUntouched = !started && !dependsOnFrames && !this.dom.hasMutations && !this.isLeaving;
    return isUntouched && !isFieldReadStale() && !this.transitions.running(target).length;
  }

  async checkIdle(): Promise<boolean> {
    const hasUnreported = () =>
      this.heldNavigation?.isSet ||
      this.heldAppLinks.length ||
      this.newTabs.held.length ||
      this.clipboard.copied ||
      this.askedForDownload.isSet;
    if (hasUnreported() || !inputSucceeded()) return false;
    if (await this.hasOnlyEditedField()) return !hasUnreported() && !isFieldReadStale();
    let isDrained = false;
    const drain = async () => {
      // A `ReadField` in the same batch may fire `change`, which needs a frame of its own. Hence the second round.
      for (let rounds = 0, awaited; rounds < 2 && !isDrained; rounds++) {
        await ((awaited = this.input.frame) ?? nextFrame());
        await drainTasks();
        isDrained = this.input.frame === awaited;
      }
    };
    await waitAtMost(CHECK_IDLE_TIMEOUT_MS, drain());
    if (!isDrained || hasUnreported() || isFieldReadStale() || this.transitions.running(this.input.target).length)
      return false;
    const { awaited, overdue } = this.pendingWork(false);
    return !awaited.length && !overdue.length;
  }

  async awaitIdle({ onlyInput, isStreaming }: AwaitIdle): Promise<IdleReport> {
    const reportAt = performance.now() + REPORT_INTERVAL_MS;
    let status = this.tracker.status();
    let isAfterInput = onlyInput && !this.hasAnswered;
    this.hasAnswered = true;
    do {
      while (status.awaited.length && performance.now() < reportAt) {
        isAfterInput = false;
        await this.nextProgress(Math.min(status.awaitedMs || POLL_INTERVAL_MS, reportAt - performance.now()));
        status = this.pendingWork(isStreaming);
      }
      if (status.awaited.length) break;
      // Chrome renders no frames for an off-screen iframe, so wait for a frame only in one that received input.
      if (window === top || this.input.target) {
        const needsAnother = !isAfterInput && status.dependsOnFrames;
        await ((!needsAnother && this.input.frame) || nextFrame());
      }
      await drainTasks();
      status = this.pendingWork(isStreaming);
    } while (status.awaited.length);

    const wasAnimating = !status.awaited.length && (await this.transitions.finish(this.input.target));
    const allowed = await Promise.all(status.overdue.map(isAllowed));
    const hasWorked = status.started !== this.reportedStarted;
    this.reportedStarted = status.started;
    if (allowed.includes(true)) await this.nextProgress(POLL_INTERVAL_MS);
    const { copied } = this.clipboard;
    this.clipboard.copied = null;
    return {
      awaited: allowed.includes(true) ? ['computation'] : status.awaited,
      overdue: status.overdue.filter((_, n) => !allowed[n]),
      hasWorked,
      wasAnimating,
      heldNavigation: this.heldNavigation?.take() ?? false,
      heldAppLinks: this.heldAppLinks.splice(0),
      askedForDownload: this.askedForDownload.take(),
      newTabs: this.newTabs.held.splice(0),
      copied,
    };
  }

  awaitEffect(): Promise<void> {
    return this.nextProgress(POLL_INTERVAL_MS);
  }

  sideEffects(): SideEffects {
    const { sideEffects, laterTimerMs } = this.tracker.status();
    return {
      effects: [...sideEffects, ...this.dom.sideEffects()],
      laterTimerMs: laterTimerMs >= 0 ? laterTimerMs : null,
    };
  }
}

/** Answers `AwaitIdle` in a document that was loaded after the action began. */
export async function awaitRendering(): Promise<IdleReport> {
  if (window === top) await nextFrame();
  await drainTasks();
  const flags = { hasWorked: false, wasAnimating: false, heldNavigation: false, askedForDownload: false };
  return { awaited: [], overdue: [], heldAppLinks: [], newTabs: [], copied: null, ...flags };
}
