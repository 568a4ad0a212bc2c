// Uploads files that the hub sends as bytes. Chrome lets an extension pass a path only if the person has given it
// access to all their files.
import type { ChooseFiles, DropFiles, FileInput, FindFileInput, StageBytes, StageFile } from '../../../protocol';
import {
  closest,
  elementAt,
  elementEvenIfDetached,
  elementOf,
  encloses,
  idOf,
  inclusiveAncestors,
  isDisabled,
} from '../dom';
import { isBehindModal } from '../dom/modals';
import { dispatchValueEvents } from '../input/events';

const MAX_WRAPPERS = 3;

/** The parts are Blobs, which live in the browser's own store, so a large file does not fill the page's memory. */
let staged: (StageFile & { parts: Blob[] })[] = [];

export function stageFile(file: StageFile): void {
  staged.push({ ...file, parts: [] });
}

export function stageBytes({ base64 }: StageBytes): void {
  staged.at(-1)?.parts.push(new Blob([Uint8Array.fromBase64(base64)]));
}

export function unstageFiles(): void {
  staged = [];
}

function takeStaged(): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, mimeType, modifiedMs, parts } of staged.splice(0)) {
    transfer.items.add(new File(parts, name, { type: mimeType, lastModified: modifiedMs }));
  }
  return transfer;
}

function isFileInput(element: Element | null | undefined): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === 'file';
}

/** A transparent file input that is laid over the button in the same wrapper, and so takes its clicks. */
function inputOver(button: Element): Element | undefined {
  const wrappers = inclusiveAncestors(button).drop(1).take(MAX_WRAPPERS);
  const inputs = [
    ...wrappers.flatMap((wrapper) =>
      wrapper.querySelectorAll(':scope > input[type=file], :scope > * > input[type=file]'),
    ),
  ];
  const transparent = inputs.filter((input) => !input.checkVisibility({ opacityProperty: true }));
  if (!transparent.length) return undefined;
  button.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = button.getBoundingClientRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  return transparent.find((input) => input === hit);
}

export function findFileInput({ node }: FindFileInput): FileInput | null {
  const element = elementEvenIfDetached(node);
  const label = closest(element, (around) => around instanceof HTMLLabelElement) as HTMLLabelElement | undefined;
  const input = [element, label?.control].find(isFileInput) ?? inputOver(element);
  if (!isFileInput(input)) return null;
  const { multiple, webkitdirectory: folder, accept } = input;
  return { node: idOf(input), multiple, disabled: isDisabled(input), folder, accept };
}

function setFiles(input: HTMLInputElement, transfer: DataTransfer): void {
  input.files = transfer.files;
  dispatchValueEvents(input);
}

export function chooseFiles({ input }: ChooseFiles): void {
  setFiles(elementEvenIfDetached(input) as HTMLInputElement, takeStaged());
}

export async function dropFiles({ node }: DropFiles): Promise<boolean> {
  const zone = elementOf(node);
  const dataTransfer = takeStaged();
  zone.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const box = zone.getBoundingClientRect();
  const clientX = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const clientY = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  const topmost = elementAt(clientX, clientY);
  if (isBehindModal(zone) && !(topmost && encloses(zone, topmost))) return false;
  // Drop zones often show an overlay when a drag enters, and the overlay receives the drop. So hit-test for each event.
  const target = () => {
    const hit = elementAt(clientX, clientY);
    return hit && encloses(zone, hit) ? hit : zone;
  };
  const dispatchDrag = (type: string) => {
    const init = { bubbles: true, cancelable: true, composed: true, dataTransfer, clientX, clientY };
    return !target().dispatchEvent(new DragEvent(type, init));
  };

  dispatchDrag('dragenter');
  await scheduler.postTask(() => {}, { priority: 'user-visible' });
  const acceptsDrop = dispatchDrag('dragover');
  const dropTarget = target();
  if (dispatchDrag('drop')) return true;
  // A zone may be just a transparent file input. Chrome fills that only for a real drop, so do it here.
  if (!isFileInput(dropTarget) || dropTarget.disabled || (dataTransfer.files.length > 1 && !dropTarget.multiple)) {
    if (!acceptsDrop) dispatchDrag('dragleave');
    return acceptsDrop;
  }
  setFiles(dropTarget, dataTransfer);
  return true;
}
