// A help desk whose table, logs and storage all grow with one number, so that every tool has a small and a large input.

const row = (n) => `<tr><td><input type="checkbox" aria-label="Select ${n}"><td><a href="/tickets/${n}">Ticket ${n}</a>
  <td>Printer ${n} on floor ${n % 9} shows error ${(n * 37) % 101}<td>${['open', 'waiting', 'closed'][n % 3]}
  <td><button class="edit">Edit ${n}</button>`;

export const helpDesk = (rows) => `<title>Help desk</title>
  <style>td { padding: 4px 8px } tr:hover { background: azure } #add { color: teal }</style>
  <header><button id="add">Add note</button> <button id="purge">Ask first</button> <a href="/report.csv" download>Report</a>
    <p role="status">0 events</p><span id="card" draggable="true">Card</span> <span id="tray">Tray</span></header>
  <form onsubmit="fetch('/save', { method: 'POST' }).then(count); return false">
    <label>Subject <input id="subject"></label> <label>Queue <select id="queue"><option>Sales<option>Support</select></label>
    <label>Urgent <input id="urgent" type="checkbox"></label> <input id="file" type="file" aria-label="Attachment">
    <button>Save</button></form>
  <main><h1>Tickets</h1><table><tr><th>Pick<th>Ticket<th>Summary<th>State<th>Action
    ${Array.from({ length: rows }, (_, n) => row(n)).join('')}</table></main>
  <script>
    let events = 0;
    const count = () => (document.querySelector('[role=status]').textContent = ++events + ' events');
    add.onclick = add.onpointerenter = tray.ondrop = file.onchange = count;
    tray.ondragover = (event) => event.preventDefault();
    purge.onclick = () => confirm('Go on?') && count();
    document.querySelector('table').onclick = (event) => event.target.matches('.edit') && count();
    for (let n = 0; n < ${rows / 10}; n++) {
      console.log('loaded ticket', { n });
      fetch('/ticket.json?n=' + n);
      localStorage['draft-' + n] = 'Dear customer';
    }
    document.modelContext?.registerTool({ name: 'count_events', description: 'Counts.', execute: count });
  </script>`;
