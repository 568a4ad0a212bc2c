// Offers a saved login in a frame of its own. The page's `data-menu` chooses among the ways in which real ones do that.
const { menu: manner } = document.documentElement.dataset;
let field;
let host;

function open() {
  host = document.createElement('login-menu');
  const frame = document.createElement('iframe');
  frame.src = chrome.runtime.getURL('menu.html');
  frame.style = 'position: fixed; left: 0; top: 200px; width: 200px; height: 100px';
  host.attachShadow({ mode: 'closed' }).append(frame);
  document.body.append(host);
  new MutationObserver(() => (document.documentElement.dataset.removed = 'yes')).observe(frame.parentNode, {
    childList: true,
  });
  return frame;
}

const onField = (type, act) =>
  addEventListener(type, ({ target }) => target instanceof HTMLInputElement && act((field = target)), true);

if (manner === 'focus' || manner === 'late') {
  let timer;
  onField('focusin', () => (manner === 'late' ? (timer = setTimeout(open, 15)) : open()));
  onField('focusout', () => {
    clearTimeout(timer);
    // A click on the menu takes the focus from the field too.
    const closing = host;
    if (document.hasFocus()) setTimeout(() => document.activeElement !== closing && closing?.remove());
    else closing?.remove();
  });
} else if (manner === 'load') {
  // One frame for the life of the page, which is never made again.
  open();
  onField('focusin', () => {});
}

addEventListener('message', ({ data }) => {
  if (data.ready) document.documentElement.dataset.ready = 'yes';
  if (data.login) field.value = data.login;
});
