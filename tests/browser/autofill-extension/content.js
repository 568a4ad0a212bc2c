// Puts a frame of its own in the page, in a closed shadow root, as password managers do.
function showMenu() {
  const host = document.body.appendChild(document.createElement('autofill-menu'));
  const frame = document.createElement('iframe');
  frame.src = chrome.runtime.getURL('menu.html');
  frame.onload = () => fetch('/menu-shown');
  const root = host.attachShadow({ mode: 'closed' });
  setTimeout(() => root.append(frame));
}

addEventListener('focusin', ({ target }) => target.matches('.login') && showMenu());
addEventListener('show-menu', () => showMenu());
