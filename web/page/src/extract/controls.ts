// Tells a run of buttons or form fields, such as a pager or a search form, from a list of records.

const BUTTON = 'button, [role=button], [role=tab], input:is([type=button], [type=submit], [type=reset])';
/** Checkboxes are left out, because each item of a list may have one. */
const FIELD = `select, textarea, [role=combobox], [role=slider], [role=radio],
  input:not([type=hidden], [type=checkbox], [type=button], [type=submit], [type=reset])`;
const CAPTION = 'label, legend, th';
const CONTENT = 'a[href], img, h1, h2, h3, h4, h5, h6';
/** With more texts than its label, a button is a record that can be clicked. */
const MAX_BUTTON_TEXTS = 1;
const MAX_TEXTS = 50;

/** The element around each of the first texts, apart from those of icons. */
function textHoldersIn(root: Element): Element[] {
  const [walker, holders] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), [] as Element[]];
  while (holders.length < MAX_TEXTS && walker.nextNode()) {
    const { parentElement: holder, nodeValue } = walker.currentNode;
    if (holder && /[\p{L}\p{N}]/u.test(nodeValue ?? '') && !holder.matches('[aria-hidden=true], option, script, style'))
      holders.push(holder);
  }
  return holders;
}

function isControl(member: Element): boolean {
  const button = member.closest(BUTTON);
  if (button) return textHoldersIn(button).length <= MAX_BUTTON_TEXTS;
  if (member.closest(FIELD) ?? member.closest('label')?.control?.matches(FIELD)) return true;
  if (member.querySelector(CONTENT)) return false;
  const texts = textHoldersIn(member);
  // One text beside a field is its label, however it is marked up.
  if (member.querySelector(FIELD))
    return texts.filter((holder) => !holder.closest(`${BUTTON}, ${FIELD}, ${CAPTION}`)).length <= 1;
  const buttons = [...member.querySelectorAll(BUTTON)];
  return buttons.length > 0 && buttons.every(isControl) && texts.every((holder) => holder.closest(BUTTON));
}

export const areControls = (sample: Element[]) => sample.filter(isControl).length * 2 >= sample.length;
