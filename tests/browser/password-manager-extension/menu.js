document.querySelector('button').onclick = () => parent.postMessage({ login: 'saved-ada' }, '*');
parent.postMessage({ ready: true }, '*');
